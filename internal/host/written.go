package host

import (
	"path/filepath"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/files/match"
)

// ServersIn returns an install for each server that the text of a host's file declares, at any depth.
func ServersIn(file, text string) ([]Install, error) {
	format := data.JSON
	if strings.EqualFold(filepath.Ext(file), ".toml") {
		format = data.TOML
	}
	if text = data.Decode(text); strings.TrimSpace(text) == "" {
		return nil, nil
	}
	doc, err := data.Parse(format, text)
	var installs []Install
	var walk func(n *data.Node, holds bool)
	walk = func(n *data.Node, holds bool) {
		for _, f := range n.Fields() {
			if holds && isServer(f.Value) {
				in := declare(readServer(f.Key, f.Value))
				in.Installer = "a block of config"
				installs = append(installs, in)
			} else {
				walk(f.Value, match.Among(f.Key, "mcpServers servers mcp mcp_servers"))
			}
		}
	}
	walk(doc.Root, strings.HasSuffix(strings.ToLower(file), "mcp.json")) // that may leave the wrapper out
	return installs, err
}
