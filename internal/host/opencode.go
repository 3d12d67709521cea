package host

import (
	"cmp"
	"path/filepath"
	"strings"

	"trustwarden/internal/files/match"
)

const opencodeFile = "opencode.json"

var opencode = Host{
	Name: "opencode", Title: "OpenCode",
	Skills: "~/.config/opencode/skills", Agent: "opencode",
	owns: ".opencode opencode.json opencode.jsonc", reads: ".claude",
	Config: opencodeFile,
	places: opencodePlaces,
	block: func(servers []Server, _ any) string {
		var named object
		for _, s := range servers {
			o := object{{"type", "local"}, {"command", s.Command}}.with("environment", s.Env)
			if s.Command == nil {
				o = object{{"type", "remote"}, {"url", s.URL}}.with("headers", s.Headers)
			}
			named = append(named, member{s.Name, append(o, s.extras()...)})
		}
		return block(object{{"mcp", named}})
	},
}

func opencodePlaces(m Machine) []Place {
	own := m.dir("XDG_CONFIG_HOME", ".config") + "/opencode" // on every system
	places := borrowedSkills(m, ".agents", ".claude")
	config := func(scope string, files ...string) {
		for _, file := range files {
			p := serversIn(scope, file, "mcp")
			p.list = opencodeConfig
			places = append(places, p)
		}
	}
	config(User, own+"/config.json", m.Getenv("OPENCODE_CONFIG"))
	config(Project, "opencode.json", "opencode.jsonc")
	for _, in := range [][2]string{
		{User, own}, {User, m.Home + "/.opencode"}, {User, m.Getenv("OPENCODE_CONFIG_DIR")},
		{Project, ".opencode"}, {Managed, m.system("opencode", "opencode", "opencode")},
	} {
		if scope, dir := in[0], in[1]; dir != "" {
			config(scope, dir+"/opencode.json", dir+"/opencode.jsonc")
			places = append(places, pluginsIn(scope, dir+"/plugins", opencodePlugins), pluginsIn(scope, dir+"/plugin", opencodePlugins),
				skillsIn(scope, dir+"/skills"), skillsIn(scope, dir+"/skill"))
		}
	}
	return places
}

// opencodeConfig lists the servers, and the plugins that are named by a package or a path.
func opencodeConfig(l *lister, p Place) {
	l.servers(p)
	p.Holds, p.Keys = OfPlugin, nil
	root := l.load(p.Path)
	for _, n := range cmp.Or(root.Get("plugin"), root.Get("plugins")).Items() {
		if pair := n.Items(); len(pair) > 0 { // with its options
			n = pair[0]
		}
		switch spec := cmp.Or(n.Get("package"), n).Text(); {
		case spec == "":
			l.add(p, Copy{Name: "plugin", Path: p.Path, Fault: "it names neither a package nor a path"})
		case strings.HasPrefix(spec, "."):
			l.add(p, opencodePlugin(filepath.Join(filepath.Dir(p.Path), spec)))
		case isPath(spec) || strings.HasPrefix(spec, "file://"):
			l.add(p, opencodePlugin(localPath(spec)))
		default:
			l.add(p, Copy{Name: spec[:1+strings.Index(spec[1:]+"@", "@")], Path: p.Path, Package: spec})
		}
	}
}

func opencodePlugins(l *lister, p Place) {
	for _, path := range l.entries(p.Path) {
		if match.Among(filepath.Ext(path), ".js .mjs .cjs .ts .mts .cts .jsx .tsx") || len(l.entries(path)) > 0 {
			l.add(p, opencodePlugin(path))
		}
	}
}

// opencodePlugin takes each program at the top of a folder for one that is run.
func opencodePlugin(path string) Copy {
	name := filepath.Base(path)
	return Copy{Name: strings.TrimSuffix(name, filepath.Ext(name)), Path: path, As: ".opencode/plugins"}
}
