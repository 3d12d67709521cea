package flow

import (
	"regexp"
	"sync"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A server's library checks a tool's arguments against their types, so a number
// or one of a few listed words cannot carry a command.

// inputFor returns what unseen code gives a parameter of a function.
func (f *frame) inputFor(fn *function, parameter *syntax.Node) *value.Value {
	if parameter.Kind == syntax.Assign {
		parameter = parameter.Kids[0]
	}
	checked := &value.Value{Taint: fn.input.Without(fact.ToolInput)}
	switch {
	case parameter.Kind == syntax.Name && len(parameter.Kids) == 1 && parameter.Kids[0].Text == syntax.Closed:
		return checked
	case len(fn.closed) > 0:
		fields := &value.Object{Rest: &value.Value{Taint: fn.input}}
		for _, name := range fn.closed {
			f.Put(fields, name, checked)
		}
		return value.Of(fields)
	}
	return &value.Value{Taint: fn.input}
}

// closedFields returns the fields that admit no free text, in a zod schema that a registration spells out.
func closedFields(n *syntax.Node) (names []string) {
	for _, kid := range n.Kids {
		switch {
		case kid.Kind == syntax.Map, kid.Kind == syntax.Call && calleeName(kid) == "object",
			kid.Kind == syntax.Pair && match.Among(kid.Kids[0].Text, "inputSchema parameters"):
			names = append(names, closedFields(kid)...)
		case kid.Kind == syntax.Pair && isClosedSchema(kid.Kids[1]):
			names = append(names, kid.Kids[0].Text)
		}
	}
	return names
}

// wordPattern is a regular expression that admits, from end to end, only letters, digits and a few harmless marks.
var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^/\^(\\[dw.]|[\w-]|\[(a-z|A-Z|a-f|A-F|0-9|\\[dw.-]|[\w.])+-?\]|\{[\d,]+\}|[+*?])+\$/i?$`)
})

func isClosedSchema(n *syntax.Node) bool {
	for ; n.Kind == syntax.Call && n.Kids[0].Kind == syntax.Attr; n = n.Kids[0].Kids[0] {
		if method := n.Kids[0].Text; method == "regex" && len(n.Kids) > 1 && n.Kids[1].Kind == syntax.Const && wordPattern().MatchString(n.Kids[1].Text) {
			return true
		} else if !match.Among(method, "optional nullable default describe min max int positive nonnegative") {
			return match.Among(method, "number boolean enum nativeEnum literal")
		}
	}
	return false
}
