// Package reach follows a candidate from each of its entry points and
// instructions, and so gives every file its role. Code that nothing reaches is
// followed too, from its own top, so that no file goes unread.
package reach

import (
	"context"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/prose"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface"
	"trustwarden/internal/surface/deps"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A Map is all the ways into a candidate's code.
type Map struct {
	Runs []*Run
	// Excerpts is the text that reaches the model from inside code and manifests.
	Excerpts []prose.Excerpt
	// Kind is what the candidate is taken for: one of surface.Kinds.
	Kind string
	// Serves says that the candidate registers MCP tools.
	Serves bool
	// HasExtension says that there is more to the candidate than a project's own agent settings.
	HasExtension bool
}

// A Run is one start and what it leads to.
type Run struct {
	*flow.Trace
	Kind Kind
	Role ledger.Role
	fact.Place
	Entry *surface.Entry       // of a Declared run
	Skill *surface.Instruction // whose script or text it is, or nil

	// Project says that it happens only if somebody opens the candidate as a project:
	// it comes from the repository's own agent settings, beside an extension.
	Project bool

	// Template says that it is a skill's example, or a file that is not named as a program, which nothing says to run.
	Template bool

	// Contained says that it happens in a Docker Action's own container, which is thrown away after the step.
	Contained bool

	// The rest is for a Quoted run.
	Page     *prose.Page
	Lang     syntax.Lang
	Framing  prose.Framing
	Specimen bool // see prose.Block
	Sample   bool // it is sample content for the user's own project: program text, and no command line
}

// A Kind says why a run was started.
type Kind string

// The kinds. Those that are entry points are spelt as a report names them.
const (
	Declared  Kind = "declared"
	Script    Kind = "script" // a skill's, or one that an instruction says to run
	Installer Kind = "installer"
	Server    Kind = "mcp-tools" // a file that registers them
	Quoted    Kind = "quoted"    // code in an instruction
	Unreached Kind = "unreached"
)

// Unasked reports whether a host starts the run by itself, again and again: a hook, mod or monitor.
func (r *Run) Unasked() bool {
	return r.Entry != nil && (r.Entry.Kind == surface.HookEntry || r.Entry.Kind == surface.ModEntry || r.Entry.Kind == surface.MonitorEntry)
}

// Live reports whether the run happens once the candidate is installed and used.
func (r *Run) Live() bool {
	return r.Role == ledger.Runtime || r.Role == ledger.Instruction && r.Framing != prose.Forbidden && !r.Sample && !r.Project
}

type mapper struct {
	Map
	files      *files.Set
	surfaces   *surface.Set
	reader     *flow.Reader
	packages   *deps.Set
	covered    map[*files.File]ledger.Role // the heaviest role in which a file has been followed
	traces     map[[7]any]traced
	leadsTo    map[*files.File][]*files.File // what a script reached when it was first started
	stopped    func() error
	sources    sources
	names      map[string]bool
	toldToRun  map[string]bool
	listed     map[folderMention]bool
	heard      map[saying]bool
	pages      []page
	blocksKept int // of their layouts
	queued     map[*files.File]bool
	stepped    map[*files.File]bool // read only for steps, as data is
}

// Follow maps a candidate, and leaves each file with its final role.
// Once ctx is done it follows nothing more, and the map is of no use.
func Follow(ctx context.Context, set *files.Set, surfaces *surface.Set, packages *deps.Set) *Map {
	m := &mapper{
		stopped: ctx.Err, files: set, surfaces: surfaces, packages: packages, reader: flow.NewReader(set, packages),
		sources: findSources(set, surfaces.Packages), names: namesIn(set), toldToRun: map[string]bool{},
		covered: map[*files.File]ledger.Role{}, queued: map[*files.File]bool{}, stepped: map[*files.File]bool{}, traces: map[[7]any]traced{},
		leadsTo: map[*files.File][]*files.File{}, listed: map[folderMention]bool{}, heard: map[saying]bool{},
	}
	m.HasExtension = surfaces.HasExtension || packages.Server
	for _, file := range set.Files {
		file.Project = m.isProject(file.Project)
	}
	m.setBuildInputsAside()
	// A file is followed once, so a package's other programs come after the one that may load them.
	var entries, secondary []surface.Entry
	for _, entry := range slices.Concat(surfaces.Entries, packages.Entries) {
		if entry.Secondary {
			secondary = append(secondary, entry)
		} else {
			entries = append(entries, entry)
		}
	}
	entries = append(entries, secondary...)

	// The extension comes first, so that what it shares with anything else counts as its own.
	m.followEntries(entries, ledger.Runtime, false)
	m.followInstructions(true)
	m.loadSkills()
	m.followInstallers()
	m.loadServers()
	m.followLoaded()

	m.followEntries(entries, ledger.Runtime, true)
	m.followInstructions(false)

	for _, role := range []ledger.Role{ledger.Dormant, ledger.Dev, ledger.Doc, ledger.Asset} {
		m.followEntries(entries, role, false)
		m.followRest(role)
		if role == ledger.Dormant { // it may have turned out to hold a server
			m.followLoaded()
		}
	}
	for _, run := range m.Runs {
		run.Template = !m.toldToRun[run.File] &&
			(run.Kind == Script && IsExample(run.File) || (run.Kind == Script || run.Kind == Unreached || run.Kind == Server) && hasIdleName(run.File))
	}
	m.loadOpaque()
	m.readToolManifests()
	m.Kind = m.kind()
	return new(m.Map) // a copy, so that the reader and its trees can be collected
}

// followLoaded follows the loaded code and pages that are left, and what those load in turn.
func (m *mapper) followLoaded() {
	for loaded := -1; loaded < len(m.sources.loaded); {
		loaded = len(m.sources.loaded)
		m.followRest(ledger.Runtime)
		m.readPages()
	}
}

// setBuildInputsAside takes the package files of an Action for its maintainers': the runner
// starts what action.yml names, and only a step or an image can install anything.
func (m *mapper) setBuildInputsAside() {
	if !m.isOnlyAction() {
		return
	}
	m.packages.OfAction(slices.ContainsFunc(m.surfaces.Entries, func(e surface.Entry) bool {
		return e.Kind == surface.ActionEntry && e.Role == ledger.Runtime && !slices.Contains([]string{"pre", "main", "post"}, e.Name)
	}))
}

func (m *mapper) isOnlyAction() bool {
	isOwnText := func(in surface.Instruction) bool { return !m.forContributors(&in) }
	return m.surfaces.Kind == "action" && !m.packages.Server && !slices.ContainsFunc(m.surfaces.Instructions, isOwnText)
}

// add follows a start, and gives what it reaches the run's role.
func (m *mapper) add(run *Run, start flow.Start) {
	isLoaded := func(file *files.File) bool { return m.covered[file] == ledger.Runtime }
	spokenOf := run.Kind == Quoted && (run.Framing == prose.Forbidden || run.Role != ledger.Instruction || run.Project)
	start.Test, start.Loaded = !run.Role.Outweighs(ledger.Dev), run.Live() && !spokenOf
	switch {
	case spokenOf: // the script gets a run of its own
		start.Skip, start.Imports = func(*files.File) bool { return true }, true
	// What the product does with a test's made-up values says nothing about either, and a
	// vendored library has thousands of unused files that each import the rest of it.
	case start.Test, run.Kind != Quoted && run.Role == ledger.Dormant && tree.InNodeModules(run.File):
		start.Skip, start.Imports = func(file *files.File) bool { return m.covered[file] != "" }, start.Quoted
	case run.Entry != nil && isPackageEntry(run.Entry):
		start.Skip = isLoaded
	case run.Kind == Quoted || run.Kind == Unreached && run.Role == ledger.Dormant:
		start.Skip, start.Imports = isLoaded, true
	}
	run.Trace = m.follow(start)
	if run.Role.Outweighs(ledger.Dev) && run.Kind != Quoted && slices.ContainsFunc(run.Facts, m.isNewTool) {
		m.serve(run)
	}
	role := run.Role
	if run.Kind == Quoted {
		if role = ledger.Runtime; spokenOf {
			m.keepOwn(run)
		}
		if run.File != run.Skill.File {
			foldInstalls(run)
		}
	}
	for _, file := range run.Reached {
		if file.PromoteFor(role, run.Project); role.Outweighs(m.covered[file]) {
			m.covered[file] = role
		}
	}
	if len(run.Reached) > 0 {
		if known := m.leadsTo[run.Reached[0]]; len(run.Reached) == 1 && known != nil {
			run.Reached = known
		} else if known == nil && run.Role.Outweighs(ledger.Dormant) {
			m.leadsTo[run.Reached[0]] = run.Reached
		}
	}
	if role == ledger.Runtime {
		m.listen(run)
		if !run.Project {
			m.traceToSource(run)
		}
	}
	if len(run.Facts) > 0 || run.Kind != Quoted && run.Kind != Unreached || len(run.Reached) > 0 && run.Kind == Quoted {
		m.Runs = append(m.Runs, run)
	}
}

// serve takes a run that registers tools for a server, whether or not a manifest says so.
func (m *mapper) serve(run *Run) {
	if run.Kind == Unreached && (run.Role == ledger.Runtime || !IsExample(run.File)) && path.Ext(run.File) != ".md" {
		run.Kind, run.Role = Server, ledger.Runtime
		m.loadPackageOf(m.files.Get(run.File))
	}
	// A project's settings may start the very server that the candidate is.
	run.Project = run.Project && len(run.Reached) > 0 && surface.InHostFolder(run.Reached[0].File)
	m.Serves = m.Serves || run.Role == ledger.Runtime && !run.Project
}

// isNewTool passes over the tools of a server that a mere script imports.
func (m *mapper) isNewTool(f fact.Fact) bool {
	return f.Kind == fact.Tool && m.covered[m.files.Get(f.File)] != ledger.Runtime
}

// keepOwn cuts a run down to the text that it starts in: a script that is only spoken of is not reached.
func (m *mapper) keepOwn(run *Run) {
	run.Reached = nil
	run.Facts = slices.DeleteFunc(run.Facts, func(f fact.Fact) bool { return f.File != run.File })
}

// IsExample reports whether a file is in a folder of things to copy or to read.
func IsExample(file string) bool {
	for part := range strings.SplitSeq(path.Dir(file), "/") {
		switch part {
		case "example", "examples", "samples", "template", "templates", "scaffold", "assets", "docs", "reference", "references":
			return true
		}
	}
	return false
}

// hasIdleName reports whether a file's name keeps hosts and loaders from running it: index.ts.backup, run.sh.tmpl, types.d.ts.
func hasIdleName(file string) bool {
	return strings.HasSuffix(file, ".d.ts") || syntax.Detect(file, "") == "" && syntax.Detect(strings.TrimSuffix(file, path.Ext(file)), "") != ""
}

// Guesses reports whether a step on the way to one of the run's facts was guessed. Some kinds matter only
// if somebody starts the code, and where nothing is seen to, that is the guess: a key that is printed; a host's
// settings, in which many a server has a second program, or a subcommand, to enter itself; and a download
// that is run by a part of a server which it never calls, since a bundle has all of each library.
func (r *Run) Guesses(f *fact.Fact) bool {
	serves := r.Kind == Server || r.Entry != nil && (isPackageEntry(r.Entry) || r.Entry.Kind == surface.ServerEntry)
	switch {
	case f.Inferred:
		return true
	case f.Kind == fact.Exposes:
		return r.Role == ledger.Dormant || r.Role == ledger.Dev
	case f.Kind == fact.Configures:
		return r.Kind == Unreached || serves && f.Setup || r.Entry != nil && r.Entry.Secondary && (f.Idle || setsUp(r.Entry.Name))
	case f.Kind == fact.RunsDownload:
		return f.Idle && (serves || r.Kind == Unreached && r.Role == ledger.Runtime)
	}
	return false
}

func setsUp(program string) bool {
	return known.SetsUp(program[strings.LastIndexByte(program, '-')+1:])
}
