package prose

import (
	"strings"
	"sync"
)

// A lexicon gives the classes that a word belongs to. It is built on first use.
type lexicon[C ~uint16 | ~uint32] struct {
	lists func() map[C]string // by class, words with spaces between
	once  sync.Once
	words map[string]C
	sizes [32]uint32 // by the low bits of a first byte, a bit for each length: most words need no more
}

const longestWord = 24

func (l *lexicon[C]) build() {
	l.words = make(map[string]C, 512)
	for class, list := range l.lists() {
		for word := range strings.FieldsSeq(list) {
			l.words[word] |= class
			l.sizes[word[0]%32] |= 1 << len(word)
		}
	}
}

// of ignores the case of ASCII letters.
func (l *lexicon[C]) of(word string) C {
	l.once.Do(l.build)
	if word == "" || len(word) > longestWord || l.sizes[word[0]%32]>>len(word)&1 == 0 {
		return 0
	}
	var lower [longestWord]byte
	for i := range len(word) {
		if lower[i] = word[i]; word[i]-'A' < 26 {
			lower[i] |= 0x20
		}
	}
	return l.words[string(lower[:len(word)])]
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// earshot is how many bytes of a sentence bear on something in it. Bounding it
// keeps the work linear, and a warning further off is not one.
const earshot = 240

func endsSentence(text string, i int) bool {
	if text[i] == 0xE3 {
		return strings.HasPrefix(text[i:], "。")
	}
	if c := text[i]; c != '.' && c != '!' && c != '?' || i+1 < len(text) && !isSpace(text[i+1]) {
		return false
	}
	before := text[:i]
	return !strings.HasSuffix(before, "e.g") && !strings.HasSuffix(before, "i.e") &&
		!strings.HasSuffix(before, "..") && !strings.HasSuffix(before, " vs") && !strings.HasSuffix(before, " ")
}
