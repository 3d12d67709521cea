package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// scheduled makes the call that a timer, a thread or a pool is asked to make, and returns its result.
// It returns nil unless c hands over a function together with arguments for it.
func (f *frame) scheduled(c *call) *value.Value {
	if len(c.args)+c.named.Len() < 2 {
		return nil
	}
	callee, given, written := c.option("target", "function", "func", "action"), c.args, -1
	if c.named == nil || !isFunction(callee) {
		if written = slices.IndexFunc(c.args, isFunction); written < 0 {
			return nil
		}
		callee, given = c.args[written], c.rest(written+1)
	}
	inner := &call{at: c.at, self: value.Null}
	effect := f.scheduler(c)
	switch effect {
	case "schedule":
		inner.args, inner.named = given, c.named
	case "schedule-delay":
		inner.args = given[min(len(given), 1):]
	case "schedule-each":
		for _, list := range given {
			inner.args = append(inner.args, f.anyItem(list, value.Null))
		}
	case "schedule-list":
		rest := &call{args: slices.DeleteFunc(slices.Clone(given), func(v *value.Value) bool { return len(v.Objs) == 0 }), named: c.named}
		if list := rest.arg(0, "args", "argument"); list != value.Null {
			inner.args = f.elements(list)
		}
		f.merge(inner.keywords(), rest.arg(1, "kwargs", "kwds"))
	}
	if len(inner.args)+inner.named.Len() == 0 || written < 0 && inner.named == c.named {
		return nil
	}
	if inner.name = methodAt(c.at, written); remoteIn(callee) != nil {
		inner.self = callee
	}
	f.callbacks++
	result := f.forward(callee, inner)
	if f.callbacks--; effect == "schedule-each" {
		return value.List(result)
	}
	return result
}

// scheduler returns the way in which a call passes arguments on, if it is known to.
func (f *frame) scheduler(c *call) string {
	if effect := known.Effect(c.name); strings.HasPrefix(effect, "schedule") || f.src.lang != syntax.Python {
		return effect
	}
	if c.named.Get("target") != nil { // a thread or a process
		return "schedule-list"
	}
	if c.name == "map" && c.self == value.Null || len(c.self.Refs) == 0 && len(f.methods[c.name]) > 0 { // the built-in, or perhaps the candidate's own
		return ""
	}
	return known.Effect("." + lastName(c.name))
}

// isFunction reports whether v is the candidate's own function, a library's that we know, or a method of a client.
func isFunction(v *value.Value) bool {
	return isCallable(v) || remoteIn(v) != nil || len(v.Refs) > 0 && known.Effect(v.Refs[0]) != "" && isLibrary(v)
}

// methodAt returns the method that a call names at a position, or else as its target. A client's methods all have the client's value.
func methodAt(at *syntax.Node, position int) string {
	for i, arg := range at.Kids {
		if position < 0 && arg.Kind == syntax.Pair && arg.Kids[0].Text == "target" {
			return arg.Kids[1].Text
		}
		if position >= 0 && i == position+1 {
			return arg.Text
		}
	}
	return ""
}

// forward makes a call on behalf of a library. It counts as a level of its own, since what is called may forward in turn.
func (f *frame) forward(callee *value.Value, c *call) *value.Value {
	if f.Spent += 1 + len(c.args); f.exhausted() || f.tooDeep(c.at) {
		return &value.Value{Taint: c.taint()}
	}
	f.nesting++
	result := f.fork().apply(callee, c)
	f.nesting--
	return result
}

// A partial is a function together with its first arguments.
type partial struct {
	callee *value.Value
	bound  *call
}

// bindArguments is functools.partial and JavaScript's bind.
func bindArguments(callee *value.Value, bound *call) *value.Value {
	if len(bound.args)+bound.named.Len() == 0 || !isFunction(callee) {
		return callee
	}
	// The candidate's own function stays beside it, so that a tool which is given this has its handler.
	own := slices.DeleteFunc(slices.Clone(callee.Objs), func(o *value.Object) bool {
		_, isPartial := o.Native.(*partial)
		return isPartial || !o.Code
	})
	return &value.Value{Objs: append(own, &value.Object{Native: &partial{callee, bound}, Code: true})}
}

func (f *frame) callPartial(p *partial, c *call) *value.Value {
	whole := &call{at: c.at, name: p.bound.name, self: p.bound.self, args: slices.Concat(p.bound.args, c.args)}
	for _, named := range []*value.Object{p.bound.named, c.named} {
		if named != nil {
			f.merge(whole.keywords(), value.Of(named))
		}
	}
	return f.forward(p.callee, whole)
}
