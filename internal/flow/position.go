package flow

import (
	"strconv"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// count walks ++ or --, where old is the value so far. The new one is known only
// for a function's own variable outside any loop, since there the step is taken once.
func (f *frame) count(n *syntax.Node, old *value.Value) *value.Value {
	target, next := n.Kids[0], &value.Value{Taint: old.Taint}
	text, _ := old.Constant()
	number, known := asIndex(text)
	if !known || f.loops > 0 || !f.isLocal(target) {
		stored := next
		if !old.IsNumber() { // a step may fail on what is no number, and leave it as it was
			stored = f.Join(old, next)
		}
		if len(old.Texts) > 0 {
			f.loops++ // the target is walked again, and any step inside it too
			f.assign(target, stored, false)
			f.loops--
		}
		return next
	}
	if number++; strings.HasSuffix(n.Text, "--") {
		number -= 2
	}
	next.Texts = []string{strconv.Itoa(number)}
	if f.assign(target, next, false); n.Text[0] == 'x' {
		return old
	}
	return next
}

// mayCount notes an index that is a number but is not spelt out, so that a loop which changes one is walked again.
// A callback is not, so there one from outside it is widened.
func (f *frame) mayCount(index *syntax.Node, v *value.Value) *value.Value {
	if index.Kind == syntax.Const || index.Kind == syntax.Str || !v.IsNumber() {
		return v
	}
	f.indexed++
	if f.loops > 0 && f.spent() || f.callbacks > 0 && !f.isLocal(index) {
		return f.Join(v, &value.Value{})
	}
	return v
}

// isLocal reports whether an expression is a variable of the function at hand.
func (f *frame) isLocal(n *syntax.Node) bool {
	holder := f.scope.holder(n.Text)
	return n.Kind == syntax.Name && holder != nil && !f.isOuter(holder)
}

// reorder notes a method that moves the items of a list. It returns what one that takes from the front yields, and otherwise nil.
func (f *frame) reorder(c *call) (taken *value.Value) {
	if !isList(c.self) {
		return nil
	}
	fromFront := c.name == "shift" || c.name == "popleft" || c.name == "pop" && c.arg(0).Is("0")
	if fromFront {
		if taken = f.position(c.self, 0); f.loops+f.callbacks > 0 {
			taken = f.anyItem(c.self, value.Null)
		}
	}
	if fromFront || match.Among(c.name, "clear insert pop remove reverse sort splice") {
		f.unordered(c.self)
	}
	return taken
}

// unordered notes that any item of a list may stand at any position.
func (f *frame) unordered(list *value.Value) *value.Value {
	f.moved++
	for _, o := range list.Objs {
		o.Shift(0)
	}
	return list
}

// madeSince returns a new list, whose order is not known if it may be made of items that have moved since f.moved had some value.
func (f *frame) madeSince(moved int, items []*value.Value) *value.Value {
	if f.moved > moved {
		return f.unordered(value.List(items...))
	}
	return value.List(items...)
}

// reordered returns a list of some of the items of v, in an order that is not known. Anything but a list is left as it is.
func (f *frame) reordered(v *value.Value) *value.Value {
	if !isList(v) {
		return v
	}
	some := value.List(f.elements(v)...)
	some.Objs[0].Native, some.Objs[0].Abridged = v.Objs[0].Native, v.Objs[0].Abridged
	return f.unordered(some).With(v.Taint)
}
