package value

import (
	"hash/maphash"
	"math/bits"
)

// A Sketch is a pair of hashes that are equal for values that look alike, however
// deep they are. Each is 0 for a value that has nothing of its kind.
type Sketch struct {
	Texts uint64 // what is spelt out and which libraries are named, and where
	Taint uint64 // which origins are where
}

var seed = maphash.MakeSeed()

// Mix hashes two numbers, in their order.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9E3779B97F4A7C15, bits.RotateLeft64(b, 29)^0xBF58476D1CE4E5B9)
	return high ^ low
}

// Hash hashes a list, in its order.
func Hash[T comparable](list []T) (hash uint64) {
	for _, item := range list {
		hash = Mix(hash, maphash.Comparable(seed, item))
	}
	return hash
}

// Add adds to s a part that stands at a position.
func (s *Sketch) Add(position uint64, part Sketch) {
	if part.Texts != 0 {
		s.Texts += Mix(position, part.Texts)
	}
	if part.Taint != 0 {
		s.Taint += Mix(position, part.Taint)
	}
}

// Sketch returns that of v, and of what its objects held when it was put there.
func (v *Value) Sketch() Sketch {
	s := Sketch{hashAll(v.Texts) + hashAll(v.Refs), v.Taint.sum()}
	for _, o := range v.Objs {
		s.Add(0, o.sketch)
		if o.Rest != nil && !o.Code {
			s.Add(1, Sketch{hashAll(o.Rest.Texts), o.taint.sum()})
		}
	}
	return s
}

// Outline is Sketch, but it also sees what has changed one level down in a small object.
func (v *Value) Outline() Sketch {
	s := v.Sketch()
	if len(v.Objs) != 1 || v.Objs[0].Code || v.Objs[0].index != nil {
		return s
	}
	for i, cell := range v.Objs[0].cells {
		if cell.Value != nil && len(cell.Value.Objs) == 1 {
			s.Add(uint64(i), cell.Value.Objs[0].sketch)
		}
	}
	return s
}

func hashAll(texts []string) (sum uint64) {
	if len(texts) > pooled { // a long list of alternatives only ever grows at its end
		// Its ends are hashed too, since the collector may give its address to another list.
		ends := Mix(hashText(texts[0]), hashText(texts[len(texts)-1]))
		return Mix(maphash.Comparable(seed, &texts[0])+ends, uint64(len(texts)))
	}
	for _, text := range texts {
		sum += hashText(text)
	}
	return sum
}

// hashText does not tell one hole from another.
func hashText(text string) (hash uint64) {
	start := 0
	for i := range holesIn(text) {
		if i > start {
			hash = Mix(hash+uint64(min(start, 1)), maphash.String(seed, text[start:i])+1)
		}
		start = i + holeBytes
	}
	if start == 0 {
		return maphash.String(seed, text)
	}
	if start < len(text) {
		hash = Mix(hash+1, maphash.String(seed, text[start:]))
	}
	return hash
}
