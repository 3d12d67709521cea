package host

import (
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/files/match"
)

// Spelt returns a function that is [Machine.PlaceOf] by the spelling of a clean path alone: it does not look at the disk.
func (m Machine) Spelt() func(path string) (Place, bool) {
	m.Project = m.Home // or its repository would be looked for
	places := m.written("")
	slices.SortStableFunc(places, func(a, b Place) int { return strings.Compare(b.Scope, a.Scope) })
	return func(path string) (Place, bool) {
		folded := strings.ToLower(path)
		for _, p := range places {
			if !strings.Contains(folded, strings.ToLower(filepath.Base(p.Path))) {
				continue
			}
			if found, rest, ok := cutPattern(path, p.Path); ok && (rest == 0 || p.Holds != OfServers) {
				p.Path = found
				return p, true
			}
		}
		return Place{}, false
	}
}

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
