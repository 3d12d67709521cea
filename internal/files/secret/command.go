package secret

import (
	"strings"

	"trustwarden/internal/files/match"
)

// A client is a program that takes a password under an option whose name does
// not say so. Options such as --password are found by their name, for any program.
type client struct {
	names   string // separated by spaces, as the options are
	options string
	parting string // what stands between the user and the password, if the value has both
	joined  bool   // the value follows the letter at once; after a space comes something else
	wraps   bool   // its first operand is another program, whose -p may be a port
}

var clients = [...]client{
	{names: "curl", options: "-u -U --user --proxy-user", parting: ":"},
	{names: "lftp", options: "-u", parting: ","},
	{names: "smbclient rpcclient", options: "-U --user", parting: "%"},
	{names: "mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump", options: "-p", joined: true},
	{names: "sshpass", options: "-p", wraps: true},
	{names: "mongosh mongodump mongorestore mongoexport mongoimport twine cqlsh", options: "-p"},
	{names: "login", options: "-p"},
	{names: "redis-cli valkey-cli", options: "-a"},
	{names: "sqlcmd mosquitto_pub mosquitto_sub ipmitool", options: "-P"},
	{names: "ldapsearch ldapadd ldapmodify", options: "-w"},
}

// commandStarts returns the literals at which a client's command may start.
func commandStarts() []string {
	// By itself "login" is in most code.
	starts := []string{"docker login", "podman login", "buildah login", "skopeo login", "oras login", "registry login", "az login", "oc login", "cf login"}
	for _, c := range clients {
		if c.names != "login" {
			starts = append(starts, strings.Fields(c.names)...)
		}
	}
	return starts
}

// command finds the passwords in a command line, or in a list of its arguments.
func (s *scanner) command(hit match.Hit) {
	const ends = " \t\r\n\"'`\\"
	if hit.Start > 0 && alphanumeric(s.text[hit.Start-1]) && !strings.HasSuffix(s.text[:hit.Start], `\n`) {
		return
	}
	if rest := strings.TrimPrefix(s.text[hit.End:], ".exe"); rest == "" || strings.IndexByte(ends, rest[0]) < 0 {
		return
	}
	var now *client
	text, at := s.text[:min(len(s.text), hit.Start+maxValue)], hit.Start
	for at < len(text) && (text[at] != '\n' || continues(text[:at])) {
		n := strings.IndexAny(text[at:], ends)
		if n < 0 {
			n = len(text) - at
		}
		switch word := text[at : at+n]; {
		case word == "":
			n = 1
		case word == "-b" && now == clientNamed("curl"):
			n = s.jar(at+n) - at
		case word[0] == '-' && now != nil:
			n = max(n, s.option(now, word, at)-at)
		case word == "|" || word == "&&" || word == "||" || strings.HasSuffix(word, ";"):
			s.done = at
			return
		case now == nil || now.wraps:
			now = clientNamed(strings.TrimSuffix(word, ".exe"))
		}
		at += n
	}
	s.done = at
}

func clientNamed(name string) *client {
	for i := range clients {
		if match.Among(name, clients[i].names) {
			return &clients[i]
		}
	}
	return nil
}

// continues reports whether a command goes on after the line that text ends with.
func continues(text string) bool {
	text = strings.TrimSuffix(text, "\r")
	return strings.HasSuffix(text, `\`) || strings.HasSuffix(text, `",`) || strings.HasSuffix(text, `',`) || strings.HasSuffix(text, " `")
}

// option deals with the word at an offset, and returns where its value ends if it is one of c's options.
func (s *scanner) option(c *client, word string, at int) (end int) {
	name, _, _ := strings.Cut(word, "=")
	start := at + len(name)
	switch last := len(word) - 1; {
	case last < 1:
		return 0
	case match.Among(word[:2], c.options):
		start = at + len("-p")
	case word[1] == '-' && match.Among(name, c.options):
	case word[1] != '-' && c.parting != "" && last < 6 && match.Among("-"+word[last:], c.options): // -sSu
	default:
		return 0
	}
	switch rest := s.text[start:]; {
	case strings.HasPrefix(rest, "="):
		start++
	case strings.HasPrefix(rest, `",`), strings.HasPrefix(rest, `',`):
		start = s.skip(start+len(`",`), " \t\r\n")
		if c.joined || s.skip(start, `"'`) == start {
			return start // a variable
		}
	case !c.joined:
		start = s.skip(start, " \t")
	}
	from, to := s.argument(start)
	if c.parting == "" {
		s.password("", from, to, "password in a command")
		return to
	}
	user, password, ok := strings.Cut(s.text[from:to], c.parting)
	switch {
	case len(password) <= 1 && isKey(user):
		s.password("", from, from+len(user), "password in a command")
	case ok:
		s.password(user, s.skip(to-len(password), `"'`), to, "password in a command")
	}
	return to
}

// argument returns the bounds of the shell word at an offset, without the quotes round it.
func (s *scanner) argument(at int) (from, to int) {
	from = s.skip(at, `\"'`)
	rest, ends := s.text[from:min(len(s.text), from+maxValue)], " \t\r\n\"'`\\;|&)"
	if from > at && s.text[from-1] != '\\' {
		ends = s.text[from-1:from] + "\r\n"
	}
	n := strings.IndexAny(rest, ends)
	switch {
	case n < 0:
		n = len(rest)
	case from == at && n > 0 && rest[n-1] == ':' && (rest[n] == '"' || rest[n] == '\''): // user:'password'
		n += 1 + max(strings.IndexAny(rest[n+1:], rest[n:n+1]+"\r\n"), 0)
	}
	return from, from + len(strings.TrimRight(rest[:n], `\`))
}

// password hides text[from:to], which stands where only a password can, and
// reports it unless it looks made up.
func (s *scanner) password(user string, from, to int, kind string) {
	if from >= to {
		return
	}
	value := s.text[from:to]
	if value[0] == '-' || value[0] == '`' || isReference(value) {
		return
	}
	s.hide(from, to, isUsed(user, value), kind)
}

// isKey reports whether what stands in a user's place is a key.
func isKey(user string) bool { return len(user) >= telling && isRandom(user) && !isFormatted(user) }

// isUsed reports whether somebody may really log in with a password.
func isUsed(user, password string) bool {
	const shortest, phrase = 6, 12
	if len(password) < shortest || password == user || isPlaceholder(password) {
		return false
	}
	if isRandom(password) || isChosen(password) {
		return true
	}
	for _, word := range splitWords(password) {
		if strings.HasSuffix(word, "key") || match.Among(word, "my the pass pwd pat admin root user api auth local dev") {
			return false
		}
	}
	return hasDigit(password) && changes(password) > 0 || len(password) >= phrase && !strings.ContainsAny(password, " _/")
}
