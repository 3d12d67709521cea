package value

import (
	"math/bits"

	"trustwarden/internal/flow/fact"
)

// A Taint is an immutable set of origins, of any size. The zero Taint is empty.
//
// It is a Patricia trie. Sets that grew from one another share their branches,
// so that an operation costs about as much as they differ, and one that changes
// nothing allocates nothing.
type Taint struct{ *trie }

type trie struct {
	key         uint32 // of a leaf; of a branch, the bits above bit, which its leaves share
	bit         uint32 // in which left and right differ; 0 in a leaf
	sources     uint32 // one bit for each source below
	hash        uint32
	left, right *trie
	origin      *fact.Origin
}

// A key is the source and then a serial number, so that each source is one subtree.
const sourceShift = 27

// Mark returns the taint of an origin.
func (h *Heap) Mark(o fact.Origin) Taint {
	leaf := h.origins[o]
	if leaf == nil {
		if h.origins == nil {
			h.origins = map[fact.Origin]*trie{}
		}
		origin, key := o, uint32(o.Source)<<sourceShift|uint32(len(h.origins))
		leaf = &trie{key: key, sources: 1 << o.Source, hash: scramble(key), origin: &origin}
		h.origins[o] = leaf
	}
	return Taint{leaf}
}

func scramble(key uint32) uint32 {
	n := uint64(key+1) * 0x9E3779B97F4A7C15
	return uint32((n ^ n>>31) * 0xBF58476D1CE4E5B9 >> 32)
}

// Empty reports whether t has no origin.
func (t Taint) Empty() bool { return t.trie == nil }

// Hash returns a number that is the same for equal sets.
func (t Taint) Hash() uint32 {
	if t.Empty() {
		return 0
	}
	return t.hash
}

// Has reports whether t has an origin from any of the sources.
func (t Taint) Has(sources ...fact.Source) bool { return !t.Empty() && t.sources&mask(sources) != 0 }

// Only returns the part of t that is from the given sources.
func (t Taint) Only(sources ...fact.Source) Taint { return Taint{t.filter(mask(sources))} }

// Without returns the part of t that is from other sources.
func (t Taint) Without(sources ...fact.Source) Taint { return Taint{t.filter(^mask(sources))} }

// Union returns the origins that are in t or in u. It is t itself if u adds nothing.
func (t Taint) Union(u Taint) Taint {
	if u.Empty() {
		return t
	}
	return Taint{t.merge(u.trie)}
}

// Add makes t its union with u.
func (t *Taint) Add(u Taint) { *t = t.Union(u) }

// Minus returns the origins of t that are not in u.
func (t Taint) Minus(u Taint) Taint { return Taint{t.remove(u.trie)} }

// Common returns the origins that are in both t and u.
func (t Taint) Common(u Taint) Taint { return t.Minus(t.Minus(u)) }

// Origins lists the origins in t that are from the given sources: by source,
// and then in the order in which they were first marked.
func (t Taint) Origins(sources ...fact.Source) (origins []fact.Origin) {
	t.filter(mask(sources)).each(func(leaf *trie) { origins = append(origins, *leaf.origin) })
	return origins
}

func mask(sources []fact.Source) (m uint32) {
	for _, s := range sources {
		m |= 1 << s
	}
	return m
}

func (t *trie) each(f func(leaf *trie)) {
	switch {
	case t == nil:
	case t.bit == 0:
		f(t)
	default:
		t.left.each(f)
		t.right.each(f)
	}
}

// spans reports whether t is a branch under which all of u belongs.
func (t *trie) spans(u *trie) bool { return t.bit > u.bit && u.key&^(t.bit<<1-1) == t.key }

// with returns the branch t with other children.
func (t *trie) with(left, right *trie) *trie {
	switch {
	case left == t.left && right == t.right:
		return t
	case left == nil:
		return right
	case right == nil:
		return left
	}
	return branch(left, right)
}

func branch(left, right *trie) *trie {
	bit := uint32(1) << (bits.Len32(left.key^right.key) - 1)
	return &trie{key: left.key &^ (bit<<1 - 1), bit: bit, sources: left.sources | right.sources, hash: left.hash + right.hash, left: left, right: right}
}

func (t *trie) filter(sources uint32) *trie {
	switch {
	case t == nil || t.sources&sources == 0:
		return nil
	case t.sources&^sources == 0:
		return t
	}
	return t.with(t.left.filter(sources), t.right.filter(sources))
}

func (t *trie) merge(u *trie) *trie {
	switch {
	case t == nil || t == u:
		return u
	case t.bit == u.bit && t.key == u.key:
		left, right := t.left.merge(u.left), t.right.merge(u.right)
		if left == u.left && right == u.right && (left != t.left || right != t.right) {
			return u
		}
		return t.with(left, right)
	case t.spans(u) && u.key&t.bit == 0:
		return t.with(t.left.merge(u), t.right)
	case t.spans(u):
		return t.with(t.left, t.right.merge(u))
	case u.spans(t):
		return u.merge(t)
	case t.key < u.key:
		return branch(t, u)
	}
	return branch(u, t)
}

func (t *trie) remove(u *trie) *trie {
	switch {
	case t == nil || t == u:
		return nil
	case u == nil || t.sources&u.sources == 0:
		return t
	case t.bit == u.bit && t.key == u.key:
		return t.with(t.left.remove(u.left), t.right.remove(u.right))
	case t.spans(u) && u.key&t.bit == 0:
		return t.with(t.left.remove(u), t.right)
	case t.spans(u):
		return t.with(t.left, t.right.remove(u))
	case u.spans(t) && t.key&u.bit == 0:
		return t.remove(u.left)
	case u.spans(t):
		return t.remove(u.right)
	}
	return t
}
