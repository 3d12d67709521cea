package deps

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/source/npm"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// parse reads a package file. One that does not parse is reported, and is empty.
func (r *reader) parse(f *files.File, format data.Format) *data.Node {
	doc, err := data.Parse(format, f.Text)
	if failure, ok := errors.AsType[*data.Error](err); ok {
		r.unreadable(f, failure.Line, failure.Reason)
	}
	return doc.Root
}

func (r *reader) unreadable(f *files.File, line int, reason string) {
	if f.Status == ledger.Read {
		f.Depth, f.Reason = ledger.TextRules, "it "+reason
	}
	r.report(Unreadable, f, line, "syntax", "the file "+reason)
}

func (r *reader) packageJSON(f *files.File) {
	role := r.claim(f)
	root := r.parse(f, data.JSON)
	server := false
	for _, d := range root.Get("dependencies").Fields() {
		server = server || surface.IsServerSDK(d.Key)
	}
	for _, d := range root.Get("devDependencies").Fields() { // a bundled server needs its SDK only to build
		server = server || surface.IsServerSDK(d.Key) && root.Get("bin") != nil
	}
	r.describe(f, root.Get("name").Text(), root.Get("description").Text(), server)
	r.nodeScripts(f, root, role, server)
	r.nodeMains(f, root, role, server)
	if !strings.Contains(f.File, "node_modules/") { // what that needs is installed beside it
		r.nodeDependencies(f, root)
	}
}

func (r *reader) nodeScripts(f *files.File, root *data.Node, role ledger.Role, server bool) {
	scripts := root.Get("scripts")
	for _, script := range scripts.Fields() {
		e := entry(surface.PackageScript, script.Key, f, script.Value.Line(), ledger.Dev)
		e.Script, e.Lang = script.Value.Text(), syntax.Shell
		switch script.Key {
		case "preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare", "dependencies", "pnpm:devPreinstall":
			e.Kind, e.Role = surface.InstallScript, role
		case "prestart", "start", "poststart":
			if server {
				e.Role = role
			}
		}
		if e.Script != "" {
			r.scripts[[2]string{path.Dir(f.File), script.Key}] = len(r.Entries)
			r.Entries = append(r.Entries, e)
		}
	}
	// With no install script of its own, a package with this file gets one from npm.
	if gyp := r.files.Get(beside(f, "binding.gyp")); gyp != nil && scripts.Get("install") == nil && scripts.Get("preinstall") == nil {
		e := entry(surface.InstallScript, "node-gyp", f, 1, role)
		e.Path = gyp.File
		r.Entries = append(r.Entries, e)
	}
}

// FromRegistry says that the package is a registry's tarball. npm prepared that
// before it was published, and runs only the install scripts proper.
func (s *Set) FromRegistry() {
	s.published = true
	for i, e := range s.Entries {
		if e.Kind == surface.InstallScript && slices.Contains([]string{"prepublish", "preprepare", "prepare", "postprepare"}, e.Name) {
			s.Entries[i].Kind, s.Entries[i].Role = surface.PackageScript, ledger.Dev
		}
	}
}

