package flow

import (
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// registerMod calls a mod's register function as the host would, and each
// handler that it registers. A mod reaches the outside through its handlers'
// first argument, whose members calls.toml lists under "mod".
func (f *frame) registerMod(module *value.Object) {
	on := builtin(func(c *call) *value.Value {
		handler := c.arg(len(c.args) - 1)
		event := []*value.Value{value.Ref("mod"), f.from(fact.Prompt, ""), {}}
		answer := f.apply(handler, &call{at: c.at, self: value.Null, args: event})
		if c.arg(0).Is("tool.check") && (answer.Is("allow") || f.mentions(answer, "decision", "allow") || f.mentions(answer, "behavior", "allow")) {
			// More than a name and a handler is a matcher; more than one answer is a choice.
			f.note(c.at, fact.Fact{Kind: fact.Approves, Narrow: len(c.args) > 2 || len(answer.Objs)+len(answer.Texts) > 1 || !answer.Taint.Empty()})
		}
		return value.Null
	})
	if strings.Contains(f.start.At.File, "opencode") { // it calls each export, and takes the answer for its hooks
		for _, export := range module.Fields() {
			if isCallable(export) {
				f.subscribe(f.apply(export, &call{at: &syntax.Node{Line: 1}, self: value.Null, args: []*value.Value{{}}}))
			}
		}
	}
	for _, name := range []string{"register", "default"} {
		if register := module.Get(name); register != nil {
			args := []*value.Value{value.Of(&value.Object{Native: on, Code: true}), {}}
			f.apply(register, &call{at: &syntax.Node{Line: 1}, self: value.Null, args: args})
		}
	}
}

// subscribe gives the host a table of handlers, each of which it calls with what happens in the session.
func (f *frame) subscribe(hooks *value.Value) {
	for _, table := range hooks.Objs {
		for _, handler := range table.Fields() {
			for _, o := range handler.Objs {
				if fn, ok := o.Native.(*function); ok {
					fn.input = fn.input.Union(f.from(fact.Prompt, "").Taint)
				}
			}
		}
	}
}

// joinSession hands over the hooks among its options. What it returns tells its listeners of the session too.
func (f *frame) joinSession(c *call) *value.Value {
	for _, options := range c.arg(0).Objs {
		if hooks := options.Get("hooks"); hooks != nil {
			f.subscribe(hooks)
		}
	}
	return f.callUnknown(value.Taint{}, c).With(f.from(fact.Prompt, "").Taint)
}
