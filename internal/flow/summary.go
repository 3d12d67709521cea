package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A summary is what the walks of one definition, in all its closures, have shown in one run.
//
// Walking a function at every call would take exponential time. A call is walked
// while that is cheap, and always if it brings an origin, or a text that can
// reach a sink, that the function has not had in that place. Any other is
// answered from the summary.
type summary struct {
	work    int  // steps in its own body
	total   int  // with all that it called
	acts    bool // it has started a program, used a file or the environment, made a request or called a function that it was given
	reaches bool // it has started a program or made a request
	sinks   bool // a text that is not its own has chosen a command, path, address or variable
	runs    bool // that was a command or code
	relays  bool // it has handed on a text that it was given
	exports bool // it is the helper through which a bundle's modules export
	setup   bool // it has been walked under a subcommand such as install
	usual   bool // and under none

	table  *syntax.Node // of modules, if it is a bundler's loader
	starts []int        // the positions of the arguments that it runs as commands

	running   int
	callers   map[*syntax.Node]bool  // the calls that have been walked once it was dear
	reentered map[*syntax.Node]bool  // the calls that have been walked while it was running
	taint     value.Taint            // all that its arguments have carried
	results   byHash[*value.Value]   // by the taint of the inputs
	searched  map[uint64]bool        // the parts of inputs that placed has taken in
	placed    map[uint64]value.Taint // what has been at each place in the inputs
	texts     byHash[bool]           // of the inputs
}

// The work within which a function is walked for any new arguments.
const (
	idleWork    = 300
	actingWork  = 3_000
	actingTotal = 20_000 // with all that it calls

	exactTaints     = 8       // after so many arrangements of origins in its inputs, only one in a new place counts
	rewalkAllowance = 100_000 // in a run, for calls whose new inputs are unlikely to matter
)

// followed are the origins that a verdict can turn on.
var followed = append([]fact.Source{fact.Download, fact.Socket, fact.Decoded, fact.ToolInput}, payloadSources...)

// needsWalk reports whether a call with these inputs can do anything that the summary does not say.
func (f *frame) needsWalk(fn *function, s *summary, c *call, inputs value.Sketch) bool {
	if s.results.len() == 0 || f.exhausted() { // and then the run ends in a gap
		return s.results.len() == 0
	}
	newOrigin := c.taint().Union(c.self.Held()).Minus(s.taint).Has(followed...)
	if newOrigin || s.running > 0 && s.reentered[c.at] { // a recursion can make new arguments for ever
		return newOrigin
	}
	if !f.spent() && s.work <= actingWork && (s.acts && s.total <= actingTotal || s.total <= idleWork) {
		return true
	}
	movedOrigin := inputs.Taint != 0 && s.results.get(inputs.Taint) == nil && (s.results.len() < exactTaints && !f.spent() || f.moves(fn, s, c))
	newText := (s.sinks || s.relays) && !s.texts.get(inputs.Texts)
	switch {
	case !movedOrigin && !newText:
		return false
	case s.runs || s.sinks && (movedOrigin || !s.callers[c.at]) || newText && slices.ContainsFunc(c.args, hasTelling):
		return true
	}
	f.rewalked += s.total / s.texts.len()
	return f.rewalked < rewalkAllowance
}

// moves reports whether a call has an origin at a place where the function has not had it. Unlike
// the arrangements of origins, of which a growing structure makes ever more, the places run out.
func (f *frame) moves(fn *function, s *summary, c *call) (moved bool) {
	if s.searched == nil {
		s.searched = map[uint64]bool{}
	}
	f.eachInput(fn, c, func(position uint64, v *value.Value) {
		f.Places(position, v, s.searched, func(place uint64, t value.Taint) {
			if t = t.Only(followed...); t.Empty() {
				return
			}
			if all := s.placed[place].Union(t); !all.Same(s.placed[place]) {
				put(&s.placed, place, all)
				moved = true
			}
		})
	})
	return moved
}

func isConstant(v *value.Value) bool {
	_, ok := v.Constant()
	return ok
}

func hasTelling(v *value.Value) bool {
	if isList(v) && len(v.Objs[0].Items) < 8 {
		return slices.ContainsFunc(v.Objs[0].Items, func(item *value.Value) bool { return slices.ContainsFunc(item.Texts, isTelling) })
	}
	return slices.ContainsFunc(v.Texts, isTelling)
}

