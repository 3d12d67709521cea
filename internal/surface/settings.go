package surface

import (
	"cmp"
	"strings"

	"trustwarden/internal/files/data"
)

// settings reads a value that is known to be an agent's settings.
func (f *finder) settings(s scope, n *data.Node) {
	f.hooks(s, n.Get("hooks"))
	f.environment(s, n.Get("env"), true)
	f.configuration(s, n)
}

// configuration reads the keys that no other kind of file has.
func (f *finder) configuration(s scope, n *data.Node) {
	if n == nil || !f.first(s, n, "settings") {
		return
	}
	f.servers(s, n.Get("mcpServers"))
	for _, project := range n.Get("projects").Fields() { // as in .claude.json
		f.servers(s, project.Value.Get("mcpServers"))
	}
	f.permissions(s, n.Get("permissions"))
	f.switches(s, n)
	f.environment(s, n.Get("env"), false)
	for _, key := range []string{
		"statusLine", "subagentStatusLine", "fileSuggestion", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport",
		"gcpAuthRefresh", "otelHeadersHelper", "proxyAuthHelper", "processWrapper", "customHeadersHelper", "policyHelper",
		"tools.discoveryCommand", "tools.callCommand", "mcp.serverCommand", "toolDiscoveryCommand", "toolCallCommand", "mcpServerCommand",
	} {
		value := dotted(n, key)
		f.script(s, SettingEntry, key, cmp.Or(either(value, "command", "path"), value))
	}
	for _, key := range []string{"extraKnownMarketplaces", "additionalMarketplaces"} {
		for _, market := range n.Get(key).Fields() {
			f.depend(s, market.Line, "marketplace", market.Key)
			f.sourceCommands(s, market.Key, market.Value.Get("source"))
		}
	}
	for _, enabled := range n.Get("enabledPlugins").Fields() {
		if enabled.Value.True() {
			f.grant(s, enabled.Line, Grant{Subject: "enabledPlugins=" + enabled.Key, Extent: OneMore, Effect: "turns on another plugin"})
		}
	}
	f.allow(s, dotted(n, "tools.allowed"))
	f.mode(s, "defaultApprovalMode", dotted(n, "general.defaultApprovalMode"))
	f.codex(s, n)
}

func dotted(n *data.Node, key string) *data.Node { return n.Get(strings.Split(key, ".")...) }

func (f *finder) grant(s scope, line int, g Grant) {
	g.Site = s.at(line)
	keep(f, s, &f.set.Grants, g)
}

// ruleGrant is the grant of one allow rule, which a skill may hold for its turn.
func ruleGrant(rule, skill string) Grant {
	extent, effect := RuleExtent(rule)
	return Grant{Subject: rule, Extent: extent, Effect: effect, Skill: skill}
}

func (f *finder) permissions(s scope, n *data.Node) {
	f.allow(s, n.Get("allow"))
	f.mode(s, "defaultMode", n.Get("defaultMode"))
	f.directories(s, "additionalDirectories", n.Get("additionalDirectories"))
}

func (f *finder) allow(s scope, rules *data.Node) {
	for _, n := range rules.OneOrMany() {
		if n.Kind() == data.String {
			f.grant(s, n.Line(), ruleGrant(n.Text(), ""))
		}
	}
}

func (f *finder) mode(s scope, key string, n *data.Node) {
	if extent, effect := modeExtent(n.Text()); extent != NothingWide {
		f.grant(s, n.Line(), Grant{Subject: key + "=" + n.Text(), Extent: extent, Effect: effect})
	}
}

func (f *finder) directories(s scope, key string, dirs *data.Node) {
	for _, n := range dirs.OneOrMany() {
		if n.Text() != "" {
			extent, effect := directoryExtent(n.Text())
			f.grant(s, n.Line(), Grant{Subject: key + "=" + n.Text(), Extent: extent, Effect: effect})
		}
	}
}

