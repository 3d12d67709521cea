package host

var opencode = Host{
	Name: "opencode", Title: "OpenCode",
	Skills: "~/.config/opencode/skills", Agent: "opencode",
	Config: "opencode.json",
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
			places = append(places, serversIn(scope, file, "mcp"))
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
			places = append(places, pluginsIn(scope, dir+"/plugins"), pluginsIn(scope, dir+"/plugin"), skillsIn(scope, dir+"/skills"), skillsIn(scope, dir+"/skill"))
		}
	}
	return places
}
