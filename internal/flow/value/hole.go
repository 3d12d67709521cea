package value

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// A hole is a character of the last two private-use planes that stands in a
// text for a value that is not known. Each value has its own, so that a path
// built twice from one variable is the same path, and so that a command line
// parsed out of a text still knows what is in its gaps.
const (
	firstHole = 0xF0000
	holes     = 0x20000
	holeBytes = 4
)

// IsHole reports whether r is a hole.
func IsHole(r rune) bool { return r >= firstHole }

// HasHole reports whether any part of text is unknown.
func HasHole(text string) bool {
	for range holesIn(text) {
		return true
	}
	return false
}

// holesIn yields each hole in text, with its offset. It leaps from one to the
// next by their first byte, which is the same in all of the first plane.
func holesIn(text string) iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		onePlane := strings.IndexByte(text, 0xF4) < 0
		for at := 0; at < len(text); at++ {
			if onePlane && text[at] != 0xF3 {
				next := strings.IndexByte(text[at:], 0xF3)
				if next < 0 {
					return
				}
				at += next
			}
			if r, _ := utf8.DecodeRuneInString(text[at:]); IsHole(r) && !yield(at, r) {
				return
			}
		}
	}
}

// Blank reports whether text has holes and, but for white space, nothing else.
func Blank(text string) bool {
	return HasHole(text) && strings.TrimLeftFunc(text, isVoid) == ""
}

func isVoid(r rune) bool { return IsHole(r) || r <= ' ' }

// Fill returns text with each hole replaced, or left out if with is negative.
func Fill(text string, with rune) string {
	if !utf8.ValidString(text) {
		text = string([]rune(text)) // each stray byte becomes U+FFFD
	}
	if !HasHole(text) {
		return text
	}
	var filled strings.Builder
	filled.Grow(len(text))
	start := 0
	for at := range holesIn(text) {
		filled.WriteString(text[start:at])
		if start = at + holeBytes; with >= 0 {
			filled.WriteRune(with)
		}
	}
	filled.WriteString(text[start:])
	return filled.String()
}

// Texts returns the texts of v, or its hole if it has none. It is never empty.
func (h *Heap) Texts(v *Value) []string {
	if len(v.Texts) > 0 {
		return v.Texts
	}
	return []string{h.First(v)}
}

// First returns the first of Texts.
func (h *Heap) First(v *Value) string {
	switch {
	case len(v.Texts) > 0:
		return v.Texts[0]
	case v == Null:
		return ""
	case v.hole == 0 && len(h.holes) < holes:
		v.hole = firstHole + rune(len(h.holes))
		h.holes = append(h.holes, v)
	case v.hole == 0: // the last hole is shared by all that come too late for their own
		v.hole = firstHole + holes - 1
		h.holes[holes-1] = &Value{Taint: h.holes[holes-1].Held().Union(v.Held())}
	}
	return string(v.hole)
}

// InHoles returns the taint of the values that the holes in text stand for.
func (h *Heap) InHoles(text string) (t Taint) {
	for _, r := range holesIn(text) {
		if i := int(r - firstHole); i < len(h.holes) {
			t.Add(h.holes[i].Held())
		}
	}
	return t
}

// Behind returns the value that a hole stands for.
func (h *Heap) Behind(hole rune) *Value {
	if i := int(hole - firstHole); i < len(h.holes) {
		return h.holes[i]
	}
	return Null
}

// Piece returns the value of a text that was cut out of a longer one.
func (h *Heap) Piece(text string) *Value {
	piece := Text(text)
	piece.Taint = h.InHoles(text)
	return piece
}

// Authored reports whether each value is spelt out in the code, or computed from what is. Absent ones count.
func (h *Heap) Authored(values ...*Value) bool {
	for _, v := range values {
		if !h.authored(v, true) {
			return false
		}
	}
	return true
}

func (h *Heap) authored(v *Value, outermost bool) bool {
	switch {
	case v.Computed || v == Null:
		return true
	case len(v.Texts) == 0 && len(v.Objs) == 1 && v.Objs[0].List && outermost:
		items := v.Objs[0].Items // its ends speak for it, or each use of a table would cost its length
		return len(items) > 0 && h.authored(items[0], false) && h.authored(items[len(items)-1], false)
	case len(v.Texts) == 0 || len(v.Objs) > 0:
		return false
	}
	for _, text := range first(v.Texts, pooled) {
		if HasHole(text) && strings.ContainsFunc(text, h.isOutside) {
			return false
		}
	}
	return true
}

func (h *Heap) isOutside(r rune) bool {
	i := int(r - firstHole)
	return IsHole(r) && (i >= len(h.holes) || !h.holes[i].Computed)
}
