package surface

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
)

// A plugin is a folder that a host would load, and all that describes it.
type plugin struct {
	root      string
	name      string // from its own manifest, else from a marketplace
	named     bool   // by its own manifest
	role      ledger.Role
	options   map[string]string
	manifests []manifest
}

// A manifest is a plugin.json of some host, or a marketplace's entry.
type manifest struct {
	file *files.File
	node *data.Node
}

// manifestRoot returns the plugin or marketplace that a file with the given
// base name describes, if it lies where a host looks for one.
func manifestRoot(file, base string) (string, bool) {
	if !strings.EqualFold(path.Base(file), base) {
		return "", false
	}
	dir := tree.Parent(file)
	folder := strings.ToLower(path.Base(dir))
	switch {
	case folder == ".plugin" || strings.HasPrefix(folder, ".") && strings.HasSuffix(folder, "-plugin"):
		return tree.Parent(dir), true
	case oneOf(path.Base(tree.Parent(dir))+"/"+folder, ".github/plugin", ".agents/plugins"):
		return tree.Parent(tree.Parent(dir)), true
	}
	return "", false
}

// pluginRoot returns the folder of the plugin whose manifest file is.
func (f *finder) pluginRoot(file *files.File) (string, bool) {
	if root, ok := manifestRoot(file.File, "plugin.json"); ok {
		return root, true
	}
	dir := tree.Parent(file.File)
	switch path.Base(file.File) {
	case "gemini-extension.json", "qwen-extension.json":
		return dir, true
	case "plugin.json": // many other things have one
		n := f.peek(file)
		return dir, n.Get("name") != nil && (either(n, "hooks", "mcpServers", "skills", "agents") != nil ||
			f.files.Get(join(dir, "mcp.json")) != nil || len(f.files.Under(join(dir, "skills"))) > 0)
	}
	return "", false
}

func (f *finder) findPlugins(listing string) {
	f.pluginAt("", ledger.Runtime) // the manifest is optional
	for _, file := range f.files.Files {
		if root, ok := f.pluginRoot(file); ok && file.File != listing {
			p := f.pluginAt(root, roleOf(root))
			p.describe(manifest{file, f.peek(file)})
			p.named = p.name != ""
		}
	}
	for _, file := range f.files.Files {
		if root, ok := f.marketplaceRoot(file); ok && file.File != listing {
			f.marketplace(f.setAside(scope{file: file, role: roleOf(root), root: root, dir: root}))
		}
	}
	if file := f.files.Get(listing); file != nil {
		s := scope{file: file, role: ledger.Runtime}
		entry := f.open(s)
		f.plugins[""].describe(manifest{file, entry})
		f.remoteSource(s, entry)
	}
}

func (f *finder) pluginAt(root string, role ledger.Role) *plugin {
	p := f.plugins[root]
	if p == nil {
		p = &plugin{root: root, role: roleOf(root)}
		f.plugins[root] = p
	}
	if role.Outweighs(p.role) {
		p.role = role
	}
	return p
}

func (p *plugin) describe(m manifest) {
	p.manifests = append(p.manifests, m)
	p.name = cmp.Or(p.name, m.node.Get("name").Text())
	p.options = withDefaults(p.options, m.node.Get("userConfig"))
}

// withDefaults adds the default of each option that config declares.
func withDefaults(options map[string]string, config *data.Node) map[string]string {
	for _, option := range config.Fields() {
		if value := option.Value.Get("default").Text(); value != "" {
			if options == nil {
				options = map[string]string{}
			}
			options[option.Key] = value
		}
	}
	return options
}

// loadPlugins reads the union of manifests and default places. Where a key
// replaces a default in one host, another host may still load the default.
func (f *finder) loadPlugins() {
	for _, root := range slices.Sorted(maps.Keys(f.plugins)) {
		p := f.plugins[root]
		s := scope{role: p.role, root: root, dir: root, plugin: p.name, options: p.options}
		for _, m := range p.manifests {
			own := f.setAside(s.in(m.file))
			if !p.named {
				own.plugin = m.node.Get("name").Text()
			}
			f.open(own)
			f.declaredParts(own, m.node)
		}
		f.defaultParts(s, len(p.manifests) > 0 || f.set.Kind == "plugin" || f.isAlsoPlugin())
	}
}

// isAlsoPlugin reports whether the root would be a plugin, whatever else it is too.
func (f *finder) isAlsoPlugin() bool {
	return f.files.Get("hooks/hooks.json") != nil || f.set.Kind == "skill" && (f.files.Get(".mcp.json") != nil || f.hasPluginParts())
}

func (f *finder) declaredParts(s scope, m *data.Node) {
	f.first(s, m, "shape") // a host ignores settings and the like in a manifest
	f.eachPart(s, m.Get("hooks"), "hooks", f.hooksFile)
	f.eachPart(s, m.Get("mcpServers"), "mcpServers", f.serversFile)
	f.eachPart(s, m.Get("lspServers"), "lspServers", f.languageServers)
	for _, n := range []*data.Node{m, m.Get("experimental")} {
		f.eachPart(s, n.Get("monitors"), "monitors", f.monitors)
	}
	f.eachPart(s, m.Get("settings"), "settings", f.settings)
	f.declaredTexts(s, m)
	for _, n := range m.Get("workflows").OneOrMany() {
		if target, ok := f.follow(s, s.root, "workflows", n); ok {
			f.workflowScripts(s, f.at(s, target))
		}
	}
	f.dependencies(s, m)
}

