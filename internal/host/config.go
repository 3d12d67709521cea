package host

import (
	"cmp"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/files/match"
)

// parseConfig reads text if it is data and not commands.
func parseConfig(text string) (Install, bool) {
	start := text
	for strings.HasPrefix(start, "//") || strings.HasPrefix(start, "#") {
		_, start, _ = strings.Cut(start, "\n")
		start = strings.TrimSpace(start)
	}
	switch {
	case strings.HasPrefix(start, `"`) && strings.Contains(start, "{"): // members, cut out of their object
		return jsonConfig("{\n" + text + "\n}"), true
	case strings.HasPrefix(start, "{") && strings.Contains(start, `":`):
		return jsonConfig(text), true
	case strings.Contains(text, "uses:"):
		if doc, err := data.Parse(data.YAML, text); err == nil {
			return workflow(doc.Root)
		}
	case strings.Contains(text, "[mcp_servers"):
		doc, err := data.Parse(data.TOML, text)
		if err != nil {
			return Install{Kind: OfServers, Installer: "a block of config", Fault: "it " + err.Error()}, true
		}
		in := config(doc.Root, text)
		in.Host, in.File = codex.Name, ".codex/config.toml"
		return in, true
	}
	return Install{}, false
}

func jsonConfig(text string) Install {
	doc, err := data.Parse(data.JSON, text)
	switch n := doc.Root; {
	case err != nil:
		return Install{Kind: OfServers, Installer: "a block of config", Fault: "it " + err.Error()}
	case n.Get("name") != nil && cmp.Or(n.Get("packages"), n.Get("remotes")).Kind() == data.List:
		return registryEntry(n)
	}
	return config(doc.Root, text)
}

// config keeps the text as it is where a host would load it so, since it may hold hooks and grants too.
func config(n *data.Node, text string) Install {
	wrapper, servers := findServers(n)
	in := declare(servers...)
	in.Installer, in.Inputs = "a block of config", plain(cmp.Or(n.Get("inputs"), n.Get("mcp", "inputs")))
	switch {
	case len(servers) == 0 && cmp.Or(n.Get("hooks"), n.Get("permissions"), n.Get("env"), n.Get("statusLine")) == nil:
		in.Fault = "it declares no server, hook or permission"
	case len(servers) == 0:
		in.Kind, in.File, in.Text = OfSettings, ".claude/settings.json", text
	case wrapper == "mcp":
		in.Host, in.File, in.Text = opencode.Name, opencode.Config, text
	case wrapper == "servers":
		in.Host, in.Text = vscode.Name, text
	case wrapper == "mcp.servers":
		in.Host = vscode.Name
	case wrapper == "mcpServers" || wrapper == "mcp_servers":
		in.Text = text
	}
	return in
}

// findServers returns the servers of a config in any dialect, and the key that they are under.
func findServers(n *data.Node) (wrapper string, servers []Server) {
	under := func(key string, n *data.Node) {
		for _, f := range n.Fields() {
			if isServer(f.Value) {
				wrapper, servers = cmp.Or(wrapper, key), append(servers, readServer(f.Key, f.Value))
			}
		}
		for _, item := range n.Items() {
			if isServer(item) {
				servers = append(servers, readServer("", item))
			}
		}
	}
	for _, f := range n.Fields() {
		if match.Among(f.Key, "servers mcp mcp_servers context_servers") || strings.HasSuffix(f.Key, "mcpServers") {
			if under(f.Key, f.Value); len(servers) > 0 {
				return wrapper, servers
			}
		}
	}
	switch under("mcp.servers", n.Get("mcp", "servers")); {
	case len(servers) > 0, n.Get("hooks") != nil, n.Get("statusLine") != nil:
	case isServer(n):
		servers = append(servers, readServer("", n))
	default:
		under("", n)
		for _, f := range n.Fields() { // some editors keep them below a key of their own
			under("", f.Value.Get("mcpServers"))
		}
	}
	return wrapper, servers
}
