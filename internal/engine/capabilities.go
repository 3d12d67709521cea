package engine

import (
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/prose"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// A Tool is one that an MCP server offers the model, with what the code behind it can do.
type Tool struct {
	Name         string       `json:"name"`
	File         string       `json:"file"`
	Line         int          `json:"line"`
	Capabilities []Capability `json:"capabilities"`
}

var capabilityOrder = []string{"network", "listen", "credential", "unpinned", "write", "permission", "exec", "opaque"}

// An inventory lists each capability once, where it is first met.
type inventory struct {
	found []Capability
	seen  map[[2]string]bool
}

func newInventory() *inventory {
	return &inventory{found: []Capability{}, seen: map[[2]string]bool{}}
}

func (in *inventory) add(kind, subject string, chain []fact.Place) {
	key := [2]string{kind, subject}
	if in.seen[key] || subject == "" {
		return
	}
	in.seen[key] = true
	last := chain[len(chain)-1]
	c := Capability{Kind: kind, Subject: subject, File: last.File, Line: last.Line}
	for _, step := range chain {
		c.Chain = append(c.Chain, redflags.Location(step))
	}
	in.found = append(in.found, c)
}

// list returns them by kind. That a credential is sent somewhere says that it is read.
func (in *inventory) list() []Capability {
	sent := map[string]bool{}
	for _, c := range in.found {
		if name, _, ok := strings.Cut(c.Subject, " to "); ok && c.Kind == "credential" {
			sent[name] = true
		}
	}
	list := slices.DeleteFunc(in.found, func(c Capability) bool { return c.Kind == "credential" && sent[c.Subject] })
	slices.SortStableFunc(list, func(a, b Capability) int {
		return slices.Index(capabilityOrder, a.Kind) - slices.Index(capabilityOrder, b.Kind)
	})
	return list
}

// capabilities lists what the candidate can do, and as opaque what keeps the list from being whole.
func capabilities(e *evidence.Evidence) []Capability {
	in := newInventory()
	for _, run := range e.Reach.Runs {
		evidence.Abilities(run, in.add)
	}
	for _, hit := range e.Prose {
		// A bare link is nothing that the extension does.
		used := hit.Kind != prose.Visit && hit.Framing == prose.Ordered && hit.Host != "" && !known.Placeholder(hit.Host)
		if used && (hit.Excerpt || e.ScopeOfFile(hit.File) == evidence.Loaded) {
			in.add("network", hit.Host, []fact.Place{{File: hit.File, Line: hit.Line}})
		}
	}
	for _, grant := range e.Surfaces.Grants {
		if grant.Role.Outweighs(ledger.Dormant) {
			in.add("permission", grant.Subject, []fact.Place{{File: grant.File, Line: grant.Line}})
		}
	}
	for _, loose := range e.Surfaces.Loose {
		if loose.Role == ledger.Runtime {
			in.add("unpinned", loose.Name, []fact.Place{{File: loose.File, Line: loose.Line}})
		}
	}
	for _, file := range e.Files.Files {
		if file.Role == ledger.Runtime && file.Lang != "" && !file.Lang.Parsed() {
			in.add("opaque", "code in a language that is not parsed", []fact.Place{{File: file.File}})
		}
	}
	return in.list()
}

// tools lists the tools of the candidate's servers. Several runs may each have seen a part of one.
func tools(e *evidence.Evidence) []Tool {
	type identity struct {
		name string
		fact.Place
	}
	var order []identity
	found := map[identity]*inventory{}
	for _, run := range e.Reach.Runs {
		if !run.Live() {
			continue
		}
		for _, tool := range run.Tools {
			id := identity{tool.Name, tool.Place}
			if found[id] == nil {
				found[id], order = newInventory(), append(order, id)
			}
			evidence.ToolAbilities(tool, found[id].add)
		}
	}
	var list []Tool
	for _, id := range order {
		list = append(list, Tool{Name: id.name, File: id.File, Line: id.Line, Capabilities: found[id].list()})
	}
	return list
}