// eachPart reads a part that is a path, an inline value or a list of both.
func (f *finder) eachPart(s scope, part *data.Node, key string, read func(scope, *data.Node)) {
	for _, n := range part.OneOrMany() {
		switch {
		case n.Kind() != data.String:
			read(s, n)
		case strings.Contains(n.Text(), "://"):
			f.depend(s, n.Line(), "bundle", n.Text())
		default:
			if target, ok := f.follow(s, s.root, key, n); ok {
				f.readPart(s, target, read)
			}
		}
	}
}

func (f *finder) readPart(s scope, target string, read func(scope, *data.Node)) {
	for _, file := range f.at(s, target) {
		switch {
		case oneOf(path.Ext(file.File), ".mcpb", ".dxt"):
			file.PromoteFor(s.role, s.project)
			if inner := f.files.Get(file.File + "!/manifest.json"); inner != nil {
				f.bundle(s.in(inner), f.open(s.in(inner)))
			}
		case file.File == target || data.FormatOf(file.File) == data.JSON:
			read(s.in(file), f.open(s.in(file)))
		}
	}
}

// defaultParts reads the places that need no manifest. Many repositories have a
// bin or workflows folder, so those count only in what is sure to be a plugin.
func (f *finder) defaultParts(s scope, sure bool) {
	for _, part := range []struct {
		file string
		read func(scope, *data.Node)
	}{
		{"hooks/hooks.json", f.hooksFile}, {".mcp.json", f.serversFile}, {"mcp.json", f.serversFile},
		{".lsp.json", f.languageServers}, {"monitors/monitors.json", f.monitors}, {"settings.json", f.settings},
	} {
		if file := f.files.Get(join(s.root, part.file)); file != nil {
			own := s.in(file)
			own.project = part.file == ".mcp.json" && !sure // only a plugin takes it along
			part.read(own, f.open(own))
		}
	}
	if file := f.files.Get(join(s.root, "SKILL.md")); file != nil {
		f.page(s.in(file), skill, "")
	}
	f.pages(s, skill, join(s.root, "skills"))
	if sure || f.set.Kind == "skill" {
		for _, kind := range []string{command, agent, outputStyle, rule} {
			f.pages(s, kind, join(s.root, kind+"s"))
		}
	}
	if !sure {
		return
	}
	for _, folder := range []string{"hooks", "bin", "monitors"} {
		if file := f.files.Get(join(s.root, folder)); file != nil && isUnopenedFolder(file) {
			file.Promote(s.role)
		}
	}
	f.workflowScripts(s, f.files.Under(join(s.root, "workflows")))
	for _, file := range f.files.Under(join(s.root, "bin")) {
		if tree.Parent(file.File) == join(s.root, "bin") && isProgram(file) {
			f.program(s.in(file), BinEntry)
		}
	}
}

func isProgram(file *files.File) bool {
	return file.Exec || file.Lang != "" ||
		!oneOf(strings.ToLower(path.Ext(file.File)), ".md", ".txt", ".json", ".yaml", ".yml", ".toml", ".gitkeep", ".gitignore", ".keep")
}

func (f *finder) workflowScripts(s scope, files []*files.File) {
	for _, file := range files {
		if file.Lang.IsJS() {
			f.program(s.in(file), WorkflowEntry)
		}
	}
}

func (f *finder) monitors(s scope, n *data.Node) {
	if !f.first(s, n, "monitors") {
		return
	}
	for _, monitor := range cmp.Or(n.Get("monitors"), n).OneOrMany() {
		f.script(s, MonitorEntry, cmp.Or(monitor.Get("name").Text(), "monitor"), monitor.Get("command"))
	}
}

// dependencies notes what a manifest has the host fetch from elsewhere.
func (f *finder) dependencies(s scope, m *data.Node) {
	for _, n := range m.Get("dependencies").Items() {
		name := cmp.Or(n.Text(), n.Get("name").Text())
		if market := n.Get("marketplace").Text(); market != "" {
			name += "@" + market
		}
		f.depend(s, n.Line(), "plugin", name)
	}
	for _, field := range m.Get("dependencies").Fields() {
		f.depend(s, field.Line, "plugin", field.Key)
	}
	for _, field := range m.Get("binaries").Fields() {
		f.depend(s, field.Line, "binary", field.Key)
	}
	for _, language := range m.Get("experimental", "syntaxHighlighting", "hljsLanguages").Items() {
		if remote := language.Get("remote"); remote != nil {
			f.depend(s, remote.Line(), "highlighter", remote.Text())
		}
	}
	if moved := m.Get("migratedTo"); moved != nil {
		f.loose(s, moved.Line(), "migratedTo", "a fixed origin: updates come from another repository")
	}
	for _, channel := range m.Get("channels").Items() {
		f.grant(s, channel.Line(), Grant{Subject: "channel=" + channel.Get("server").Text(), Extent: OneMore,
			Effect: "lets a server push messages into the conversation"})
	}
}
