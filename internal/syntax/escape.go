package syntax

import (
	"strconv"
	"strings"
)

// HexEscape reads exactly width hexadecimal digits from the start of s.
func HexEscape(s string, width int) (rune, bool) {
	if len(s) < width {
		return 0, false
	}
	v, err := strconv.ParseUint(s[:width], 16, 31)
	return rune(v), err == nil
}

// OctalEscape reads up to three octal digits from the start of s, while their value
// stays within most, and says how many it read.
func OctalEscape(s string, most rune) (r rune, width int) {
	for width < min(3, len(s)) && s[width] >= '0' && s[width] <= '7' && r*8+rune(s[width]-'0') <= most {
		r = r*8 + rune(s[width]-'0')
		width++
	}
	return r, width
}

// ControlEscape returns the control character that a backslash and c stand for.
func ControlEscape(c byte) (byte, bool) {
	if i := strings.IndexByte("bfnrtv", c); i >= 0 {
		return "\b\f\n\r\t\v"[i], true
	}
	return 0, false
}

// Unescape decodes s. At each backslash, escape gets what follows it (never
// nothing), appends its meaning, and says how many bytes it used. A string
// without escapes is returned as it is, uncopied.
func Unescape(s string, escape func(out []byte, rest string) ([]byte, int)) string {
	i := strings.IndexByte(s, '\\')
	if i < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for ; i >= 0 && i+1 < len(s); i = strings.IndexByte(s, '\\') {
		var used int
		out, used = escape(append(out, s[:i]...), s[i+1:])
		s = s[i+1+used:]
	}
	return string(append(out, s...))
}
