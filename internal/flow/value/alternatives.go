package value

import (
	"slices"
	"strings"
)

// A value keeps every alternative that the code spells out. Only their
// combinations are bounded, since each optional part of a text doubles them.
const (
	combinations = 12
	pooled       = 24 // alternatives, past which they are indexed rather than searched
)

// Join returns the value that may be either a or b. Nil and Null add nothing.
func (h *Heap) Join(a, b *Value) *Value {
	switch {
	case b == nil || a == b:
		return a
	case a == nil:
		return b
	case a == Null:
		return b.optional()
	case b == Null:
		return a.optional()
	}
	a, b = h.Afford(a, 0), h.Afford(b, 0)
	joined := &Value{Taint: a.Taint.either(b.Taint), Objs: h.objects.union(a.Objs, b.Objs, &h.Wide), combined: a.combined || b.combined}
	if joined.Refs = h.strings.union(a.Refs, b.Refs, &h.Wide); doubled(a.Refs, b.Refs, joined.Refs, combinations/4) {
		joined.Refs = cover(joined.Refs, combinations/4)
	}
	if len(a.Texts)+len(b.Texts) > 0 {
		joined.Texts = h.strings.union(h.scalarTexts(a), h.scalarTexts(b), &h.Wide)
		if n := len(joined.Texts); n > combinations/2 && n <= 2*pooled && n > len(a.Texts) {
			joined.Texts = h.distinct(joined.Texts)
		}
		if joined.combined {
			return h.widen(joined, a, b)
		}
	}
	return joined
}

// widen keeps the union of a's and b's combinations from doubling.
func (h *Heap) widen(union, a, b *Value) *Value {
	many := doubled(a.Texts, b.Texts, union.Texts, combinations/2)
	if !many && (!doubled(a.Texts, b.Texts, union.Texts, 1) || len(union.Texts[len(union.Texts)-1]) < long) {
		return union
	}
	size := 0
	for _, text := range union.Texts {
		size += len(text)
	}
	switch {
	case !h.affords(size/32) && size > pooled*long:
		return h.cut(union)
	case many:
		union.Texts = h.orUnknown(cover(union.Texts, combinations/2))
	default:
		union.Texts = cover(union.Texts, 2)
	}
	return union
}

// Afford charges for some uses of a value with very many alternatives. Code that is
// driven by tables, as serialisers are, would make every value one of those, so once
// the allowance for them is gone they are cut short. What is cut has the taint Dropped.
func (h *Heap) Afford(v *Value, uses int) *Value {
	width := len(v.Texts) + len(v.Objs) + len(v.Refs)
	if len(v.Texts) > 3 {
		width += len(v.Texts) * (len(v.Texts[0]) / long) * 4
	}
	if width <= combinations+4 && width*uses <= 4*pooled || h.affords(width*uses) {
		return v
	}
	return h.cut(v)
}

func (h *Heap) affords(alternatives int) bool {
	const allowance = 200_000
	h.Wide += alternatives
	return h.Wide < allowance
}

// cut returns v with only its first few alternatives, and the taint of all.
func (h *Heap) cut(v *Value) *Value {
	few := 4
	if len(v.Texts) > 0 && len(v.Texts[0]) >= long {
		few = 2
	}
	rest := h.TooLong(v.Taint)
	for _, o := range v.Objs[min(len(v.Objs), few):] {
		rest.Taint.Add(o.taint.Weaken(Guessed)) // it is no longer known in which field
	}
	cut := &Value{Taint: rest.Taint, Texts: v.Texts, Refs: first(v.Refs, few), Objs: first(v.Objs, few), combined: v.combined}
	if len(v.Texts) == 0 && !slices.ContainsFunc(v.Objs, func(o *Object) bool { return !o.Code }) {
		cut.Objs = v.Objs // a table of handlers, any of which may be the one that is called
	}
	if len(v.Texts) > few {
		cut.Texts = append(first(v.Texts, few), h.Texts(rest)...)
		h.Spent += len(v.Texts) / 4
		cut.Texts = append(cut.Texts, h.telling(v.Texts[few:])...)
	}
	return cut
}

// telling returns the first texts of each gist. All of them would double with each part that is added to a path.
func (h *Heap) telling(texts []string) (kept []string) {
	if h.Gist == nil {
		return nil
	}
	count := map[string]int{"": pooled}
	for _, text := range texts {
		if gist := h.Gist(text); count[gist] < pooled {
			count[gist]++
			kept = append(kept, text)
		}
	}
	return kept
}

