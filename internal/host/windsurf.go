package host

var windsurf = Host{
	Name: "windsurf", Title: "Windsurf",
	Skills: "~/.codeium/windsurf/skills", Agent: "windsurf",
	Config: "~/.codeium/windsurf/mcp_config.json",
	block: func(servers []Server, _ any) string {
		return jsonBlock("mcpServers", servers, keys{url: "serverUrl"}, nil)
	},
}
