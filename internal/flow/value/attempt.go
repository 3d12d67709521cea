package value

import (
	"cmp"
	"slices"

	"trustwarden/internal/flow/fact"
)

// Attempt runs f, which may be cut short anywhere. It returns what gives back to each cell
// the texts that f has overwritten, and the values from some sources.
func (h *Heap) Attempt(f func(), sources ...fact.Source) (cutShort func()) {
	outer, before := h.attempt, h.overwritten
	h.arms++
	h.attempt, h.overwritten = h.arms, nil
	f()
	h.Spent += len(h.overwritten) / 4
	var earlier []change // one for each cell
	h.visits++
	for _, c := range h.overwritten {
		kept := cmp.Or(c.cell.Value, Null)
		if c.cell.visit == h.visits {
			kept = earlier[c.cell.slot].value
		}
		lost := h.lost(c.value, kept, sources)
		if lost == nil {
			continue
		}
		if c.cell.visit != h.visits {
			c.cell.visit, c.cell.slot = h.visits, int32(len(earlier))
			earlier = append(earlier, change{cell: c.cell})
		}
		earlier[c.cell.slot].value = h.Join(kept, lost)
	}
	if h.attempt, h.overwritten = outer, before; outer > 0 {
		h.overwritten = append(h.overwritten, earlier...)
	}
	return func() {
		for _, c := range earlier {
			h.set(c.cell, h.Join(c.cell.Value, c.value))
		}
	}
}

// lost returns what is worth keeping of v and is not in kept, or nil. A text of which too little is known to tell anything is not.
func (h *Heap) lost(v, kept *Value, sources []fact.Source) *Value {
	if v.Taint.Minus(kept.Taint).Has(sources...) {
		return v
	}
	h.Spent += len(v.Texts) * len(kept.Texts) / 8
	var texts []string
	for _, text := range v.Texts {
		if text != "" && !slices.Contains(kept.Texts, text) && (!HasHole(text) || h.Gist != nil && h.Gist(text) != "") {
			texts = append(texts, text)
		}
	}
	if texts == nil {
		return nil
	}
	return &Value{Texts: texts, Taint: v.Taint}
}
