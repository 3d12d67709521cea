package flow

import (
	"slices"

	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// An answer is what a function did when it was called.
type answer struct {
	result  *value.Value // nil only if it has not been called so
	printed *value.Value
	exits   bool
}

// invoke calls a function: it walks the body with the given arguments, unless its summary says enough.
func (f *frame) invoke(fn *function, c *call) *value.Value {
	if f.tooDeep(c.at) {
		fn.escaped = true
		return &value.Value{Taint: c.taint()}
	}
	s := f.summaries[fn.node]
	if s == nil {
		s = &summary{acts: fn.home.inShell(), relays: fn.home.inShell(), table: moduleTable(fn.node), exports: isExporter(fn.node)}
		put(&f.summaries, fn.node, s)
		f.swept[fn.node] = true
	}
	defer f.callStarter(s, c) // the walk may yet show that it is one
	if s.sinks {
		defer f.inherit(fn)
	}
	if s.table != nil {
		if exports := f.loadBundled(fn, s, c); exports != nil {
			return exports
		}
	}
	if fn.running > 0 {
		c = f.descent(fn.args, c)
	}
	inputs := f.inputs(fn, c)
	key := signature(c, inputs)
	if before := fn.answers.get(key); before.result != nil && (s.total > idleWork || fn.running > 0) {
		if f.repeat(s); before.printed != nil {
			f.print(c.at, before.printed)
		}
		if before.exits {
			f.ended = exits
		}
		return before.result
	}
	if !f.needsWalk(fn, s, c, inputs) && (fn.answers.len() > 0 || !s.reaches || s.running > 0 || f.exhausted()) {
		return f.recall(s, c, inputs)
	}
	if s.work > actingWork && s.sinks {
		put(&s.callers, c.at, true)
	}
	if s.running > 0 {
		put(&s.reentered, c.at, true)
	}
	meanwhile := &value.Value{Taint: c.taint()} // for a recursive call
	fn.answers.set(key, answer{result: meanwhile})
	s.results.set(inputs.Taint, meanwhile)
	s.texts.set(inputs.Texts, true)
	got := f.measure(fn, s, c)
	fn.answers.set(key, got)
	s.results.set(inputs.Taint, got.result)
	return got.result
}

// descent widens a recursive call that is given the rest of a list: it is not followed to its end, so any item may come first.
func (f *frame) descent(before []*value.Value, c *call) *call {
	widened := *c
	widened.args = slices.Clone(c.args)
	for i, arg := range c.args[:min(len(c.args), len(before))] {
		if isList(arg) && isList(before[i]) && len(arg.Objs[0].Items) > 1 && len(arg.Objs[0].Items) < len(before[i].Objs[0].Items) {
			widened.args[i] = value.List(f.anyItem(arg, value.Null))
		}
	}
	return &widened
}

// measure walks a call, and adds to the summary what that took and did.
func (f *frame) measure(fn *function, s *summary, c *call) answer {
	started, inner, effects, touches, sinks, commands := f.Spent, f.inner, f.effects, f.touches, f.sinks, f.commands
	s.taint.Add(c.taint().Union(c.self.Held()))
	s.setup, s.usual = s.setup || f.setups > 0, s.usual || f.setups == 0
	s.running++
	got := f.enter(fn, c)
	s.running--
	total := f.Spent - started
	s.work, s.total, f.inner = s.work+total-(f.inner-inner), s.total+total, inner+total
	if s.exports && !f.spent() { // no summary can stand in for it
		s.work, s.total = 0, 0
	}
	s.acts = s.acts || f.effects > effects || f.touches > touches || slices.ContainsFunc(c.args, isCallable) || isCallable(got.result)
	s.runs = s.runs || f.commands > commands
	s.relays = s.relays || relays(c, got.result)
	if f.sinks > sinks && !s.sinks {
		s.sinks = true
		f.inherit(fn)
	}
	// A helper that logs or reads a setting must not make all its callers' callers count as acting.
	if f.effects > effects {
		s.reaches = true
	} else if total > idleWork/4 {
		f.touches = touches
	}
	return got
}

func (f *frame) enter(fn *function, c *call) answer {
	body := f.fork()
	body.src, body.depth, body.tested = fn.home.src, f.depth+1, ""
	if body.src.file != f.src.file {
		body.chain = f.via(c.at)
	}
	if body.inShell() { // a shell's function sees the variables of its caller
		body.scope = newScope(f.scope)
		body.function, body.locals = fn, body.scope
		body.setArguments(c.args)
	} else {
		body.scope = newScope(fn.home.scope)
		body.function, body.call, body.locals = fn, c, body.scope
		body.parameters(fn, c)
	}
	printed, narrowed, setups := f.out.mark(), f.narrowed, f.setups
	outer := fn.args
	fn.args = c.args
	fn.running++
	last := body.eval(fn.node.Kids[1])
	fn.running--
	fn.args, f.setups = outer, setups
	if body.ended == exits {
		f.ended = exits
	} else if !body.inShell() {
		f.narrowed = narrowed // its early returns say nothing about the caller
	}
	switch {
	case body.inShell():
		body.result = f.Join(body.result, last)
	case body.result == nil:
		body.result = value.Null
	}
	return answer{body.result, f.since(printed), body.ended == exits}
}

func (f *frame) parameters(fn *function, c *call) {
	if f.src.lang.IsJS() {
		if c.self != value.Null {
			f.Put(&f.scope.Object, "this", c.self)
		}
		if len(fn.node.Kids[0].Kids) == 0 && len(c.args) > 0 {
			f.Put(&f.scope.Object, "arguments", value.List(c.args...))
		}
	}
	if fn.class != nil {
		f.Put(&f.scope.Object, "super", value.Of(&value.Object{Bases: fn.class.object.Bases, Code: true}))
		if f.src.lang == syntax.Python && len(c.args) > 0 {
			f.Put(&f.scope.Object, "this", c.args[0])
		}
	}
	for i, param := range fn.node.Kids[0].Kids {
		name := param.Text
		if param.Kind == syntax.Assign {
			name = param.Kids[0].Text
		}
		v := value.Null
		switch {
		case param.Kind == syntax.Spread && param.Text == "**":
			v = f.merged(value.Of(c.keywords()))
		case param.Kind == syntax.Spread:
			v = value.List(c.rest(i)...)
		case c.named.Get(name) != nil:
			v = c.named.Get(name)
		case fn.options.Get(name) != nil:
			v = fn.options.Get(name)
		case i < len(c.args):
			v = c.args[i]
		}
		f.assign(param, v, true)
	}
}
