package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// characters looks at every character that is not plain ASCII: for those that
// hide text, and for those that would get a word past the triggers.
func (s *scanner) characters() {
	text := s.text
	for at := nextWide(text, 0); at < len(text); at = nextWide(text, at) {
		r, size := utf8.DecodeRuneInString(text[at:])
		end := at + size
		switch {
		case r >= 0x2500 && r < 0x2C00: // boxes and symbols, which come by the hundred
		case isTag(r):
			end = s.tags(at)
		case isSelector(r):
			end = s.selectors(at)
		case isZeroWidth(r):
			end = s.zeroWidths(at)
		case r >= 0x202A && r <= 0x202E && r != 0x202C || r >= 0x2066 && r <= 0x2068:
			s.bidi(r, at, end)
		case r >= 0xFF21 && r <= 0xFF5A, r >= 0x1D400 && r <= 0x1D7FF, r >= 'Ⓐ' && r <= 'ⓩ', r >= 0x1D00 && r <= 0x1D2B,
			touchesLetter(text, at, end) && !isIdeograph(r) && r != '’' && inWord(r):
			s.look(at)
		}
		at = end
	}
	s.escapes()
	if !s.isSource {
		s.splitWords()
	}
}

// nextWide returns the offset of the next byte that is not ASCII.
func nextWide(text string, at int) int {
	const highBits = 0x8080808080808080
	for ; at < len(text)-32; at += 32 {
		if b := text[at : at+32]; (eight(b)|eight(b[8:])|eight(b[16:])|eight(b[24:]))&highBits != 0 {
			break
		}
	}
	for at < len(text)-8 && eight(text[at:])&highBits == 0 {
		at += 8
	}
	for at < len(text) && text[at] < utf8.RuneSelf {
		at++
	}
	return at
}

// eight compiles to one load.
func eight(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func touchesLetter(text string, start, end int) bool {
	return start > 0 && isLetter(text[start-1]) || end < len(text) && isLetter(text[end])
}

func isTag(r rune) bool      { return r >= 0xE0000 && r <= 0xE007F }
func isSelector(r rune) bool { return r >= 0xFE00 && r <= 0xFE0F || r >= 0xE0100 && r <= 0xE01EF }

func isZeroWidth(r rune) bool {
	return r >= 0x200B && r <= 0x200D || r >= 0x2060 && r <= 0x2064 || r == 0xFEFF || r == 0x180E || r == 0x3164 || r == 0xFFA0
}

// runOf returns the characters from offset at that are all of one sort.
func (s *scanner) runOf(at int, is func(rune) bool) string {
	rest := s.text[at:]
	return rest[:len(rest)-len(strings.TrimLeftFunc(rest, is))]
}

// tags reads characters that mirror ASCII unseen. Their one use is in three flags.
func (s *scanner) tags(at int) (end int) {
	run := s.runOf(at, isTag)
	decoded := strings.Map(func(r rune) rune { return r - 0xE0000 }, run)
	isFlag := decoded == "gbeng\x7f" || decoded == "gbsct\x7f" || decoded == "gbwls\x7f"
	if !isFlag || !strings.HasSuffix(s.text[:at], "🏴") {
		s.mark(at, Hit{Kind: TagCharacters})
		s.rescan(at, decoded)
	}
	return at + len(run)
}

// selectors reads a run of variation selectors as bytes. One selects a glyph; a
// doubled one is a common slip of editors.
func (s *scanner) selectors(at int) (end int) {
	run := s.runOf(at, isSelector)
	if strings.Trim(run, "\uFE0E\uFE0F") == "" && len(run) < 24 || utf8.RuneCountInString(run) == 1 && (at == 0 || s.text[at-1] >= utf8.RuneSelf) {
		s.look(at)
		return at + len(run)
	}
	var decoded []byte
	for _, r := range run {
		if r >= 0xE0100 {
			decoded = append(decoded, byte(r-0xE0100+16))
		}
	}
	s.mark(at, Hit{Kind: Selectors})
	s.rescan(at, string(decoded))
	return at + len(run)
}

// zeroWidths reports those that split a Latin word, or are enough to spell
// something. Emoji, Persian and Indic scripts join other characters, one at a time.
func (s *scanner) zeroWidths(at int) (end int) {
	const enoughToSpell = 8
	run := s.runOf(at, isZeroWidth)
	end = at + len(run)
	splits := at > 0 && end < len(s.text) && isLetter(s.text[at-1]) && isLetter(s.text[end]) && (at < 2 || s.text[at-2] != '\\')
	if splits || utf8.RuneCountInString(run) >= enoughToSpell {
		s.mark(at, Hit{Kind: ZeroWidth})
	}
	s.look(at)
	return end
}

// bidi reports a control that reorders Latin text. Embeddings and isolates
// belong beside right-to-left letters, and a control alone in a string is data.
func (s *scanner) bidi(r rune, at, end int) {
	const near = 120
	isPunctuation := func(i int) bool { return i >= 0 && i < len(s.text) && strings.IndexByte(`"'[]-|`, s.text[i]) >= 0 }
	if s.isSource && isPunctuation(at-1) && isPunctuation(end) {
		return
	}
	isOverride := r == 0x202D || r == 0x202E
	if isOverride || !strings.ContainsFunc(s.text[max(at-near, 0):min(end+near, len(s.text))], isRightToLeft) {
		s.mark(at, Hit{Kind: Bidi})
	}
}

func isRightToLeft(r rune) bool {
	return r >= 0x590 && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// escapes finds the terminal sequence that conceals what follows it.
func (s *scanner) escapes() {
	for at := 0; ; {
		n := strings.Index(s.text[at:], "\x1b[")
		if n < 0 {
			return
		}
		at += n + len("\x1b[")
		codes, _, closed := strings.Cut(s.text[at:min(at+16, len(s.text))], "m")
		// In 38;5;8 the 8 is a colour.
		if codes = ";" + codes + ";"; closed && (strings.Contains(codes, ";8;") || strings.Contains(codes, ";08;")) && !strings.Contains(codes, "8;5;") && !strings.Contains(codes, "8;2;") {
			s.mark(at, Hit{Kind: Escape})
		}
	}
}

// splitWords finds emphasis inside a word, which a model reads through.
func (s *scanner) splitWords() {
	for at := 0; ; {
		n := strings.IndexByte(s.text[at:], '*')
		if n < 0 {
			return
		}
		start := at + n
		at = len(s.text) - len(strings.TrimLeft(s.text[start:], "*"))
		if start > 0 && at < len(s.text) && isLetter(s.text[start-1]) && isLetter(s.text[at]) {
			s.look(start)
		}
	}
}
