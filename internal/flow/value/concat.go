package value

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
)

const (
	// Longest bounds a text that the code builds, since a loop can double one each time round.
	Longest = 1 << 20
	long    = 400 // more than an address or a path: a prompt or a message
)

// TooLong returns the value of a text that is not kept, which cannot be read if it is run.
func (h *Heap) TooLong(t Taint) *Value {
	return &Value{Taint: t.Union(h.Mark(fact.Origin{Source: fact.Dropped}))}
}

// Concat returns the value that spells each of parts in turn. It keeps their
// objects, so that a structure is still known after it is serialised.
func (h *Heap) Concat(parts ...*Value) *Value {
	if plain := h.concatPlain(parts); plain != nil {
		return plain
	}
	all := &Value{Texts: []string{""}}
	var pending []string    // parts with one text each, to be joined in one go
	size, spelt := 0, false // spelt: the texts so far vary in one part only, which is no combination
	for _, part := range parts {
		texts := h.Texts(part)
		if size += len(slices.MaxFunc(texts, func(a, b string) int { return len(a) - len(b) })); size > Longest && len(texts[0]) >= long {
			part = h.TooLong(part.Held())
			texts = h.Texts(part)
		}
		all.Taint.Add(part.Taint)
		all.Objs = h.objects.union(all.Objs, part.Objs, &h.Wide)
		if len(texts) == 1 {
			pending = append(pending, texts[0])
			continue
		}
		all.Texts = h.combine(all.Texts, strings.Join(pending, ""), texts, spelt && len(all.Texts) > len(texts) || !part.combined && len(texts) >= len(all.Texts))
		spelt, all.combined, pending = !all.combined && !part.combined, true, pending[:0]
	}
	if len(pending) > 0 {
		all.Texts = h.combine(all.Texts, strings.Join(pending, ""), []string{""}, true)
	}
	return all
}

// combine returns each head with each tail, if the longer list is spelt out in the code or
// the result is short. Otherwise it uses each once, so that none is lost but they do not multiply.
func (h *Heap) combine(heads []string, middle string, tails []string, spelt bool) []string {
	var texts []string
	add := func(head, tail string) {
		h.Spent += 1 + (len(head)+len(middle)+len(tail))/64
		texts = append(texts, head+middle+tail)
	}
	fewer, short := min(len(heads), len(tails)), len(heads[0])+len(middle)+len(tails[0]) < long
	if fewer == 1 || short && (len(heads)*len(tails) <= combinations || spelt && fewer <= combinations/3) {
		for _, head := range heads {
			for _, tail := range tails {
				add(head, tail)
			}
		}
		return texts
	}
	for i := range max(len(heads), len(tails)) {
		add(heads[i%len(heads)], tails[i%len(tails)])
	}
	if short {
		return h.orUnknown(texts)
	}
	return texts
}

// concatPlain is Concat for parts of one text each, which most are. It returns nil for others.
func (h *Heap) concatPlain(parts []*Value) *Value {
	size := 0
	for _, part := range parts {
		if len(part.Texts) > 1 || len(part.Objs) > 0 {
			return nil
		}
		size += len(h.Texts(part)[0])
	}
	if size > Longest {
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
