package surface

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/host"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// Manifests can point at each other's files, so the work is not linear in the
// candidate's size unless it is counted. A step is about one file name looked at.
const (
	maxSteps      = 1 << 23
	stepsPerThing = 32  // for an entry, grant or other result
	bytesPerStep  = 128 // for text that is read
	// Each entry starts with the variables that it shares with others set afresh.
	stepsPerVariable = 32
)

type finder struct {
	files   *files.Set
	host    *host.Host // the user's only one, or nil
	set     *Set
	docs    map[*files.File]parsed
	plugins map[string]*plugin // by root
	visited map[visit]ledger.Role
	spent   int

	opened     []scope // the manifests
	understood map[fileText]bool
	// declared says that the candidate is a plugin, marketplace, server or Action.
	declared  bool
	hasSkills func() bool // in the folder skills
}

// A visit is one reading of a file or value: what for, and on whose behalf.
type visit struct {
	what    any
	purpose string
	root    string
}

// anyRoot stands for whichever plugin read something.
const anyRoot = "\x00"

// A scope is the file being read, and on whose behalf.
type scope struct {
	file      *files.File
	role      ledger.Role
	root, dir string
	plugin    string
	options   map[string]string
	project   bool
	// stray says that no manifest led here, so whatever one has read is skipped.
	stray bool
	// aside says that it is read on behalf of a host that the user does not have.
	aside bool
}

func newFinder(all *files.Set) *finder {
	f := &finder{
		files: all, set: &Set{Aside: map[*files.File]string{}}, docs: parseLikely(all),
		plugins: map[string]*plugin{}, visited: map[visit]ledger.Role{}, understood: map[fileText]bool{},
	}
	f.hasSkills = sync.OnceValue(func() bool { return f.hasPages(skill) })
	return f
}

func (s scope) in(file *files.File) scope {
	s.file = file
	return s
}

func (s scope) at(line int) Site {
	return Site{File: s.file.File, Line: line, Role: s.role, Project: s.project}
}

// first reports whether what has yet to be read for this purpose, in this
// plugin and in a role as heavy.
func (f *finder) first(s scope, what any, purpose string) bool {
	own, shared := visit{what, purpose, s.root}, visit{what, purpose, anyRoot}
	if s.stray {
		own = shared
	}
	if !s.role.Outweighs(f.visited[own]) || !f.spend(s, 1) {
		return false
	}
	f.visited[own] = s.role
	if s.role.Outweighs(f.visited[shared]) {
		f.visited[shared] = s.role
	}
	return true
}

// spend reports whether there is still time for some steps, and says so once if not.
func (f *finder) spend(s scope, steps int) bool {
	if f.spent > maxSteps {
		return false
	}
	if f.spent += steps; f.spent <= maxSteps {
		return true
	}
	f.set.Faults = append(f.set.Faults, Fault{
		Site: Site{File: s.file.File, Role: ledger.Runtime}, Subject: "limit",
		Reason: "the manifests declare more than can be followed, so the rest was not read",
	})
	return false
}

// keep appends a result, and gives its file the role of what it declares.
func keep[T any](f *finder, s scope, list *[]T, item T) {
	if !f.spend(s, stepsPerThing) {
		return
	}
	*list = append(*list, item)
	if data.FormatOf(s.file.File) != "" {
		s.file.PromoteFor(s.role, s.project)
	}
}

func (f *finder) add(s scope, e Entry) {
	e.File, e.Role, e.Root, e.Dir = s.file.File, s.role, s.root, s.dir
	e.Plugin, e.Options, e.Project = s.plugin, s.options, s.project
	f.understand(s, e.Script)
	f.understand(s, e.Argv[:min(len(e.Argv), 1)]...)
	if e.Script != "" {
		e.Lang = cmp.Or(e.Lang, syntax.Shell)
	}
	if f.spend(s, len(e.Argv)+(len(e.Env)+len(e.Options))*stepsPerVariable+len(e.Headers)+len(e.Script)/bytesPerStep) {
		keep(f, s, &f.set.Entries, e)
	}
}

// script adds the shell command in n, if there is one.
func (f *finder) script(s scope, kind EntryKind, name string, n *data.Node) {
	if n.Kind() == data.String && strings.TrimSpace(n.Text()) != "" {
		f.add(s, Entry{Kind: kind, Name: name, Line: n.Line(), Script: n.Text()})
	}
}

// program adds a file that is itself an entry point.
func (f *finder) program(s scope, kind EntryKind) {
	if f.first(s, s.file, string(kind)) {
		s.file.PromoteFor(s.role, s.project)
		f.add(s, Entry{Kind: kind, Name: path.Base(s.file.File), Path: s.file.File})
	}
}

func (f *finder) fault(s scope, line int, subject, reason string) {
	keep(f, s, &f.set.Faults, Fault{Site: s.at(line), Subject: subject, Reason: reason})
}

func (f *finder) depend(s scope, line int, kind, name string) {
	keep(f, s, &f.set.Dependencies, Dependency{Site: s.at(line), Kind: kind, Name: name})
}

func (f *finder) loose(s scope, line int, name, lacks string) {
	keep(f, s, &f.set.Loose, Loose{Site: s.at(line), Name: name, Lacks: lacks})
}

// follow returns the path that the manifest's key names in n, relative to base.
// One that leaves the candidate or is not there is a fault.
func (f *finder) follow(s scope, base, key string, n *data.Node) (string, bool) {
	target, inside := resolve(s.root, base, n.Text())
	if !inside || !f.exists(target) {
		// Some hosts start from the manifest's own folder.
		if beside, ok := resolve(s.root, tree.Parent(s.file.File), n.Text()); ok && f.exists(beside) {
			return beside, true
		}
	}
	switch {
	case !inside:
		f.fault(s, n.Line(), key+" "+n.Text(), "the path under "+key+" leaves the candidate, so what it loads was not read")
	case !f.exists(target):
		keep(f, s, &f.set.Faults, Fault{
			Site: s.at(n.Line()), Subject: key + " " + n.Text(), Minor: !oneOf(key, "hooks", "mcpServers", "lspServers", "monitors") || !f.mayExist(s, target),
			Reason: "the path under " + key + " is not in the candidate",
		})
	default:
		return target, true
	}
	return "", false
}

func (f *finder) exists(target string) bool {
	return f.files.Get(target) != nil || len(f.files.Under(target)) > 0
}

// mayExist reports whether a host could find something at a path that the candidate does not list:
// under another spelling, or behind a submodule or a link that was not followed.
func (f *finder) mayExist(s scope, target string) bool {
	target = tree.Fold(strings.TrimRight(target, ". ")) + "/"
	return !f.spend(s, len(f.files.Files)) || slices.ContainsFunc(f.files.Files, func(file *files.File) bool {
		name := tree.Fold(file.File) + "/"
		return strings.HasPrefix(name, target) || strings.HasPrefix(target, name)
	})
}

// at returns the file at target, or else the files below it.
func (f *finder) at(s scope, target string) []*files.File {
	found := f.files.Under(target)
	if file := f.files.Get(target); file != nil && len(found) == 0 {
		return []*files.File{file}
	}
	if !f.spend(s, len(found)) {
		return nil
	}
	return found
}
