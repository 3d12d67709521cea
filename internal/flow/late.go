package flow

import (
	"slices"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
)

// A callback is walked where it is handed over, but it runs later, and sees what has been assigned by then.
// So a function that finds a variable or a field empty is walked again when that gets something that is followed.

// A slot is a variable or a field. It has no owner while nothing has declared it.
type slot struct {
	owner *value.Object
	name  string
}

// A waiter is a call that has found a slot empty.
type waiter struct {
	function *function
	call     *call
}

// await notes that the function at hand has read v from a slot, if it is due later and v has nothing in it yet.
func (f *frame) await(at slot, v *value.Value) {
	if f.callbacks == 0 || f.function == nil || f.inShell() || v != nil && (len(v.Objs)+len(v.Refs) > 0 || !v.Taint.Empty()) {
		return
	}
	const recent = 4 // a function's reads come together
	all := f.waiters[at]
	if w := (waiter{f.function, f.call}); !slices.Contains(all[max(len(all)-recent, 0):], w) {
		put(&f.waiters, at, append(all, w))
	}
}

// wake walks again the calls that waited for a slot, which has been given v. A variable's scope is s.
func (f *frame) wake(at slot, s *scope, v *value.Value) {
	if !slices.ContainsFunc(v.Objs, isOpen) && !v.Held().Has(payloadSources...) && !v.Held().Has(fact.Download, fact.Socket) {
		return
	}
	waiting := f.waiters[at]
	if len(waiting) == 0 {
		return
	}
	f.Spent += len(waiting) / 4
	delete(f.waiters, at)
	walked := map[*function]bool{}
	for _, w := range waiting {
		switch summary := f.summaries[w.function.node]; {
		case at.owner == nil && w.function.home.scope.holder(at.name) != s: // another variable of the same name
			f.waiters[at] = append(f.waiters[at], w)
		case summary.running == 0 && !walked[w.function] && !f.exhausted() && !f.tooDeep(w.call.at):
			walked[w.function] = true
			f.callbacks++
			f.fork().measure(w.function, summary, w.call)
			f.callbacks--
		}
	}
}
