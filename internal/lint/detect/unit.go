package detect

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// A unit is a stretch of code in one language.
type unit struct {
	text     string
	language string
	lang     syntax.Lang
	line     int // of its first line, in the whole text
	late     func() bool

	found []finding
	seen  map[finding]bool

	// Made when first needed.
	masks  *masks
	lines  *match.Lines
	starts []int
	words  map[lineWord][]span
	worded map[int]bool
}

// A finding is a hit before the allowlist has seen it. The parsers keep lines
// and not columns, so it says where it stands by a word of its line, unless a pattern gave it a span.
type finding struct {
	rule     *Rule
	language string // if not the unit's: code in a string that is run
	line     int
	word     string
	at       span
}

type span struct{ start, end int }

func (u *unit) add(f finding) {
	if u.seen[f] {
		return
	}
	if u.seen == nil {
		u.seen = map[finding]bool{}
	}
	u.seen[f], u.found = true, append(u.found, f)
}

func (u *unit) addAt(rule *Rule, at span) {
	if u.lines == nil {
		u.lines = match.NewLines(u.text)
	}
	u.add(finding{rule: rule, line: u.lines.At(at.start), at: at})
}

// lineStart returns the offset of a line, or the text's length past the last.
func (u *unit) lineStart(line int) int {
	if u.starts == nil {
		at := 0
		for text := range strings.Lines(u.text) {
			u.starts, at = append(u.starts, at), at+len(text)
		}
	}
	if line > len(u.starts) {
		return len(u.text)
	}
	return u.starts[max(line, 1)-1]
}

func (u *unit) masked() *masks {
	if u.masks == nil {
		u.masks = mask(u.text, u.language)
	}
	return u.masks
}

func isWordByte(b byte) bool { return isLetter(b) || b-'0' < 10 || b == '_' || b >= 0x80 }

func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// wordEnd returns where the word that starts at an offset ends.
func wordEnd(text string, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func hasAnySuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}
