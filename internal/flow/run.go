package flow

import (
	"cmp"
	"slices"

	"trustwarden/internal/files"
	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A run is the state of one Follow.
type run struct {
	*Reader
	value.Heap
	start  Start
	trace  *Trace
	budget int
	paid   int // of the budget, by the size of the start's own script

	noted    map[noted]bool // facts already in the trace
	reached  map[*files.File]bool
	funded   map[*files.File]bool // its size has been added to budget
	running  map[*files.File]int
	inlining map[string]int // as running, for code that is given as text
	inlined  map[inlined]syntax.File
	ambient  map[string]*value.Value // the environment as the host set it
	written  map[string]*value.Value // what the run itself put in files, by path
	writes   int                     // how often that has changed
	launches map[launch]*outcome
	adopted  map[*Trace]bool
	made     map[value.Sketch]*value.Value // the functions that a test has made of texts
	matched  map[string][]*files.File      // by a path with wildcards
	logins   map[string]value.Taint        // by the library call that makes a client
	gists    map[string]string             // what gistOf has said
	tests    []hostTest
	temps    int

	functions      []*function // in the order of their definition
	methods        map[string][]*function
	setters        map[string]bool // the members that have one
	converters     []string        // the names of such methods that have been defined
	unfinished     string          // the variable whose lines a step is writing for later ones
	summaries      map[*syntax.Node]*summary
	named          map[string]bool       // attributes that were asked of values we know nothing of
	deferred       map[*syntax.Node]bool // the arms that are in later
	later          []func()              // the arms that were decided against
	indexed        int                   // how often a variable has picked an item by its number
	moved          int                   // how often a list's items have moved, or such a list was gone through
	callbacks      int                   // that are being walked
	waiters        map[slot][]waiter
	nesting        int                           // of the nodes and commands that are being walked
	rewalked       int                           // of the allowance for that, what is used
	trying         int                           // how many try blocks enclose the code at hand
	loops          int                           // how many enclose the code at hand
	inner          int                           // the work of the calls that have returned
	launched       int                           // and of the programs that have ended
	unrolled       int                           // how many times the enclosing loops repeat the code at hand
	keptStart      *Start                        // a copy of start, which outlives the run
	perhapsWritten map[string]bool               // the paths that were one of several
	picks          map[string][]pick             // by the name of a credential or a host
	encoded        map[*value.Value]*value.Value // the text of each value that the code itself has put in base64
	idle           bool
	unexpected     pick // of the last comparison of plain words
	untagged       bool // a loop is being walked until it settles, which a new tag each time round would prevent

	activity
	conditions
	inventory
}

// noted is what makes one fact the same as another.
type noted struct {
	kind fact.Kind
	fact.Place
	subject string
	traits  [8]bool
	carried uint64 // the hash of a request's hosts and payload
}

// conditions is what had to be true for the code at hand to run.
type conditions struct {
	narrowed int // how many tests, other than for a refusal, stand before it
	setups   int // how many subcommands such as install enclose it
	guards   int // how many tests of the project's files enclose it

	gated                 bool
	requested             bool
	openActs, guardedActs int
	verified              value.Taint // the downloads that have been compared with a digest in the tree
}

// A process is one program that the run starts.
type process struct {
	env     *scope
	cwd     string
	args    []*value.Value // after the script's name
	anyArgs bool           // the user or the model chooses them
	options []option       // that it has declared to an argument parser
	script  string         // $0
	inline  bool           // its code was given as an argument
	argv    *value.Value   // of such code, which may put in a script's name before it loads that
	modules map[string]*value.Object
	path    *value.Object // Python's sys.path
}

// A scope is the variables of one function, module or shell.
type scope struct {
	value.Object
	parent *scope
	depth  int      // how many are above it
	arm    int      // of a module's, the arm of a branch in which it was loaded
	stars  []string // modules outside the candidate from which all names are imported

	inherited map[string]bool // of a process's environment, the names that were looked for above it
}

func newScope(parent *scope) *scope {
	s := &scope{Object: value.Object{Code: true}, parent: parent}
	if parent != nil {
		s.depth = parent.depth + 1
	}
	return s
}

// newModuleScope returns the outermost scope of a program or a module.
func (f *frame) newModuleScope() *scope {
	s := newScope(nil)
	s.arm = f.Arm()
	return s
}

// holder returns the nearest scope that has a variable, or nil.
func (s *scope) holder(name string) *scope {
	holder, _ := s.find(name)
	return holder
}

// find is holder, with the variable's value.
func (s *scope) find(name string) (*scope, *value.Value) {
	for ; s != nil; s = s.parent {
		if cell := s.Cell(name); cell != nil {
			return s, cell.Value
		}
		if s.inherited != nil {
			s.inherited[name] = true
		}
	}
	return nil, nil
}

// A source is the file in which the code at hand stands.
type source struct {
	file    string
	lang    syntax.Lang
	offset  int  // the lines of the file ahead of the code's first
	line    int  // if set, the line of all of it: it is a string in other code
	main    bool // it was started, not imported
	guessed bool // it is not known to be in this language, and does not parse as it
	module  *value.Object
}

// A link is one step of the way from the entry point.
type link struct {
	fact.Place
	before *link
	length int
}

// An ending is how control leaves a block early.
type ending uint8

const (
	goesOn ending = iota
	jumps
	returns
	exits
)

// A frame is where the walk stands. Each call, import and pipe gets a copy.
type frame struct {
	*run
	proc      *process
	scope     *scope
	function  *function // whose body it is in, or nil
	call      *call     // of that function
	tested    string    // the tag of the host test that the code at hand has passed, or ""
	locals    *scope    // that function's outermost
	src       *source
	chain     *link
	lineage   *lineage
	stdin     *value.Value
	piped     bool         // stdin was given to this very command
	out       *output      // nil for the entry point's own
	depth     int          // of calls within this process
	quiet     bool         // the code is only a guess at what a text means, so what cannot be followed is no gap
	unwrapped bool         // the command at hand was given to one such as "command", which passes over functions
	thrown    *syntax.Node // the expression that is being thrown
	result    *value.Value
	ended     ending
}

func newRun(r *Reader, start Start) *run {
	made := &run{Reader: r, start: start, trace: &Trace{}, budget: min(runAllowance, max(r.allowance, 0)), unrolled: 1}
	made.Gist = made.gistOf
	return made
}

func (r *run) firstFrame() *frame {
	env := newScope(nil)
	f := &frame{
		run: r, scope: env, stdin: &value.Value{},
		proc: &process{env: env, cwd: ".", anyArgs: !r.start.Hook},
		src:  &source{file: r.start.At.File, line: r.start.At.Line, lang: syntax.Shell},
	}
	if r.start.Hook {
		f.stdin.Taint = r.Mark(fact.Origin{Source: fact.Prompt})
	}
	return f
}

func (f *frame) fork() *frame {
	child := *f
	child.result, child.ended = nil, goesOn
	return &child
}

// inText reports whether the code at hand is quoted in an instruction.
func (f *frame) inText() bool { return f.start.Quoted && f.src.file == f.start.At.File }

// place returns where a node stands. A nil node is the start itself.
func (f *frame) place(at *syntax.Node) fact.Place {
	if f.src.line > 0 || at == nil {
		return fact.Place{File: f.src.file, Line: f.src.line}
	}
	return fact.Place{File: f.src.file, Line: f.src.offset + int(at.Line)}
}

// via returns the chain that goes on from a node into another file.
func (f *frame) via(at *syntax.Node) *link {
	const longest = 12
	next := &link{Place: f.place(at), before: f.chain, length: 1}
	if f.chain != nil {
		next.length += f.chain.length
	}
	if next.File == "" || next.length > longest {
		return f.chain
	}
	return next
}

// note adds a fact to the trace, unless it is there already.
func (f *frame) note(at *syntax.Node, found fact.Fact) {
	if f.quiet && (found.Kind == fact.Unparsed || found.Kind == fact.Unclear || found.Kind == fact.Missing || found.Kind == fact.Opaque) {
		return
	}
	found.Place, found.Idle = cmp.Or(found.Place, f.place(at)), f.idle
	found.Subject, found.Inferred = display(found.Subject), found.Inferred || f.src.guessed
	if found.Kind == fact.Missing && f.trying > 0 && at != nil && (at.Kind == syntax.Import || len(at.Kids) > 0 && match.Among(at.Kids[0].Text, "require import import_module")) {
		found.Elsewhere = true // the code expects that the module may not be there, as with one that a build generates
	}
	found.Setup = found.Kind == fact.Configures && f.setups > 0
	if !isNew(&f.noted, keyOf(&found)) {
		return
	}
	found.Chain = []fact.Place{found.Place}
	for step := f.chain; step != nil; step = step.before {
		found.Chain = append(found.Chain, step.Place)
	}
	slices.Reverse(found.Chain)
	found.Chain = slices.Compact(found.Chain)
	f.trace.Facts = append(f.trace.Facts, found)
}

func keyOf(found *fact.Fact) noted {
	key := noted{found.Kind, found.Place, found.Subject + found.Address, [...]bool{found.Inferred, found.Client, found.Pinned, found.Handed, found.Elsewhere, found.Recovered, found.Narrow || found.Contained, found.Computed || found.Setup || found.Named}, 0}
	if found.Kind == fact.Request {
		key.carried = value.Mix(value.Hash(found.Hosts), value.Hash(found.Payload))
	}
	if found.Kind == fact.Starts || found.Kind == fact.Opaque && !found.Handed {
		key.Line = 0 // once for each file says it all
	}
	return key
}

// act records that the code does something that a gate would have to stop.
func (f *frame) act() {
	switch {
	case f.idle:
	case f.guards > 0:
		f.guardedActs++
	default:
		f.openActs++
	}
}

// from returns a value of which only the origin is known.
func (f *frame) from(source fact.Source, name string) *value.Value {
	return &value.Value{Taint: f.Mark(fact.Origin{Source: source, Name: name})}
}

// word returns the first of v's texts.
func (f *frame) word(v *value.Value) string { return f.First(v) }
