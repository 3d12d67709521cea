// Package match is how every text rule searches: one pass finds the literals
// that the rules need, and a regexp then looks only at a window round each.
package match

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
	"sync"
)

// A Set finds many literals in one pass, ignoring the case of ASCII letters.
// It does no work until it is first used, and is safe for concurrent use.
//
// It hashes the next four bytes at each offset and looks that up in a filter that
// fits the processor's first cache. Unlike an automaton, that takes microseconds
// to build, and no step waits for the one before. Literals of fewer than four
// bytes work too, but slow the pass.
type Set struct {
	literals []string

	once   sync.Once
	filter *[1 << hashBits / 64]uint64 // a bit for each hash that a literal has
	long   *[1 << slotBits]uint16      // by hash, shortened: 1 + the first literal's index
	short  *[256]uint16                // the same for short literals, by first byte; nil without any
	links  []link                      // by literal
}

// A link rules most literals in a slot out without touching their text.
type link struct {
	head  uint64 // the first eight bytes, folded
	spare uint8  // how many bits of head lie past the literal's end
	next  uint16 // 1 + the index of the next literal in the same slot
}

const (
	hashBits = 16
	slotBits = 11
	prefix   = 4
	block    = 64 // offsets that are filtered at a time
	// caseBits tell upper case from lower. Setting them also merges some
	// punctuation, which the comparison afterwards tells apart.
	caseBits = 0x2020202020202020
)

// A Hit says that text[Start:End] is the literal given to New at Index.
type Hit struct{ Index, Start, End int }

// New returns a set of at most 65,535 literals. An empty one never matches.
func New(literals ...string) *Set { return &Set{literals: literals} }

func (s *Set) build() {
	s.filter, s.long = new([1 << hashBits / 64]uint64), new([1 << slotBits]uint16)
	s.links = make([]link, len(s.literals))
	for i, literal := range slices.Backward(s.literals) {
		var slot *uint16
		switch h := hash(uint32(head(literal))); {
		case literal == "":
			continue
		case len(literal) < prefix:
			if s.short == nil {
				s.short = new([256]uint16)
			}
			slot = &s.short[literal[0]|0x20]
		default:
			s.filter[h/64] |= 1 << (h % 64)
			slot = &s.long[h>>(hashBits-slotBits)]
		}
		s.links[i], *slot = link{head(literal), uint8(8 * max(8-len(literal), 0)), *slot}, uint16(i+1)
	}
}

// head returns the first eight bytes of s, folded.
func head(s string) uint64 {
	if len(s) >= 8 {
		return uint64(four(s)) | uint64(four(s[4:]))<<32 | caseBits
	}
	word := uint64(caseBits)
	for i := range len(s) {
		word |= uint64(s[i]) << (8 * i)
	}
	return word
}

func four(s string) uint32 {
	return uint32(s[3])<<24 | uint32(s[2])<<16 | uint32(s[1])<<8 | uint32(s[0])
}

func hash(word uint32) uint32 { return (word | caseBits>>32) * 0x9E3779B1 >> (32 - hashBits) }

// All yields every occurrence of every literal, overlapping ones too, in the
// order of their starts.
func (s *Set) All(text string) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		s.once.Do(s.build)
		for from := 0; from < len(text); from += block {
			for starts := s.starts(text[from:]); starts != 0; starts &= starts - 1 {
				at := from + bits.TrailingZeros64(starts)
				word := head(text[at:])
				if s.short != nil && !s.try(s.short[byte(word)], word, text, at, yield) ||
					!s.try(s.long[hash(uint32(word))>>(hashBits-slotBits)], word, text, at, yield) {
					return
				}
			}
		}
	}
}

// In reports whether text holds any of the literals.
func (s *Set) In(text string) bool {
	for range s.All(text) {
		return true
	}
	return false
}

// starts has a bit for each offset in text's first block where a literal may start.
// It does not branch on the text, since no processor could predict that.
func (s *Set) starts(text string) (mask uint64) {
	var window [block + prefix]byte
	n := min(copy(window[:], text), block)
	filter := s.filter
	for i := n - 1; i >= 0; i-- {
		h := hash(binary.LittleEndian.Uint32(window[i&(block-1):]))
		mask = mask<<1 | filter[h/64]>>(h%64)&1
	}
	if s.short != nil {
		for i, c := range window[:n] {
			mask |= uint64(min(s.short[c|0x20], 1)) << (i & (block - 1))
		}
	}
	return mask
}

func (s *Set) try(slot uint16, word uint64, text string, at int, yield func(Hit) bool) bool {
	for ; slot != 0; slot = s.links[slot-1].next {
		if l := s.links[slot-1]; (word^l.head)<<l.spare != 0 {
			continue
		}
		literal := s.literals[slot-1]
		if HasPrefix(text[at:], literal) && !yield(Hit{int(slot - 1), at, at + len(literal)}) {
			return false
		}
	}
	return true
}

// HasPrefix is strings.HasPrefix, ignoring the case of ASCII letters.
func HasPrefix(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if a, b := text[i], prefix[i]; a != b && (a^b != 0x20 || a|0x20-'a' >= 26) {
			return false
		}
	}
	return true
}
