package flow

import (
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
	for _, name := range []string{"register", "default"} {
		if register := module.Get(name); register != nil {
			args := []*value.Value{value.Of(&value.Object{Native: on, Code: true}), {}}
			f.apply(register, &call{at: &syntax.Node{Line: 1}, self: value.Null, args: args})
		}
	}
}
