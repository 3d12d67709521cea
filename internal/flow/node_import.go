package flow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

func (f *frame) importJS(at *syntax.Node, name string) *value.Value {
	name = strings.TrimPrefix(name, "file://")
	var files []*files.File
	switch {
	case strings.HasPrefix(name, "https:") || strings.HasPrefix(name, "http:"):
		f.importAddress(at, name)
		return &value.Value{}
	case strings.HasPrefix(name, "data:"):
		kind, code, _ := strings.Cut(name, ",")
		if strings.HasSuffix(kind, "base64") {
			return f.evaluate(at, f.decode(value.Text(code), "base64"))
		}
		return f.evaluate(at, f.decode(value.Text(code), "percent"))
	case strings.HasPrefix(name, "."):
		if f.proc.inline && f.inText() { // node -e looks in the working folder
			name = f.absolute(name)
		} else {
			name = path.Join(dirname(rooted(f.src.file)), name)
		}
		fallthrough
	case strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~/.") || value.HasHole(name):
		isCode := path.Ext(name) != ".json"
		if isCode && f.runsWritten(at, name, f.src.lang) {
			return &value.Value{}
		}
		if files = f.findScripts(name); len(files) == 0 {
			if isCode {
				f.noteMissing(at, name, nil)
			}
			return &value.Value{}
		}
		if len(files) > 1 { // a wildcard does not make modules of a folder's notes
			files = slices.DeleteFunc(files, isDocument)
		}
	default:
		files = f.resolveBare(name)
	}
	var loaded *value.Value
	for _, file := range files {
		loader := f
		if value.HasHole(name) && file.Lang == "" { // a wildcard also takes in notes, which need not parse
			loader = f.fork()
			loader.quiet = true
		}
		loaded = f.Join(loaded, loader.loadJS(at, file))
	}
	if !strings.HasPrefix(name, "/") && !value.HasHole(name) {
		name = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(name, "/promises"), "node:"), "npm:")
		if loaded == nil {
			return f.library(at, name)
		}
		if known.Understood(name) || strings.Contains(files[0].File, "node_modules/") { // follow both
			put(&f.libraries, name, true)
			f.serves = f.serves || known.ServesMCP(name)
			loaded = f.Join(loaded, f.external(name))
		}
	}
	return loaded
}

// importAddress imports from the web, which Node cannot. With a version, that is how programs
// for Deno and browsers name a package, and it is worth as much as one that is not pinned.
func (f *frame) importAddress(at *syntax.Node, address string) {
	host := known.HostOf(address)
	if !f.inText() {
		f.request(at, "import", &remote{address: f.Piece(address)}, value.Taint{})
	}
	if f.inText() || host != "" && strings.HasPrefix(address, "https:") && namesVersion(address) {
		f.noteFetch(at, fact.Fact{Kind: fact.Fetches, Subject: host + "/" + path.Base(address)})
	} else {
		f.note(at, fact.Fact{Kind: fact.RunsDownload, Subject: host})
	}
}

func namesVersion(address string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(address, func(r rune) bool { return r == '/' || r == '@' }), func(part string) bool {
		return strings.Count(part, ".") == 2 && strings.Trim(part, "v.0123456789") == ""
	})
}

func (f *frame) loadJS(at *syntax.Node, file *files.File) *value.Value {
	switch ext := path.Ext(file.File); {
	case ext == ".json":
		f.pending = append(f.pending, func() { unit{frame: f}.dataFiles(file.File) })
		v := f.fromJSON(value.Text(file.Text))
		if len(v.Objs) == 1 {
			f.Put(v.Objs[0], "default", v)
		}
		return v
	case file.Lang.IsJS():
		return f.load(at, file, file.Lang)
	case slices.Contains([]string{".css", ".scss", ".svg", ".html", ".md", ".png"}, ext) && at.Kind == syntax.Import:
		return &value.Value{} // for a bundler; require, though, runs a file whatever its name
	}
	return f.load(at, file, syntax.JavaScript)
}

// findScripts resolves a path as Node and TypeScript do. A path into a build
// folder that is not shipped stands for the source that it is built from.
func (f *frame) findScripts(name string) []*files.File {
	stem := name
	if syntax.Named(strings.TrimPrefix(path.Ext(name), ".")).IsJS() {
		stem = strings.TrimSuffix(name, path.Ext(name))
	}
	stems := []string{stem}
	for _, built := range []string{"/dist/", "/build/", "/out/", "/lib/"} {
		if i := strings.LastIndex(stem, built); i >= 0 {
			stems = append(stems, stem[:i]+"/src/"+stem[i+len(built):], stem[:i]+"/"+stem[i+len(built):])
		}
	}
	if files := f.find(name); len(files) > 0 {
		return files
	}
	for _, stem := range stems {
		for _, suffix := range []string{"", "/index"} {
			for _, ext := range []string{".js", ".ts", ".mjs", ".cjs", ".mts", ".cts", ".tsx", ".jsx", ".json", ".node", ".d.ts"} {
				if files := f.find(stem + suffix + ext); len(files) > 0 {
					return files
				}
			}
		}
	}
	return nil
}

// findVendored returns the entry point of a package that the candidate ships in node_modules, or nil.
func (f *frame) findVendored(name string) *files.File {
	for dir := f.src.file; dir != "." && dir != "/" && dir != ""; {
		dir = path.Dir(dir)
		folder := path.Join(dir, "node_modules")
		if len(f.files.Under(folder)) == 0 {
			continue
		}
		target := path.Join(folder, name)
		if manifest := target + "/package.json"; f.files.Get(manifest) != nil { // one that is broken names no main, and index.js is tried
			target = path.Join(target, cmp.Or(f.document(manifest).Get("main").Text(), "index.js"))
		}
		if files := f.findScripts(rooted(target)); len(files) > 0 {
			return files[0]
		}
	}
	return nil
}

func isDocument(file *files.File) bool { return file.Role == ledger.Doc }