// recall stands in for a call that is not walked: it has the shape and the
// taint of the result for inputs with the same origins, and spells nothing.
func (f *frame) recall(s *summary, c *call, inputs value.Sketch) *value.Value {
	f.repeat(s)
	result := f.callUnknown(value.Taint{}, c)
	if before := s.results.get(inputs.Taint); before == nil {
		result.Taint = result.Taint.Weaken(value.Guessed)
	} else {
		if !slices.ContainsFunc(c.args, isCallable) {
			result.Taint = value.Taint{}
		}
		result.Objs, result.Refs, result.Taint = before.Objs, before.Refs, result.Taint.Union(before.Taint)
	}
	if s.relays && (c.taint().Has(fact.Dropped) || s.running == 0 && !s.texts.get(inputs.Texts) && slices.ContainsFunc(c.args, isConstant)) {
		result.Taint = f.TooLong(result.Taint).Taint
	}
	return result
}

// repeat tells the caller's summary what a call that is not walked would have done.
func (f *frame) repeat(s *summary) {
	if s.reaches {
		f.effects++
	}
	if s.sinks {
		f.sinks++
	}
	if s.runs {
		f.commands++
	}
}

// A variable is one that a function reads from outside itself.
type variable struct {
	scope *scope // nil in a shell, where it is the caller's
	name  string
}

// isOuter reports whether a scope lies outside the function at hand.
func (f *frame) isOuter(s *scope) bool { return f.function != nil && s.depth < f.locals.depth }

// readsOuter records that the function at hand depends on a variable that is not its own, and holds v.
func (f *frame) readsOuter(holder *scope, name string, v *value.Value) {
	if len(v.Refs) > 0 || len(v.Objs) > 0 && v.Objs[0].Code {
		return
	}
	if f.inShell() {
		holder = nil
	}
	f.function.dependOn(variable{holder, name})
}

func (fn *function) dependOn(v variable) {
	if isNew(&fn.depends, v) {
		fn.outer = append(fn.outer, v)
	}
}

// inherit makes the function at hand depend on what one that it calls depends on.
func (f *frame) inherit(callee *function) {
	if f.function == nil || f.function == callee {
		return
	}
	f.Spent += len(callee.outer) / 4
	for _, v := range callee.outer {
		if v.scope == nil || f.isOuter(v.scope) {
			f.function.dependOn(v)
		}
	}
}

// eachInput visits all that a call's outcome depends on: its arguments, its object and the variables that it reads.
func (f *frame) eachInput(fn *function, c *call, visit func(position uint64, v *value.Value)) {
	visit(0, c.self)
	if c.named != nil {
		visit(1, value.Of(c.named))
	}
	for i, arg := range c.args {
		visit(uint64(2+i), arg)
	}
	f.Spent += len(fn.outer) / 4
	for i, v := range fn.outer {
		holder := v.scope
		if holder == nil {
			holder = f.scope.holder(v.name)
		}
		if holder == nil {
			continue
		}
		if cell := holder.Cell(v.name); cell != nil {
			visit(^uint64(i), cell.Value)
		}
	}
}

func (f *frame) inputs(fn *function, c *call) (s value.Sketch) {
	f.eachInput(fn, c, func(position uint64, v *value.Value) { s.Add(position, v.Outline()) })
	return s
}

// signature is equal for calls that look alike, down to the functions that they pass.
func signature(c *call, inputs value.Sketch) uint64 {
	key := value.Mix(inputs.Texts, inputs.Taint)
	if c.taint().Has(fact.Project) {
		key++
	}
	for _, arg := range c.args {
		for _, o := range arg.Objs {
			if key = value.Mix(key, uint64(o.Len()+len(o.Items))); o.Code {
				if fn, ok := o.Native.(*function); ok {
					key = value.Mix(key, uint64(fn.id))
				}
			}
		}
	}
	return key
}

// relays reports whether a result has in it a text of one of the arguments.
func relays(c *call, result *value.Value) bool {
	if result.Sketch().Texts == 0 || len(result.Texts) == 0 {
		return false
	}
	return slices.ContainsFunc(c.args, func(arg *value.Value) bool {
		return len(arg.Texts) > 0 && strings.Contains(result.Texts[0], arg.Texts[0]) && len(arg.Texts[0]) > 0
	}) || strings.Contains(result.Texts[0], "://")
}
