package syntax

import (
	"strconv"
)

// Subject prepares the value of a switch for use in each of its cases, and
// returns a function that makes one such use. Anything but a short dotted name
// is first pushed as the value of a variable that no source can spell, so that
// a call in it stays one call.
func (t *Tree) Subject(value *Node) func() *Node {
	if !dotted(value, 4) {
		t.temps++
		name := t.New(Name, int(value.Line), "subject#"+strconv.Itoa(t.temps))
		t.Push(t.New(Assign, int(value.Line), Declare, name, value))
		value = name
	}
	return func() *Node { return t.clone(value) }
}

// Maybe returns a condition that cannot be decided, such as that of a default case.
func (t *Tree) Maybe(line int) *Node { return t.New(Op, line, "case", t.Null(line)) }

// Returning returns the body of a function that only hands back value.
func (t *Tree) Returning(value *Node) *Node {
	line := int(value.Line)
	return t.New(Block, line, "", t.New(Return, line, "", value))
}

// Bind returns the assignment, in the given form, of value to name.
func (t *Tree) Bind(line int, form, name string, value *Node) *Node {
	return t.New(Assign, line, form, t.New(Name, line, name), value)
}

// Binary returns the kind of node that the operator op makes. Chains of any
// kind but Op are kept flat.
func Binary(op string) (kind Kind, text string) {
	switch op {
	case "+":
		return Concat, ""
	case "or", "||", "??":
		return Either, ""
	case "and":
		op = "&&"
	case "===", "is":
		op = "=="
	case "!==", "is not", "<>":
		op = "!="
	case "not in":
		op = "!in"
	}
	return Op, op
}

func dotted(n *Node, room int) bool {
	return n.Kind == Name || n.Kind == Attr && room > 0 && dotted(n.Kids[0], room-1)
}

// clone copies a dotted name.
func (t *Tree) clone(n *Node) *Node {
	if n.Kind == Attr {
		return t.New(n.Kind, int(n.Line), n.Text, t.clone(n.Kids[0]))
	}
	return t.New(n.Kind, int(n.Line), n.Text)
}
