package value

import "slices"

// Held returns the taint of v and of what its objects held when it was put there.
func (v *Value) Held() Taint {
	t := v.Taint
	for _, o := range v.Objs {
		t.Add(o.taint)
	}
	return t
}

// Deep returns the taint of all that v holds now. It costs more than Held.
func (h *Heap) Deep(v *Value) Taint {
	if len(v.Objs) == 0 {
		return v.Taint
	}
	if len(v.Objs) > 1 && len(v.Objs) <= combinations/3 && len(v.Texts) == 0 {
		t := h.Deep(Of(v.Objs[0]))
		for _, o := range v.Objs[1:] {
			t = t.either(h.Deep(Of(o)))
		}
		return t.Union(v.Taint)
	}
	t := v.Taint
	if !h.Visit(v, func(_ string, inner *Value) { t.Add(inner.Taint) }) {
		t.Add(v.Held())
	}
	return t
}

// Visit calls f on each value inside v, with its key if it has one. It reports false
// if it left some out, as it does in a large structure once the allowance for those is gone.
func (h *Heap) Visit(v *Value, f func(key string, inner *Value)) bool {
	const large = 500 // objects
	h.visits++
	queue := slices.Clone(v.Objs)
	see := func(key string, inner *Value) {
		if inner != nil {
			f(key, inner)
			queue = append(queue, inner.Objs...)
		}
	}
	for i := 0; len(queue) > 0; i, queue = i+1, queue[1:] {
		if i > large && !h.affords(1) {
			return false
		}
		o := queue[0]
		if o.visit == h.visits || o.Code {
			continue
		}
		o.visit = h.visits
		h.Spent += len(o.cells) + len(o.Items)
		for key, inner := range o.Fields() {
			see(key, inner)
		}
		for _, inner := range o.Items {
			see("", inner)
		}
		see("", o.Rest)
	}
	return true
}

// Places calls f with each taint in v, and a number for the way to it from the given start.
// Ways that differ only far down, or far along a list, have the same number, so a structure that keeps growing has few.
// It passes over a part that looks as it did in an earlier search.
func (h *Heap) Places(start uint64, v *Value, searched map[uint64]bool, f func(place uint64, t Taint)) {
	const levels, positions = 4, 8
	type step struct {
		*Value
		place uint64
		depth int
	}
	h.visits++
	for queue := []step{{v, start, 0}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if key := Mix(at.place, at.Outline().Taint); len(at.Objs) > 0 {
			if searched[key] {
				continue
			}
			searched[key] = true
		}
		if at.depth == levels {
			f(at.place, at.Held())
			continue
		}
		f(at.place, at.Taint)
		into := func(key uint64, inner *Value) {
			if inner != nil && (len(inner.Objs) > 0 || !inner.Taint.Empty()) {
				queue = append(queue, step{inner, Mix(at.place, key), at.depth + 1})
			}
		}
		for _, o := range at.Objs {
			if o.Code || o.visit == h.visits || at.depth > 1 && o.taint.Empty() { // as far as Outline sees
				continue
			}
			o.visit, h.Spent = h.visits, h.Spent+1+(len(o.cells)+len(o.Items))/2
			for key, inner := range o.Fields() {
				into(hashText(key), inner)
			}
			for i, inner := range o.Items {
				into(uint64(min(i, positions)), inner)
			}
			into(positions, o.Rest)
		}
	}
}
