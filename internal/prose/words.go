package prose

import "strings"

// A byteClass is some sorts of byte.
type byteClass uint8

const (
	alnumByte   byteClass = 1 << iota
	spaceByte             // ASCII white space
	base64Byte            // of the standard alphabet
	tokenByte             // it goes on with a word, path or flag
	plainByte             // a small letter, a blank or a line end, of which most of a text is made
	partingByte           // it ends a path or a program's name
)

func classOf(c byte) byteClass { return compiled.index.bytes[c] }

// skip returns the offset of the first byte from at that is not of a class.
func skip(text string, at int, class byteClass) int {
	for uint(at) < uint(len(text)) && classOf(text[at])&class != 0 {
		at++
	}
	return at
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isAlnum(c byte) bool  { return classOf(c)&alnumByte != 0 }
func isSpace(c byte) bool  { return classOf(c)&spaceByte != 0 }

// wordEnd returns the end of the plain word at offset at, or at if none starts there.
func wordEnd(text string, at int) int {
	end := skip(text, at, alnumByte)
	for end > at && end < len(text) {
		switch c := text[end]; {
		case (c == '\'' || c == '-') && end+1 < len(text) && isLetter(text[end+1]):
			end = skip(text, end+1, alnumByte)
		case c == 0xE2 && strings.HasPrefix(text[end:], "’"):
			end = skip(text, end+len("’"), alnumByte)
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
