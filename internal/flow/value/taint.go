package value

import (
	"iter"

	"trustwarden/internal/flow/fact"
)

// A Taint is an immutable set of origins, of any size. The zero Taint is empty.
type Taint struct{ *trie }

// A Grade says how sure it is that a value holds an origin. Of two ways by which it may, the better counts.
type Grade uint8

// The grades, from the best.
const (
	Certain  Grade = iota
	Possible       // in some of the value's alternatives
	Guessed        // if code that we cannot see passed it on
)

// Mark returns the taint of an origin.
func (h *Heap) Mark(o fact.Origin) Taint {
	t := h.origins[o]
	if t == nil {
		if h.origins == nil {
			h.origins = map[fact.Origin]*trie{}
		}
		origin := o
		t = leaf(uint32(o.Source)<<sourceShift|uint32(len(h.origins)), &origin, Certain)
		h.origins[o] = t
	}
	return Taint{t}
}

// Empty reports whether t has no origin.
func (t Taint) Empty() bool { return t.trie == nil }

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

// Same reports whether t and u have the same origins, of the same grades.
func (t Taint) Same(u Taint) bool { return t.sum() == u.sum() }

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

// All yields each origin in t that is from the given sources, with its grade.
func (t Taint) All(sources ...fact.Source) iter.Seq2[fact.Origin, Grade] {
	part := t.filter(mask(sources))
	return func(yield func(fact.Origin, Grade) bool) {
		more := true
		part.each(func(leaf *trie) { more = more && yield(*leaf.origin, leaf.best) })
	}
}

// Weaken returns t with no origin of a better grade than the one given.
func (t Taint) Weaken(grade Grade) Taint { return Taint{t.weaken(grade)} }

// AtLeast returns the origins of t that are of a grade or a better one.
func (t Taint) AtLeast(grade Grade) Taint { return Taint{t.atLeast(grade)} }

// either returns the taint of a value that has t or u. It keeps track of what
// only one of them has for credentials alone, which are chosen along with hosts.
func (t Taint) either(u Taint) Taint {
	all := t.Union(u)
	if t == u || !all.Has(fact.Secret, fact.SecretFile) || all.best > Certain {
		return all
	}
	return all.Weaken(Possible).Union(t.AtLeast(Certain).Common(u.AtLeast(Certain)))
}

func mask(sources []fact.Source) (m uint32) {
	for _, s := range sources {
		m |= 1 << s
	}
	return m
}
