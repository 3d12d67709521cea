package flow

import (
	"sync"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// escape marks the functions in o as ones that unseen code may call.
func (f *frame) escape(o *value.Object) {
	f.Spent += o.Len() / 8
	for _, v := range o.Fields() {
		for _, member := range v.Objs {
			if fn, ok := member.Native.(*function); ok {
				fn.escaped = true
			}
		}
	}
}

// sweep walks the functions that the run defined and did not call: first those
// that something may yet call, then the rest, whose facts are marked Idle.
func (f *frame) sweep() {
	holdsNews := sync.OnceValue(f.holdsNews)
	isDue := func(fn *function) bool {
		fn.visited = fn.visited || f.isSettled(fn) && !holdsNews()
		return !fn.visited && (!fn.input.Empty() || f.summaries[fn.node] == nil && (fn.escaped || f.mayBeCalled(fn)))
	}
	// A walk can define more functions, and name ones that were passed over.
	for again := true; again && !f.exhausted(); {
		again, f.Spent = false, f.Spent+len(f.functions)/16
		for _, fn := range f.functions {
			if isDue(fn) {
				f.visit(fn)
				again = true
			}
		}
	}
	f.settle()
	f.idle = true
	for done := 0; done < len(f.functions) || len(f.later) > 0; {
		if len(f.later) > 0 {
			next := f.later[0]
			f.later = f.later[1:]
			next()
			continue
		}
		if fn := f.functions[done]; !fn.visited && (!f.swept[fn.node] || !fn.input.Empty()) {
			f.visit(fn)
		}
		done++
	}
}

func (f *frame) mayBeCalled(fn *function) bool {
	name := fn.node.Text
	special := len(name) > 4 && name[:2] == "__" && name != "__init__" || name == "main" || name == "init"
	return f.named[name] && name != "" || special && (fn.class != nil && fn.class.instance != nil || fn.home.src.lang == syntax.Go) ||
		fn.class != nil && fn.class.foreign && fn.class.escaped()
}

// visit calls a function with arguments of which nothing is known.
func (f *frame) visit(fn *function) {
	caller := fn.home.fork()
	fn.visited = true
	c := &call{at: fn.node, self: value.Null}
	for _, parameter := range fn.node.Kids[0].Kids {
		c.args = append(c.args, f.inputFor(fn, parameter))
	}
	if fn.class != nil {
		if c.self = caller.sample(fn.class); fn.home.src.lang == syntax.Python && !fn.static && len(c.args) > 0 {
			c.args[0] = c.self
		}
	}
	if caller.inShell() {
		c.args = []*value.Value{{}, {}, {}}
	}
	if fn.class != nil && f.onlySetsUp(fn.node.Text) {
		f.setups++
		defer func() { f.setups-- }()
	}
	defer f.underSetup(commandName(fn.node))()
	defer f.under(true, false)()
	// It may never be called, so what it overwrites may still be there.
	f.Merge(value.Taint{}, f.Try(func() {
		if result := caller.invoke(fn, c); fn.speaks || fn.input.Has(fact.ToolInput) {
			caller.expose(fn.node, result)
			caller.sayPrinted(fn.node, result)
		}
	}), value.Arm{})
}
