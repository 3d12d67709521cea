package flow

import (
	"math/bits"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// An answer is what a function did when it was called.
type answer struct {
	result  *value.Value
	printed *value.Value
}

// A cost is what a definition has taken so far in one run, in all its closures.
type cost struct {
	work    int         // in its own body
	total   int         // with all that it called
	taint   value.Taint // all that its arguments have carried
	acts    bool        // it has started a program, opened a file, made a request or called a function that it was given
	reaches bool        // it has started a program or made a request
	result  *value.Value
}

// A function is walked again for new arguments while that is cheap, for longer
// if it acts on the world or builds an address, and in any case for an origin or an address that is new to it.
const (
	idleWork   = 300
	actingWork = 3_000
	deepest    = 120
)

// followed are the origins that a verdict can turn on.
var followed = append([]fact.Source{fact.Download, fact.Socket, fact.Decoded, fact.ToolInput}, payloadSources...)

// invoke walks the body of a function with the given arguments.
func (f *frame) invoke(fn *function, c *call) *value.Value {
	taint := c.taint().Union(c.self.Held())
	spent := f.costs[fn.node]
	switch {
	case f.calls >= deepest:
		fn.escaped = true
		return &value.Value{Taint: c.taint()}
	case spent == nil:
		spent = &cost{result: value.Null, acts: fn.home.inShell()}
		f.costs[fn.node], f.swept[fn.node] = spent, true
	case f.Spent < 2*f.budget && (taint.Minus(spent.taint).Has(followed...) || spent.reaches && slices.ContainsFunc(c.args, spellsAddress)):
	case f.spent() || spent.work > actingWork || !spent.acts && spent.total > idleWork && !spellsAddress(spent.result):
		return f.recall(spent, c)
	}
	key := signature(c)
	if before, seen := fn.answers[key]; seen && (spent.total > idleWork || fn.running > 0) {
		if spent.reaches {
			f.effects++
		}
		if before.printed != nil {
			f.print(c.at, before.printed)
		}
		return before.result
	}
	if fn.answers == nil {
		fn.answers = map[uint64]answer{}
	}
	spent.taint.Add(taint)
	fn.answers[key] = answer{result: &value.Value{Taint: c.taint()}} // for a recursive call
	started, inner, effects, touches := f.Spent, f.inner, f.effects, f.touches
	got := f.enter(fn, c)
	total := f.Spent - started
	spent.work, spent.total = spent.work+total-(f.inner-inner), spent.total+total
	spent.acts = spent.acts || f.effects > effects || f.touches > touches || slices.ContainsFunc(c.args, isCallable) || isCallable(got.result)
	// A helper that logs or reads a setting must not make all its callers' callers count as acting.
	if f.effects > effects {
		spent.reaches = true
	} else if total > idleWork/4 {
		f.touches = touches
	}
	f.inner, spent.result, fn.answers[key] = inner+total, got.result, got
	return got.result
}

func spellsAddress(v *value.Value) bool {
	return slices.ContainsFunc(v.Texts, func(text string) bool { return strings.Contains(text[:min(len(text), 200)], "://") })
}

// recall stands in for a call that is not walked: it has the shape of the last
// result, and whatever these arguments bring.
func (f *frame) recall(spent *cost, c *call) *value.Value {
	if spent.reaches {
		f.effects++
	}
	guess := f.callUnknown(spent.result.Taint.Minus(spent.taint), c)
	if held := spent.result.Held().Common(spent.taint); held.Minus(guess.Taint).Minus(c.self.Held()).Empty() {
		guess.Objs, guess.Refs = spent.result.Objs, spent.result.Refs
	}
	return guess
}

func (f *frame) enter(fn *function, c *call) answer {
	body := f.fork()
	body.src, body.depth = fn.home.src, f.depth+1
	if body.src.file != f.src.file {
		body.chain = f.via(c.at)
	}
	if body.inShell() { // a shell's function sees the variables of its caller
		body.scope = newScope(f.scope)
		body.setArguments(c.args)
	} else {
		body.scope = newScope(fn.home.scope)
		body.parameters(fn, c)
	}
	printed, narrowed := f.out.mark(), f.narrowed
	f.calls++
	fn.running++
	last := body.eval(fn.node.Kids[1])
	fn.running--
	f.calls--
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
	return answer{body.result, f.since(printed)}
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

// A sketch is a hash that is equal for values that look alike.
type sketch uint64

func signature(c *call) uint64 {
	var s sketch
	for _, arg := range c.args {
		s.add(arg, 2)
	}
	s.add(c.self, 1)
	for key, v := range c.named.Fields() {
		s.addText(key)
		s.add(v, 1)
	}
	return uint64(s)
}

func (s *sketch) mix(n uint64) {
	*s = sketch(bits.RotateLeft64((uint64(*s)^n)*0x9E3779B97F4A7C15, 29) + 1)
}

// addText passes over the bytes that tell one hole from another.
func (s *sketch) addText(text string) {
	const longest = 120
	for i := 0; i < min(len(text), longest); i++ {
		if s.mix(uint64(text[i])); text[i] >= 0xF3 {
			i += 3
		}
	}
}

func (s *sketch) add(v *value.Value, depth int) {
	const widest = 8
	s.mix(uint64(v.Held().Hash()))
	for _, text := range v.Texts {
		s.addText(text)
	}
	for _, ref := range v.Refs {
		s.addText(ref)
	}
	for _, o := range v.Objs {
		if fn, ok := o.Native.(*function); ok {
			s.mix(uint64(fn.id))
		}
		if s.mix(uint64(o.Len() + len(o.Items))); o.Native != nil || o.Code || depth == 0 {
			continue
		}
		count := 0
		for _, inner := range o.Fields() {
			if count++; count > widest {
				break
			}
			s.add(inner, depth-1)
		}
		for _, inner := range o.Items[:min(len(o.Items), widest)] {
			s.add(inner, depth-1)
		}
	}
}
