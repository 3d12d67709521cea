package prose

import "strings"

func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// wordEnd returns the end of the plain word at offset at, or at if none starts there.
func wordEnd(text string, at int) int {
	end := at
	for end < len(text) {
		switch c := text[end]; {
		case isAlnum(c), end > at && (c == '\'' || c == '-') && end+1 < len(text) && isLetter(text[end+1]):
			end++
		case c == 0xE2 && end > at && strings.HasPrefix(text[end:], "’"):
			end += len("’")
		default:
			return end
		}
	}
	return end
}

func endsSentence(text string, i int) bool {
	if text[i] == 0xE3 {
		return strings.HasPrefix(text[i:], "。")
	}
	if c := text[i]; c != '.' && c != '!' && c != '?' {
		return false
	}
	before, after := text[:i], text[i+1:]
	if after = strings.TrimPrefix(after, "**"); after != "" && !isSpace(after[0]) && !strings.HasPrefix(after, `\n`) {
		return false
	}
	return !strings.HasSuffix(before, "e.g") && !strings.HasSuffix(before, "i.e") &&
		!strings.HasSuffix(before, "..") && !strings.HasSuffix(before, " vs") && !strings.HasSuffix(before, " ")
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
