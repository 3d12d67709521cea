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
	t := v.Taint
	h.Visit(v, func(_ string, inner *Value) { t.Add(inner.Taint) })
	return t.Union(v.Held())
}

// Visit calls f on each value inside v, with its key if it has one.
func (h *Heap) Visit(v *Value, f func(key string, inner *Value)) {
	const most = 500 // objects; Held still accounts for the rest
	h.visits++
	queue := slices.Clone(v.Objs)
	see := func(key string, inner *Value) {
		if inner != nil {
			f(key, inner)
			queue = append(queue, inner.Objs...)
		}
	}
	for i := 0; i < len(queue) && i < most; i++ {
		o := queue[i]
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
}
