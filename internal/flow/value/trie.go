package value

import (
	"math/bits"

	"trustwarden/internal/flow/fact"
)

// A trie is an immutable Patricia trie of origins. Sets that grew from one
// another share their branches, so an operation costs about as much as they
// differ, and one that changes nothing allocates nothing.
type trie struct {
	key         uint32 // of a leaf; of a branch, the bits above bit, which its leaves share
	bit         uint32 // in which left and right differ; 0 in a leaf
	sources     uint32 // one bit for each source below
	best, worst Grade
	hash        uint64
	left, right *trie
	origin      *fact.Origin
	weaker      *trie // the latest result of weaken
}

// A key is the source and then a serial number, so that each source is one subtree.
const sourceShift = 27

func leaf(key uint32, origin *fact.Origin, grade Grade) *trie {
	t := &trie{key: key, sources: 1 << origin.Source, best: grade, worst: grade, origin: origin}
	if origin.Source != fact.Project && origin.Source != fact.Dropped { // these are no data
		t.hash = Mix(uint64(key), uint64(grade))
	}
	return t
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
	return &trie{
		key: left.key &^ (bit<<1 - 1), bit: bit, left: left, right: right,
		sources: left.sources | right.sources, best: min(left.best, right.best), worst: max(left.worst, right.worst), hash: left.hash + right.hash,
	}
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
	case t.bit == 0 && u.bit == 0 && t.key == u.key:
		if u.best < t.best {
			return u
		}
		return t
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
	case t == nil || u == nil || t.sources&u.sources == 0:
		return t
	case t == u || t.bit == 0 && u.bit == 0 && t.key == u.key:
		return nil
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

func (t *trie) weaken(grade Grade) *trie {
	switch {
	case t == nil || t.best >= grade:
		return t
	case t.weaker != nil && t.weaker.best == grade:
	case t.bit == 0:
		t.weaker = leaf(t.key, t.origin, grade)
	default:
		t.weaker = branch(t.left.weaken(grade), t.right.weaken(grade))
	}
	return t.weaker
}

// atLeast returns the leaves that are of a grade or a better one.
func (t *trie) atLeast(grade Grade) *trie {
	switch {
	case t == nil || t.best > grade:
		return nil
	case t.worst <= grade:
		return t
	}
	return t.with(t.left.atLeast(grade), t.right.atLeast(grade))
}

func (t *trie) sum() uint64 {
	if t == nil {
		return 0
	}
	return t.hash
}
