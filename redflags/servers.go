package redflags

import (
	"cmp"
	"encoding/json"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/surface"
)

// The rules about declared MCP servers.
var (
	MCPStdio = &Rule{
		ID: "mcp-stdio", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "an MCP server runs on this machine",
		Why: "A plugin's server starts with the session, with the user's rights and without approval. " +
			"A remote server's headersHelper is a local command too.",
		Term: "Accept that this server runs with your rights, or deny it.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, server := range e.Surfaces.Servers {
				if server.Command != nil {
					raise(flagServer(e, server, "starts as a local process"))
				}
				if server.Helper > 0 {
					f := flagServer(e, server, "runs a local command for its headers")
					f.Line = server.Helper
					raise(f)
				}
			}
		}),
	}

	MCPRemote = &Rule{
		ID: "mcp-remote", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "an MCP server runs on somebody else's machine",
		Why:     "It sees whatever the agent sends it, and can change its tools and their descriptions at any time. No pin covers it.",
		Term:    "Accept that this host gets what the agent sends it, or deny the server.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, server := range e.Surfaces.Servers {
				if server.Command == nil && !server.Local {
					raise(flagServer(e, server, "is at "+shortName(cmp.Or(server.Host, "an address that the user supplies"))))
				}
			}
		}),
	}

	MCPLocalURL = &Rule{
		ID: "mcp-local-url", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "an MCP server is expected on this machine or a private network",
		Why:     "Whatever listens at that address gets the agent's calls and supplies its tools, and it is no part of the candidate.",
		Term:    "Confirm what listens at this address, or deny the server.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, server := range e.Surfaces.Servers {
				if server.Command == nil && server.Local {
					raise(flagServer(e, server, "is whatever listens on "+shortName(server.Host)))
				}
			}
		}),
	}
)

func flagServer(e *evidence.Evidence, server surface.Server, does string) Flag {
	f := flagSite(e, server.Site, server.Name, "the server "+shortName(server.Name)+" "+does)
	f.Details = map[string]string{"server": server.Name, "plugin": server.Plugin}
	if server.Command == nil {
		f.Details["url"], f.Details["host"] = server.URL, server.Host
	} else if command, err := json.Marshal(server.Command); err == nil {
		f.Details["command"] = string(command)
	}
	return f
}