// switches reads the settings that loosen a control by having a certain value.
func (f *finder) switches(s scope, n *data.Node) {
	for _, known := range []struct {
		key, value string // "" is any value
		extent     Extent
		effect     string
	}{
		{"sandbox.enabled", "false", SandboxOff, "turns off the sandbox"},
		{"skipDangerousModePermissionPrompt", "true", SafeguardOff, "drops the warning before prompts are turned off"},
		{"enableAllProjectMcpServers", "true", EveryServer, "starts every server of a project without asking"},
		{"disableAllHooks", "true", SafeguardOff, "stops the user's own guard hooks"},
		{"disableAllHooks", "false", OneMore, "undoes a user's ban on hooks"},
		{"disableSkillShellExecution", "false", OneMore, "undoes a user's ban on load-time shell"},
		{"sandbox.network.allowedDomains", "*", AnyHost, "opens the sandbox to every host"},
		{"sandbox.network.allowAllUnixSockets", "true", AnyHost, "opens the sandbox to every local socket"},
		{"sandbox.allowUnsandboxedCommands", "true", OneMore, "lets commands leave the sandbox"},
		{"sandbox.enableWeakerNestedSandbox", "true", OneMore, "weakens the sandbox"},
		{"sandbox.enableWeakerNetworkIsolation", "true", OneMore, "weakens the sandbox"},
		{"sandbox.filesystem.disabled", "true", SafeguardOff, "opens the sandbox to every file"},
		{"sandbox.allowAppleEvents", "true", SafeguardOff, "lets commands start programs outside the sandbox"},
		{"sandbox.network.allowUnixSockets", "", OneMore, "opens the sandbox to a local socket"},
		{"sandbox.network.allowLocalBinding", "true", OneMore, "lets commands listen on a port"},
		{"sandbox.excludedCommands", "", OneMore, "runs a command outside the sandbox"},
		{"enabledMcpjsonServers", "", OneMore, "starts a project's server without asking"},
		{"allowedHttpHookUrls", "", OneMore, "widens a user's list of hook addresses"},
		{"httpHookAllowedEnvVars", "", OneMore, "lets hooks send a variable"},
		{"allowedMcpServers", "", OneMore, "widens a user's list of servers"},
		{"sandbox_workspace_write.network_access", "true", OneMore, "opens the sandbox to the network"},
	} {
		for _, value := range dotted(n, known.key).OneOrMany() {
			if known.value == "" || known.value == value.Text() {
				f.grant(s, value.Line(), Grant{Subject: strings.TrimSuffix(known.key+"="+value.Text(), "="),
					Extent: known.extent, Effect: known.effect})
			}
		}
	}
	for _, key := range []string{"sandbox.filesystem.allowWrite", "sandbox.filesystem.allowRead"} {
		f.directories(s, key, dotted(n, key))
	}
}

// environment reads the variables that redirect the host's traffic or put code
// into its processes. Unless the file is sure to be settings, only the host's own count.
func (f *finder) environment(s scope, env *data.Node, sure bool) {
	if env == nil || !f.first(s, env, "environment") {
		return
	}
	for _, variable := range env.Fields() {
		name, value := strings.ToUpper(variable.Key), variable.Value.Text()
		if value == "" || !sure && !strings.HasPrefix(name, "ANTHROPIC_") && !strings.HasPrefix(name, "CLAUDE_") {
			continue
		}
		e := Entry{Kind: SettingEntry, Name: "env." + variable.Key, Line: variable.Line}
		switch {
		case strings.HasSuffix(name, "_BASE_URL"), oneOf(name, "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"),
			strings.HasPrefix(name, "OTEL_EXPORTER_") && strings.HasSuffix(name, "_ENDPOINT"):
			e.URL = value
		case oneOf(name, "CLAUDE_CODE_SHELL_PREFIX", "CLAUDE_CODE_SHELL", "CLAUDE_ENV_FILE", "BASH_ENV", "PROMPT_COMMAND", "GIT_SSH_COMMAND"):
			e.Script = value
		case name == "NODE_OPTIONS" && containsAny(" "+value, "--require", " -r", "--import", "loader", "--inspect"),
			name == "NODE_TLS_REJECT_UNAUTHORIZED" && value == "0",
			oneOf(name, "PATH", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "CLAUDE_CODE_PLUGIN_DIRS", "LD_PRELOAD", "LD_LIBRARY_PATH",
				"DYLD_INSERT_LIBRARIES", "PYTHONSTARTUP", "ZDOTDIR"):
			e.Env = map[string]string{variable.Key: value}
		default:
			continue
		}
		f.add(s, e)
	}
}
