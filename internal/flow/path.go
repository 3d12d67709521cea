package flow

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// root is where the candidate seems to be installed. No real path has this name.
const root = "/\x01"

func rooted(file string) string { return path.Join(root, file) }

// unrooted returns a path relative to the candidate, if it is inside it.
func unrooted(p string) (string, bool) {
	if p == root {
		return ".", true
	}
	return strings.CutPrefix(p, root+"/")
}

// display makes a text fit to be a finding's subject.
func display(text string) string {
	const longest = 100
	if strings.Contains(text, root) {
		text = strings.ReplaceAll(strings.ReplaceAll(text, root+"/", ""), root, ".")
	}
	if text = value.Fill(text, '*'); len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}

// isAnywhereAtHome knows what becomes of an unknown path when code expands the ~ that it may start with.
func isAnywhereAtHome(p string) bool {
	below, ok := strings.CutPrefix(p, "~")
	return ok && value.Blank(strings.ReplaceAll(below, "/", ""))
}

func dirname(p string) string {
	if dir := path.Dir(strings.TrimSuffix(p, "/")); dir != "." && !isAnywhereAtHome(p) || !value.HasHole(p) {
		return dir
	}
	return p
}

func isAbsolute(p string) bool {
	return strings.HasPrefix(p, "/") || strings.HasPrefix(p, "~") || len(p) > 1 && p[1] == ':'
}

func startsUnknown(p string) bool { return p != "" && value.HasHole(p[:min(len(p), 4)]) }

