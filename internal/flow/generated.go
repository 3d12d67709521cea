package flow

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// Validators write a function for each schema, and nearly every bundle has one. This file
// tells such generated code from code that is hidden, by where its unknown parts come from.

// evalCall is eval, or JavaScript's Function, whose last argument is the code and the others its parameters.
func (f *frame) evalCall(c *call, code *value.Value, makesFunction bool) *value.Value {
	hasParameters := makesFunction && len(c.at.Kids) > 2
	if !hasParameters && slices.ContainsFunc(code.Texts, f.splicesScrambled) {
		f.note(c.at, fact.Fact{Kind: fact.Unclear, Subject: madeAtRunTime, Evaluated: true})
	}
	if !f.src.lang.IsJS() {
		return f.evaluate(c.at, code)
	}
	spelt := slices.DeleteFunc(slices.Clone(code.Texts), value.Blank)
	assembled := len(spelt) > 0 || slices.ContainsFunc(code.Texts, func(text string) bool { return value.Fill(text, -1) != "" })
	origins := code.Held()
	if f.idle && assembled && hasParameters { // a generator that nothing calls outgrows our bounds, since it is walked with every option on
		origins = origins.Without(fact.Dropped)
	}
	own := makesFunction && !origins.Has(hidingSources...)
	switch {
	case makesFunction && len(c.at.Kids) == 1: // it is given no text at all
		return &value.Value{}
	case f.hidesCode(code):
		f.note(c.at, fact.Fact{Kind: fact.Unclear, Subject: madeAtRunTime, Evaluated: true})
	case own && len(spelt) == 0 && !f.isOthersWork(code) && (f.idle || isCloning(c.at) || hasParameters && f.isUncalled()) && (!assembled || !hasParameters):
		return f.keptFunction(c.at)
	case own && hasParameters && assembled && len(spelt) < len(code.Texts):
		f.note(c.at, fact.Fact{Kind: fact.Unclear, Subject: generated})
		if len(spelt) == 0 {
			return &value.Value{Taint: origins}
		}
		code = code.Anew(value.Taint{})
		code.Texts, code.Taint = spelt, origins
	}
	if !makesFunction || !f.start.Test || len(code.Texts) == 0 {
		return f.evaluate(c.at, code)
	}
	// A harness makes the same function for each of its cases.
	key := code.Sketch()
	if f.made[key] == nil {
		put(&f.made, key, &value.Value{}) // for a text that makes itself again
		f.made[key] = f.evaluate(c.at, code)
	}
	return f.made[key]
}

// isUncalled reports whether the function at hand is walked only because something might call it.
func (f *frame) isUncalled() bool {
	return f.function != nil && f.call.at == f.function.node && f.function.input.Empty() && !f.start.Hook
}

// isCloning knows new x.constructor(size), which is JavaScript's Function only if x is taken for a function.
func isCloning(call *syntax.Node) bool {
	return call.Text == "new" && memberName(call.Kids[0]) == "constructor"
}

const generated = "a function that it generates"

// keptFunction is what an unused part of a library makes of its caller's text, as a compiler of
// templates does. It is a gap only once code is seen to call it, or to hand it to other code that will.
func (f *frame) keptFunction(at *syntax.Node) *value.Value {
	f.note(at, fact.Fact{Kind: fact.Unclear, Subject: generated})
	return value.Of(&value.Object{Code: true, Native: builtin(func(*call) *value.Value {
		f.note(at, fact.Fact{Kind: fact.Unclear, Subject: madeAtRunTime, Evaluated: true, Traced: true, Inferred: true})
		return &value.Value{}
	})})
}

// hidingSources are the origins of a text that is not the code's own work.
var hidingSources = slices.Concat(followed, []fact.Source{fact.Shipped, fact.Stored, fact.Dropped})

// hidesCode reports whether some code is unscrambled from the author's literals or answered
// by a library. Brackets round it, or a word such as return, do not make it a template.
func (f *frame) hidesCode(code *value.Value) bool {
	for _, text := range code.Texts {
		// Whole statements that are decoded are no part of a template, however much stands round them.
		for _, statement := range strings.Split(text, ";")[1:] {
			statement = strings.TrimSpace(statement)
			if hole, size := utf8.DecodeRuneInString(statement); size == len(statement) && value.IsHole(hole) && f.Behind(hole).Taint.Has(fact.Decoded) {
				return true
			}
		}
		if !value.HasHole(text) || len(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })) > 1 {
			continue
		}
		_, bare := quoteHoles(text)
		for _, hole := range bare {
			if f.isOthersWork(f.Behind(hole)) {
				return true
			}
		}
	}
	return false
}

// splicesScrambled reports whether code has, outside its strings, a part that is worked out from the author's
// own literals. The author could have written that out, so the text round it does not make it a template.
func (f *frame) splicesScrambled(text string) bool {
	if !value.HasHole(text) {
		return false
	}
	_, bare := quoteHoles(text)
	return strings.ContainsFunc(bare, func(hole rune) bool { return f.Behind(hole).Computed })
}

// isOthersWork reports whether a text comes out of an unscrambler or a library.
func (f *frame) isOthersWork(v *value.Value) bool {
	return v.Computed || v.Taint.Has(fact.Decoded) || len(v.Refs) > 0 && f.libraryOf(v.Refs[0]) != ""
}

// isFunctionConstructor knows the ways to JavaScript's Function that do not name it: any function's constructor, and any constructor's.
func (f *frame) isFunctionConstructor(n *syntax.Node, owner *value.Value) bool {
	if memberName(n) != "constructor" || !f.src.lang.IsJS() {
		return false
	}
	switch of := n.Kids[0]; of.Kind {
	case syntax.Attr, syntax.Index:
		return memberName(of) == "constructor"
	case syntax.Call:
		return of.Kids[0].Text == "getPrototypeOf" && len(of.Kids) == 2 && of.Kids[1].Kind == syntax.Func
	default:
		return of.Kind == syntax.Func || of.Kind == syntax.Name && of.Text != "this" && (len(owner.Objs) == 1 && isCallable(owner) || of.Text == "Function" || of.Text == "Object")
	}
}

// memberName returns the name in a.name or a["name"].
func memberName(n *syntax.Node) string {
	if n.Kind == syntax.Index && n.Kids[1].Kind == syntax.Str {
		return n.Kids[1].Text
	}
	return n.Text
}

// isAnyBuiltin reports whether a callee was looked up in a table of the language's built-ins, as
// libraries keep against tampering, and has no code to run. It says no more than globalThis[name] does.
func (f *frame) isAnyBuiltin(callee *value.Value, c *call) bool {
	may := func(effect string) bool {
		return slices.ContainsFunc(callee.Refs, func(ref string) bool { return known.Effect(ref) == effect })
	}
	if len(callee.Refs) <= 2 || !may("eval") || !may("function") && len(c.args) < 2 { // eval itself takes one argument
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
