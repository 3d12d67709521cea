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

	longestInAll = 8 * Longest // the alternatives of one text together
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
	all, heads := &Value{}, []rope{{}}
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
		heads = h.combine(heads, strings.Join(pending, ""), texts, spelt && len(heads) > len(texts) || !part.combined && len(texts) >= len(heads))
		spelt, all.combined, pending = !all.combined && !part.combined, true, pending[:0]
	}
	if len(pending) > 0 {
		heads = h.combine(heads, strings.Join(pending, ""), []string{""}, true)
	}
	all.Texts, size = make([]string, 0, len(heads)), 0
	for i := range heads {
		if size += heads[i].size; size <= longestInAll || heads[i].size < long {
			all.Texts = append(all.Texts, heads[i].String())
			h.Spent += heads[i].size / 64
		}
	}
	if len(all.Texts) < len(heads) {
		rest := h.TooLong(all.Taint)
		all.Texts, all.Taint = append(all.Texts, h.Texts(rest)...), rest.Taint
	}
	return all
}

// A rope is a text that is still being added to. A long one is copied once, when it is done, and not for each part.
type rope struct {
	head         *rope
	middle, tail string
	size         int
}

func (r *rope) String() string {
	var text strings.Builder
	text.Grow(r.size)
	r.write(&text)
	return text.String()
}

func (r *rope) write(to *strings.Builder) {
	if r.head != nil {
		r.head.write(to)
	}
	to.WriteString(r.middle)
	to.WriteString(r.tail)
}

// blank is Blank of the text.
func (r rope) blank() bool {
	hole := false
	for part := &r; part != nil; part = part.head {
		if strings.TrimLeftFunc(part.middle, isVoid) != "" || strings.TrimLeftFunc(part.tail, isVoid) != "" {
			return false
		}
		hole = hole || HasHole(part.middle) || HasHole(part.tail)
	}
	return hole
}

// combine returns each head with each tail, if the longer list is spelt out in the code or
// the result is short. Otherwise it uses each once, so that none is lost but they do not multiply.
func (h *Heap) combine(heads []rope, middle string, tails []string, spelt bool) []rope {
	texts := make([]rope, 0, max(len(heads), len(tails)))
	add := func(head *rope, tail string) {
		h.Spent++
		texts = append(texts, rope{head, middle, tail, head.size + len(middle) + len(tail)})
	}
	fewer, short := min(len(heads), len(tails)), heads[0].size+len(middle)+len(tails[0]) < long
	if fewer == 1 || short && (len(heads)*len(tails) <= combinations || spelt && fewer <= combinations/3) {
		for i := range heads {
			for _, tail := range tails {
				add(&heads[i], tail)
			}
		}
		return texts
	}
	for i := range max(len(heads), len(tails)) {
		add(&heads[i%len(heads)], tails[i%len(tails)])
	}
	if short && !slices.ContainsFunc(texts, rope.blank) { // a hole stands for those that were left out
		return append(texts, rope{tail: h.First(&Value{}), size: holeBytes})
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
		size += len(h.First(part))
	}
	if size > Longest {
		return nil
	}
	var text strings.Builder
	var taint Taint
	text.Grow(size)
	for _, part := range parts {
		text.WriteString(h.First(part))
		taint.Add(part.Taint)
	}
	h.Spent += size / 64
	all := Text(text.String())
	all.Taint = taint
	return all
}
