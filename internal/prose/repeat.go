package prose

import (
	"hash/maphash"
	"slices"
	"strings"

	"trustwarden/internal/files/markdown"
)

// Repeats remembers what one place has said. A script that builds a report says
// much the same in each of its many alternatives.
type Repeats struct {
	seed maphash.Seed
	said map[sequel]bool
	bare map[string]bool // the lines that were read, and hold no address
}

// A sequel is a block with the one before it.
type sequel struct {
	text  string
	under uint64 // the hash of all that introduces them
}

// Novel returns the stretches of a text in which anything is new, and what introduces them.
// A stretch ends at a heading or a row, or after a fence, and no rule looks further.
func (r *Repeats) Novel(text string) string {
	const worthIt = 512
	// Comments, elements and addresses bear on distant stretches.
	if len(text) < worthIt || withPlainSpace(text) != text || containsAny(text, "<!--", "</", "<pre", "<PRE", "]: ") {
		return text
	}
	if r.said == nil {
		r.seed, r.said, r.bare = maphash.MakeSeed(), map[sequel]bool{}, map[string]bool{}
	}
	if r.holdsAddress(text) {
		return text
	}
	blocks := markdown.Blocks(text)
	start := func(i int) int {
		switch {
		case i == 0:
			return 0
		case i == len(blocks):
			return len(text)
		case blocks[i].Kind == markdown.Fence:
			return strings.LastIndexByte(text[:blocks[i].Start-1], '\n') + 1
		}
		return strings.LastIndexByte(text[:blocks[i].Start], '\n') + 1
	}
	kept, frames := map[*markdown.Block]bool{}, map[*markdown.Block]uint64{}
	for from, to := 0, 1; from < len(blocks); from, to = to, to+1 {
		for to < len(blocks) && !startsAfresh(blocks[to]) && !followsFences(blocks, to) {
			to++
		}
		before := len(r.said)
		for i := from; i < to; i++ {
			r.said[sequel{text[start(max(i-1, from)):start(i+1)], r.frame(blocks[i].Parent, frames)}] = true
		}
		if len(r.said) > before {
			for _, b := range blocks[from:to] {
				for ; b != nil && !kept[b]; b = b.Parent {
					kept[b] = true
				}
			}
		}
	}
	var novel strings.Builder
	for i, b := range blocks {
		if kept[b] {
			novel.WriteString(text[start(i):start(i+1)])
		}
	}
	return novel.String()
}

func (r *Repeats) holdsAddress(text string) bool {
	var s sentence
	for line := range strings.Lines(text) {
		if !mayHoldAddress(line) || r.bare[line] {
			continue
		}
		for at := 0; at < len(line); {
			if at = s.read(line, at, nil); slices.ContainsFunc(s.tokens, func(t token) bool { return t.address != nil }) {
				return true
			}
		}
		r.bare[line] = true
	}
	return false
}

// mayHoldAddress is a quick test for a dot inside a word, or for an encoded link.
func mayHoldAddress(line string) bool {
	for _, rest, found := strings.Cut(line, "."); found; _, rest, found = strings.Cut(rest, ".") {
		if rest != "" && !isSpace(rest[0]) {
			return true
		}
	}
	return strings.Contains(line, "aHR0c")
}

func followsFences(blocks []*markdown.Block, i int) bool {
	return blocks[i-1].Kind == markdown.Fence && blocks[i].Kind != markdown.Fence
}

// frame returns the hash of a block and of those that introduce it.
func (r *Repeats) frame(b *markdown.Block, known map[*markdown.Block]uint64) uint64 {
	hash, ok := known[b]
	for outer := b; outer != nil && !ok; outer = outer.Parent {
		hash = maphash.Comparable(r.seed, sequel{outer.Text, hash})
		known[b] = hash
	}
	return hash
}
