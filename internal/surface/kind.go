package surface

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/ledger"
)

// Kinds lists what a candidate can be.
func Kinds() []string { return []string{"skill", "plugin", "marketplace", "mcp", "action"} }

// identify finds what the candidate is. A repository is often several things at
// once, and is taken for the first of these that it is.
func (f *finder) identify(listing string) {
	get := f.files.Get
	own, market := get(".claude-plugin/plugin.json"), get(".claude-plugin/marketplace.json")
	action := f.actionIn("")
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
	case f.isServer():
		f.call("mcp")
	case f.hasPluginParts():
		f.call("plugin")
	case get(".mcp.json") != nil:
		f.call("plugin")
		f.declared = false // a project keeps its servers there too
	case slices.ContainsFunc(f.files.Files, func(file *files.File) bool { return isPage(file, skill) }):
		f.call("skill")
	}
}

func (f *finder) call(kind string, manifests ...*data.Node) {
	f.set.Kind, f.declared = kind, kind != "skill"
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

// isServer reports whether the package at the root is an MCP server, or is the workspace of one.
func (f *finder) isServer() bool {
	hasRoot := slices.ContainsFunc(f.set.Packages, func(p Package) bool { return p.Dir == "" })
	return slices.ContainsFunc(f.set.Packages, func(p Package) bool {
		return p.Server && (p.Dir == "" || hasRoot && !strings.Contains("/"+p.Dir, "/skills/"))
	})
}

// hasPluginParts reports whether the root has what only a plugin, which needs no manifest, would have there.
func (f *finder) hasPluginParts() bool {
	get := f.files.Get
	return cmp.Or(get("hooks/hooks.json"), get(".lsp.json"), get("monitors/monitors.json")) != nil ||
		f.hasPages(command) || f.hasPages(agent) || f.hasPages(outputStyle)
}

// hasExtension reports whether there is more to the candidate than a project's own agent
// settings. A fixture is no extension, and neither is what lies in a host's own folder.
func (f *finder) hasExtension() bool {
	for _, p := range f.plugins {
		if p.role == ledger.Runtime && len(p.manifests) > 0 {
			return true
		}
	}
	return f.declared || slices.ContainsFunc(f.set.Instructions, func(in Instruction) bool {
		return in.Role == ledger.Instruction && !in.Project && placeOf(in.File).host == ""
	})
}

func (f *finder) hasPages(kind string) bool {
	return slices.ContainsFunc(f.files.Under(kind+"s"), func(file *files.File) bool { return isPage(file, kind) })
}
