package surface

import (
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
)

// stray reads a file for what it declares of itself, by its place or its shape.
func (f *finder) stray(file *files.File) {
	p := placeOf(file.File)
	switch kind := pageKind(file, p); {
	case kind != "":
		f.strayPage(f.strayScope(file, p), kind)
	case p.host == ".opencode" && file.Lang.IsJS() && oneOf(tree.Parent(p.rest), "plugin", "plugins", "tool", "tools"):
		f.program(f.setAside(f.strayScope(file, p)), ModEntry)
	case p.host == ".github" && file.Lang.IsJS() && stem(p.base) == "extension" && tree.Parent(tree.Parent(p.rest)) == "extensions":
		f.program(f.setAside(f.strayScope(file, p)), ModEntry)
	case path.Base(file.File) == "HOOK.md":
		f.hookFolder(f.strayScope(file, p))
	case p.host == ".codex" && path.Ext(p.base) == ".rules":
		f.prefixRules(f.setAside(f.strayScope(file, p)))
	case formatOf(file) != "":
		f.strayData(f.setAside(f.strayScope(file, p)), p)
	}
}

func (f *finder) strayData(s scope, p place) {
	if s.role == ledger.Runtime && isSampleName(p.base) && p.folder() != "hooks" {
		s.role = ledger.Dormant
	}
	if read := f.readerFor(s.file, p); read != nil {
		read(s)
		return
	}
	if isHostFile(p) {
		f.shapes(s, f.open(s), true)
		return
	}
	doc, likely := f.docs[s.file]
	if !likely {
		return
	}
	before := f.results()
	f.shapes(s, doc.Root, false)
	looksBroken := doc.err != nil && strings.Contains(s.file.Text, `"command"`) && containsAny(s.file.Text, `"hooks"`, `"mcpServers"`)
	if f.results() > before || looksBroken {
		if doc.err != nil && s.role == ledger.Runtime { // what was recovered counts, but no host looks here for the rest
			s.role = ledger.Dormant
		}
		f.open(s)
	}
}

func (f *finder) results() int {
	return len(f.set.Entries) + len(f.set.Grants) + len(f.set.Dependencies)
}

// readerFor returns the reader of a format that only its place gives away, or nil.
func (f *finder) readerFor(file *files.File, p place) func(scope) {
	switch {
	case p.host == ".github" && tree.Parent(p.rest) == "workflows" && formatOf(file) == data.YAML:
		return f.workflow
	case isActionFile(p.base):
		return f.strayAction
	case p.host == ".vscode" && p.rest == "tasks.json", path.Ext(p.base) == ".code-workspace":
		return f.editorTasks
	case p.host == ".vscode" && p.rest == "settings.json":
		return func(s scope) { f.editorSettings(s, f.peek(s.file)) }
	case strings.TrimPrefix(p.base, ".") == "devcontainer.json":
		return f.devContainer
	case p.host == ".cursor" && oneOf(p.rest, "environment.json", "worktrees.json"):
		return f.setUpCommands
	case oneOf(p.base, "opencode.json", "opencode.jsonc"):
		return f.openCode
	case p.base == "server.json" && isRegistryEntry(f.peek(file)):
		return f.registryEntry
	}
	return nil
}

// isHostFile reports whether some host loads a file of this name as it stands.
func isHostFile(p place) bool {
	if oneOf(p.base, ".mcp.json", ".lsp.json") {
		return true
	}
	return p.host != "" && oneOf(p.rest, "settings.json", "settings.local.json", "hooks.json", "mcp.json", "config.toml", "cli.json") ||
		p.host == ".github" && tree.Parent(p.rest) == "hooks" && path.Ext(p.base) == ".json"
}

// shapes reads whatever in a value has the shape of hooks, servers or settings.
// known says that a host loads the file, so that a weaker likeness will do.
func (f *finder) shapes(s scope, n *data.Node, known bool) {
	if n.Kind() != data.Map || !f.first(s, n, "shape") {
		return
	}
	base := strings.ToLower(path.Base(s.file.File))
	switch {
	case n.Get("server", "mcp_config") != nil || n.Get("server", "entry_point") != nil:
		f.bundle(s, n)
		return
	case base == ".lsp.json":
		f.languageServers(s, n)
	case strings.TrimPrefix(base, ".") == "mcp.json":
		f.serversFile(s, n)
	case hasGroups(n):
		f.hooks(s, n)
	}
	if known || base == "hooks.json" || hasGroups(n.Get("hooks")) || hasFlatHooks(s, n.Get("hooks")) {
		f.hooksFile(s, n)
	}
	f.languageServers(s, n.Get("lspServers"))
	if known || strings.Contains(base, "settings") || n.Get("permissions").Kind() == data.Map || n.Get("hooks") != nil {
		f.environment(s, n.Get("env"), true)
	}
	f.configuration(s, n)
}

// hasGroups reports whether n maps events to lists of {matcher, hooks}.
func hasGroups(n *data.Node) bool {
	for _, event := range n.Fields() {
		for _, group := range event.Value.Items() {
			for _, handler := range group.Get("hooks").OneOrMany() {
				if handlerType(handler) != "" {
					return true
				}
			}
		}
	}
	return false
}

// hasFlatHooks reports whether n maps events straight to handlers. Build tools
// write the same in YAML, so there a handler must also state its type.
func hasFlatHooks(s scope, n *data.Node) bool {
	for _, event := range n.Fields() {
		for _, handler := range event.Value.Items() {
			if handlerType(handler) != "" && (formatOf(s.file) == data.JSON || handler.Get("type") != nil) {
				return true
			}
		}
	}
	return false
}
