package host

import (
	"encoding/base64"
	"net/url"
	"strings"
	"time"

	"trustwarden/internal/files/data"
)

var cursor = Host{
	Name: "cursor", Title: "Cursor",
	Skills: "~/.cursor/skills", Agent: "cursor",
	Manifests: []string{".cursor-plugin/plugin.json", ".cursor-plugin/marketplace.json"},
	owns:      ".cursor .cursor-plugin", reads: ".claude .claude-plugin .codex .codex-plugin",
	Config: "~/.cursor/mcp.json",
	places: cursorPlaces,
	Hook:   &cursorHook,
	link:   cursorLink,

	grammars: []grammar{{words: "add-plugin", read: pluginInstalled}},

	block: func(servers []Server, _ any) string { return jsonBlock("mcpServers", servers, keys{url: "url"}, nil) },
}

// With failClosed, Cursor takes silence for a failure, and only "allow" would let a command run.
var cursorHook = Hook{
	File: "~/.cursor/hooks.json",
	sends: func(event *data.Node) bool {
		return isEvent(event, "beforeShellExecution") || isEvent(event, "preToolUse")
	},
	settings: func(command string, timeout time.Duration) object {
		return object{{"version", 1}, {"hooks", object{{"beforeShellExecution", []object{{{"command", command}, {"timeout", seconds(timeout)}}}}}}}
	},
	// Some releases give the model the user's message, and not its own.
	deny: func(reason string) object {
		return object{{"permission", "deny"}, {"user_message", reason}, {"agent_message", reason}}
	},
}

func cursorPlaces(m Machine) []Place {
	own := m.Home + "/.cursor"
	return append(borrowedSkills(m, ".agents", ".claude", ".codex"),
		pluginsIn(User, own+"/plugins/cache", pluginFolders(3)), pluginsIn(User, own+"/plugins/local", pluginFolders(1)),
		skillsIn(User, own+"/skills"), skillsIn(Project, ".cursor/skills"),
		serversIn(User, own+"/mcp.json", "mcpServers"), serversIn(Project, ".cursor/mcp.json", "mcpServers"),
	)
}

func cursorLink(address string) (Install, bool) {
	u, err := url.Parse(address)
	if err != nil {
		return Install{}, false
	}
	onSite := strings.TrimPrefix(u.Host, "www.") == "cursor.com" && strings.HasSuffix(u.Path, "/install-mcp")
	if !onSite && (u.Scheme != "cursor" || u.Path != "/mcp/install") {
		return Install{}, false
	}
	// Links are written in either alphabet, and a query turns a "+" into a space.
	encoded := strings.NewReplacer(" ", "+", "-", "+", "_", "/", "=", "", "%3D", "").Replace(u.Query().Get("config"))
	config, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil {
		config = []byte(u.Query().Get("config"))
	}
	in := declareJSON(u.Query().Get("name"), string(config))
	in.Installer = "a Cursor link"
	return in, true
}
