package host

import (
	"cmp"
	"fmt"
	"maps"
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

// registryEntry reads a server.json as the declarations that a client would make of it.
func registryEntry(n *data.Node) Install {
	name := n.Get("name").Text()
	name = name[strings.LastIndexByte(name, '/')+1:]
	var servers []Server
	var ignored []string
	for _, p := range n.Get("packages").Items() {
		s := Server{Env: registryValues(p.Get("environmentVariables"))}
		id, version := p.Get("identifier").Text(), p.Get("version").Text()
		var launcher []string
		switch kind := cmp.Or(p.Get("registryType"), p.Get("registry_type")).Text(); kind {
		case "npm":
			launcher, id = []string{"npx", "-y"}, strings.TrimSuffix(id+"@"+version, "@")
		case "pypi":
			launcher, id = []string{"uvx"}, strings.TrimSuffix(id+"=="+version, "==")
		case "oci":
			launcher = []string{"docker", "run", "-i", "--rm"}
			for _, pair := range p.Get("environmentVariables").Items() {
				launcher = append(launcher, "-e", pair.Get("name").Text())
			}
			if version != "" && !strings.Contains(id[strings.LastIndexByte(id, '/')+1:], ":") {
				id += ":" + version
			}
		default:
			ignored = append(ignored, "its "+kind+" package")
			continue
		}
		s.Command = append(append(registryArguments(launcher, p.Get("runtimeArguments")), id), registryArguments(nil, p.Get("packageArguments"))...)
		servers = append(servers, s)
	}
	for _, remote := range n.Get("remotes").Items() {
		s := readServer("", remote)
		servers = append(servers, Server{URL: s.URL, Transport: s.Transport, Headers: registryValues(remote.Get("headers"))})
	}
	for i := range servers {
		if servers[i].Name = name; i > 0 {
			servers[i].Name = fmt.Sprintf("%s-%d", name, i+1)
		}
	}
	in := declare(servers...)
	if in.Installer, in.Ignored = "a server.json", ignored; len(servers) == 0 {
		in.Fault = "it lists no npm, PyPI or OCI package, and no address"
	}
	return in
}

// registryValue leaves what the user must supply as a variable.
func registryValue(n *data.Node) string {
	name := strings.ToUpper(strings.ReplaceAll(strings.TrimLeft(cmp.Or(n.Get("name"), n.Get("valueHint")).Text(), "-"), "-", "_"))
	return cmp.Or(n.Get("value").Text(), n.Get("default").Text(), "${"+name+"}")
}

func registryValues(list *data.Node) map[string]string {
	values := map[string]string{}
	for _, n := range list.Items() {
		values[n.Get("name").Text()] = registryValue(n)
	}
	return values
}

func registryArguments(words []string, list *data.Node) []string {
	for _, n := range list.Items() {
		if cmp.Or(n.Get("value"), n.Get("default")) == nil && !n.Get("isRequired").True() {
			continue
		}
		if n.Get("type").Text() == "named" {
			words = append(words, n.Get("name").Text())
		}
		words = append(words, registryValue(n))
	}
	return words
}

// workflow reads a workflow or a part of one. One step is its Action, unless it brings
// code of its own. Others are declared as a composite Action, since that too is a list of steps that run.
func workflow(n *data.Node) (Install, bool) {
	steps := stepsIn(n, map[string]string{})
	in := Install{Kind: OfAction, Installer: "uses:"}
	if len(steps) == 0 {
		return in, false
	}
	uses, _ := steps[0]["uses"].(string)
	if inputs, _ := steps[0]["with"].(map[string]any); len(steps) == 1 && uses != "" && inputs["script"] == nil && !strings.HasPrefix(uses, "docker://") {
		return in.fromVersioned(uses), true
	}
	in.Installer, in.File, in.Text = "a workflow", "action.yml", "name: workflow\nruns:\n  using: composite\n  steps:\n"
	for _, step := range steps {
		in.Text += "    - " + data.WriteJSON(step) + "\n"
	}
	return in, true
}

// stepsIn returns each step below n, with the variables that it inherits.
func stepsIn(n *data.Node, env map[string]string) (steps []map[string]any) {
	if own := n.Get("env").StringMap(); own != nil {
		env = maps.Clone(env)
		maps.Copy(env, own)
	}
	if n.Get("uses").Kind() == data.String || n.Get("run").Kind() == data.String {
		step, _ := plain(n).(map[string]any)
		if len(env) > 0 {
			step["env"] = env
		}
		return append(steps, step)
	}
	for _, item := range n.Items() {
		steps = append(steps, stepsIn(item, env)...)
	}
	for _, f := range n.Fields() {
		steps = append(steps, stepsIn(f.Value, env)...)
	}
	return steps
}
