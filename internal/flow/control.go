package flow

import (
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

func (f *frame) statement(n *syntax.Node) *value.Value {
	switch n.Kind {
	case syntax.Block:
		return f.block(n)
	case syntax.If:
		return f.branch(n, n.Kids[1:])
	case syntax.Loop:
		return value.List(f.loop(n)...)
	case syntax.Try:
		f.try(n)
	case syntax.Return:
		return f.handBack(n)
	case syntax.Jump:
		f.jump(n)
	case syntax.Export:
		f.export(n)
	case syntax.Pipe:
		return f.pipe(n)
	case syntax.Redirected:
		return f.redirected(n.Kids[1:], func(inner *frame) *value.Value { return inner.eval(n.Kids[0]) })
	case syntax.Unclear:
		f.unclear(n)
	}
	return value.Null
}

// jump leaves a block. What is thrown ends up printed, and so do the texts that it is made of.
func (f *frame) jump(n *syntax.Node) {
	for _, thrown := range n.Kids {
		f.thrown = thrown
		if v := f.eval(thrown); len(v.Objs) == 0 {
			f.sayPrinted(thrown, v)
		}
	}
	if f.ended = jumps; n.Text == "throw" {
		f.ended = returns
	}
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
		// Compiled async functions await with yield, and generators hand out with it. The first have no name.
		if f.src.lang == syntax.Python || f.function != nil && f.function.node.Text != "" {
			f.result = f.Join(f.result, value.List(v))
		}
		return v
	}
	f.result, f.ended = f.Join(f.result, v), returns
	return v
}

// branch walks both arms of an if or an &&. The second may be absent.
func (f *frame) branch(n *syntax.Node, bodies []*syntax.Node) *value.Value {
	test := n.Kids[0]
	if isMainTest(test) {
		return f.oneArm(bodies, f.src.main)
	}
	verified := f.verified
	f.unexpected = pick{}
	condition, unexpected := f.eval(test), pick{}
	if f.tested == "" {
		unexpected = f.unexpected
	}
	if taken, decided := f.decided(condition); decided {
		return f.oneArm(bodies, taken)
	}
	checks := f.verified != verified
	tag, negated := outcomeOf(condition)
	probe := condition.Held().Only(fact.Project)
	open := test.Kind != syntax.Const && !isAlwaysTrue(test)
	var (
		arms    [2]value.Arm
		endings [2]ending
		joined  *value.Value
		refuses bool // the first arm turns a call down, so the second is the default
		before  = f.ended
		outer   = f.tested
	)
	for i, body := range bodies {
		narrows, refusals := open && !refuses, f.refusals
		arms[i] = f.Try(func() {
			defer f.under(narrows, !probe.Empty())()
			if i == 0 && test.Kind == syntax.Op && (test.Text == "==" || test.Text == "case") {
				defer f.underSetup(test.Kids)()
			}
			if f.ended = goesOn; tag != "" && negated == (i == 1) {
				f.tested = tag
			} else if unexpected == (pick{test, i}) {
				f.tested = ruledOut
			}
			v := f.eval(body)
			f.notePicks(pick{test, i}, v)
			joined = f.Join(joined, v)
		})
		for v := range arms[i].Values {
			f.notePicks(pick{test, i}, v)
		}
		f.tested = outer
		endings[i], arms[i].Leaves = f.ended, f.ended >= returns
		refuses = refuses || f.refusals > refusals
	}
	if checks && test.Kind == syntax.Op && strings.HasPrefix(test.Text, "!") && n.Kind == syntax.If && len(bodies) == 1 && endings[0] == goesOn {
		f.verified = verified // the code goes on whatever the outcome, as after "|| true"
	}
	if test.Kind == syntax.Op && test.Text == "!=" && endings[0] >= returns && f.function != nil {
		f.underSetup(test.Kids) // to the end of the function, or of the arm that this is in
	}
	if negated && endings[0] != goesOn {
		f.tested = tag
	}
	f.Merge(probe, arms[:]...)
	f.ended = max(before, min(endings[0], endings[1]))
	if leaves := max(endings[0], endings[1]); leaves >= returns {
		f.afterEarlyEnd(leaves, open && !refuses, probe)
	}
	if tag != "" && !negated && n.Kind == syntax.Op {
		return condition
	}
	if f.inShell() {
		return &value.Value{Taint: condition.Taint.Union(joined.Taint).Only(fact.Project)}
	}
	return joined.With(probe)
}

// under notes the kind of test that encloses what is walked next, until the
// function that it returns is called.
func (f *frame) under(narrows, guards bool) (leave func()) {
	narrowed, guarded, setups := f.narrowed, f.guards, f.setups
	if narrows {
		f.narrowed++
	}
	if guards {
		f.guards++
	}
	return func() { f.narrowed, f.guards, f.setups = narrowed, guarded, setups }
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

func (f *frame) try(n *syntax.Node) {
	tested := f.tested
	f.trying++
	cutShort := f.Attempt(func() { f.eval(n.Kids[0]) }, followed...)
	f.trying--
	f.tested = tested // a handler goes on where the test has failed
	after := f.ended
	for _, handler := range n.Kids[1:] {
		f.ended = goesOn
		arm := f.Try(func() {
			cutShort()
			f.eval(handler)
		})
		f.Merge(value.Taint{}, arm, value.Arm{})
		after = min(after, f.ended)
	}
	f.ended = after
}
