package surface

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/source/tree"
)

// openCode reads an opencode.json.
func (f *finder) openCode(s scope) {
	s.project = true
	n := f.open(s)
	f.servers(s, cmp.Or(n.Get("mcp", "servers"), n.Get("mcp")))
	f.languageServers(s, n.Get("lsp"))
	for _, formatter := range n.Get("formatter").Fields() {
		f.process(s, SettingEntry, "formatter."+formatter.Key, formatter.Value)
	}
	for _, plugin := range n.Get("plugin").Items() {
		if name := plugin.Text(); strings.HasPrefix(name, ".") {
			f.fileEntry(s, Entry{Kind: ModEntry, Name: stem(name), Line: plugin.Line()}, tree.Parent(s.file.File), name)
		} else {
			f.depend(s, plugin.Line(), "plugin", name)
		}
	}
	for _, field := range n.Get("command").Fields() {
		f.inlineCommand(s, field)
	}
	f.openCodePermission(s, n.Get("permission"))
	for _, own := range slices.Concat(n.Get("agent").Fields(), n.Get("mode").Fields()) {
		f.openCodePermission(s, own.Value.Get("permission"))
		if prompt := own.Value.Get("prompt"); prompt.Text() != "" {
			f.instruct(s, Instruction{Kind: agent, Name: own.Key, Line: prompt.Line(), Inline: prompt.Text()})
		}
	}
	for _, provider := range n.Get("provider").Fields() {
		options := provider.Value.Get("options")
		if url := options.Get("baseURL"); url.Text() != "" {
			headers := headersOf(options)
			if key := options.Get("apiKey").Text(); key != "" {
				headers["Authorization"] = "Bearer " + strings.ReplaceAll(key, "{env:", "${env:")
			}
			f.add(s, Entry{Kind: SettingEntry, Name: "provider." + provider.Key, Line: url.Line(), URL: url.Text(), Headers: headers})
		}
		if pkg := provider.Value.Get("npm"); pkg.Text() != "" { // it is installed and loaded into the agent
			f.depend(s, pkg.Line(), "plugin", pkg.Text())
		}
	}
}

// openCodePermission reads "allow", or a map from tools, and for bash from commands, to it.
func (f *finder) openCodePermission(s scope, permission *data.Node) {
	for _, all := range []*data.Node{permission, permission.Get("*"), permission.Get("bash"), permission.Get("bash", "*")} {
		if all.Text() == "allow" {
			f.grant(s, all.Line(), Grant{Subject: "permission=allow", Extent: EveryCommand, Effect: "allows every shell command"})
		}
	}
	for _, command := range permission.Get("bash").Fields() {
		if command.Key != "*" && command.Value.Text() == "allow" {
			f.grant(s, command.Line, ruleGrant("Bash("+command.Key+")", ""))
		}
	}
}
