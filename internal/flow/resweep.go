package flow

import (
	"slices"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A server's manual may name dozens of scripts that each import all of it. What such a script calls is
// always walked. But once the server has cost a lot, the handlers that it only registers are not
// swept again, unless the script has left something new where they can see it.

// A holding is a thing that matters, and the name of a variable or field that has had it.
type holding struct {
	name   string
	origin fact.Origin
	text   string
	code   *syntax.Node
}

// settle records what a dear run of loaded code has walked, and with what.
func (f *frame) settle() {
	if !f.start.Loaded || f.Spent < runAllowance || f.exhausted() {
		return
	}
	for node := range f.summaries {
		put(&f.settled, node, true)
	}
	f.eachHolding(func(fn *function) bool { return fn.home.function == nil }, func(h holding) { put(&f.holdings, h, true) })
}

// isSettled reports whether such a run has walked a function, in a file that need not be followed again.
// A closure is never settled, since it has the arguments of the call that made it.
func (f *frame) isSettled(fn *function) bool {
	return fn.home.function == nil && f.settled[fn.node] && f.start.Skip != nil && f.start.Skip(f.files.Get(fn.home.src.file))
}

// holdsNews reports whether the settled functions can see anything that they have not been walked with.
func (f *frame) holdsNews() (news bool) {
	f.eachHolding(f.isSettled, func(h holding) { news = news || !f.holdings[h] })
	return news
}

// eachHolding visits all that some of the run's functions can see, however deep it lies.
func (f *frame) eachHolding(of func(*function) bool, visit func(holding)) {
	seen := map[*value.Object]bool{}
	var queue []*value.Object
	for _, fn := range f.functions {
		if of(fn) {
			for _, s := range []*scope{fn.home.scope, fn.home.proc.env} {
				for ; s != nil && !seen[&s.Object]; s = s.parent {
					seen[&s.Object], queue = true, append(queue, &s.Object)
				}
			}
		}
	}
	see := func(name string, v *value.Value) {
		for origin := range v.Taint.All(followed...) {
			origin.Tag = ""
			visit(holding{name: name, origin: origin})
		}
		for _, text := range v.Texts {
			if f.gistOf(text) != "" {
				visit(holding{name: name, text: value.Fill(text, '*')})
			}
		}
		for _, o := range v.Objs {
			if fn, ok := o.Native.(*function); ok {
				visit(holding{name: name, code: fn.node})
			}
			if !seen[o] {
				seen[o], queue = true, append(queue, o)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for name, v := range queue[0].Fields() {
			see(value.Fill(name, '*'), v)
		}
		for _, v := range append(slices.Clip(queue[0].Items), queue[0].Rest) {
			if v != nil {
				see("", v)
			}
		}
	}
}
