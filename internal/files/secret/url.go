package secret

import (
	"iter"
	"strings"

	"trustwarden/internal/files/match"
)

// url finds the password in scheme://user:password@host.
func (s *scanner) url(hit match.Hit) {
	const userinfo = "-._~%!$&*+=:^{}<>[]@"
	const likely = 256
	if next := s.text[hit.End:min(len(s.text), hit.End+likely)]; strings.Contains(next, "/") && !strings.Contains(next, "@") {
		return
	}
	end := s.run(hit.End, userinfo)
	// These may stand in a password too. Anywhere else, as after a port, they are the text's.
	if begun := s.text[hit.End:end]; strings.Contains(begun, ":") && !strings.HasSuffix(strings.TrimRight(begun, "0123456789"), ":") && !strings.Contains(begun, "@") {
		end = s.run(hit.End, userinfo+"(),;'")
	}
	at := strings.LastIndexByte(s.text[hit.End:end], '@')
	if at < 0 {
		return
	}
	user, password, ok := strings.Cut(s.text[hit.End:hit.End+at], ":")
	if password == "" && isKey(user) {
		s.hide(hit.End, hit.End+len(user), true, "") // a token, or the public key of an error tracker, so it is not reported
	}
	if !ok || password == "" || isReference(password) {
		return
	}
	host, _, _ := strings.Cut(s.text[hit.End+at+1:end], ":")
	ordinary := password == user || isPlaceholder(password) || len(password) < 6 || strings.Contains(host, "example.") && !isRandom(password)
	start := hit.End + len(user) + 1
	s.hide(start, start+len(password), !ordinary && (isRandom(password) || hasDigit(password)), "password in a URL")
}

// query finds the values in an address that their name or their look gives away.
func (s *scanner) query(hit match.Hit) {
	const likely = 256
	if hit.Start < s.inAddress {
		return
	}
	if line, _, whole := strings.Cut(s.text[hit.Start:min(len(s.text), hit.Start+likely)], "\n"); whole && !strings.Contains(line, "=") {
		return // as with most addresses
	}
	end := addressEnd(s.text, hit.Start)
	s.inAddress = end
	defer func(done int) { s.done = done }(s.done) // a value may be an address with a login
	for name, at := range parameters(s.text, hit.Start, end) {
		value := s.text[at.start:at.end]
		name = strings.ToLower(name)
		words := splitWords(name)
		named, password := secretName(name)
		named = named || name == "key"
		switch generated := len(value) >= telling && isRandom(value); {
		case isPublic(value), !password && len(value) < pieceSize && !hasDigit(value): // auth=oauth is a setting
		case named:
			s.hide(at.start, at.end, generated && !isPlaceholder(value) && !isFormatted(value), "secret-named value")
		case len(words) > 0 && match.Among(words[len(words)-1], "sig signature jwt session sessionid sid"):
			s.hide(at.start, at.end, false, "")
		case generated && !match.Among(name, "id ref rev sha hash commit checksum digest v version"): // these say which file is meant
			s.hide(at.start, at.end, false, "")
		}
	}
}

// WithoutQueries blanks every value in the query of each address in text. One
// that names a variable or a command stays, since it says what is sent.
func WithoutQueries(text string) string {
	var spans []span
	for at := 0; ; {
		n := strings.Index(text[at:], "://")
		if n < 0 {
			return blank(text, spans)
		}
		end := addressEnd(text, at+n)
		for _, value := range parameters(text, at+n, end) {
			spans = append(spans, value)
		}
		at = end
	}
}

func addressEnd(text string, at int) int {
	for at < len(text) && text[at] > ' ' && text[at] != '"' && text[at] != '\'' && text[at] != '`' {
		at++
	}
	return at
}

// parameters yields the name and place of each literal value in the query of the address text[from:to].
func parameters(text string, from, to int) iter.Seq2[string, span] {
	return func(yield func(string, span) bool) {
		if text[from] != '&' {
			n := strings.IndexByte(text[from:to], '?')
			if n < 0 {
				return
			}
			from += n
		}
		for {
			name, rest, ok := strings.Cut(text[from:to], "=")
			if !ok {
				return
			}
			from = to - len(rest)
			if n := strings.IndexAny(rest, `&#?;|<>()]\`); n >= 0 {
				rest = rest[:n]
			}
			value := strings.TrimRight(rest, ".,")
			name = strings.TrimPrefix(name[strings.LastIndexAny(name, `?&#;\`)+1:], "u0026") // as JSON may spell &
			if value != "" && !isReference(value) && !yield(name, span{start: from, end: from + len(value)}) {
				return
			}
			from += len(rest)
		}
	}
}
