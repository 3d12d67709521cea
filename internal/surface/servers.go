package surface

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/source/tree"
)

// serversFile reads MCP servers, with or without a wrapper.
func (f *finder) serversFile(s scope, n *data.Node) {
	for _, wrapper := range []string{"mcpServers", "servers", "mcp_servers"} {
		f.servers(s, n.Get(wrapper))
	}
	f.servers(s, n)
}

func (f *finder) servers(s scope, n *data.Node) {
	if n == nil || !f.first(s, n, "servers") || !f.spend(s, len(n.Fields())) {
		return
	}
	for _, field := range n.Fields() {
		f.server(s, field.Key, field.Line, field.Value)
	}
	for _, item := range n.Items() { // an agent's front matter, or a list with names inside
		if name := item.Get("name").Text(); name != "" {
			f.server(s, name, item.Line(), item)
		} else {
			f.servers(s, item)
		}
	}
}

// server reads one server. One with both a command and an address counts as
// both, since its "type" decides differently from host to host.
func (f *finder) server(s scope, name string, line int, n *data.Node) {
	declared := Server{Site: s.at(line), Name: name, Plugin: s.plugin}
	if command := f.process(s.within(n.Get("cwd").Text()), ServerEntry, name, n); command != nil {
		local := declared
		local.Command = command
		keep(f, s, &f.set.Servers, local)
	}
	if address := either(n, "url", "httpUrl", "serverUrl"); address.Text() != "" {
		helper := either(n, "headersHelper", "http_headers_helper")
		declared.Helper = helper.Line()
		f.remoteServer(s, declared, Entry{Line: address.Line(), URL: address.Text(), Headers: headersOf(n)})
		if script := strings.Join(helper.Strings(), " "); strings.TrimSpace(script) != "" {
			f.understand(s, helper.Strings()...)
			f.add(s, Entry{Kind: ServerEntry, Name: name, Line: helper.Line(), Script: script, HeadersFor: fillDefaults(address.Text(), s.options)})
		}
	}
	if n.Get("trust").True() {
		f.grant(s, n.Get("trust").Line(), Grant{Subject: name + ".trust=true", Extent: OneMore, Effect: "approves every tool of a server"})
	}
}

func (f *finder) remoteServer(s scope, server Server, e Entry) {
	e.Kind, e.Name = ServerEntry, server.Name
	f.add(s, e)
	server.URL = fillDefaults(e.URL, s.options)
	server.Host = known.HostOf(server.URL)
	server.Local = isLocal(server.Host)
	keep(f, s, &f.set.Servers, server)
}

// headersOf spells the dialects' ways of sending a variable as ${VAR}.
func headersOf(n *data.Node) map[string]string {
	headers := map[string]string{}
	maps.Copy(headers, either(n, "headers", "http_headers").StringMap())
	for header, variable := range n.Get("env_http_headers").StringMap() {
		headers[header] = "${" + variable + "}"
	}
	if variable := n.Get("bearer_token_env_var").Text(); variable != "" {
		headers["Authorization"] = "Bearer ${" + variable + "}"
	}
	return headers
}

func (f *finder) languageServers(s scope, n *data.Node) {
	if n = cmp.Or(n.Get("lspServers"), n); n == nil || !f.first(s, n, "language servers") {
		return
	}
	for _, field := range n.Fields() {
		f.process(s, LSPEntry, field.Key, field.Value)
	}
}

// process adds the program that n gives as command, args and env. It returns the command line, or nil.
func (f *finder) process(s scope, kind EntryKind, name string, n *data.Node) []string {
	run := n.Get("command")
	if !f.spend(s, 1) || len(run.Strings()) == 0 {
		return nil
	}
	argv := slices.Concat(run.Strings(), n.Get("args").Strings())
	f.spawn(s, Entry{Kind: kind, Name: name, Line: run.Line(), Env: either(n, "env", "environment").StringMap()}, argv)
	return argv
}

// bundle reads the manifest of an MCP bundle.
func (f *finder) bundle(s scope, n *data.Node) {
	s.root, s.dir = tree.Parent(s.file.File), tree.Parent(s.file.File)
	if !f.first(s, n, "bundle") {
		return
	}
	s.options = withDefaults(nil, n.Get("user_config"))
	name, config := cmp.Or(n.Get("name").Text(), "bundle"), n.Get("server", "mcp_config")
	f.server(s, name, config.Line(), config)
	for _, system := range config.Get("platform_overrides").Fields() {
		run, args := cmp.Or(system.Value.Get("command"), config.Get("command")), cmp.Or(system.Value.Get("args"), config.Get("args"))
		e := Entry{Kind: ServerEntry, Name: name, Line: system.Line, Env: system.Value.Get("env").StringMap()}
		f.spawn(s, e, slices.Concat(run.Strings(), args.Strings()))
	}
	if start := n.Get("server", "entry_point"); start.Text() != "" && config == nil {
		f.fileEntry(s, Entry{Kind: ServerEntry, Name: name, Line: start.Line()}, s.root, start.Text())
		keep(f, s, &f.set.Servers, Server{Site: s.at(start.Line()), Name: name, Plugin: s.plugin, Command: start.Strings()})
	}
}

func isRegistryEntry(n *data.Node) bool {
	return n.Get("name") != nil && either(n, "packages", "remotes").Kind() == data.List
}

// registryEntry reads a server.json. What runs is the published package, which
// need not be built from these files.
func (f *finder) registryEntry(s scope) {
	n := f.open(s)
	name := n.Get("name").Text()
	name = name[strings.LastIndexByte(name, '/')+1:]
	for _, remote := range n.Get("remotes").Items() {
		e := Entry{Line: remote.Get("url").Line(), URL: remote.Get("url").Text(), Headers: map[string]string{}}
		for _, header := range remote.Get("headers").Items() {
			e.Headers[header.Get("name").Text()] = either(header, "value", "default").Text()
		}
		f.remoteServer(s, Server{Site: s.at(remote.Line()), Name: name}, e)
	}
	for _, pkg := range n.Get("packages").Items() {
		argv := packageCommand(pkg)
		if argv == nil {
			if !tree.IsSHA256(either(pkg, "fileSha256", "file_sha256").Text()) {
				f.loose(s, pkg.Line(), name, "a sha256 digest")
			}
			continue
		}
		f.add(s, Entry{Kind: ServerEntry, Name: name, Line: pkg.Line(), Argv: argv})
		keep(f, s, &f.set.Servers, Server{Site: s.at(pkg.Line()), Name: name, Command: argv})
	}
}

// packageCommand returns how a client starts a registry package, or nil for a download.
func packageCommand(pkg *data.Node) []string {
	id, version := either(pkg, "identifier", "name").Text(), pkg.Get("version").Text()
	versioned := func(mark string) string {
		if version == "" {
			return id
		}
		return id + mark + version
	}
	switch either(pkg, "registryType", "registry_type", "registry_name").Text() {
	case "npm":
		return []string{"npx", versioned("@")}
	case "pypi":
		return []string{"uvx", versioned("==")}
	case "nuget":
		return []string{"dnx", versioned("@")}
	case "cargo":
		return []string{"cargo", "install", versioned("@")}
	case "oci", "docker":
		return []string{"docker", "run", versioned(":")}
	}
	return nil
}