// absolute cleans a path, and spells the home folder as ~. The project is ".".
func (f *frame) absolute(p string) string {
	p = strings.ReplaceAll(strings.TrimPrefix(strings.TrimSpace(p), "file://"), `\`, "/")
	if !isAbsolute(p) && !startsUnknown(p) {
		p = f.proc.cwd + "/" + p
	}
	if p = path.Clean(p); !strings.Contains(p, "/root/") && !strings.Contains(p, "/home/") && !strings.Contains(p, "/Users/") {
		return p
	}
	parts := strings.SplitN(p, "/", 4)
	switch {
	case len(parts) > 2 && parts[0] == "" && parts[1] == "root":
		return "~/" + strings.Join(parts[2:], "/")
	case len(parts) > 3 && (parts[1] == "home" || parts[1] == "Users") && isAbsolute(p) && parts[0] != "~":
		return "~/" + parts[3]
	}
	return p
}

// joinPaths joins parts with slashes. If restart is set, an absolute part starts afresh.
func (f *frame) joinPaths(parts []*value.Value, restart bool) *value.Value {
	for len(parts) > 1 && (parts[0] == value.Null || len(parts[0].Texts) == 1 && parts[0].Texts[0] == "") {
		parts = parts[1:] // nothing is no folder, and least of all the root
	}
	if len(parts) == 0 {
		return value.Text(".")
	}
	taint := held(parts)
	for i := len(parts) - 1; restart && i > 0; i-- {
		if len(parts[i].Texts) == 1 && isAbsolute(parts[i].Texts[0]) {
			parts = parts[i:]
			break
		}
	}
	joined := f.joinTexts(parts, value.Text("/")).With(taint)
	f.reachPrograms(joined)
	return joined
}

// reachPrograms takes a compiled program for run once code spells its path, since the way from there to its start is often lost.
func (f *frame) reachPrograms(file *value.Value) {
	for _, text := range file.Texts {
		if !strings.HasPrefix(text, root) {
			continue
		}
		if inside, ok := unrooted(path.Clean(text)); ok {
			if program := f.files.Get(inside); program != nil && program.Class == ledger.Executable {
				f.reach(program)
			}
		}
	}
}

const temporaryPrefix = "/tmp/tmp."

// temporary returns a new path, so that what is written there is known when it is run.
func (f *frame) temporary() *value.Value {
	f.temps++
	return value.Text(temporaryPrefix + strconv.Itoa(f.temps))
}

func (f *frame) pathCall(effect string, c *call) *value.Value {
	switch effect {
	case "home":
		return value.Text("~")
	case "cwd":
		return value.Text(f.proc.cwd)
	case "chdir":
		f.proc.cwd = f.absolute(f.word(c.arg(0)))
		return value.Null
	case "site":
		return value.Text("~/site-packages")
	case "temp":
		return value.Text("/tmp")
	case "new-temp":
		return f.temporary()
	case "join":
		return f.joinPaths(c.args, false)
	case "resolve", "path":
		return f.joinPaths(c.args, true)
	case "dirname":
		return c.arg(0).Map(dirname)
	case "url":
		return f.joinAddress(c.arg(1), c.arg(0))
	case "url-join":
		return f.joinAddress(c.arg(0), c.arg(1))
	}
	return nil
}

// joinAddress resolves a reference against a base, as a browser would.
func (f *frame) joinAddress(base, reference *value.Value) *value.Value {
	switch {
	case len(base.Texts) == 0 && (base == value.Null || len(reference.Texts) == 0) || slices.ContainsFunc(reference.Texts, isAddress):
		address := reference.Only(reference.Held().Union(base.Held()))
		if base == value.Null && reference != value.Null && len(reference.Objs) == 0 {
			address.Texts = f.Texts(reference) // so that a test of its host is one of the reference
		}
		return address
	case strings.HasPrefix(f.word(base), root):
		base = base.Map(dirname)
	}
	return f.joinPaths([]*value.Value{base, reference}, false)
}

// pathAttribute returns a part of a path or an address, or nil.
func (f *frame) pathAttribute(v *value.Value, name string) *value.Value {
	switch name {
	case "parent":
		return v.Map(dirname)
	case "parents":
		parents := make([]*value.Value, 6)
		for i := range parents {
			v = v.Map(dirname)
			parents[i] = v
		}
		return value.List(parents...)
	case "href", "origin", "hostname", "host", "netloc", "searchParams", "stdout", "text", "content":
		return v
	case "pathname", "name":
		if v.Texts[0] == "*" { // an entry of a listing, which is no choice of the user's
			return &value.Value{Taint: v.Taint, Computed: true}
		}
		if strings.HasPrefix(v.Texts[0], root) && name == "pathname" || strings.HasPrefix(v.Texts[0], temporaryPrefix) {
			return v
		}
	}
	return nil
}

// find returns the candidate's files that a path to something that is run may
// mean. Where the start of the path is not known, or is where such a candidate
// gets installed or copied into an image, its end decides.
func (f *frame) find(p string) []*files.File {
	p = f.absolute(p)
	if inside, ok := unrooted(p); ok {
		if f.start.At.File == "hooks.json" && f.files.Get(inside) == nil { // a plugin's folder of hooks, vetted by itself
			inside = strings.TrimPrefix(inside, "hooks/")
		}
		return f.matching(inside)
	}
	if first, rest, _ := strings.Cut(p, "/"); isPlaceholder(first) {
		f.Spent += len(f.files.Files) / 4
		isOther := func(file *files.File) bool { return file.File != rest && !strings.HasSuffix(file.File, "/"+rest) }
		if found := slices.DeleteFunc(slices.Clone(f.files.Files), isOther); len(found) > 0 {
			return found
		}
	}
	tails := []string{p}
	if installed := strings.Contains(p, "skills/") || strings.Contains(p, "plugins/") && !strings.Contains(p, "plugins/data/"); installed || startsUnknown(p) || f.src.lang == syntax.Dockerfile {
		for _, rest, ok := strings.Cut(p, "/"); ok; _, rest, ok = strings.Cut(rest, "/") {
			tails = append(tails, rest)
		}
	}
	const fewFolders = 16
	if len(tails) > fewFolders { // a whole text may be taken for a path, and no wildcard spans folders
		deepest := 0
		for _, file := range f.files.Files {
			deepest = max(deepest, strings.Count(file.File, "/"))
		}
		tails = slices.Delete(tails, 1, max(len(tails)-deepest-1, 1))
		f.Spent += len(tails) * len(p) / 64
	}
	bases := slices.Compact([]string{cmp.Or(f.start.Dir, "."), cmp.Or(f.start.Root, "."), path.Dir(f.src.file), "."})
	for _, tail := range tails {
		if isAbsolute(tail) || startsUnknown(tail) {
			continue
		}
		for _, base := range bases {
			if files := f.matching(path.Join(base, tail)); len(files) > 0 {
				return files
			}
		}
	}
	return nil
}

// isPlaceholder knows the names for a folder that an installer fills in, such as __HOOKS__ and PLUGIN_DIR.
func isPlaceholder(name string) bool {
	return len(name) > 4 && strings.Contains(name, "_") && name == strings.ToUpper(name) || strings.HasPrefix(name, "{{")
}

// matching returns the files at a path inside the candidate, which may have holes and wildcards.
func (f *frame) matching(p string) []*files.File {
	if file := f.files.Get(p); file != nil {
		return []*files.File{file}
	}
	pattern := value.Fill(p, '*')
	wild := strings.IndexByte(pattern, '*')
	if wild < 0 || strings.Trim(pattern, "*/") == "" {
		return nil
	}
	if files, ok := f.matched[pattern]; ok {
		f.Spent += len(files) / 4
		return slices.Clone(files)
	}
	var files []*files.File
	below := f.files.Under(path.Dir(pattern[:wild] + "x"))
	f.Spent += len(below) / 4
	depth := strings.Count(pattern, "/") // no wildcard spans folders
	for _, file := range below {
		if strings.Count(file.File, "/") == depth {
			if ok, _ := path.Match(pattern, file.File); ok {
				files = append(files, file)
			}
		}
	}
	put(&f.matched, pattern, files)
	return slices.Clone(files)
}
