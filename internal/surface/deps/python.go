package deps

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

func (r *reader) pyproject(f *files.File) {
	role := r.claim(f)
	root := r.parse(f, data.TOML)
	project, poetry := root.Get("project"), root.Get("tool", "poetry")
	locks := r.locksOver(f, true)
	var loose tally
	server := false
	need := func(name string, line int) {
		r.need(name, false)
		server = server || surface.IsServerSDK(name)
		if !anyPins(locks, name) {
			loose.add(name, line)
		}
	}
	for _, item := range project.Get("dependencies").Items() {
		if q, ok := r.requirement(f, item.Line(), item.Text()); ok {
			need(q.name, item.Line())
		} else {
			r.need(nameIn(item.Text()), false)
		}
	}
	for _, d := range poetry.Get("dependencies").Fields() {
		if d.Key != "python" {
			need(canonical(d.Key), d.Line)
		}
	}
	r.tell(NoLockfile, f, loose, notLocked)
	r.describe(f, cmp.Or(project.Get("name"), poetry.Get("name")).Text(), cmp.Or(project.Get("description"), poetry.Get("description")).Text(), server)

	for _, list := range slices.Concat(project.Get("optional-dependencies").Fields(), root.Get("build-system").Fields()) {
		for _, item := range list.Value.Items() {
			if list.Key != "backend-path" {
				r.need(nameIn(item.Text()), isDevWord(list.Key))
				r.requirement(f, item.Line(), item.Text())
			}
		}
	}
	for _, group := range append(root.Get("dependency-groups").Fields(), root.Get("tool", "uv").Field("dev-dependencies")) {
		for _, item := range group.Value.Items() {
			r.need(nameIn(item.Text()), true)
			r.requirement(f, item.Line(), item.Text())
		}
	}
	r.uvSettings(f, root.Get("tool", "uv"), 0)
	r.sources(f, poetry.Get("dependencies"), 0)
	for _, source := range slices.Concat(poetry.Get("source").Items(), root.Get("tool", "pdm", "source").Items()) {
		if address := source.Get("url"); address != nil {
			r.index(f, address.Line(), address.Text())
		}
	}
	r.pythonEntries(f, root, role)
}

// uvSettings reads [tool.uv] or uv.toml, whose first line is offset+1 in f.
func (r *reader) uvSettings(f *files.File, uv *data.Node, offset int) {
	for _, table := range []*data.Node{uv, uv.Get("pip")} {
		for _, key := range []string{"index", "index-url", "extra-index-url", "find-links"} {
			for _, index := range table.Get(key).OneOrMany() {
				r.index(f, offset+index.Line(), cmp.Or(index.Get("url"), index).Text())
			}
		}
	}
	for _, item := range uv.Get("override-dependencies").Items() {
		r.requirement(f, offset+item.Line(), item.Text())
	}
	r.sources(f, uv.Get("sources"), offset)
}

// sources checks a table of packages, each of which may say where it comes from.
func (r *reader) sources(f *files.File, table *data.Node, offset int) {
	for _, d := range table.Fields() {
		for _, source := range d.Value.OneOrMany() {
			if git := source.Get("git"); git != nil {
				r.placed(f, offset+d.Line, d.Key, "git+"+git.Text())
			} else if place := cmp.Or(source.Get("url"), source.Get("path")); place != nil {
				r.placed(f, offset+d.Line, d.Key, place.Text())
			}
		}
	}
}

func (r *reader) pythonEntries(f *files.File, root *data.Node, role ledger.Role) {
	add := func(kind surface.EntryKind, name string, line int, file string) {
		e := entry(kind, name, f, line, role)
		e.Path = file
		r.Entries = append(r.Entries, e)
	}
	for _, script := range slices.Concat(root.Get("project", "scripts").Fields(), root.Get("project", "gui-scripts").Fields(),
		root.Get("tool", "poetry", "scripts").Fields()) {
		if target := script.Value.Text(); target != "" {
			add(surface.PackageMain, script.Key, script.Line, r.pythonModule(f, target, ".", "src"))
		}
	}
	// Code of the candidate's own that a build, and so an install, runs.
	if folders := root.Get("build-system", "backend-path"); folders != nil {
		backend := root.Get("build-system", "build-backend").Text()
		add(surface.InstallScript, "build-backend", folders.Line(), r.pythonModule(f, backend, append(folders.Strings(), ".")...))
	}
	hatch := root.Get("tool", "hatch")
	for _, hooks := range []*data.Node{hatch.Get("build"), hatch.Get("build", "targets", "wheel"), hatch.Get("metadata")} {
		if hook := hooks.Get("hooks", "custom"); hook != nil {
			add(surface.InstallScript, "build-hook", hook.Line(), beside(f, cmp.Or(hook.Get("path").Text(), "hatch_build.py")))
		}
	}
	if build := root.Get("tool", "poetry", "build"); cmp.Or(build.Get("script"), build).Text() != "" {
		add(surface.InstallScript, "build-script", build.Line(), beside(f, cmp.Or(build.Get("script"), build).Text()))
	}
}

