package redflags

import (
	"cmp"
	"encoding/json"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/surface"
)

var mcpStdio = &Rule{
	ID: "mcp-stdio", Severity: Conditional, Risk: Medium,
	Summary: "an MCP server runs on this machine",
	Why: "A plugin's server starts with the session, with the user's rights and without approval. " +
		"A remote server's headersHelper is a local command too.",
	Term: "Accept that this server runs with your rights, or deny it.",
}

var mcpRemote = &Rule{
	ID: "mcp-remote", Severity: Conditional, Risk: Medium,
	Summary: "an MCP server runs on somebody else's machine",
	Why:     "It sees whatever the agent sends it, and can change its tools and their descriptions at any time. No pin covers it.",
	Term:    "Accept that this host gets what the agent sends it, or deny the server.",
}

var mcpLocalURL = &Rule{
	ID: "mcp-local-url", Severity: Conditional, Risk: Medium,
	Summary: "an MCP server is expected on this machine or a private network",
	Why:     "Whatever listens at that address gets the agent's calls and supplies its tools, and it is no part of the candidate.",
	Term:    "Confirm what listens at this address, or deny the server.",
}

var serversFamily = family{
	rules: []*Rule{mcpStdio, mcpRemote, mcpLocalURL},
	check: func(e *evidence.Evidence, raise raiser) {
		for _, server := range e.Surfaces.Servers {
			switch {
			case server.Command != nil:
				raise(mcpStdio, flagServer(server, "starts as a local process"))
			case server.Local:
				raise(mcpLocalURL, flagServer(server, "is whatever listens on "+shortName(server.Host)))
			default:
				raise(mcpRemote, flagServer(server, "is at "+shortName(cmp.Or(server.Host, "an address that the user supplies"))))
			}
			if server.Helper > 0 {
				f := flagServer(server, "runs a local command for its headers")
				f.line = server.Helper
				raise(mcpStdio, f)
			}
		}
	},
}

func flagServer(server surface.Server, does string) flag {
	f := flagSite(server.Site, server.Name, "the server "+shortName(server.Name)+" "+does)
	f.details = map[string]string{"server": server.Name, "plugin": server.Plugin}
	if server.Command == nil {
		f.details["url"], f.details["host"] = server.URL, server.Host
	} else if command, err := json.Marshal(server.Command); err == nil {
		f.details["command"] = string(command)
	}
	return f
}
