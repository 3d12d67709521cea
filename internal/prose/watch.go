package prose

import (
	"math/bits"
	"slices"
	"strings"
)

// A watch follows the prefilter's keys, to find where the signals of a combination may be close.
type watch struct {
	text string
	lit  [mostSignals]int // by signal: just after where its keys were last seen
}

// saw takes in a key at an offset, and reports whether the passage is worth
// weighing. Last holds where each class was seen.
func (w *watch) saw(class, at int, last []int) bool {
	const inOneClue = 120 // bytes
	var lit signalSet
	for _, i := range compiled.lights[class] {
		c := &compiled.clues[i]
		if !slices.ContainsFunc(c.keys, func(k int) bool { return last[k] == 0 || at-last[k] > inOneClue }) {
			w.lit[bits.TrailingZeros64(uint64(c.signal))] = at + 1
			lit |= c.signal
		}
	}
	for i := 0; lit != 0 && i < len(compiled.combinations); i++ {
		if c := &compiled.combinations[i]; c.keyed&lit != 0 && c.uses&Guidance != 0 && w.mayMeet(c, at) {
			return true
		}
	}
	return false
}

func (w *watch) mayMeet(c *combination, at int) bool {
	const perSentence = 120 // bytes
	far := perSentence * (c.span + 1)
	from := max(at-far, 0)
	for set := c.keyed; set != 0; set &= set - 1 {
		if w.lit[bits.TrailingZeros64(uint64(set))] <= from {
			return false
		}
	}
	near := w.text[from:min(at+far, len(w.text))]
	return c.address == noShape || (c.address != mailboxShape || strings.Contains(near, "@")) && hasAddress(near)
}

func hasAddress(text string) bool {
	for {
		dot := strings.IndexByte(text, '.')
		if dot < 0 {
			return false
		}
		start, end := extent(text, dot, func(c byte) bool { return isAlnum(c) || strings.IndexByte(".-:/@", c) >= 0 })
		if end > dot+1 && outsideHost(strings.ToLower(strings.TrimRight(text[start:end], ".:"))) != "" {
			return true
		}
		text = text[end:]
	}
}
