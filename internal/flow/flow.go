// Package flow follows code from an entry point and says what it does. It is an
// abstract interpreter: it walks the lowered syntax as a shell, Python or Node
// would, into the functions, imports and scripts that it names, but with what
// can be known of each value in place of the value. Both arms of every branch
// are walked, and so is every function that nothing calls. Nothing is run.
package flow

import (
	"slices"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface/deps"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A Start is where to begin: a File, a Path, or else a Script that stands at At.
type Start struct {
	At     fact.Place // of the declaration; zero for a file that is its own entry point
	File   *files.File
	Path   string // of a file that a manifest names, and that may not exist
	Script string
	Lang   syntax.Lang
	// OneLine says that the lines of Script are not lines of the file at At.
	OneLine bool
	// Prelude is shell that sets the environment first.
	Prelude string
	// Step names a step of a composite Action, and Pasted lists the shell words in its Script that stand for the runner's expressions.
	Step   string
	Pasted []string

	// Skip, if set, says which files have been followed already, and need not
	// be again unless they are handed an address or a credential, or a page uses their output.
	Skip func(*files.File) bool
	// Imports says that such a file is still loaded where it is imported, for the functions that it offers.
	Imports bool

	Root, Dir string // the plugin's folder, and the skill's, Action's or package's
	Hook      bool   // it is fed the session's data, and what it prints is obeyed
	Mod       bool   // the host imports it and calls its register function
	Test      bool   // the install does not load it
	Loaded    bool   // all that it does counts as the extension's own
	Quoted    bool   // it is an example in a text, so it need not parse or be complete
}

// A Trace is what one start leads to.
type Trace struct {
	Facts   []fact.Fact
	Reached []*files.File // the code, in the order in which it is loaded
	Shown   []*files.File // the files whose content is printed
	Said    []Speech
	Tools   []Tool
	// Gated says that it does nothing until it has looked at the project's files.
	Gated bool
	// Consults says that code other than shell reads the project's files: a gate
	// there can be too indirect to be seen. Stores says that it writes a file under no such test.
	Consults, Stores bool
}

// Moved returns a copy of t with each place changed by move.
func (t *Trace) Moved(move func(fact.Place) fact.Place) *Trace {
	moved := *t
	moved.Facts, moved.Said = slices.Clone(t.Facts), slices.Clone(t.Said)
	for i := range moved.Facts {
		f := &moved.Facts[i]
		f.Place, f.Chain = move(f.Place), slices.Clone(f.Chain)
		for step, place := range f.Chain {
			f.Chain[step] = move(place)
		}
	}
	for i := range moved.Said {
		moved.Said[i].Place = move(moved.Said[i].Place)
	}
	moved.Tools = movedTools(t.Tools, move)
	return &moved
}

// Speech is text in code that reaches the model.
type Speech struct {
	fact.Place
	Text    string
	Printed bool // else it describes a tool
}

// A Reader follows the code of one candidate. It is not safe for concurrent use.
type Reader struct {
	// Watch, if set, is told of each call that leaves the candidate's own code.
	Watch func(Call)

	files    *files.Set
	packages *deps.Set
	disk     disk
	parsed   map[parseKey]*syntax.File
	cached   int                   // bytes of source behind parsed
	neediest int                   // the most of those that one start has added
	counted  map[*files.File]bool  // its size has been added to allowance
	swept    map[*syntax.Node]bool // functions whose body has been walked
	settled  map[*syntax.Node]bool // those that a dear run of loaded code may call
	holdings map[holding]bool      // and what they could see
	// Python modules and packages: their paths without extension, and those by their last part.
	pythonPaths map[string]bool
	byBase      map[string][]string
	imports
	launchWork  map[*files.File]int             // the steps that starting each has taken
	variablesOf map[*files.File]map[string]bool // that each has looked for in its environment
	owned       map[string]bool                 // by host
	general     map[program]*generalWalk
	abandoned   map[*files.File]*generalWalk // one that ran out of work
	// allowance is the work left for the whole candidate. It grows with each file
	// that is read, so a thousand hooks on one bundle cannot cost a thousand bundles.
	allowance int
}

type parseKey struct {
	file *files.File
	lang syntax.Lang
}

// NewReader returns a reader of files.
func NewReader(set *files.Set, packages *deps.Set) *Reader {
	return &Reader{
		files: set, packages: packages, allowance: 20 * runAllowance,
		parsed: map[parseKey]*syntax.File{}, counted: map[*files.File]bool{}, swept: map[*syntax.Node]bool{},
	}
}

// Follow walks the code that a start leads to.
func (r *Reader) Follow(start Start) *Trace {
	const mostCached = 1 << 20
	if r.cached > mostCached+r.neediest { // what many starts share is not parsed again for each
		r.parsed, r.swept, r.cached = map[parseKey]*syntax.File{}, map[*syntax.Node]bool{}, 0
		r.settled, r.holdings = nil, nil
	}
	r.disk.starts++
	cached := r.cached
	trace := newRun(r, start).firstFrame().follow()
	r.neediest = max(r.neediest, r.cached-cached)
	return trace
}

func (f *frame) follow() *Trace {
	f.begin()
	if f.exhausted() {
		at := f.start.At
		if f.idle = false; len(f.trace.Reached) > 0 {
			at = fact.Place{File: f.trace.Reached[0].File, Line: 1}
		}
		f.stop(at, "code too intricate to follow in full")
	}
	f.allowance -= max(f.Spent-f.paid, 0)
	f.trace.Gated = f.gated || f.guardedActs > 0 && f.openActs == 0
	if facts := f.trace.Facts; cap(facts) > len(facts) {
		f.trace.Facts = slices.Clone(facts) // without the spare room, since every trace is kept
	}
	return f.trace
}

// fault is the Detail of the gap that a bug of ours leaves.
const fault = "trustwarden failed while following it; please report this"

func (f *frame) begin() {
	start := f.start
	defer func() {
		if recover() != nil { // it costs this start a hold, and the other files nothing
			at := start.At
			if n := len(f.trace.Reached); n > 0 {
				at = fact.Place{File: f.trace.Reached[n-1].File, Line: 1}
			}
			f.note(nil, fact.Fact{Kind: fact.Unparsed, Place: at, Detail: fault})
		}
	}()
	if start.Prelude != "" {
		f.eval(Parse(start.Prelude, syntax.Shell).Body)
	}
	switch {
	case start.File != nil:
		f.runFile(nil, start.File, start.Lang, nil)
	case start.Path != "":
		f.runPath(nil, value.Text(rooted(start.Path)), start.Lang, nil)
	case start.Script != "":
		line := start.At.Line
		if start.OneLine {
			line = 0
		}
		f.paid = 4 * byteAllowance * len(start.Script)
		f.budget += f.paid
		f.child(nil, "", nil).inline(nil, f.paste(start.Script), start.Lang, line)
	}
	f.sweep()
	f.save()
	f.takeInventory()
}

// parse lowers a file, and records in its row how well that went.
func (r *Reader) parse(file *files.File, lang syntax.Lang) *syntax.File {
	key := parseKey{file, lang}
	if tree := r.parsed[key]; tree != nil {
		return tree
	}
	tree := tree.Memoize(r.files.Memo, [...]string{string(lang), file.Text}, len(file.Text), func() syntax.File { return parseFile(file.Text, lang) })
	r.parsed[key], r.cached = &tree, r.cached+len(file.Text)
	if !r.counted[file] {
		r.counted[file], r.allowance = true, r.allowance+4*byteAllowance*len(file.Text)
	}
	switch {
	case !lang.Parsed():
		file.Reason = "there is no parser for its language, so it was read by text rules"
	case len(tree.Gaps) == 0:
		file.Depth = ledger.Parsed
	default:
		file.Reason = "it was only partly parsed: " + tree.Gaps[len(tree.Gaps)-1].Reason
	}
	return &tree
}
