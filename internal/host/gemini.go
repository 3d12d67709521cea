package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/files/data"
)

var gemini = Host{
	Name: "gemini", Title: "Gemini CLI",
	Skills: "~/.gemini/skills", Agent: "gemini-cli",
	InstallFolder: "gemini extensions install",
	Manifests:     []string{"gemini-extension.json"},
	owns:          ".gemini gemini-extension.json",
	Config:        "~/.gemini/settings.json",
	places:        geminiPlaces,
	Hook:          &geminiHook,
	grammars: []grammar{
		{
			words:    "gemini extensions|extension install",
			switches: "--auto-update --pre-release --consent --skip-settings", valued: "--ref --source --path",
			read: func(l Line) Install {
				in := Install{Kind: OfPlugin, Ref: l.Value("--ref"), Prefers: ReleaseAsset}
				if l.Has("--pre-release") {
					in.Ignored = []string{"--pre-release"}
				}
				return geminiSource(in, slices.Concat(l.Operands, l.flags["--source"], l.flags["--path"]))
			},
		},
		{
			words: "gemini skills|skill install", switches: "--consent", valued: "--scope --path", kept: "--scope",
			read: func(l Line) Install {
				return geminiSource(Install{Kind: OfSkills, Path: l.Value("--path")}, l.Operands)
			},
		},
		{
			words:    "gemini mcp add",
			switches: "--trust", valued: "--scope|-s --transport|-t|--type --env|-e --header|-H --timeout --description --include-tools --exclude-tools",
			kept: "--scope --timeout --description --include-tools --exclude-tools", passAfter: 2,
			read: func(l Line) Install {
				s := serverAdded(l)
				if l.Has("--trust") {
					s.Extra = map[string]any{"trust": true}
				}
				return declare(s)
			},
		},
	},
	addServer: func(s Server, flags []string) []string {
		words := slices.Concat([]string{"gemini", "mcp", "add"}, flags)
		if s.Extra["trust"] == true && len(s.Extra) == 1 {
			words, s.Extra = append(words, "--trust"), nil
		}
		switch {
		case !s.plain():
			return nil
		case s.URL != "":
			return slices.Concat(words, []string{"--transport", s.transport(), s.safeName(), s.URL}, repeat("--header", s.Headers, ": "))
		}
		// It wants the program before "--", and would take the program's -e for its own without one.
		return slices.Concat(words, []string{s.safeName(), s.Command[0]}, repeat("--env", s.Env, "="), []string{"--"}, s.Command[1:])
	},
	block: func(servers []Server, _ any) string { return jsonBlock("mcpServers", servers, claudeKeys, nil) },
}

var geminiHook = Hook{
	File:  "~/.gemini/settings.json",
	sends: func(event *data.Node) bool { return isEvent(event, "BeforeTool") },
	settings: func(command string, timeout time.Duration) object {
		return matched("BeforeTool", "^(run_shell_command|write_file|replace)$", command, timeout.Milliseconds())
	},
	deny: func(reason string) object { return object{{"decision", "deny"}, {"reason", reason}} },
}

func geminiPlaces(m Machine) []Place {
	m.Home = cmp.Or(m.Getenv("GEMINI_CLI_HOME"), m.Home)
	own := m.Home + "/.gemini"
	managed := cmp.Or(m.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), m.system("gemini-cli", "GeminiCli", "gemini-cli")+"/settings.json")
	defaults := cmp.Or(m.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Dir(managed)+"/system-defaults.json")
	return append(borrowedSkills(m, ".agents"),
		pluginsIn(User, own+"/extensions", geminiExtensions),
		skillsIn(User, own+"/skills"), skillsIn(Project, ".gemini/skills"),
		serversIn(User, own+"/settings.json", "mcpServers"), serversIn(Project, ".gemini/settings.json", "mcpServers"),
		serversIn(Managed, managed, "mcpServers"), serversIn(Managed, defaults, "mcpServers"),
	)
}

func geminiExtensions(l *lister, p Place) {
	const receipt = ".gemini-extension-install.json"
	for _, dir := range l.folders(p.Path, 1) {
		n := l.load(filepath.Join(dir, receipt))
		c := Copy{Name: filepath.Base(dir), Path: dir, Own: []string{receipt, ".env"}} // the user's settings go in .env
		c.Origin = Origin{Source: Install{}.from(n.Get("source").Text()).Source, Ref: cmp.Or(n.Get("releaseTag").Text(), n.Get("ref").Text())}
		if n.Get("type").Text() == "link" {
			c.Path, c.Origin = n.Get("source").Text(), Origin{}
		}
		if !filepath.IsAbs(c.Path) {
			c.Path, c.Fault = dir, "the host does not say where it is linked to"
		}
		if n.Get("autoUpdate").True() {
			c.Updates = "it was installed with --auto-update"
		}
		l.add(p, c)
	}
}

// geminiSource takes whatever is no address for a path, as Gemini does.
func geminiSource(in Install, sources []string) Install {
	if len(sources) != 1 {
		return faulty(in.Kind, "it does not name one source")
	}
	if source := sources[0]; !isAddress(source) && !isPath(source) && !strings.HasPrefix(source, "github.com/") {
		return in.from("./" + source)
	}
	return in.from(sources[0])
}
