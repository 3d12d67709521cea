package value

import (
	"math/bits"
	"slices"

	"trustwarden/internal/flow/fact"
)

// A Taint is a set of origins, one bit each. The first bits stand for a source
// without a name, which is all that an origin keeps once the others are taken.
type Taint uint64

// Mark returns the taint of an origin.
func (h *Heap) Mark(o fact.Origin) Taint {
	i := slices.Index(h.origins, o)
	// Names are kept for what a verdict turns on, however many lesser origins came first.
	room := 64
	if o.Source > fact.Private && o.Source != fact.Download {
		room = 36
	}
	if i < 0 && o.Name != "" && len(h.origins) < room {
		i, h.origins = len(h.origins), append(h.origins, o)
	}
	if i < 0 {
		return 1 << o.Source
	}
	bit := Taint(1) << (int(fact.Sources) + i)
	h.named[o.Source] |= bit
	return bit
}

// Mask returns the taint of every origin from the given sources.
func (h *Heap) Mask(sources ...fact.Source) (t Taint) {
	for _, s := range sources {
		t |= 1<<s | h.named[s]
	}
	return t
}

// Origins lists the origins in t that are from the given sources.
func (h *Heap) Origins(t Taint, sources ...fact.Source) []fact.Origin {
	var origins []fact.Origin
	for t &= h.Mask(sources...); t != 0; t &= t - 1 {
		if i := bits.TrailingZeros64(uint64(t)); i < int(fact.Sources) {
			origins = append(origins, fact.Origin{Source: fact.Source(i)})
		} else {
			origins = append(origins, h.origins[i-int(fact.Sources)])
		}
	}
	return origins
}

// Held returns the taint of v and of what its objects held when it was put there.
func (v *Value) Held() Taint {
	t := v.Taint
	for _, o := range v.Objs {
		t |= o.taint
	}
	return t
}

// Deep returns the taint of all that v holds now. It costs more than Held.
func (h *Heap) Deep(v *Value) Taint {
	t := v.Taint
	h.Visit(v, func(_ string, inner *Value) { t |= inner.Taint })
	return t | v.Held()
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
