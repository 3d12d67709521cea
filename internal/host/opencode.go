package host

var opencode = Host{
	Name: "opencode", Title: "OpenCode",
	Skills: "~/.config/opencode/skills", Agent: "opencode",
	Config: "opencode.json",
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