func first[T any](list []T, count int) []T { return slices.Clip(list[:min(len(list), count)]) }

// AddObjects returns the union of two lists of alternatives. It changes neither.
func (h *Heap) AddObjects(objects []*Object, more ...*Object) []*Object {
	return h.objects.union(objects, more, &h.Wide)
}

// optional returns v as it is where it may also be absent.
func (v *Value) optional() *Value {
	if t := v.Taint.either(Taint{}); t != v.Taint {
		return v.Only(t)
	}
	return v
}

func (h *Heap) scalarTexts(v *Value) []string {
	if len(v.Objs) > 0 {
		return v.Texts
	}
	return h.Texts(v)
}

// doubled reports whether each side gave a union more than a few of its own.
func doubled(a, b, union []string, few int) bool { return len(union) > max(len(a), len(b))+few }

// distinct leaves out each text that differs from an earlier one only in which unknowns of the same taint it has.
func (h *Heap) distinct(texts []string) []string {
	var few [2 * pooled]uint64
	seen, kept := few[:0], make([]string, 0, len(texts))
	for _, text := range texts {
		if HasHole(text) {
			key := Mix(hashText(text), h.InHoles(text).sum())
			if slices.Contains(seen, key) {
				continue
			}
			seen = append(seen, key)
		}
		kept = append(kept, text)
	}
	if len(kept) == len(texts) {
		return texts
	}
	return kept
}

// orUnknown adds the alternative that stands for combinations which were left out.
func (h *Heap) orUnknown(texts []string) []string {
	if slices.ContainsFunc(texts, Blank) {
		return texts
	}
	return append(texts, h.Texts(&Value{})...)
}

// cover returns the first few texts, and each other that has a word which none before it has.
func cover(texts []string, few int) []string {
	var kept []string
	seen, lines := map[string]struct{}{}, map[string]struct{}{}
	for i, text := range texts {
		before := len(seen)
		for line := range strings.Lines(text) {
			// Long alternatives share most of their lines.
			if _, old := lines[line]; !old {
				lines[line] = struct{}{}
				for word := range strings.FieldsFuncSeq(line, endsWord) {
					seen[word] = struct{}{}
				}
			}
		}
		if i < few || len(seen) > before {
			kept = append(kept, text)
		}
	}
	return kept
}

func endsWord(r rune) bool {
	switch r {
	case '/', '.', ',', ':', '=', '&', '?', '"', '\'', '(', ')':
		return true
	}
	return r <= ' ' || IsHole(r)
}

// A pool is the storage of a long list of alternatives. The lists that it grew
// from are its prefixes, so that one more alternative costs the same at any length.
type pool[T comparable] struct {
	items []T
	index map[T]int
}

// pools finds a pool by the address of its first item.
type pools[T comparable] map[*T]*pool[T]

func (ps *pools[T]) union(a, b []T, spent *int) []T {
	if len(a) == 0 {
		return b
	}
	if len(a) <= pooled && len(b) <= pooled {
		own := len(a)
		for i, x := range b {
			if i < own && a[i] == x || slices.Contains(a, x) {
				continue
			}
			if len(a) == own { // it is shared, so it is copied, and once
				a = append(make([]T, 0, own+len(b)-i), a...)
			}
			a = append(a, x)
		}
		return slices.Clip(a)
	}
	if len(b) > len(a) {
		a, b = b, a
	}
	p := (*ps)[&a[0]]
	if len(b) == 0 || &a[0] == &b[0] || p != nil && p == (*ps)[&b[0]] {
		return a
	}
	if *spent += len(b); p == nil {
		p = ps.start(a, spent)
	}
	for _, x := range b {
		switch i, ok := p.index[x]; {
		case ok && i < len(a):
			continue
		case ok && i == len(a): // another list has grown in the same way
		case len(a) < len(p.items):
			p = ps.start(a, spent)
			fallthrough
		default:
			p.index[x], p.items = len(a), append(p.items, x)
			(*ps)[&p.items[0]] = p
		}
		a = p.items[: len(a)+1 : len(a)+1]
	}
	return a
}

func (ps *pools[T]) start(items []T, spent *int) *pool[T] {
	if *ps == nil {
		*ps = pools[T]{}
	}
	*spent += len(items)
	p := &pool[T]{items: slices.Clip(items), index: make(map[T]int, len(items))}
	for i, x := range items {
		p.index[x] = i
	}
	return p
}
