package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"trustwarden/internal/files/data"
)

// Official is the marketplace that Claude Code adds by itself, and OfficialSource is where from.
const (
	Official       = "claude-plugins-official"
	OfficialSource = gitHub + "anthropics/" + Official + ".git"
)

var claudeCode = Host{
	Name: Default, Title: "Claude Code",
	Skills: "~/.claude/skills", Agent: "claude-code",
	AddMarketplace: "claude plugin marketplace add", InstallPlugin: "claude plugin install",
	Catalogs:  []string{CatalogFile},
	Manifests: []string{".claude-plugin/plugin.json", CatalogFile},
	owns:      ".claude .claude-plugin",
	Config:    ".mcp.json",
	places:    claudePlaces,
	Hook:      &claudeHook,
	grammars: []grammar{
		{
			words:    "claude plugin|plugins marketplace|market add",
			switches: "--json", valued: "--scope", lists: "--sparse", kept: "--scope",
			read: marketplaceAdded,
		},
		{
			words:    "claude plugin|plugins install|i|add",
			switches: "--json --yes|-y", valued: "--scope|-s --config --marketplace", kept: "--scope --config",
			read: func(l Line) Install {
				in := pluginInstalled(l)
				if l.Has("--marketplace") && in.Source == "" {
					return in.fromVersioned(l.Value("--marketplace"))
				}
				return in
			},
		},
		{
			words:    "claude mcp add",
			switches: "--client-secret --web", valued: "--scope|-s --transport|-t --client-id --callback-port", lists: "--env|-e --header|-H",
			kept: "--scope --client-id --client-secret --callback-port --web", passAfter: 2,
			read: func(l Line) Install { return declare(serverAdded(l)) },
		},
		{
			words:    "claude mcp add-json",
			switches: "--client-secret", valued: "--scope|-s", kept: "--scope --client-secret",
			read: func(l Line) Install { return declareJSON(l.Operand(0), l.Operand(1)) },
		},
	},
	addServer: func(s Server, flags []string) []string {
		switch {
		case !s.plain():
			return slices.Concat([]string{"claude", "mcp", "add-json"}, flags, []string{s.safeName(), data.WriteJSON(s.object(claudeKeys))})
		case s.URL != "":
			// --env and --header take every word up to the next flag, so they follow the operands.
			return slices.Concat([]string{"claude", "mcp", "add"}, flags, []string{"--transport", s.transport(), s.safeName(), s.URL},
				repeat("--header", s.Headers, ": "))
		}
		return slices.Concat([]string{"claude", "mcp", "add"}, flags, []string{s.safeName()}, repeat("--env", s.Env, "="), []string{"--"}, s.Command)
	},
}

var claudeHook = Hook{
	File:  "~/.claude/settings.json",
	sends: func(event *data.Node) bool { return isEvent(event, "PreToolUse") },
	settings: func(command string, timeout time.Duration) object {
		return matched("PreToolUse", "Bash|PowerShell|Monitor|Write|Edit|MultiEdit", command, seconds(timeout))
	},
	deny: deniedBeforeUse,
}

func claudePlaces(m Machine) []Place {
	state := m.claude()
	own := cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.Home) + "/.claude.json"
	managed := m.system("claude-code", "ClaudeCode", "")
	if m.OS == "windows" {
		managed = cmp.Or(m.Getenv("ProgramFiles"), `C:\Program Files`) + "/ClaudeCode"
	}
	places := []Place{
		pluginsIn(User, state.Plugins, claudePlugins),
		skillsIn(User, state.Dir+"/skills"), skillsIn(Project, ".claude/skills"), skillsIn(Managed, managed+"/.claude/skills"),
		serversIn(User, own, "mcpServers"), serversIn(Project, serversFile, "mcpServers"), serversIn(Managed, managed+"/managed-mcp.json", "mcpServers"),
	}
	for _, dir := range m.projects() {
		places = append(places, serversIn(Local, own, "projects", filepath.ToSlash(dir), "mcpServers"))
	}
	return places
}

var claudeKeys = keys{url: "url", typed: true}

var claudeDesktop = Host{
	Name: "claude-desktop", Title: "Claude Desktop",
	reads:  ".claude .claude-plugin",
	Config: "claude_desktop_config.json",
	places: func(m Machine) (places []Place) {
		dirs := []string{m.apps() + "/Claude"}
		if m.OS == "windows" { // the Store's package has a view of its own
			dirs = append(dirs, m.dir("LOCALAPPDATA", "AppData/Local")+"/Packages/*/LocalCache/Roaming/Claude")
		}
		for _, dir := range dirs {
			places = append(places, pluginsIn(User, dir+"/Claude Extensions", pluginFolders(1)), serversIn(User, dir+"/claude_desktop_config.json", "mcpServers"))
		}
		return places
	},
	block: func(servers []Server, _ any) string { return jsonBlock("mcpServers", servers, claudeKeys, nil) },
}
