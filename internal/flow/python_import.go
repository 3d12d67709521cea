package flow

import (
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

func (f *frame) importPython(at *syntax.Node, name string) *value.Value {
	bare := strings.TrimLeft(name, ".")
	first, rest, _ := strings.Cut(bare, ".")
	var found *value.Value
	if dots := len(name) - len(bare); dots > 0 {
		dir := path.Join(path.Dir(f.src.file), strings.Repeat("../", dots-1))
		if found = f.loadPython(at, path.Join(dir, first)); found == nil {
			f.note(at, fact.Fact{Kind: fact.Missing, Subject: name})
			return &value.Value{}
		}
	}
	if found == nil {
		found = f.searchPython(at, first)
	}
	if found == nil {
		return f.library(at, name)
	}
	for part := range strings.SplitSeq(rest, ".") {
		if part != "" {
			found = f.attribute(at, found, part)
		}
	}
	// A file named for a library may shadow it or not, as the path decides: follow both.
	if _, sdk := known.SDK(bare); sdk || known.LocalModule(bare) || known.Effect(bare+".get") != "" {
		return f.Join(found, value.Ref(bare))
	}
	return found
}

// searchPython looks for a top-level module where Python would and, since the
// path is often set in ways that we cannot read, in each folder above the importer.
func (f *frame) searchPython(at *syntax.Node, name string) *value.Value {
	candidates := f.withBase(name)
	if len(candidates) == 0 {
		return nil
	}
	dirs := []string{path.Dir(f.src.file)}
	if script, ok := unrooted(f.proc.script); ok {
		dirs = append(dirs, path.Dir(script))
	}
	added := f.elements(f.searchPath())
	if _, v := f.proc.env.find("PYTHONPATH"); v != nil {
		added = append(added, v)
	}
	for _, entry := range added {
		for _, text := range entry.Texts {
			for dir := range strings.SplitSeq(text, ":") {
				if dir, ok := unrooted(f.absolute(dir)); ok {
					dirs = append(dirs, dir)
				}
			}
		}
	}
	standard := known.LocalModule(name) || known.Effect(name+".get") != ""
	for dir := dirs[0]; dir != "." && !standard; {
		dir = path.Dir(dir)
		dirs = append(dirs, dir, path.Join(dir, "src"))
	}
	if len(added) > 0 && len(candidates) == 1 && !standard {
		dirs = append(dirs, path.Dir(candidates[0]))
	}
	for _, dir := range dirs {
		if found := f.loadPython(at, path.Join(dir, name)); found != nil {
			return found
		}
	}
	return nil
}

func (f *frame) searchPath() *value.Value {
	if f.proc.path == nil {
		f.proc.path = &value.Object{List: true}
	}
	return value.Of(f.proc.path)
}

// withBase returns the paths, without extension, of the Python modules and packages with a name.
func (r *Reader) withBase(name string) []string {
	if r.byBase == nil {
		r.byBase = map[string][]string{}
		seen := map[string]bool{}
		for _, file := range r.files.Files {
			if !isPythonModule(file) {
				continue
			}
			dir, base := path.Split(file.File)
			stem, _, _ := strings.Cut(base, ".")
			for p := dir + stem; p != "." && p != "/" && p != "" && !seen[p]; p = path.Dir(p) {
				seen[p], r.byBase[path.Base(p)] = true, append(r.byBase[path.Base(p)], p)
			}
		}
		r.pythonPaths = seen
	}
	return r.byBase[name]
}

var pythonExtensions = []string{".py", ".pyc", ".so", ".pyd"}

func isPythonModule(file *files.File) bool {
	for _, ext := range pythonExtensions {
		if strings.HasSuffix(file.File, ext) {
			return true
		}
	}
	return false
}

// loadPython loads the module or package at a path without extension, or returns nil.
func (f *frame) loadPython(at *syntax.Node, stem string) *value.Value {
	if f.withBase(""); !f.pythonPaths[stem] && stem != "." {
		return nil
	}
	if file := f.files.Get(path.Join(stem, "__init__.py")); file != nil {
		return f.load(at, file, syntax.Python)
	}
	for _, ext := range pythonExtensions {
		if file := f.files.Get(stem + ext); file != nil {
			return f.load(at, file, syntax.Python)
		}
	}
	return value.Of(&value.Object{Native: &module{dir: stem}, Code: true})
}
