// Package match is how every text rule searches: one pass finds the literals
// that the rules need, and a regexp then looks only at a window round each.
package match

import (
	"iter"
	"slices"
	"sync"
)

// A Set finds many literals in one pass, ignoring the case of ASCII letters.
// It does no work until it is first used, and is safe for concurrent use.
//
// It looks the four bytes at every second offset up in a filter that fits the
// processor's first cache, and that knows each literal from its first and its second
// byte. Unlike an automaton, that takes microseconds to build, and no step waits for
// the one before. Literals of fewer than four bytes work too, but slow the pass.
type Set struct {
	literals []string

	once   sync.Once
	filter *[1 << slotBits]uint32 // by the hash of three bytes, a bit for each fourth
	long   *[1 << slotBits]uint16 // by the hash of four: 1 + the first literal's index
	short  *[256]uint16           // the same for short literals, by first byte; nil without any
	links  []link                 // by literal
}

// A link rules most literals in a slot out without touching their text.
type link struct {
	head  uint64 // the first eight bytes, folded
	spare uint8  // how many bits of head lie past the literal's end
	next  uint16 // 1 + the index of the next literal in the same slot
}

const (
	slotBits = 11
	prefix   = 4
	// caseBits tell upper case from lower. Setting them also merges some
	// punctuation, which the comparison afterwards tells apart.
	caseBits = 0x2020202020202020
)

// A Hit says that text[Start:End] is the literal given to New at Index.
type Hit struct{ Index, Start, End int }

// New returns a set of at most 65,535 literals. An empty one never matches.
func New(literals ...string) *Set { return &Set{literals: literals} }

func (s *Set) build() {
	s.filter, s.long = new([1 << slotBits]uint32), new([1 << slotBits]uint16)
	s.links = make([]link, len(s.literals))
	for i, literal := range slices.Backward(s.literals) {
		var slot *uint16
		switch first, second := uint32(head(literal)), uint32(head(literal)>>8); {
		case literal == "":
			continue
		case len(literal) < prefix:
			if s.short == nil {
				s.short = new([256]uint16)
			}
			slot = &s.short[literal[0]|0x20]
		default:
			s.filter[hash(first<<8)] |= 1 << (first >> 24 % 32)
			s.filter[hash(second<<8)] |= 1 << (second >> 24 % 32)
			if len(literal) == prefix {
				s.filter[hash(second<<8)] = 1<<32 - 1 // anything may follow
			}
			slot = &s.long[hash(first)]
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
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

func hash(word uint32) uint32 { return (word | caseBits>>32) * 0x9E3779B1 >> (32 - slotBits) }

// All yields every occurrence of every literal, overlapping ones too, in the
// order of their starts.
func (s *Set) All(text string) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		s.once.Do(s.build)
		for at := 0; at < len(text); {
			from, to := s.next(text, at)
			for ; at < from && s.short != nil; at++ {
				if slot := s.short[text[at]|0x20]; slot != 0 && !s.try(slot, head(text[at:]), text, at, yield) {
					return
				}
			}
			for at = from; at < to; at++ {
				word := head(text[at:])
				if s.short != nil && !s.try(s.short[byte(word)], word, text, at, yield) || !s.try(s.long[hash(uint32(word))], word, text, at, yield) {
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

// next returns the first stretch from an offset in which a long literal may start.
func (s *Set) next(text string, at int) (from, to int) {
	filter := s.filter
	passes := func(word uint32) bool { return filter[hash(word<<8)]&(1<<(word>>24%32)) != 0 }
	for ; at < len(text)-12; at += 8 {
		switch w := text[at : at+12]; {
		case passes(four(w[1:])):
			return at, at + 2
		case passes(four(w[3:])):
			return at + 2, at + 4
		case passes(four(w[5:])):
			return at + 4, at + 6
		case passes(four(w[7:])):
			return at + 6, at + 8
		}
	}
	return at, len(text)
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
