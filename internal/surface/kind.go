package surface

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
)

// Kinds lists what a candidate can be.
func Kinds() []string { return []string{"skill", "plugin", "marketplace", "mcp", "action"} }

// identify finds what the candidate is. A repository is often several things at
// once, and is taken for the first of these that it is.
func (f *finder) identify(listing string) {
	get := f.files.Get
	own, market := get(".claude-plugin/plugin.json"), get(".claude-plugin/marketplace.json")
	action := cmp.Or(get("action.yml"), get("action.yaml"))
	server, top := f.serverManifest(), cmp.Or(get("SKILL.md"), get("skill.md"))
	otherPlugin, otherMarket := f.rootFile(f.pluginRoot), f.rootFile(f.marketplaceRoot)
	switch {
	case own != nil || get(listing) != nil:
		f.call("plugin", f.peek(own), f.peek(get(listing)))
	case market != nil:
		f.call("marketplace", f.peek(market), f.peek(market).Get("metadata"))
	case top != nil && otherPlugin == nil:
		f.call("skill", parseFrontMatter(top.Text).Root)
	case action != nil:
		f.call("action", f.peek(action))
	case server != nil:
		f.call("mcp", server)
	case otherPlugin != nil:
		f.call("plugin", f.peek(otherPlugin))
	case otherMarket != nil:
		f.call("marketplace", f.peek(otherMarket))
	case get("hooks/hooks.json") != nil:
		f.call("plugin")
	case f.usesServerSDK():
		f.call("mcp")
	case cmp.Or(get(".mcp.json"), get(".lsp.json"), get("monitors/monitors.json")) != nil,
		f.hasPages(command), f.hasPages(agent), f.hasPages(outputStyle):
		f.call("plugin")
	case slices.ContainsFunc(f.files.Files, func(file *files.File) bool { return isPage(file, skill) }):
		f.call("skill")
	}
}

func (f *finder) call(kind string, manifests ...*data.Node) {
	f.set.Kind = kind
	for _, m := range manifests {
		f.set.Name = cmp.Or(f.set.Name, m.Get("name").Text())
		f.set.Description = cmp.Or(f.set.Description, m.Get("description").Text())
	}
}

// rootFile returns the first manifest that describes the candidate's root.
func (f *finder) rootFile(rootOf func(*files.File) (string, bool)) *files.File {
	for _, file := range f.files.Files {
		if root, ok := rootOf(file); ok && root == "" {
			return file
		}
	}
	return nil
}

func (f *finder) serverManifest() *data.Node {
	if n := f.peek(f.files.Get("server.json")); isRegistryEntry(n) {
		return n
	}
	if n := f.peek(f.files.Get("manifest.json")); either(n.Get("server"), "mcp_config", "entry_point") != nil {
		return n
	}
	return nil
}

// usesServerSDK reports whether a package file at the root names an MCP library.
func (f *finder) usesServerSDK() bool {
	for _, name := range []string{"package.json", "pyproject.toml", "requirements.txt", "go.mod", "Cargo.toml"} {
		file := f.files.Get(name)
		if file == nil {
			continue
		}
		for word := range strings.FieldsFuncSeq(file.Text, func(r rune) bool { return strings.ContainsRune(" \t\n\"',=<>~[", r) }) {
			if oneOf(word, "fastmcp", "rmcp", "mcpName", "@modelcontextprotocol/sdk", "@modelcontextprotocol/server") ||
				word == "mcp" && name != "package.json" || strings.HasSuffix(word, "/mcp-go") || strings.HasSuffix(word, "modelcontextprotocol/go-sdk") {
				return true
			}
		}
	}
	return false
}

func (f *finder) hasPages(kind string) bool {
	return slices.ContainsFunc(f.files.Under(kind+"s"), func(file *files.File) bool { return isPage(file, kind) })
}
