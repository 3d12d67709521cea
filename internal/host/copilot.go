package host

import (
	"path/filepath"
	"time"

	"trustwarden/internal/files/data"
)

const copilotOwns = ".github/hooks .github/extensions .github/plugin"

var copilot = Host{
	Name: "copilot", Title: "Copilot CLI",
	Skills: "~/.copilot/skills", Agent: "github-copilot",
	AddMarketplace: "copilot plugin marketplace add", InstallFolder: "copilot plugin install",
	Catalogs:  []string{"marketplace.json", ".plugin/marketplace.json", ".github/plugin/marketplace.json", CatalogFile},
	Manifests: []string{".github/plugin/plugin.json", ".github/plugin/marketplace.json", ".plugin/plugin.json", ".plugin/marketplace.json"},
	owns:      copilotOwns, reads: ".claude .claude-plugin",
	Config: "~/.copilot/mcp-config.json",
	places: copilotPlaces,
	Hook:   &copilotHook,
	grammars: []grammar{
		{words: "copilot plugin marketplace add", read: marketplaceAdded},
		{words: "copilot plugin install", read: pluginInstalled},
	},
	block: func(servers []Server, _ any) string { return jsonBlock("mcpServers", servers, claudeKeys, nil) },
}

var copilotHook = Hook{
	File:  "~/.copilot/hooks/trustwarden.json",
	sends: func(event *data.Node) bool { return event.Get("toolName") != nil && event.Get("toolResult") == nil },
	settings: func(command string, timeout time.Duration) object {
		handler := object{{"type", "command"}, {"command", command}, {"timeoutSec", seconds(timeout)}}
		return object{{"version", 1}, {"hooks", object{{"preToolUse", []object{handler}}}}}
	},
	deny: decided,
}

func copilotPlaces(m Machine) []Place {
	own := m.dir("COPILOT_HOME", ".copilot")
	return append(borrowedSkills(m, ".agents", ".claude"),
		pluginsIn(User, own+"/installed-plugins", pluginFolders(2)), pluginsIn(User, own+"/state/installed-plugins", pluginFolders(2)),
		pluginsIn(User, own+"/extensions", copilotExtensions), pluginsIn(Project, ".github/extensions", copilotExtensions),
		skillsIn(User, own+"/skills"), skillsIn(Project, ".github/skills"),
		serversIn(User, own+"/mcp-config.json", "mcpServers"), serversIn(Project, ".github/mcp.json", "mcpServers"),
		serversIn(Project, serversFile, "mcpServers").borrowed(),
	)
}

func copilotExtensions(l *lister, p Place) {
	for _, dir := range l.folders(p.Path, 1) {
		l.add(p, Copy{Name: filepath.Base(dir), Path: dir, As: ".github/extensions/" + filepath.Base(dir)})
	}
}
