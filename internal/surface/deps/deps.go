// Package deps reads what a candidate would have a package manager install:
// manifests, lockfiles, requirements and registry settings.
package deps

import (
	"path"
	"strings"
	"sync"

	"trustwarden/internal/files"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A Set is the dependencies of one candidate.
type Set struct {
	Name        string // from the manifest at the root
	Description string
	Server      bool            // the package at the root depends on an SDK for MCP servers
	Entries     []surface.Entry // package scripts, bins and mains
	Issues      []Issue

	locks     []*lock
	claimed   map[*files.File]ledger.Role // package files, with the role that each had before
	published bool
	scripts   map[[2]string]int // by folder and name, into Entries
}

// A Kind is a way in which an install can differ from what was read.
type Kind uint8

// The kinds of issue.
const (
	NoLockfile  Kind = iota
	NoIntegrity      // a lockfile gives no digest for a package
	Foreign          // a package comes from somewhere other than the user's registry
	Unconfirmed      // a lockfile names hosts, and the user's registry is not known
	Unpinned         // a requirement allows more than one version
	Unreadable
)

// An Issue is one thing wrong with a package file.
type Issue struct {
	Kind    Kind
	File    string
	Line    int
	Subject string // a package or a host; empty for the whole file
	Message string // in our words
	// Role is Dev for a package that only development needs, and else empty: it is then the file's.
	Role ledger.Role

	named bool // Subject is a package
}

// Find parses the package files among files, marks them parsed and gives them
// their role. It calls registry, once at most, if it needs the address of the
// user's npm registry; a nil function or an empty answer means unknown.
func Find(set *files.Set, registry func() string) *Set {
	r := &reader{
		Set: &Set{scripts: map[[2]string]int{}, claimed: map[*files.File]ledger.Role{}}, files: set, needs: map[string]need{},
		included: map[*files.File][]*files.File{}, lockIn: map[string][]*lock{},
		registry: sync.OnceValue(func() string {
			if registry == nil {
				return ""
			}
			return serverOf(registry())
		}),
	}
	for _, f := range set.Files { // first, since a manifest asks whether it is locked
		switch format := lockFormatOf(path.Base(f.File)); {
		case f.Via != nil:
		case format.scan != nil:
			r.lockfile(f, format)
		case isRequirements(f.File):
			r.requirements(f, r.claim(f))
		}
	}
	for _, f := range set.Files {
		if f.Text != "" && f.Via == nil {
			r.manifest(f)
		}
	}
	r.settleForeign()
	return r.Set
}

// Locked reports whether a lockfile of the candidate's pins the named package.
// One among tests or samples does not count, since nothing installs from it.
func (s *Set) Locked(name string) bool {
	for _, l := range s.locks {
		if l.role == ledger.Runtime && l.pins(name) {
			return true
		}
	}
	return false
}

// Script returns what "npm run name" runs in the folder dir: the script of the
// nearest package at or above it that has one of that name. npm also runs
// "pre"+name and "post"+name.
func (s *Set) Script(dir, name string) (surface.Entry, bool) {
	for dir = path.Clean(dir); ; dir = path.Dir(dir) {
		if i, ok := s.scripts[[2]string{dir, name}]; ok {
			return s.Entries[i], true
		}
		if dir == path.Dir(dir) {
			return surface.Entry{}, false
		}
	}
}

type reader struct {
	*Set
	files    *files.Set
	registry func() string                 // its host
	needs    map[string]need               // by a package's canonical name
	included map[*files.File][]*files.File // by each requirements file that has been read
	lockIn   map[string][]*lock            // by folder
}

func (r *reader) manifest(f *files.File) {
	switch base := path.Base(f.File); {
	case base == "package.json":
		r.packageJSON(f)
	case base == "pyproject.toml":
		r.pyproject(f)
	case base == "setup.py":
		r.setupPy(f)
	case surface.IsWheelMetadata(f.File):
		r.wheel(f)
	case f.File == "go.mod":
		r.goMod(f)
	case f.Lang == syntax.Python:
		r.inlineScript(f)
	default:
		r.settings(f, base)
	}
}

// claim marks a package file parsed, and returns the role of what it declares.
func (r *reader) claim(f *files.File) ledger.Role {
	if f.Status == ledger.Read && f.Lang == "" {
		f.Depth = ledger.Parsed
	}
	role := ledger.Runtime
	for part := range strings.SplitSeq(strings.ToLower(path.Dir(f.File)), "/") {
		switch part {
		case "example", "examples", "sample", "samples", "template", "templates", "demo", "demos", "assets", "references",
			"docs", "website", "site", "www", "landing-page", "node_modules", "site-packages":
			role = ledger.Dormant
		}
	}
	switch {
	case f.Role == ledger.Dev, isDevRequirements(f.File):
		role = ledger.Dev
	case f.Parent != nil:
		role = ledger.Dormant
	}
	if _, ok := r.claimed[f]; !ok {
		r.claimed[f] = f.Role
	}
	f.Promote(role)
	return role
}

func (r *reader) report(kind Kind, f *files.File, line int, subject, message string) {
	r.Issues = append(r.Issues, Issue{Kind: kind, File: f.File, Line: line, Subject: subject, Message: message})
}

// entry starts an entry point that the package file f declares.
func entry(kind surface.EntryKind, name string, f *files.File, line int, role ledger.Role) surface.Entry {
	e := surface.Entry{Kind: kind, Name: name, File: f.File, Line: line, Role: role}
	if dir := path.Dir(f.File); dir != "." {
		e.Dir = dir
	}
	return e
}

// beside returns the path of a file that f names relative to its own folder.
func beside(f *files.File, name string) string { return path.Join(path.Dir(f.File), name) }

func (r *reader) goMod(f *files.File) {
	r.claim(f)
	for line := range strings.Lines(f.Text) {
		words := strings.Fields(strings.TrimPrefix(line, "require "))
		switch {
		case len(words) != 2: // an indirect requirement has a comment
		case words[0] == "module":
			r.describe(f, path.Base(words[1]), "", false)
		case surface.IsServerSDK(words[0]):
			r.Server = true
		}
	}
}

// describe takes the candidate's name from a manifest at its root, a server's first.
func (r *reader) describe(f *files.File, name, description string, server bool) {
	if strings.Contains(f.File, "/") {
		return
	}
	if name != "" && (r.Name == "" || server) {
		r.Name, r.Description = name, description
	}
	r.Server = r.Server || server
}
