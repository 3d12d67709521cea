package reach

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

// sources is the code of each of a candidate's packages.
type sources struct {
	in     map[string][]*surface.Package // by folder
	of     map[*surface.Package][]*files.File
	loaded map[*surface.Package]bool
}

func findSources(set *files.Set, packages []surface.Package) sources {
	s := sources{map[string][]*surface.Package{}, map[*surface.Package][]*files.File{}, map[*surface.Package]bool{}}
	for i := range packages {
		s.in[packages[i].Dir] = append(s.in[packages[i].Dir], &packages[i])
	}
	for _, file := range set.Files {
		if file.Lang == "" || len(packages) == 0 {
			continue
		}
		for _, p := range s.around(file.File, func(p *surface.Package) bool { return p.Compiles(file) }) {
			if isSource(set, p, file) {
				s.of[p] = append(s.of[p], file)
			}
		}
	}
	return s
}

// around returns the packages of the innermost folder above a path that has any which fit.
func (s sources) around(file string, fits func(*surface.Package) bool) (found []*surface.Package) {
	for dir := file; dir != "" && found == nil; {
		dir = tree.Parent(dir)
		for _, p := range s.in[dir] {
			if fits(p) {
				found = append(found, p)
			}
		}
	}
	return found
}

// isSource reports whether a file in a package's language is a part of what the package installs.
func isSource(set *files.Set, p *surface.Package, file *files.File) bool {
	below := strings.TrimPrefix(file.File, p.Dir+"/")
	if file.ForDevelopment(p.Dir) {
		return false
	}
	// Whatever it is called, a folder inside a Python package is a part of it.
	top, _, _ := strings.Cut(below, "/")
	return !surface.IsAside(tree.Parent(below)) || !surface.IsAside(top) && set.Get(path.Join(p.Dir, top, "__init__.py")) != nil
}

// load makes all of a package's source runtime. Registries, decorators and reflection
// hide too much of a server's way to its tools for reach alone to decide.
func (s sources) load(p *surface.Package) {
	if s.loaded[p] {
		return
	}
	s.loaded[p] = true
	for _, file := range s.of[p] {
		file.Promote(ledger.Runtime)
	}
}

// loadServers loads each package that is a server, or that a server's entry point lies in.
// If the candidate is a server, the other packages of its workspace are its parts.
func (m *mapper) loadServers() {
	languages := map[string]bool{}
	for _, p := range m.surfaces.Packages {
		languages[p.Sources] = languages[p.Sources] || p.Server
	}
	for i := range m.surfaces.Packages {
		if p := &m.surfaces.Packages[i]; p.Server || m.surfaces.Kind == "mcp" && (p.Dir == "" || languages[p.Sources]) {
			m.sources.load(p)
		}
	}
	for _, run := range m.Runs {
		if run.Entry != nil && run.Entry.Kind == surface.ServerEntry && run.Role == ledger.Runtime && !run.Project && len(run.Reached) > 0 {
			m.loadPackageOf(run.Reached[0])
		}
	}
}

func (m *mapper) loadPackageOf(file *files.File) {
	for _, p := range m.sources.around(file.File, func(p *surface.Package) bool { return p.Compiles(file) }) {
		m.sources.load(p)
	}
}

// traceToSource says of each build output that a loaded run misses which package it is
// made from, and loads that package's source in its place.
func (m *mapper) traceToSource(run *Run) {
	for i := range run.Facts {
		f := &run.Facts[i]
		if f.Kind != fact.Missing || f.Elsewhere {
			continue
		}
		declared := run.Entry != nil && run.Entry.Kind == surface.PackageMain && run.Entry.Path == f.Subject
		for _, p := range m.sources.around(f.Subject, func(p *surface.Package) bool { return p.Built && len(m.sources.of[p]) > 0 }) {
			if declared || isOutput(strings.TrimPrefix(f.Subject, p.Dir+"/")) {
				f.BuiltFrom = p.File
				m.sources.load(p)
			}
		}
	}
}

// isOutput reports whether a path within a package is where builds put their results.
func isOutput(file string) bool {
	return slices.ContainsFunc(strings.Split(tree.Parent(file), "/"), func(folder string) bool {
		return slices.Contains([]string{"dist", "build", "out", "lib", "bin", "target", "bundle", "generated"}, strings.TrimPrefix(folder, "."))
	})
}

// loadOpaque loads the unread files that loaded code can take in without naming them, such
// as bytecode and native modules beside it. Where nothing at all is loaded, they are the candidate.
func (m *mapper) loadOpaque() {
	beside := map[string]bool{}
	for _, file := range m.files.Files {
		if file.Role == ledger.Runtime && file.Lang != "" && !file.Project {
			beside[tree.Parent(file.File)] = true
		}
	}
	for _, file := range m.files.Files {
		if !isOpaque(file) {
			continue
		}
		isCode := file.Class == ledger.Bytecode || file.Class == ledger.Executable || file.Lang != ""
		if path.Ext(file.File) == ".wasm" && tree.InNodeModules(file.File) && strings.HasPrefix(file.Raw, "\x00asm") {
			continue // it can do only what the library's own script hands it
		}
		dir := strings.TrimSuffix(strings.TrimSuffix(tree.Parent(file.File), "__pycache__"), "/")
		switch {
		case isCode && beside[dir], file.Parent != nil && file.Parent.Role == ledger.Runtime,
			file.Role != ledger.Dev && (!m.HasExtension || m.isInLoadedPackage(file) && (isCode || file.Class == ledger.Submodule)):
			file.Promote(ledger.Runtime)
		}
	}
}

func (m *mapper) isInLoadedPackage(file *files.File) bool {
	return slices.ContainsFunc(m.sources.around(file.File, func(*surface.Package) bool { return true }), func(p *surface.Package) bool {
		return m.sources.loaded[p] && !surface.IsAside(strings.TrimPrefix(file.File, p.Dir+"/"))
	})
}
