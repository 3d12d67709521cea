package flow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/source/tree"
)

// resolveBare finds the candidate's own file behind a name that is not a path: one of the
// package's imports, a path alias, a package of the same workspace, or one in node_modules.
func (f *frame) resolveBare(name string) []*files.File {
	var targets []string
	dir, manifest := f.nearest("package.json")
	if strings.HasPrefix(name, "#") {
		targets = mapped(dir, manifest.Get("imports"), name)
	}
	// A stub under a library's name must not stand in for the library that is installed.
	if !known.Understood(name) {
		if manifest.Get("dependencies", packageOf(name)) == nil {
			targets = append(targets, f.aliased(name)...)
		}
		targets = append(targets, f.inWorkspace(name)...)
	}
	for _, target := range targets {
		if found := f.findScripts(rooted(target)); len(found) > 0 {
			return found
		}
	}
	if file := f.findVendored(name); file != nil {
		return []*files.File{file}
	}
	return nil
}

// packageOf returns the package that a module such as @scope/name/part is in.
func packageOf(name string) string {
	parts := strings.SplitN(name, "/", 3)
	if strings.HasPrefix(name, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// document returns a JSON or YAML file's content. It is nil for one that is absent or broken.
func (r *Reader) document(name string) *data.Node {
	file := r.files.Get(name)
	if file == nil {
		return nil
	}
	root, parsed := r.documents[file]
	if !parsed {
		doc, _ := data.Parse(data.FormatOf(name), file.Text) // its row in the ledger says what is wrong
		root = doc.Root
		put(&r.documents, file, root)
	}
	return root
}

// nearest returns the first of the named documents in the folders above the file at hand, and its folder.
func (f *frame) nearest(names ...string) (string, *data.Node) {
	for dir := tree.Parent(f.src.file); ; dir = tree.Parent(dir) {
		for _, name := range names {
			if root := f.document(strings.TrimPrefix(dir+"/"+name, "/")); root != nil {
				return cmp.Or(dir, "."), root
			}
		}
		if dir == "" {
			return ".", nil
		}
	}
}

// mapped looks a name up in a table whose keys may have one wildcard, and returns paths under dir.
func mapped(dir string, table *data.Node, name string) (targets []string) {
	for _, field := range table.Fields() {
		prefix, suffix, wild := strings.Cut(field.Key, "*")
		middle, starts := strings.CutPrefix(name, prefix)
		if middle, ends := strings.CutSuffix(middle, suffix); starts && ends && (wild || middle == "") {
			for _, target := range leaves(field.Value) {
				targets = append(targets, path.Join(dir, strings.Replace(target, "*", middle, 1)))
			}
		}
	}
	return targets
}

// leaves returns the paths of a target under all its conditions, but for declarations of types.
func leaves(target *data.Node) (paths []string) {
	for _, field := range target.Fields() {
		if field.Key != "types" {
			paths = append(paths, leaves(field.Value)...)
		}
	}
	return append(paths, target.Strings()...)
}

// aliased applies the paths and baseUrl of TypeScript's settings, and of those that they extend.
func (f *frame) aliased(name string) (targets []string) {
	var seen []*data.Node
	for dir, config := f.nearest("tsconfig.json", "jsconfig.json"); config != nil && !slices.Contains(seen, config); {
		base := config.Get("compilerOptions", "baseUrl").Text()
		targets = append(targets, mapped(path.Join(dir, base), config.Get("compilerOptions", "paths"), name)...)
		if base != "" {
			targets = append(targets, path.Join(dir, base, name))
		}
		parent := path.Join(dir, strings.TrimSuffix(config.Get("extends").Text(), ".json")+".json")
		seen, dir, config = append(seen, config), path.Dir(parent), f.document(parent)
	}
	return targets
}

// inWorkspace returns where a module may be if its package is one of the candidate's own.
func (f *frame) inWorkspace(name string) []string {
	if f.workspace == nil {
		f.workspace = map[string]string{}
		linked := f.files.Get("pnpm-workspace.yaml") != nil || f.document("package.json").Get("workspaces") != nil
		for _, file := range f.files.Files {
			if file.File == "package.json" || linked && strings.HasSuffix(file.File, "/package.json") && !strings.Contains(file.File, "node_modules/") {
				f.workspace[f.document(file.File).Get("name").Text()] = path.Dir(file.File)
			}
		}
	}
	dir, ok := f.workspace[packageOf(name)]
	if !ok {
		return nil
	}
	manifest, part := f.document(path.Join(dir, "package.json")), "."+strings.TrimPrefix(name, packageOf(name))
	targets := mapped(dir, manifest.Get("exports"), part)
	if part == "." {
		targets = append(targets, path.Join(dir, cmp.Or(manifest.Get("main").Text(), "index")))
		for _, target := range leaves(manifest.Get("exports")) {
			targets = append(targets, path.Join(dir, target))
		}
	}
	return append(targets, path.Join(dir, part), path.Join(dir, "src", part))
}
