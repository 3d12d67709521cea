package shell

import (
	"strconv"
	"strings"

	"trustwarden/internal/syntax"
)

// unquote drops each backslash that escapes one of escapes, or any character if
// escapes is empty.
func unquote(text, escapes string) string {
	return syntax.Unescape(text, func(out []byte, rest string) ([]byte, int) {
		switch {
		case escapes != "" && strings.IndexByte(escapes, rest[0]) < 0:
			return append(out, '\\'), 0
		case rest[0] == '\n':
			return out, 1
		}
		return append(out, rest[0]), 1
	})
}

// Unescape decodes the escapes that $'...', printf and echo -e share.
func Unescape(text string) string {
	return syntax.Unescape(text, func(out []byte, rest string) ([]byte, int) {
		decoded, size := escape(rest)
		return append(out, decoded...), size
	})
}

// escape decodes what follows a backslash, and says how many bytes that took.
func escape(text string) (decoded string, size int) {
	if i := strings.IndexByte(`abefnrtv\'"`, text[0]); i >= 0 {
		return "\a\b\x1b\f\n\r\t\v\\'\""[i : i+1], 1
	}
	const hex = "0123456789abcdefABCDEF"
	digits, base, from, most := hex, 16, 1, 2
	switch text[0] {
	case 'x':
	case 'u':
		most = 4
	case 'U':
		most = 8
	case '0':
		digits, base, from, most = hex[:8], 8, 0, 4
	default:
		digits, base, from, most = hex[:8], 8, 0, 3
	}
	number := text[from:min(len(text), from+most)]
	number = number[:len(number)-len(strings.TrimLeft(number, digits))]
	code, err := strconv.ParseInt(number, base, 32)
	switch {
	case err != nil:
		return `\`, 0
	case text[0] == 'u' || text[0] == 'U':
		return string(rune(code)), from + len(number)
	}
	return string([]byte{byte(code)}), from + len(number)
}
