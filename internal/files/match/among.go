package match

import "strings"

// Among reports whether word is one of the words in list, which spaces separate.
// Such a list is a constant, and costs nothing at start-up.
func Among(word, list string) bool {
	if word == "" {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
}

// TrimLeft is strings.TrimLeft for a few ASCII characters, without the set that that builds at each call.
func TrimLeft(text, cutset string) string {
	for text != "" && oneOf(text[0], cutset) {
		text = text[1:]
	}
	return text
}

// TrimRight is the same for strings.TrimRight.
func TrimRight(text, cutset string) string {
	for text != "" && oneOf(text[len(text)-1], cutset) {
		text = text[:len(text)-1]
	}
	return text
}

// LastOf is strings.LastIndexAny for a few ASCII characters.
func LastOf(text, set string) int {
	at := len(text) - 1
	for at >= 0 && !oneOf(text[at], set) {
		at--
	}
	return at
}

func oneOf(c byte, set string) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}
