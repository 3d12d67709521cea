package host

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"trustwarden/internal/files/data"
)

var vscode = Host{
	Name: "vscode", Title: "VS Code",
	Skills: "~/.copilot/skills", Agent: "github-copilot",
	reads:  ".claude .claude-plugin " + copilotOwns, // .vscode is the editor's, whichever agent runs in it
	Config: ".vscode/mcp.json",
	places: vscodePlaces,
	grammars: []grammar{
		{words: "code|code-insiders --add-mcp", read: func(l Line) Install { return declareJSON("", l.Operand(0)) }},
	},
	link:  vscodeLink,
	block: func(servers []Server, inputs any) string { return jsonBlock("servers", servers, claudeKeys, inputs) },
}

func vscodePlaces(m Machine) []Place {
	places := append(borrowedSkills(m, ".agents", ".claude"),
		skillsIn(User, m.Home+"/.copilot/skills").borrowed(), skillsIn(Project, ".github/skills").borrowed(),
		pluginsIn(User, m.Home+"/.copilot/installed-plugins", pluginFolders(2)).borrowed(),
		serversIn(Project, ".vscode/mcp.json", "servers"), serversIn(Project, ".vscode/settings.json", "mcp", "servers"),
		serversIn(Project, serversFile, "mcpServers").borrowed(),
	)
	for _, build := range [][2]string{{"Code", ".vscode"}, {"Code - Insiders", ".vscode-insiders"}} {
		user := m.apps() + "/" + build[0] + "/User"
		places = append(places,
			pluginsIn(User, m.Home+"/"+build[1]+"/agent-plugins", vscodePlugins),
			serversIn(User, user+"/mcp.json", "servers"), serversIn(User, user+"/profiles/*/mcp.json", "servers"),
			serversIn(User, user+"/settings.json", "mcp", "servers"),
		)
	}
	return places
}

// vscodePlugins goes by the list, since the folder holds whole marketplaces.
func vscodePlugins(l *lister, p Place) {
	for _, n := range l.load(filepath.Join(p.Path, "installed.json")).Get("installed").Items() {
		c := Copy{Path: localPath(n.Get("pluginUri").Text())}
		if c.Name = cmp.Or(n.Get("name").Text(), filepath.Base(c.Path)); !filepath.IsAbs(c.Path) {
			c.Fault = "the host does not say where it is installed"
		}
		l.add(p, c)
	}
}

// localPath returns the path that a file: address stands for, and anything else as it is.
func localPath(address string) string {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "file":
		return address
	case strings.Index(u.Path, ":") == len("/c"):
		return filepath.FromSlash(u.Path[1:])
	}
	return filepath.FromSlash(u.Path)
}

func vscodeLink(address string) (in Install, ok bool) {
	place, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query)
	place = strings.NewReplacer("https://insiders.", "https://", "vscode-insiders:", "vscode:").Replace(place)
	if place == "https://vscode.dev/redirect" {
		place, query, _ = strings.Cut(strings.Replace(values.Get("url"), "vscode-insiders:", "vscode:", 1), "?")
		values, _ = url.ParseQuery(query)
	}
	switch place {
	case "vscode:mcp/install":
		if config, err := url.PathUnescape(query); err == nil {
			query = config
		}
		in = declareJSON("", query)
	case "https://vscode.dev/redirect/mcp/install":
		in = declareJSON(values.Get("name"), values.Get("config"))
		if inputs, _ := data.Parse(data.JSON, values.Get("inputs")); len(inputs.Root.Items()) > 0 {
			in.Inputs = plain(inputs.Root)
		}
	default:
		return in, false
	}
	in.Installer = "a VS Code link"
	return in, true
}
