package secret

import (
	"strings"

	"trustwarden/internal/files/match"
)

func lower(b byte) bool        { return b-'a' < 26 }
func upper(b byte) bool        { return b-'A' < 26 }
func digit(b byte) bool        { return b-'0' < 10 }
func alphanumeric(b byte) bool { return lower(b) || upper(b) || digit(b) }

func hasDigit(value string) bool { return strings.ContainsAny(value, "0123456789") }

// changes counts the steps between digits and letters, and from lower case to
// upper. Generated text takes one at about every second byte; words, few.
func changes(value string) int {
	n := 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if alphanumeric(a) && alphanumeric(b) && (digit(a) != digit(b) || lower(a) && upper(b)) {
			n++
		}
	}
	return n
}

func isRandom(value string) bool {
	return changes(value)*5 >= len(value) && (hasDigit(value) || len(value) >= 32)
}

// isChosen reports whether value is like a password that somebody really uses.
func isChosen(value string) bool {
	mixed := value != strings.ToLower(value) && value != strings.ToUpper(value)
	return hasDigit(value) && changes(value) > 0 && (mixed || strings.ContainsAny(value, "!@#%^*&$") || changes(value) > 2)
}

var fillers = match.New("example", "your", "xxxx", "****", "...", "test", "fake", "dummy", "mock", "sample", "demo", "change",
	"placeholder", "redacted", "replace", "insert", "todo", "here", "secret", "passw", "p@ssw", "token", "invalid", "wrong",
	"abc123", "abcdef", "123456", "a1b2c3", "deadbeef", "000000", "aaaaaa", "111111", "pass123", "admin123", "hunter2",
	"s3cr", "010203")

// isPlaceholder reports whether value was made up for a page or a test. Only
// its start counts, as a long secret holds some short word by chance.
func isPlaceholder(value string) bool { return fillers.In(value[:min(len(value), 64)]) }

// isReference reports whether value names a secret, or a place for one.
func isReference(value string) bool {
	if strings.ContainsAny(value[:1], "$%<[{(~/@") && (!isRandom(value) || value[0] == '$') || strings.HasPrefix(value, "./") {
		return true
	}
	for _, mark := range []string{"${", "$(", "{{", "#{", "://", "%s", "%("} {
		if strings.Contains(value, mark) {
			return true
		}
	}
	return strings.Trim(value, "*.") == "" || strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

// isPublic reports whether value is a digest, an address or a key meant to be shown.
func isPublic(value string) bool {
	const emulatorKey = "Eby8vdM02xNO" // published by Azure, and in every bundle of its storage client
	for _, prefix := range []string{"sha1", "sha256", "sha384", "sha512", "md5", "pbkdf2", "ssh-", "pk_", "pk-", "pk.", "phc_", "pub",
		"sb_publishable_", "arn:", "ENC[", "age1", "MIIBIjAN", "MFkwEwYH", emulatorKey} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	const address = len("0x") + 40 // of a contract, which its users call a token
	return len(value) == address && strings.HasPrefix(value, "0x")
}

// isExpression reports whether an unquoted value is code: a call, a field or a
// variable whose name is made of words.
func isExpression(value string) bool {
	if strings.Contains(value, "(") {
		return true
	}
	if strings.ContainsAny(value, "-+/=~!@#%^*") || digit(value[0]) {
		return false
	}
	return changes(value)*4 < len(value) || strings.Contains(value, ".") && len(value) < 32
}
