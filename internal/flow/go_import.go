package flow

import (
	"path"
	"strings"

	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// importGo loads a package of the candidate's own, which is known by the end of its path.
func (f *frame) importGo(at *syntax.Node, name string) *value.Value {
	for dir, ok := name, strings.Contains(name, "/") && !known.LocalModule(name); ok; {
		if _, dir, ok = strings.Cut(dir, "/"); ok && (strings.Contains(dir, "/") || strings.Contains(name, ".")) {
			if o := f.loadGo(at, dir); o != nil {
				return value.Of(o)
			}
		}
	}
	return f.library(name)
}

// loadGo walks the files of a folder in one scope. It returns nil if there are none.
func (f *frame) loadGo(at *syntax.Node, dir string) *value.Object {
	var o *value.Object
	shared := newScope(nil)
	for _, file := range f.files.Under(dir) {
		if file.Lang != syntax.Go || path.Dir(file.File) != dir || strings.HasSuffix(file.File, "_test.go") {
			continue
		}
		if o = f.proc.modules[file.File]; o != nil || f.start.Skip != nil && f.start.Skip(file) {
			break
		}
		inner := f.fork()
		inner.chain, inner.scope = f.via(at), shared
		o = inner.execute(file, syntax.Go, false)
	}
	return o
}
