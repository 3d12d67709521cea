package host

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/files/data"
)

const (
	codexCommon  = "--config|-c --enable --disable "
	codexOAuth   = "--oauth-client-id --oauth-client-secret --oauth-client-registration --oauth-resource"
	codexCatalog = ".agents/plugins/marketplace.json"
	bearerKey    = "bearer_token_env_var"
)

var codex = Host{
	Name: "codex", Title: "Codex",
	Skills: "~/.agents/skills", Agent: "codex",
	AddMarketplace: "codex plugin marketplace add", InstallPlugin: "codex plugin add",
	Catalogs:  []string{codexCatalog, CatalogFile},
	Manifests: []string{".codex-plugin/plugin.json", codexCatalog},
	owns:      ".codex .codex-plugin", reads: ".claude-plugin .cursor-plugin",
	Config: "~/.codex/config.toml",
	places: codexPlaces,
	Hook:   &codexHook,
	grammars: []grammar{
		{words: "codex plugin marketplace add", switches: "--json", valued: codexCommon + "--ref --sparse", read: marketplaceAdded},
		{
			words: "codex plugin add|install", switches: "--json", valued: codexCommon + "--marketplace|-m",
			read: func(l Line) Install {
				in := pluginInstalled(l)
				in.Marketplace = cmp.Or(in.Marketplace, l.Value("--marketplace"))
				return in
			},
		},
		{
			words: "codex mcp add", valued: codexCommon + "--env --url --bearer-token-env-var " + codexOAuth, kept: codexOAuth, passAfter: 2,
			read: func(l Line) Install {
				s := serverAdded(l)
				s.URL = cmp.Or(l.Value("--url"), s.URL)
				if variable := l.Value("--bearer-token-env-var"); variable != "" {
					s.Extra = map[string]any{bearerKey: variable}
				}
				return declare(s)
			},
		},
	},
	addServer: func(s Server, flags []string) []string {
		words := slices.Concat([]string{"codex", "mcp", "add", s.safeName()}, flags)
		if variable, ok := s.Extra[bearerKey].(string); ok && len(s.Extra) == 1 {
			words, s.Extra = append(words, "--bearer-token-env-var", variable), nil
		}
		switch {
		case !s.plain() || len(s.Headers) > 0:
			return nil
		case s.URL != "":
			return append(words, "--url", s.URL)
		}
		return slices.Concat(words, repeat("--env", s.Env, "="), []string{"--"}, s.Command)
	},
	block: func(servers []Server, _ any) string {
		tables := map[string]any{}
		for _, s := range servers {
			table := map[string]any{}
			for _, m := range s.object(keys{url: "url", headers: "http_headers"}) {
				table[m.key] = m.value
			}
			maps.DeleteFunc(table, func(_ string, value any) bool { return value == nil })
			tables[s.safeName()] = table
		}
		// The bare heading would repeat one that the user's file may have.
		return strings.TrimSpace(strings.TrimPrefix(data.WriteTOML(map[string]any{"mcp_servers": tables}), "[mcp_servers]"))
	},
}

var codexHook = Hook{
	File:  "~/.codex/hooks.json",
	Then:  "trust the hook with /hooks in Codex, which skips it without a word until you do",
	sends: func(event *data.Node) bool { return isEvent(event, "PreToolUse") },
	settings: func(command string, timeout time.Duration) object {
		return matched("PreToolUse", "Bash", command, seconds(timeout))
	},
	deny: deniedBeforeUse,
}

func codexPlaces(m Machine) []Place {
	own, managed := m.dir("CODEX_HOME", ".codex"), m.Root+"/etc/codex"
	if m.OS == "windows" {
		managed = m.system("", "", "OpenAI/Codex")
	}
	return append(borrowedSkills(m, ".agents"),
		pluginsIn(User, own+"/plugins", codexPlugins),
		skillsIn(User, own+"/skills"), skillsIn(Project, ".codex/skills"), skillsIn(Managed, managed+"/skills"),
		serversIn(User, own+"/config.toml", "mcp_servers"), serversIn(Project, ".codex/config.toml", "mcp_servers"),
		serversIn(Managed, managed+"/config.toml", "mcp_servers"), serversIn(Managed, managed+"/managed_config.toml", "mcp_servers"),
	)
}

// codexPlugins finds origins in Codex's own copy of each marketplace. It notes no commit.
func codexPlugins(l *lister, p Place) {
	own, cache := filepath.Dir(p.Path), filepath.Join(p.Path, "cache")
	for _, dir := range l.folders(cache, 3) {
		c := Copy{Name: pluginName(cache, dir), Path: dir}
		name, from, _ := strings.Cut(c.Name, "@")
		added := l.load(filepath.Join(own, "config.toml")).Get("marketplaces", from)
		market := Marketplace{Name: from, Root: added.Get("source").Text()}
		if added.Get("source_type").Text() == "git" {
			market.Source, market.Root = Source{URL: market.Root, Ref: added.Get("ref").Text()}, filepath.Join(own, ".tmp", "marketplaces", from)
		}
		for _, catalog := range []string{codexCatalog, CatalogFile} {
			market.Catalog = filepath.Join(market.Root, catalog)
			if entry, err := market.Entry(name); err == nil && market.Root != "" {
				c.Origin = cmp.Or(c.Origin, market.origin(entry))
			}
		}
		l.add(p, c)
	}
}
