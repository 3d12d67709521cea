package secret

import (
	"encoding/base64"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
)

// login finds the password in a pair: auth=(user, "password"), BasicAuth(user, "password").
func (s *scanner) login(hit match.Hit) {
	const space, far = " \t\r\n", 200
	open := s.skip(hit.End-1, ":= ")
	if open == len(s.text) || s.text[open] != '(' && s.text[open] != '[' {
		return
	}
	first, _, ok := strings.Cut(s.text[open+1:min(len(s.text), open+far)], ",")
	if !ok || strings.Count(first, ")")+strings.Count(first, "]") != strings.Count(first, "(")+strings.Count(first, "[") {
		return
	}
	at := s.skip(open+1+len(first)+1, space)
	if s.skip(at, `\"'`) == at {
		return // a variable
	}
	user := strings.Trim(first, space+`\"'`)
	if isKey(user) && user != strings.TrimSpace(first) {
		start := open + 1 + strings.Index(first, user)
		s.password("", start, start+len(user), "password in a login")
	}
	if from, to := s.argument(at); strings.HasPrefix(s.text[s.skip(to, space+`\"',`):], ")") || s.text[open] == '[' {
		if s.skip(at, `\"'`) == at+1 || s.text[at] == '\\' { // else the string is empty
			s.password(user, from, to, "password in a login")
		}
	}
}

// header finds the value of an Authorization header, after any scheme or none.
func (s *scanner) header(hit match.Hit) {
	at, assigned := s.afterSeparator(hit.End, false)
	if !assigned {
		return
	}
	if scheme := s.run(s.skip(at, "\\\"'`"), "-"); strings.HasPrefix(s.text[scheme:], " ") {
		s.authorisation(scheme + 1)
	}
	s.namedValue(at, false)
}

// authorisation judges the value that follows a scheme, at an offset.
func (s *scanner) authorisation(at int) {
	end := s.run(at, "-._~+/=")
	value := s.text[at:end]
	if user, password, ok := basicLogin(value); ok {
		s.hide(at, end, isUsed(user, password) || len(user) >= telling && isRandom(user) && !isPlaceholder(user), "authorisation header")
	} else if len(value) >= 20 && isRandom(value) && !isFormatted(value) {
		s.hide(at, end, !isPlaceholder(value) && !strings.HasPrefix(value, "eyJ"), "authorisation header")
	}
}

// basicLogin decodes the value of a Basic header, which may be too short to look random.
func basicLogin(value string) (user, password string, ok bool) {
	if len(value) < pieceSize {
		return "", "", false
	}
	plain, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	if err != nil || slices.ContainsFunc(plain, func(b byte) bool { return b < ' ' || b > '~' }) {
		return "", "", false
	}
	return strings.Cut(string(plain), ":")
}

// cookies finds the values given to a header, option or variable that is named for cookies.
func (s *scanner) cookies(hit match.Hit) {
	end := s.skip(hit.End, "sS")
	at, ok := s.afterSeparator(end, strings.HasSuffix(s.text[:hit.Start], "--"))
	if ok {
		s.jar(at)
	}
}

// jar reads name=value; name=value, {"name": "value"} or one bare value, and returns where that ends.
func (s *scanner) jar(at int) int {
	const between, octets = " \\\"'`{;,", "-_.+/%~*|!@$"
	for limit := min(len(s.text), at+maxValue); at < limit; {
		from := s.skip(at, between)
		to := s.run(from, octets)
		if sign := s.skip(to, `\"'`); s.skip(sign, "=:") == sign+1 {
			if start := s.skip(sign+1, ` \"'`); s.run(start, octets) > start {
				from, to = start, s.run(start, octets+"=:")
			}
		}
		if value := s.text[from:to]; len(value) >= pieceSize && hasDigit(value) && !isReference(value) && !strings.HasPrefix(s.text[to:], "(") {
			generated := len(value) >= telling && isRandom(value)
			s.hide(from, to, generated && !isPlaceholder(value) && !isFormatted(value), "cookie")
		}
		at, s.done = to, max(s.done, to)
		if next := s.skip(to, `\"'`); to == from || s.skip(next, ";,") == next {
			break
		}
	}
	return at
}
