// Package value is what can be known about a program's values without running
// it: the texts that one may spell, where it came from, and what it refers to.
package value

import (
	"slices"
	"strings"
)

// A Value stands for everything that an expression may evaluate to. The zero
// Value is one of which nothing is known.
type Value struct {
	Texts []string  // the alternatives, with a hole for each part that is unknown
	Refs  []string  // names outside the candidate, such as "os.path" or "requests.Session()"
	Objs  []*Object // containers, functions and open things
	Taint Taint     // of the value itself, not of what Objs hold
	Line  int32     // where a shell word of several lines starts
	hole  rune
}

// Null is the absent value. It is shared, so nothing may change it.
var Null = &Value{}

// How many alternatives a value keeps. Past that, the rest are unknown.
const (
	maxTexts = 12
	maxRefs  = 4
	maxObjs  = 6
)

// Text returns the value that spells a text.
func Text(text string) *Value {
	// Most values are this, so the value and its one text share an allocation.
	both := &struct {
		Value
		texts [1]string
	}{texts: [1]string{text}}
	both.Texts = both.texts[:]
	return &both.Value
}

// Ref returns the value of a name outside the candidate.
func Ref(name string) *Value {
	v := Text(name)
	v.Refs, v.Texts = v.Texts, nil
	return v
}

// Of returns the value that is an object.
func Of(o *Object) *Value {
	both := &struct {
		Value
		objs [1]*Object
	}{objs: [1]*Object{o}}
	both.Objs = both.objs[:]
	return &both.Value
}

// With returns v with more taint.
func (v *Value) With(t Taint) *Value {
	if v.Taint.Union(t) == v.Taint {
		return v
	}
	return v.Only(v.Taint.Union(t))
}

// Only returns v with t as its own taint.
func (v *Value) Only(t Taint) *Value {
	copied := *v
	copied.Taint, copied.hole = t, 0
	return &copied
}

// Constant returns the text of a value that can have only one, and that has no hole.
func (v *Value) Constant() (string, bool) {
	if len(v.Texts) != 1 || HasHole(v.Texts[0]) {
		return "", false
	}
	return v.Texts[0], true
}

// Is reports whether text is one of v's texts.
func (v *Value) Is(text string) bool { return slices.Contains(v.Texts, text) }

// Map returns the value whose texts are f of each of v's.
func (v *Value) Map(f func(string) string) *Value {
	mapped := &Value{Taint: v.Taint}
	for _, text := range v.Texts {
		mapped.Texts = union(mapped.Texts, []string{f(text)}, maxTexts)
	}
	return mapped
}

// Join returns the value that may be either a or b. Nil and Null add nothing.
func (h *Heap) Join(a, b *Value) *Value {
	switch {
	case b == nil || a == b:
		return a
	case a == nil || a == Null:
		return b
	case b == Null:
		return a
	}
	joined := &Value{Taint: a.Taint.Union(b.Taint), Refs: union(a.Refs, b.Refs, maxRefs), Objs: union(a.Objs, b.Objs, maxObjs)}
	for _, o := range b.Objs {
		if !slices.Contains(joined.Objs, o) {
			joined.Taint.Add(o.taint) // what is dropped still counts
		}
	}
	if len(a.Texts)+len(b.Texts) > 0 {
		joined.Texts = h.bounded(union(h.scalarTexts(a), h.scalarTexts(b), maxTexts+1))
	}
	return joined
}

func (h *Heap) scalarTexts(v *Value) []string {
	if len(v.Objs) > 0 {
		return v.Texts
	}
	return h.Texts(v)
}

func (h *Heap) bounded(texts []string) []string {
	if len(texts) <= maxTexts {
		return texts
	}
	return append(texts[:maxTexts-1:maxTexts-1], h.Texts(&Value{})...)
}

func union[T comparable](a, b []T, most int) []T {
	if len(a) == 0 {
		return b
	}
	for _, x := range b {
		if len(a) < most && !slices.Contains(a, x) {
			a = append(a[:len(a):len(a)], x)
		}
	}
	return a
}

// Concat returns the value that spells each of parts in turn. It keeps their
// objects, so that a structure is still known after it is serialised.
func (h *Heap) Concat(parts ...*Value) *Value {
	const (
		longest = 1 << 20 // a loop can double a text each time round
		long    = 400     // more than an address or a path: a prompt or a message, of which two versions will do
	)
	if plain := h.concatPlain(parts, longest); plain != nil {
		return plain
	}
	all := &Value{Texts: []string{""}}
	var pending []string // parts with one text each, to be joined in one go
	flush := func(tails []string) {
		middle := strings.Join(pending, "")
		pending = pending[:0]
		var texts []string
		for _, head := range all.Texts {
			for _, tail := range tails {
				if len(texts) <= maxTexts && (len(head)+len(middle)+len(tail) < long || len(texts) < 2) {
					h.Spent += (len(head) + len(middle) + len(tail)) / 64
					texts = append(texts, head+middle+tail)
				}
			}
		}
		all.Texts = h.bounded(texts)
	}
	size := 0
	for _, part := range parts {
		all.Taint.Add(part.Taint)
		all.Objs = union(all.Objs, part.Objs, maxObjs)
		texts := h.Texts(part)
		if size += len(slices.MaxFunc(texts, func(a, b string) int { return len(a) - len(b) })); size > longest {
			texts = h.Texts(&Value{Taint: part.Held()})
		}
		if len(texts) == 1 {
			pending = append(pending, texts[0])
		} else {
			flush(texts)
		}
	}
	if len(pending) > 0 {
		flush([]string{""})
	}
	return all
}

// concatPlain is Concat for parts of one text each, which most are. It returns nil for others.
func (h *Heap) concatPlain(parts []*Value, longest int) *Value {
	size := 0
	for _, part := range parts {
		if len(part.Texts) > 1 || len(part.Objs) > 0 {
			return nil
		}
		size += len(h.Texts(part)[0])
	}
	if size > longest {
		return nil
	}
	var text strings.Builder
	var taint Taint
	text.Grow(size)
	for _, part := range parts {
		text.WriteString(h.Texts(part)[0])
		taint.Add(part.Taint)
	}
	h.Spent += size / 64
	all := Text(text.String())
	all.Taint = taint
	return all
}
