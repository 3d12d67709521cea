package secret

import (
	"strings"

	"trustwarden/internal/files/match"
)

// assignment finds a literal given to a name that says it is secret, in code,
// configuration, a query string or a command line.
func (s *scanner) assignment(hit match.Hit) {
	const maxName = 64
	start, end := hit.Start, hit.End
	for end < len(s.text) && end-hit.End < maxName && nameByte(s.text[end]) {
		end++
	}
	for start > 0 && hit.Start-start < maxName && (nameByte(s.text[start-1]) || s.text[start-1] == '.') {
		start--
	}
	at, assigned := s.afterSeparator(end, strings.HasPrefix(s.text[start:], "--"))
	if !assigned {
		at = end
	}
	spare, hasSpare := s.fallback(at)
	if !hasSpare && (!assigned || at > end+1 && s.isTooShort(at)) { // a shell word, which may be short, follows one sign
		return
	}
	named, password := secretName(s.text[start:end])
	if !named || strings.HasSuffix(s.text[:start], "://") { // there it names a user or a host
		return
	}
	if assigned && password && s.isShellWord(start, end, at) {
		from, to := s.argument(at)
		s.password("", from, to, "secret-named value")
		s.passOver(from, to)
	} else if assigned {
		s.namedValue(at, password)
	}
	if hasSpare {
		s.namedValue(spare, password)
	}
}

func (s *scanner) isTooShort(at int) bool {
	from, to, _ := s.literal(at)
	return to-from < pieceSize
}

// passOver looks for no further name in a long value, which would take quadratic time.
func (s *scanner) passOver(from, to int) {
	const long = 256
	if to-from > long {
		s.done = max(s.done, to)
	}
}

// fallback returns where the quoted default starts in a || "b", a ?? "b" or a or "b", given an offset in a.
func (s *scanner) fallback(at int) (int, bool) {
	const space = " \t\r\n"
	for limit := min(len(s.text), at+160); at < limit; {
		for at < limit && inOperand(s.text[at]) {
			at++
		}
		at = s.skip(at, space)
		if rest := s.text[at:]; !strings.HasPrefix(rest, "||") && !strings.HasPrefix(rest, "??") && !strings.HasPrefix(rest, "or ") {
			break
		}
		if at = s.skip(at+len("||"), space); s.skip(at, "\\\"'`") > at {
			return at, true
		}
	}
	return 0, false
}

func inOperand(b byte) bool {
	return b > ' ' && b != '|' && b != '?' && b != ',' && b != ';' && b != '&' && b != '='
}

// namedValue judges the value at an offset, which has a secret's name.
func (s *scanner) namedValue(at int, password bool) {
	from, to, quoted := s.literal(at)
	value := s.text[from:to]
	s.passOver(from, to)
	if len(value) < pieceSize || isReference(value) || isPublic(value) || isFormatted(value) || !quoted && isExpression(value) {
		return
	}
	switch random := len(value) >= telling && isRandom(value); {
	case random || password && isChosen(value):
		s.hide(from, to, !isPlaceholder(value), "secret-named value")
	case quoted && (password || hasDigit(value)):
		s.hide(from, to, false, "")
	}
}

// isShellWord reports whether the value at an offset is given to the option or
// the environment variable text[start:end], where a bare word is no expression.
func (s *scanner) isShellWord(start, end, at int) bool {
	name, between := s.text[start:end], s.text[end:at]
	if between == "=" {
		return strings.HasPrefix(name, "--") || name == strings.ToUpper(name) && !strings.ContainsAny(s.text[at:s.run(at, "_.([")], ".([")
	}
	if between != " " || !strings.HasPrefix(name, "--") {
		return false
	}
	// After a space may come the rest of a sentence about the option.
	from, to := s.argument(at)
	return from > at || hasDigit(s.text[from:to])
}

func nameByte(b byte) bool { return alphanumeric(b) || b == '_' || b == '-' }

