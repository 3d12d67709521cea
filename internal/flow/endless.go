package flow

import (
	"slices"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// endlessDevice is the name of the content of a device that never runs dry.
const endlessDevice = "/dev/zero"

func isEndless(content *value.Value) bool { return slices.Contains(content.Refs, endlessDevice) }

// noteEndless finds a loop that has no way out, waits for nothing, and only takes more of the machine.
func (f *frame) noteEndless(loop *syntax.Node) {
	test := loop.Kids[1]
	forever := test.Kind == syntax.Const && (test.Text == "true" || test.Text == "1" || test.Text == "null") || isAlwaysTrue(test)
	if !forever || loop.Kids[0].Kind != syntax.Const {
		return
	}
	other := false
	syntax.Walk(loop.Kids[2], func(n *syntax.Node) bool {
		switch n.Kind {
		case syntax.Call:
			other = other || !match.Among(n.Kids[0].Text, "fork append push extend Thread Process start bytearray alloc Array fill urandom write range len str")
		case syntax.Command:
			other = other || !isAlwaysTrue(n)
		case syntax.Jump, syntax.Return, syntax.Index, syntax.Try, syntax.Unclear:
			other = true
		}
		return !other
	})
	if !other && f.src.lang.Parsed() && f.src.lang != syntax.Go {
		f.note(loop, fact.Fact{Kind: fact.Destroys, Subject: "a loop without end"})
	}
}