func (r *reader) nodeMains(f *files.File, root *data.Node, role ledger.Role, server bool) {
	bins := root.Get("bin").Fields()
	if bin := root.Get("bin"); bin.Kind() == data.String {
		bins = []data.Field{{Key: path.Base(root.Get("name").Text()), Value: bin}}
	}
	for _, bin := range root.Get("bin").Items() {
		bins = append(bins, data.Field{Key: path.Base(bin.Text()), Value: bin})
	}
	started := root.Get("bin").Get(path.Base(root.Get("name").Text()))
	if len(bins) == 1 {
		started = bins[0].Value
	}
	add := func(name string, target *data.Node, file string) {
		e := entry(surface.PackageMain, name, f, target.Line(), role)
		e.Path, e.Secondary = file, started.Text() != "" && file != r.module(f, npm.ProgramPath(started.Text()))
		if target == root.Get("main") && syntax.Detect(file, "") == "" && path.Ext(file) != ".json" { // Node takes it for JavaScript, whatever it is
			e.Lang = syntax.JavaScript
		}
		r.Entries = append(r.Entries, e)
	}
	for _, bin := range bins {
		if target := npm.ProgramPath(bin.Value.Text()); target != "." {
			add(bin.Key, bin.Value, cmp.Or(r.module(f, target), r.sourceOf(f, target), beside(f, target)))
		}
	}
	if folder := root.Get("directories", "bin"); root.Get("bin") == nil && folder.Text() != "" { // then each file there is a program
		for _, program := range r.files.Under(beside(f, npm.ProgramPath(folder.Text()))) {
			if !files.IsPage(program.File) {
				add(path.Base(program.File), folder, program.File)
			}
		}
	}
	// "npm init" writes a main whether or not there is such a file.
	main := root.Get("main")
	file := r.module(f, main.Text())
	if file == "" && server {
		file = r.sourceOf(f, main.Text())
	}
	if main.Text() != "" && file != "" {
		add("main", main, file)
	}
}

// module returns the file that Node finds for target, or "".
func (r *reader) module(f *files.File, target string) string {
	return r.firstOf(beside(f, target), "", ".js", ".cjs", ".mjs", "/index.js")
}

// sourceOf returns what a target that is not committed would be built from.
func (r *reader) sourceOf(f *files.File, target string) string {
	stem := strings.TrimSuffix(path.Clean(target), path.Ext(target))
	_, built, _ := strings.Cut(stem, "/")
	for _, source := range []string{stem, "src/" + built, built} {
		if file := r.firstOf(beside(f, source), ".ts", ".mts", ".cts", ".tsx", ".js", ".mjs"); file != "" {
			return file
		}
	}
	return ""
}

func (r *reader) firstOf(stem string, endings ...string) string {
	for _, ending := range endings {
		if r.files.Get(stem+ending) != nil {
			return stem + ending
		}
	}
	return ""
}

func (r *reader) nodeDependencies(f *files.File, root *data.Node) {
	var loose tally
	locks := r.locksOver(f, false)
	for _, group := range []string{"dependencies", "optionalDependencies", "devDependencies"} {
		for _, d := range root.Get(group).Fields() {
			r.need(d.Key, group == "devDependencies")
			if !r.nodeSpec(f, d) && !strings.HasPrefix(d.Value.Text(), "workspace:") && !anyPins(locks, d.Key) {
				loose.add(d.Key, d.Line)
			}
		}
	}
	r.tell(NoLockfile, f, loose, notLocked)
	for _, group := range []*data.Node{root.Get("peerDependencies"), root.Get("overrides"), root.Get("resolutions"), root.Get("pnpm", "overrides")} {
		r.overrides(f, group)
	}
}

func (r *reader) overrides(f *files.File, group *data.Node) {
	for _, d := range group.Fields() {
		r.need(d.Key, false)
		r.nodeSpec(f, d)
		r.overrides(f, d.Value) // data bounds the depth
	}
}

// nodeSpec checks a dependency that is named by its place, and reports whether it is.
func (r *reader) nodeSpec(f *files.File, d data.Field) bool {
	spec := strings.TrimSpace(d.Value.Text())
	switch scheme, _, hasScheme := strings.Cut(spec, ":"); {
	case scheme == "npm", scheme == "workspace", scheme == "catalog", scheme == "jsr", scheme == "patch", strings.HasPrefix(spec, "$"):
		return false
	case scheme == "https" && inRegistryLayout(d.Key, spec): // one version, by its address in a registry
		var one tally
		one.add(d.Key, d.Line)
		r.judgeHosts(f, lockFormat{}, map[string]*tally{serverOf(spec): &one})
		return true
	case hasScheme, strings.HasPrefix(spec, "."), strings.HasPrefix(spec, "/"), strings.HasPrefix(spec, "~/"), strings.HasSuffix(spec, "gz"):
	case strings.Contains(spec, "/"): // owner/repository
		spec = "github:" + spec
	default:
		return false
	}
	r.placed(f, d.Line, d.Key, spec)
	return true
}
