package host

var windsurf = Host{
	Name: "windsurf", Title: "Windsurf",
	Skills: "~/.codeium/windsurf/skills", Agent: "windsurf",
	owns: ".windsurf", reads: ".claude",
	Config: "~/.codeium/windsurf/mcp_config.json",
	places: func(m Machine) []Place {
		own := m.Home + "/.codeium/windsurf"
		return append(borrowedSkills(m, ".agents", ".claude"),
			skillsIn(User, own+"/skills"), skillsIn(Project, ".windsurf/skills"), skillsIn(Managed, m.system("windsurf", "Windsurf", "Windsurf")+"/skills"),
			serversIn(User, own+"/mcp_config.json", "mcpServers"),
		)
	},
	block: func(servers []Server, _ any) string {
		return jsonBlock("mcpServers", servers, keys{url: "serverUrl"}, nil)
	},
}
