// Package surface finds every place where a host would run a candidate's code,
// hand its text to the model or grant it permission. It parses as leniently as
// the hosts do, and knows files by their shape rather than their name.
package surface

import (
	"slices"

	"trustwarden/internal/files"
	"trustwarden/internal/host"
	"trustwarden/ledger"
)

// A Set is the union of the surfaces of every kind present.
type Set struct {
	Kind        string // skill, plugin, marketplace, mcp or action; "" if no manifest tells
	Name        string
	Description string // what the user reads before installing
	// HasExtension says that there is more to the candidate than a project's own agent settings.
	HasExtension bool

	Packages     []Package
	Entries      []Entry
	Instructions []Instruction
	Grants       []Grant
	Servers      []Server
	Dependencies []Dependency
	Loose        []Loose
	Remotes      []Remote
	Faults       []Fault

	// Aside holds what only other hosts than the user's load, each with the name that a script would reach it by.
	Aside map[*files.File]string
}

// Find parses the manifests among files. It marks those it parsed, and promotes
// those that a host loads to their role. listing is the path of the marketplace
// entry that the candidate was resolved through, or "".
func Find(files *files.Set, listing string) *Set { return FindFor(nil, files, listing) }

// FindFor is [Find] for a user who has only one host, or for any if that is nil.
func FindFor(only *host.Host, files *files.Set, listing string) *Set {
	f := newFinder(files)
	f.host = only
	f.findPackages()
	f.identify(listing)
	// What a manifest points at comes first, since only the manifest can tell
	// that a file among the tests is live, and whose it is.
	f.findPlugins(listing)
	f.loadPlugins()
	for _, file := range files.Files {
		f.stray(file)
	}
	f.unknownKeys()
	f.linkToolHooks()
	f.set.HasExtension = f.hasExtension()
	return f.set
}

// FindAction is [Find] for the Action in one folder of a repository, of which the runner loads no other manifest.
func FindAction(files *files.Set, dir string) *Set {
	f := newFinder(files)
	manifest := f.actionIn(dir)
	f.call("action", f.peek(manifest))
	f.action(scope{file: manifest, role: ledger.Runtime})
	f.set.HasExtension = true
	return f.set
}

// IsOnlyAction reports whether nothing but a runner has anything to load.
func (s *Set) IsOnlyAction() bool {
	return s.Kind == "action" && len(s.Instructions)+len(s.Grants)+len(s.Servers) == 0 &&
		!slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Kind != ActionEntry }) &&
		!slices.ContainsFunc(s.Packages, func(p Package) bool { return p.Server })
}

// A Site is where something is declared.
type Site struct {
	File    string
	Line    int
	Role    ledger.Role // as in Entry
	Project bool        // as in Entry
}

// A Grant is something that the agent may do without asking.
type Grant struct {
	Site
	Subject string // a rule such as Bash(git *), or a setting such as defaultMode=auto
	Extent  Extent
	Effect  string // what it does, in our words; "" for NothingWide
	Skill   string // the skill or command whose allowed-tools holds it for a turn; "" in settings
}

// A Server is an MCP server that a host would start or connect to.
type Server struct {
	Site
	Name    string
	Plugin  string
	Command []string // of a local server, as declared
	URL     string   // of a remote server, with defaults filled in
	Host    string   // of URL; "" if a variable without a default decides it
	Local   bool     // Host is this machine or a private network
	Helper  int      // the line of a headersHelper command, or 0
}

// A Dependency is code from elsewhere that installs along with the candidate.
type Dependency struct {
	Site
	Kind string // plugin, marketplace, bundle, binary or highlighter
	Name string
}

// A Loose is a reference to code that can change after the vet.
type Loose struct {
	Site
	Name   string
	Lacks  string // what would pin it, such as "a full commit SHA"
	Action bool   // it is a step's "uses", and not a plugin's source
}

// A Remote is a marketplace's entry or a step's Action whose files are elsewhere, pinned or not.
type Remote struct {
	Site
	Name   string
	Action bool
}

// A Fault is a reason to doubt that a manifest was read as a host would read it.
type Fault struct {
	Site
	Subject string
	Reason  string // a sentence in our words
	Minor   bool   // it names something that is not there, so nothing is hidden
}
