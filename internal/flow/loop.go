package flow

import (
	"slices"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// loop walks a loop's body, and returns what it came to each time.
func (f *frame) loop(n *syntax.Node) []*value.Value {
	f.noteEndless(n)
	over, before, tested := f.eval(n.Kids[1]), f.ended, f.tested
	f.loops++
	defer func() { f.loops, f.ended, f.tested = f.loops-1, before, tested }()
	if keys := f.exportedKeys(over); len(keys) > 0 {
		return f.exportEach(n, keys)
	}
	var results []*value.Value
	f.rounds(over, func(element *value.Value, merged bool) {
		round := func() {
			f.ended = goesOn
			f.assign(n.Kids[0], element, true)
			results = append(results, f.eval(n.Kids[2]))
		}
		// An origin, an address, a command, a count or a moved item can reach a use above its assignment on the next time round.
		// Tags, and the objects that the body makes, are new each time, so they count only for the first few.
		const first = 3 // rounds
		untagged, since := f.untagged, 0
		defer func() { f.untagged = untagged }()
		for i, again := 0, true; again; i++ {
			if f.untagged = untagged || i >= first; i < first {
				since = f.Now()
			}
			effects, indexed, moved := f.effects, f.indexed, f.moved
			arm := f.Try(round)
			again = merged && !f.exhausted() && (arm.Gains(since).Has(followed...) ||
				i == 0 && (f.effects > effects && (f.moved > moved || f.GainsGist(&arm)) || f.indexed > indexed && arm.Counts()))
			f.Merge(value.Taint{}, arm, value.Arm{})
		}
	})
	return results
}

// rounds calls walk with each item of a list, which keeps what belongs together
// in an item together. Where that would multiply the work to no purpose, or there
// is no list, it calls walk with one merged value that may be any of those left.
func (f *frame) rounds(over *value.Value, walk func(element *value.Value, merged bool)) {
	const few, cheap = 24, 60 // rounds, and steps in one
	var items []*value.Value
	if isList(over) {
		items = f.elements(over)
		if others := over.Taint.Only(fact.Download, fact.Socket); len(items) > 0 && !others.Empty() { // it may be that instead
			items = append(items, &value.Value{Taint: others})
		}
	}
	if len(items) == 0 {
		walk(f.computed(&value.Value{Taint: f.cut(over.Held())}, over), true)
		return
	}
	outer, sinks, tainted := f.unrolled, f.sinks, differInOrigin(items)
	defer func() { f.unrolled = outer }()
	f.unrolled = min(outer*len(items), runAllowance)
	if outer > few && (len(items) > few || f.unrolled >= runAllowance/10) { // loops inside loops
		walk(f.Any(value.List(items...).Objs[0]), true)
		return
	}
	for i, item := range items {
		started := f.Spent
		walk(item, len(items) == 1)
		matters := tainted || f.sinks > sinks
		linear := outer == 1 || f.unrolled <= few || matters && min(outer, len(items)) <= few && f.unrolled < runAllowance/10
		if rest := items[i+1:]; len(rest) > 1 && (!linear || f.spent() || !matters && f.Spent-started > cheap) {
			walk(f.Any(value.List(rest...).Objs[0]), true)
			return
		}
	}
}

// differInOrigin reports whether merging some items would bring together origins, or an origin and a text, that are apart.
func differInOrigin(items []*value.Value) bool {
	all := held(items)
	return all.Has(followed...) && slices.ContainsFunc(items, func(item *value.Value) bool { return len(item.Objs) > 0 || !item.Taint.Same(all) })
}