// pythonModule returns the file for "package.module:function" in the first of
// the folders that has it, or else where it should have been.
func (r *reader) pythonModule(f *files.File, target string, folders ...string) string {
	module, _, _ := strings.Cut(target, ":")
	module = strings.ReplaceAll(strings.TrimSpace(module), ".", "/")
	for _, folder := range folders {
		if file := r.firstOf(beside(f, path.Join(folder, module)), ".py", "/__init__.py"); file != "" {
			return file
		}
	}
	return beside(f, module+".py")
}

// setupPy takes the file for a package's if anything says so: many a skill has
// a script of that name which pip never sees.
func (r *reader) setupPy(f *files.File) {
	mayBeScript := f.File != "setup.py" || r.files.Get("SKILL.md") != nil // else it is how the candidate itself installs
	if !strings.Contains(f.Text, "setuptools") && !strings.Contains(f.Text, "distutils") && mayBeScript &&
		r.firstOf(beside(f, "setup"), ".cfg") == "" && r.files.Get(beside(f, "pyproject.toml")) == nil {
		r.inlineScript(f)
		return
	}
	e := entry(surface.InstallScript, "setup.py", f, 1, r.claim(f))
	e.Path = f.File
	r.Entries = append(r.Entries, e)

	before, after, _ := strings.Cut(f.Text, "install_requires")
	var loose tally
	locks, line := r.locksOver(f, true), 1+strings.Count(before, "\n")
	for _, text := range listedStrings(after) {
		if q, ok := r.requirement(f, line, text); ok {
			r.describe(f, "", "", surface.IsServerSDK(q.name))
			if !anyPins(locks, q.name) {
				loose.add(q.name, line)
			}
		}
	}
	r.tell(NoLockfile, f, loose, notLocked)
}

// listedStrings returns the strings of the Python list that text assigns.
func listedStrings(text string) []string {
	text, ok := strings.CutPrefix(strings.TrimLeft(text, " ="), "[")
	var texts []string
	for ok {
		at := strings.IndexAny(text, `"']`)
		if at < 0 || text[at] == ']' {
			break
		}
		var item string
		item, text, ok = strings.Cut(text[at+1:], text[at:at+1])
		texts = append(texts, item)
	}
	return texts
}

// inlineScript reads the block of comments from which uv and pipx install what
// a single script needs (PEP 723).
func (r *reader) inlineScript(f *files.File) {
	before, after, ok := strings.Cut(f.Text, "# /// script\n")
	if !ok || before != "" && !strings.HasSuffix(before, "\n") {
		return
	}
	var block strings.Builder
	for line := range strings.Lines(after) {
		if line[0] != '#' || strings.TrimSpace(line) == "# ///" {
			break
		}
		block.WriteString(line[1:])
	}
	offset := 1 + strings.Count(before, "\n")
	doc, err := data.Parse(data.TOML, block.String())
	if err != nil {
		kind := Unreadable
		// However another parser reads it, it takes one of these to name a source.
		if !strings.ContainsAny(block.String(), `:@\`) && !strings.Contains(block.String(), "tool") {
			kind = Unpinned
		}
		r.report(kind, f, offset, "inline metadata", "the script's block of dependencies is not valid TOML")
		return
	}
	var loose tally
	for _, item := range doc.Root.Get("dependencies").Items() {
		if q, ok := r.requirement(f, offset+item.Line(), item.Text()); ok && !q.exact {
			loose.add(q.name, offset+item.Line())
		}
	}
	if r.files.Get(f.File+".lock") == nil {
		r.tell(Unpinned, f, loose, noExactVersion)
	}
	r.uvSettings(f, doc.Root.Get("tool", "uv"), offset)
}
