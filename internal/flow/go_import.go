package flow

import (
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// importGo loads a package of one of the candidate's own modules, or else returns the library.
func (f *frame) importGo(at *syntax.Node, name string) *value.Value {
	if f.goModules == nil {
		f.goModules = goModules(f.files)
	}
	// A go.mod that claims a name of the standard library does not replace it.
	standard := known.LocalModule(name) || name == "net" || strings.HasPrefix(name, "net/")
	for module := name; module != "." && module != "/" && !standard; module = path.Dir(module) {
		if dir, own := f.goModules[module]; own {
			if o := f.loadGo(at, path.Join(dir, name[len(module):])); o != nil {
				return value.Of(o)
			}
			return &value.Value{}
		}
	}
	return f.library(at, name)
}

// goMethod returns a method of one of the types of the package at hand, or nil.
func (f *frame) goMethod(self *value.Value, name string) *value.Value {
	if f.src.lang != syntax.Go || len(self.Refs) == 0 {
		return nil
	}
	return f.moduleScope().Get(self.Refs[0] + "." + name)
}

// goModules returns the folder of each module that a go.mod declares.
func goModules(set *files.Set) map[string]string {
	modules := map[string]string{}
	for _, file := range set.Files {
		if path.Base(file.File) != "go.mod" {
			continue
		}
		for line := range strings.Lines(file.Text) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
				modules[strings.Trim(words[1], `"`)] = path.Dir(file.File)
			}
		}
	}
	return modules
}

// loadGo walks the files of a folder in one scope. It returns nil if there are none.
func (f *frame) loadGo(at *syntax.Node, dir string) *value.Object {
	var o *value.Object
	shared := f.newModuleScope()
	for _, file := range f.files.Under(dir) {
		if file.Lang != syntax.Go || path.Dir(file.File) != dir || strings.HasSuffix(file.File, "_test.go") {
			continue
		}
		if o = f.proc.modules[file.File]; o != nil || f.skipsImport(file) {
			break
		}
		inner := f.fork()
		inner.chain, inner.scope = f.via(at), shared
		o = inner.execute(file, syntax.Go, false)
	}
	return o
}
