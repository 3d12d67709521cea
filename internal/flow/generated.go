package flow

import (
	"slices"
	"strings"
	"unicode"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// Validators write a function for each schema, and nearly every bundle has one. This file
// tells such generated code from code that is hidden, by where its unknown parts come from.

// evalCall is eval, or JavaScript's Function, whose last argument is the code and the others its parameters.
func (f *frame) evalCall(c *call, code *value.Value, hasParameters bool) *value.Value {
	if !f.src.lang.IsJS() {
		return f.evaluate(c.at, code)
	}
	spelt := slices.DeleteFunc(slices.Clone(code.Texts), value.Blank)
	assembled := len(spelt) > 0 || slices.ContainsFunc(code.Texts, func(text string) bool { return value.Fill(text, -1) != "" })
	switch {
	case f.hidesCode(code):
		f.note(c.at, fact.Fact{Kind: fact.Unclear, Subject: madeAtRunTime, Evaluated: true})
	case hasParameters && assembled && len(spelt) < len(code.Texts) && !code.Held().Has(hidingSources...):
		f.note(c.at, fact.Fact{Kind: fact.Unclear, Subject: "a function that it generates"})
		if len(spelt) == 0 {
			return &value.Value{Taint: code.Held()}
		}
		code = code.Anew(value.Taint{})
		code.Texts = spelt
	}
	return f.evaluate(c.at, code)
}

// hidingSources are the origins of a text that is not the code's own work.
var hidingSources = slices.Concat(followed, []fact.Source{fact.Shipped, fact.Stored, fact.Dropped})

// hidesCode reports whether some code is unscrambled from the author's literals or answered
// by a library. Brackets round it, or a word such as return, do not make it a template.
func (f *frame) hidesCode(code *value.Value) bool {
	for _, text := range code.Texts {
		if !value.HasHole(text) || len(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })) > 1 {
			continue
		}
		_, bare := quoteHoles(text)
		for _, hole := range bare {
			if part := f.Behind(hole); part.Computed || part.Taint.Has(fact.Decoded) || len(part.Refs) > 0 && f.libraryOf(part.Refs[0]) != "" {
				return true
			}
		}
	}
	return false
}

// isAnyBuiltin reports whether a callee was looked up in a table of the language's built-ins, as
// libraries keep against tampering, and has no code to run. It says no more than globalThis[name] does.
func (f *frame) isAnyBuiltin(callee *value.Value, c *call) bool {
	may := func(effect string) bool {
		return slices.ContainsFunc(callee.Refs, func(ref string) bool { return known.Effect(ref) == effect })
	}
	if len(callee.Refs) <= 2 || !may("eval") || !may("function") {
		return false
	}
	code, parameters := c.arg(0), c.args[:0]
	if last := len(c.args) - 1; last > 0 && known.Effect(c.name) == "function" {
		code, parameters = c.args[last], c.args[:last]
	}
	if t := code.Held(); t.Without(fact.Decoded).Has(hidingSources...) || !isGuessed(t, fact.Decoded) ||
		slices.ContainsFunc(code.Texts, func(text string) bool { return strings.ContainsAny(text, "(`=") }) {
		return false
	}
	// An object is neither code nor the name of a parameter.
	isObject := func(v *value.Value) bool { return len(v.Objs) > 0 && !isList(v) }
	return isObject(code) || slices.ContainsFunc(parameters, isObject) || !f.hidesCode(&value.Value{Texts: f.Texts(code)})
}

// mayAct reports whether a text is anything but a statement of which no part can call something.
func mayAct(text string) bool {
	return !strings.HasSuffix(text, ";") || strings.ContainsAny(text, "(`/\\'\"|")
}
