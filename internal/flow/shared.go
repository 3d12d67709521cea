package flow

import (
	"maps"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A bundle may serve a dozen hooks, each with its own subcommand, and start itself besides. Once it has
// cost a lot, its launches are merged: it is walked for any arguments, and that stands for all that hand it only plain words.

// dearProgram is the work that the launches of one file may take before they are merged.
const dearProgram = 4 * runAllowance

// A program is a file, and those circumstances of its launch that are never merged.
type program struct {
	file           *files.File
	lang           syntax.Lang
	root, dir      string
	hook, captured bool
}

// A generalWalk is what a program may do with any arguments.
type generalWalk struct {
	trace   Trace
	printed savedFile
	did     activity
}

// launchMerged answers for a launch with the program's general walk, and reports whether that covers it.
func (f *frame) launchMerged(at *syntax.Node, file *files.File, lang syntax.Lang, args []*value.Value) bool {
	input := f.stdin
	if f.start.Hook {
		input = &value.Value{Texts: input.Texts, Taint: input.Held().Without(fact.Prompt)}
	}
	if at == nil || f.launchWork[file] < dearProgram {
		return false
	}
	walk := f.abandoned[file] // it ends in a gap, and so would any other
	if walk == nil {
		if f.isNews(input) || slices.ContainsFunc(args, f.isNews) || f.setsNews(file) {
			return false
		}
		p := program{file, lang, f.start.Root, f.start.Dir, f.start.Hook, f.out != nil}
		if !strings.HasPrefix(file.File, p.dir+"/") {
			p.dir = p.root
		}
		if walk = f.walkInGeneral(p); f.setsNews(file) { // it has shown more variables
			return false
		}
	}
	f.adopt(at, &walk.trace)
	if f.activity = f.plus(walk.did); f.out != nil {
		f.print(at, f.restore(walk.printed))
	}
	return true
}

// isNews reports whether a value brings a program something that a walk with unknown inputs would not find.
func (f *frame) isNews(v *value.Value) bool {
	return v.Held().Has(followed...) || slices.ContainsFunc(v.Texts, func(text string) bool {
		return strings.ContainsAny(text, " \t\n;|&(`") || isTelling(text) && !strings.HasPrefix(text, root) && (isAddress(text) || len(f.find(text)) == 0)
	})
}

// setsNews reports whether any variable that a program is known to read has been set to news.
func (f *frame) setsNews(file *files.File) bool {
	for _, name := range slices.Sorted(maps.Keys(f.variablesOf[file])) { // looking is charged to the run
		// A credential that is passed on under its own name would have been there anyway.
		if _, v := f.environment().find(name); v != nil && f.isNews(v.Only(v.Taint.Minus(f.secretNamed(name)))) {
			return true
		}
	}
	return false
}

func (f *frame) walkInGeneral(p program) *generalWalk {
	walk := f.general[p]
	if walk != nil { // if it is still empty, the program has started itself
		return walk
	}
	walk = &generalWalk{}
	put(&f.general, p, walk)
	g := newRun(f.Reader, Start{File: p.file, Lang: p.lang, Root: p.root, Dir: p.dir, Hook: p.hook}).firstFrame()
	if g.proc.anyArgs, g.nesting = true, f.nesting; p.captured {
		g.out = &output{}
	}
	walk.trace, walk.did = *g.follow(), g.activity
	walk.did.refusals = 0 // they may be for other arguments, and a refusal makes a later approval look narrow
	if g.exhausted() {
		put(&f.abandoned, p.file, walk)
	}
	if printed := g.since(0); printed != nil {
		walk.printed.texts = printed.Texts
		for _, origin := range printed.Held().Origins(hidingSources...) {
			origin.Tag = "" // of a test in another run
			walk.printed.origins = append(walk.printed.origins, origin)
		}
	}
	return walk
}

// adopt adds to the trace at hand that of a program which it launches.
func (f *frame) adopt(at *syntax.Node, t *Trace) {
	inner, idle := f.fork(), f.idle
	inner.chain, inner.quiet = f.via(at), false
	for _, found := range t.Facts {
		f.idle = idle || found.Idle
		inner.note(nil, found)
	}
	f.idle, f.Spent = idle, f.Spent+len(t.Facts)+len(t.Said)
	for _, file := range t.Reached {
		f.reach(file)
	}
	for _, speech := range t.Said {
		if !idle && isNew(&f.said, speech) {
			f.trace.Said = append(f.trace.Said, speech)
		}
	}
	if !f.adopted[t] {
		put(&f.adopted, t, true)
		f.trace.Shown, f.trace.Tools = append(f.trace.Shown, t.Shown...), append(f.trace.Tools, t.Tools...)
	}
	f.trace.Consults, f.trace.Stores = f.trace.Consults || t.Consults, f.trace.Stores || t.Stores
	if !t.Gated {
		f.act()
	}
}
