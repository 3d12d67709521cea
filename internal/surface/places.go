package surface

import (
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
)

// roleOf returns what a declaration in the folder counts for if no manifest
// points at it: Dev among tests, Dormant among samples, and otherwise Runtime.
func roleOf(dir string) ledger.Role {
	role, parent := ledger.Runtime, ""
	for name := range strings.SplitSeq(strings.ToLower(dir), "/") {
		switch {
		case parent == "skills" || strings.HasSuffix(parent, "plugins"): // a skill may be called anything
		case oneOf(strings.Trim(name, "_."), "test", "tests", "testdata", "fixture", "fixtures", "test-fixtures",
			"eval", "evals", "e2e", "mocks", "snapshots", "benchmarks"):
			return ledger.Dev
		case isSampleWord(name) || oneOf(name, "docs", "doc", "references", "reference", "assets", "resources", "node_modules", "vendor"):
			role = ledger.Dormant
		}
		parent = name
	}
	return role
}

func isSampleWord(word string) bool {
	return oneOf(strings.TrimSuffix(word, "s"), "example", "sample", "template", "tmpl")
}

func isSampleName(base string) bool {
	for word := range strings.FieldsFuncSeq(base, func(r rune) bool { return strings.ContainsRune("._-", r) }) {
		if isSampleWord(word) {
			return true
		}
	}
	return false
}

// A place is a file's path, taken apart. All but project are in lower case.
type place struct {
	base    string
	project string // the folder that holds host
	host    string // a host's own folder on the way, such as ".claude"; or ""
	rest    string // the path below host
}

func placeOf(file string) place {
	p := place{base: strings.ToLower(path.Base(file))}
	for start := 0; ; {
		name, rest, more := strings.Cut(file[start:], "/")
		if !more {
			return p
		}
		if strings.HasPrefix(name, ".") && oneOf(strings.ToLower(name), ".claude", ".codex", ".cursor", ".gemini", ".agents",
			".opencode", ".github", ".vscode", ".devcontainer", ".windsurf", ".kiro", ".qwen", ".factory", ".roo") {
			p.project, p.host, p.rest = file[:max(start-1, 0)], strings.ToLower(name), strings.ToLower(rest)
			return p
		}
		start += len(name) + 1
	}
}

// InHostFolder reports whether a path leads through a host's own folder, such as .claude.
func InHostFolder(file string) bool { return placeOf(file).host != "" }

// folder returns the first folder below the host's, such as "commands".
func (p place) folder() string {
	if name, _, more := strings.Cut(p.rest, "/"); more {
		return name
	}
	return ""
}

// strayScope returns the scope of a file that no manifest points at.
func (f *finder) strayScope(file *files.File, p place) scope {
	s := scope{file: file, role: roleOf(tree.Parent(file.File)), stray: true}
	if p.host != "" {
		s.root, s.project = p.project, true
		if folderKind(p.folder()) != "" { // a command may be called test/unit
			s.role = roleOf(p.project)
		}
	} else if owner := f.ownerOf(file.File); owner != nil {
		s.root, s.plugin, s.options = owner.root, owner.name, owner.options
	}
	s.dir = s.root
	return s
}

// ownerOf returns the innermost plugin that holds file.
func (f *finder) ownerOf(file string) *plugin {
	for dir := tree.Parent(file); ; dir = tree.Parent(dir) {
		if p := f.plugins[dir]; p != nil || dir == "" {
			return p
		}
	}
}

// resolve returns the candidate's path for one that a manifest wrote, and
// whether it stays inside the candidate.
func resolve(root, base, written string) (string, bool) {
	written = strings.ReplaceAll(strings.ReplaceAll(written, `\`, "/"), "${/}", "/")
	if variable, rest, ok := strings.Cut(written, "}"); ok && strings.HasPrefix(variable, "${") &&
		(strings.HasSuffix(variable, "PLUGIN_ROOT") || oneOf(variable[2:], "extensionPath", "__dirname", "workspaceFolder")) {
		base, written = root, "."+rest
	}
	target := join(base, written)
	hasDrive := strings.Count(written, ":") > strings.Count(written, ": ") // or a scheme or a stream, as a note such as "TODO: add" has not
	outside := strings.IndexAny(written, "/~$") == 0 || hasDrive || target == ".." || strings.HasPrefix(target, "../")
	return target, !outside
}

// join spells the candidate's root "".
func join(dir, name string) string {
	if joined := path.Join(dir, name); joined != "." {
		return joined
	}
	return ""
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// within returns s with its folder moved to the working directory in cwd, if
// that is a folder of the candidate.
func (s scope) within(cwd string) scope {
	if dir, inside := resolve(s.root, s.dir, cwd); inside {
		s.dir = dir
	}
	return s
}
