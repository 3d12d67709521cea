package flow

import (
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

func (f *frame) statement(n *syntax.Node) *value.Value {
	switch n.Kind {
	case syntax.Block:
		return f.block(n)
	case syntax.If:
		return f.branch(n.Kids[0], n.Kids[1:])
	case syntax.Loop:
		return value.List(f.loop(n)...)
	case syntax.Try:
		f.try(n)
	case syntax.Return:
		return f.handBack(n)
	case syntax.Jump:
		if f.each(n.Kids); n.Text == "throw" {
			f.ended = returns
		} else {
			f.ended = jumps
		}
	case syntax.Export:
		f.export(n)
	case syntax.Pipe:
		return f.pipe(n)
	case syntax.Redirected:
		return f.redirected(n.Kids[1:], func(inner *frame) *value.Value { return inner.eval(n.Kids[0]) })
	case syntax.Unclear:
		// Scripts that work on Windows too often ask PowerShell for one small thing.
		oneLiner := f.src.line > 0 && f.src.lang != syntax.PowerShell && f.src.lang != syntax.Batch
		f.note(n, fact.Fact{Kind: fact.Unclear, Subject: n.Text, Evaluated: oneLiner})
	}
	return value.Null
}

// block goes on past a return or an exit, since we may be wrong that it is one.
func (f *frame) block(n *syntax.Node) *value.Value {
	for _, kid := range n.Kids {
		if kid.Kind == syntax.Export {
			kid = kid.Kids[0]
		}
		if f.hoists(kid) {
			f.assign(kid.Kids[0], f.eval(kid.Kids[1]), true)
		}
	}
	last := value.Null
	for _, kid := range n.Kids {
		last = f.eval(kid)
	}
	return last
}

// hoists reports whether a statement defines a function that code above it can call.
// A constant's is one too, since a callback is walked at once and not when it is due.
func (f *frame) hoists(n *syntax.Node) bool {
	return n.Kind == syntax.Assign && (n.Text == syntax.Hoist ||
		n.Text == syntax.Declare && f.src.lang.IsJS() && n.Kids[0].Kind == syntax.Name && n.Kids[1].Kind == syntax.Func)
}

func (f *frame) handBack(n *syntax.Node) *value.Value {
	v := f.eval(n.Kids[0])
	if n.Text == "yield" {
		// Compiled async functions await with yield, and generators hand out with it.
		if f.src.lang == syntax.Python {
			f.result = f.Join(f.result, value.List(v))
		}
		return v
	}
	f.result, f.ended = f.Join(f.result, v), returns
	return v
}

// branch walks both arms of a test. The second may be absent.
func (f *frame) branch(test *syntax.Node, bodies []*syntax.Node) *value.Value {
	if isMainTest(test) {
		return f.oneArm(bodies, f.src.main)
	}
	checked := f.checked
	condition := f.eval(test)
	if taken, decided := f.decided(condition); decided {
		return f.oneArm(bodies, taken)
	}
	probe := condition.Held().Only(fact.Project)
	open := test.Kind != syntax.Const && !isAlwaysTrue(test)
	var (
		arms    [2]value.Arm
		endings [2]ending
		joined  *value.Value
		refuses bool // the first arm turns a call down, so the second is the default
		before  = f.ended
	)
	for i, body := range bodies {
		narrows, refusals := open && !refuses, f.refusals
		arms[i] = f.Try(func() {
			defer f.under(narrows, !probe.Empty())()
			f.ended = goesOn
			joined = f.Join(joined, f.eval(body))
		})
		endings[i], arms[i].Leaves = f.ended, f.ended >= returns
		refuses = refuses || f.refusals > refusals
	}
	if f.inShell() && test.Kind == syntax.Op && test.Text == "!" && endings[0] == goesOn && len(bodies) == 1 && isAlwaysTrue(bodies[0]) {
		f.checked = checked // "|| true" throws a check away
	}
	f.Merge(probe, arms[:]...)
	f.ended = max(before, min(endings[0], endings[1]))
	if leaves := max(endings[0], endings[1]); leaves >= returns {
		f.afterEarlyEnd(leaves, open && !refuses, probe)
	}
	if f.inShell() {
		return &value.Value{Taint: condition.Taint.Union(joined.Taint).Only(fact.Project)}
	}
	return joined.With(probe)
}

// under notes the kind of test that encloses what is walked next, until the
// function that it returns is called.
func (f *frame) under(narrows, guards bool) (leave func()) {
	narrowed, guarded := f.narrowed, f.guards
	if narrows {
		f.narrowed++
	}
	if guards {
		f.guards++
	}
	return func() { f.narrowed, f.guards = narrowed, guarded }
}

// afterEarlyEnd records what an early exit means for the code after it.
func (f *frame) afterEarlyEnd(how ending, narrows bool, probe value.Taint) {
	if narrows {
		f.narrowed++
	}
	if probe.Empty() {
		return
	}
	if f.result != nil {
		f.result = f.result.With(probe)
	}
	if (how == exits || f.depth == 1 && !f.inShell()) && !f.requested && !f.idle && f.out == nil {
		f.gated = true
	}
}

func isAlwaysTrue(test *syntax.Node) bool {
	for test.Kind == syntax.Block && len(test.Kids) == 1 {
		test = test.Kids[0]
	}
	return test.Kind == syntax.Command && len(test.Kids) == 1 && (test.Kids[0].Text == "true" || test.Kids[0].Text == ":")
}

// loop walks a body once for each element of a short list, or else once for all,
// and returns what it came to each time.
func (f *frame) loop(n *syntax.Node) []*value.Value {
	target, body := n.Kids[0], n.Kids[2]
	f.noteEndless(n)
	rounds := f.rounds(f.eval(n.Kids[1]), body)
	outer, before := f.unrolled, f.ended
	f.unrolled, f.loops = outer*len(rounds), f.loops+1
	defer func() { f.unrolled, f.loops, f.ended = outer, f.loops-1, before }()
	var results []*value.Value
	for _, element := range rounds {
		round := func() {
			f.ended = goesOn
			f.assign(target, element, true)
			results = append(results, f.eval(body))
		}
		// A value can reach a use above its assignment on the next time round.
		if f.Merge(value.Taint{}, f.Try(round), value.Arm{}).Has(followed...) && len(rounds) == 1 && outer < 4 && !f.spent() {
			f.unrolled *= 2
			f.Merge(value.Taint{}, f.Try(round), value.Arm{})
		}
	}
	return results
}

// size counts the nodes of a tree, up to a bound.
func size(n *syntax.Node, most int) int {
	count := 1
	for _, kid := range n.Kids {
		if count < most {
			count += size(kid, most-count)
		}
	}
	return count
}

// rounds returns what each walk of a loop's body is given. A long body is walked only once.
func (f *frame) rounds(over *value.Value, body *syntax.Node) []*value.Value {
	const most = 24
	if !isList(over) {
		return []*value.Value{{Taint: over.Held()}}
	}
	items := f.elements(over)
	if len(items) > 0 && len(items)*f.unrolled <= most && !f.spent() && (len(items) <= 2 || size(body, 60) < 60 || f.inShell() || !held(items).Empty()) {
		return items
	}
	var all *value.Value
	for _, item := range items {
		all = f.Join(all, item)
	}
	if all == nil {
		all = &value.Value{Taint: over.Taint}
	}
	return []*value.Value{all}
}

func (f *frame) try(n *syntax.Node) {
	f.eval(n.Kids[0])
	after := f.ended
	for _, handler := range n.Kids[1:] {
		f.ended = goesOn
		arm := f.Try(func() { f.eval(handler) })
		f.Merge(value.Taint{}, arm, value.Arm{})
		after = min(after, f.ended)
	}
	f.ended = after
}
