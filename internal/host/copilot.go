package host

var copilot = Host{
	Name: "copilot", Title: "Copilot CLI",
	Skills: "~/.copilot/skills", Agent: "github-copilot",
	AddMarketplace: "copilot plugin marketplace add", InstallFolder: "copilot plugin install",
	Catalogs: []string{"marketplace.json", ".plugin/marketplace.json", ".github/plugin/marketplace.json", CatalogFile},
	Config:   "~/.copilot/mcp-config.json",
	grammars: []grammar{
		{words: "copilot plugin marketplace add", read: marketplaceAdded},
		{words: "copilot plugin install", read: pluginInstalled},
	},
	block: func(servers []Server, _ any) string { return jsonBlock("mcpServers", servers, claudeKeys, nil) },
}