// afterSeparator returns where the value starts, given where a name ends.
func (s *scanner) afterSeparator(at int, isFlag bool) (int, bool) {
	closed := s.skip(at, "\\\"'`]")
	sign := s.skip(closed, " \t")
	end := s.skip(sign, ":=>?")
	switch s.text[sign:end] {
	case "":
		if closed > at && strings.HasPrefix(s.text[sign:], ",") { // getenv("NAME", "default")
			quote, ok := s.nextQuote(sign + 1)
			return quote, ok && (isFlag || !strings.Contains(s.text[sign:quote], "\n")) // else it is a list of other things
		}
		return sign, isFlag && sign > closed
	case ":":
		// NAME: type = value, and ${NAME:-default}
		typed := s.run(s.skip(end, " &"), "[]")
		if strings.HasPrefix(s.text[typed:], " = ") {
			end = typed + len(" =")
		} else if strings.HasPrefix(s.text[end:], "-") {
			end++
		}
	case "=", ":=", "=>", "?=":
	default:
		return 0, false
	}
	if quote, ok := s.nextQuote(end); ok {
		return quote, true
	}
	return s.skip(end, " \t"), true
}

// nextQuote returns where a string starts, if one comes next. A formatter may have put it on a line of its own.
func (s *scanner) nextQuote(at int) (int, bool) {
	at = s.skip(at, " \t\r\n")
	return at, s.skip(at, `"'`) > at
}

// literal returns the bounds of the value at an offset. One with a space is a
// sentence, and comes back empty.
func (s *scanner) literal(at int) (from, to int, quoted bool) {
	prefix := s.skip(at, "bfruBFRU@")
	switch from = s.skip(prefix, `"'`); {
	case s.text[prefix:from] == `""`, s.text[prefix:from] == "''":
		return from, from, true
	case at < prefix && prefix <= at+2 && prefix < from: // b"…", unless it is a pattern or a template
		if to = s.run(from, "-_.+/="); s.skip(to, `"'`) > to {
			return from, to, true
		}
	}
	from = s.skip(at, "\\\"'`")
	if from == at {
		return at, s.run(at, "-_.+/=~!@#%^*$("), false
	}
	to = s.run(from, "-_.+/=~!@#%^*$&?:;,|()[]{}<>")
	if strings.HasPrefix(s.text[to:], " ") {
		to = from
	}
	return from, to, true
}

// secretName reports whether a name says that its value is secret, and whether
// that is a password, which a person may have chosen. The last word decides:
// token_url and password_hash hold no secret.
func secretName(name string) (named, password bool) {
	words := splitWords(name)
	if len(words) == 0 {
		return false, false
	}
	for _, word := range words {
		switch word {
		case "public", "pub", "publishable", "anon", "hashed", "encrypted", "page", "next", "continuation", "pagination", "sync",
			"example", "fake", "dummy", "mock", "sample", "invalid":
			return false, false
		}
	}
	last := words[len(words)-1]
	if stem, ok := strings.CutSuffix(last, "key"); ok {
		if stem == "" && len(words) > 1 {
			stem = words[len(words)-2]
		}
		switch stem {
		case "api", "secret", "private", "access", "account", "auth", "signing", "encryption", "master", "admin", "app",
			"license", "licence", "service", "role", "subscription":
			return true, false
		}
		return name == "--key" || name == strings.ToUpper(name), false // an environment variable such as ACME_KEY
	}
	switch {
	case last == "pass", last == "sshpass", last == "pwd", last == "passphrase", strings.HasSuffix(last, "password"), strings.HasSuffix(last, "passwd"):
		return true, true
	case last == "auth", last == "pat", last == "credential", last == "credentials":
		return true, false
	}
	return strings.HasSuffix(last, "secret") || strings.HasSuffix(last, "token"), false
}

// splitWords splits snake_case, kebab-case and camelCase into lowercase words,
// leaving out numbers.
func splitWords(name string) []string {
	words := make([]string, 0, 4)
	start := 0
	for i := range len(name) + 1 {
		letter := i < len(name) && (lower(name[i]) || upper(name[i]))
		if letter && (i == 0 || !upper(name[i]) || !lower(name[i-1])) {
			continue
		}
		if i > start {
			words = append(words, strings.ToLower(name[start:i]))
		}
		if start = i; !letter {
			start++
		}
	}
	return words
}
