package flow

import (
	"slices"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/surface/deps"
	"trustwarden/internal/syntax"
)

// A Call is a call or command that leaves the candidate's own code.
type Call struct {
	// Name is resolved through aliases and imports: "os.system" however it was
	// reached, ".execute" for a method of an object, "rm" for a command.
	Name string
	// Written is the last word of the name as the code spells it, if it does.
	Written string
	Lang    syntax.Lang
	Line    int
	Args    []*value.Value
	// Option returns a keyword argument or a field of an object of options, or value.Null.
	Option func(names ...string) *value.Value
}

// Inspect walks code that stands by itself, outside any candidate, and tells
// watch of each call. The tree was lowered from size bytes. Whole is false if a
// limit kept some code from being walked.
func Inspect(tree *syntax.File, lang syntax.Lang, size int, watch func(Call)) (facts []fact.Fact, whole bool) {
	r := NewReader(&files.Set{}, &deps.Set{})
	r.Watch = watch
	first := newRun(r, Start{At: fact.Place{File: "output", Line: 1}}).firstFrame()
	first.budget += byteAllowance * size
	f := first.child(nil, "", nil)
	if f.src = (&source{file: f.start.At.File, lang: lang, main: true}); lang.IsJS() {
		f.newModule()
	}
	f.eval(tree.Body)
	f.sweep()
	return f.trace.Facts, !f.exhausted() && !slices.ContainsFunc(f.trace.Facts, func(found fact.Fact) bool {
		return found.Kind == fact.Unparsed && !found.Recovered
	})
}

func (f *frame) watchCall(c *call) {
	if f.Watch == nil {
		return
	}
	seen := Call{Name: c.name, Lang: f.src.lang, Line: f.place(c.at).Line, Args: c.args, Option: c.option}
	if c.at != nil && c.at.Kind == syntax.Call {
		seen.Written = c.at.Kids[0].Text
	}
	f.Watch(seen)
}

func (f *frame) watchMethod(c *call) {
	if f.Watch != nil {
		f.watchCall(&call{at: c.at, name: "." + c.name, args: c.args, named: c.named})
	}
}

func (f *frame) watchCommand(c *command) {
	if f.Watch != nil {
		f.Watch(Call{Name: c.name, Written: c.name, Lang: syntax.Shell, Line: f.place(c.at).Line, Args: c.args, Option: (&call{}).option})
	}
}
