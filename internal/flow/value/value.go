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

	// Computed says that it was made from nothing but literals, by an operation that was not followed.
	Computed bool
	combined bool // its texts were made from those of a value with several
	hole     rune
}

// Null is the absent value. It is shared, so nothing may change it.
var Null = &Value{}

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

// AsComputed returns v, marked as Computed.
func (v *Value) AsComputed() *Value {
	copied := v.Only(v.Taint)
	copied.Computed = true
	return copied
}

// Anew returns a value that is spelt as v is, with more taint, but that need not be equal to v when the code runs.
func (v *Value) Anew(t Taint) *Value {
	copied := v.Only(v.Taint.Union(t))
	copied.Texts = slices.Clone(v.Texts)
	return copied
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
	mapped := &Value{Taint: v.Taint, combined: len(v.Texts) > 1}
	for _, text := range v.Texts {
		if text = f(text); len(v.Texts) > pooled || !mapped.Is(text) {
			mapped.Texts = append(mapped.Texts, text)
		}
	}
	return mapped
}

// IsNumber reports whether v can only be one of some whole numbers.
func (v *Value) IsNumber() bool {
	return len(v.Texts) > 0 && !slices.ContainsFunc(v.Texts, func(text string) bool {
		return text == "" || strings.TrimLeft(text, "-0123456789") != ""
	})
}
