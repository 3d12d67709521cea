package engine

import (
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

var capabilityOrder = []string{"network", "credential", "unpinned", "write", "permission", "exec", "opaque"}

// capabilities lists each thing that the candidate can do once, where it first does it.
func capabilities(e *evidence.Evidence) []Capability {
	list := []Capability{}
	seen := map[[2]string]bool{}
	add := func(kind, subject string, chain []fact.Place) {
		if key := [2]string{kind, subject}; !seen[key] && subject != "" {
			seen[key] = true
			last := chain[len(chain)-1]
			c := Capability{Kind: kind, Subject: e.Redactor.Redact(subject), File: last.File, Line: last.Line}
			for _, step := range chain {
				c.Chain = append(c.Chain, redflags.Location(step))
			}
			list = append(list, c)
		}
	}
	for _, run := range e.Reach.Runs {
		evidence.Abilities(run, add)
	}
	for _, grant := range e.Surfaces.Grants {
		if grant.Role.Outweighs(ledger.Dormant) {
			add("permission", grant.Subject, []fact.Place{{File: grant.File, Line: grant.Line}})
		}
	}
	for _, loose := range e.Surfaces.Loose {
		if loose.Role == ledger.Runtime {
			add("unpinned", loose.Name, []fact.Place{{File: loose.File, Line: loose.Line}})
		}
	}
	sent := map[string]bool{}
	for _, c := range list {
		if name, _, ok := strings.Cut(c.Subject, " to "); ok && c.Kind == "credential" {
			sent[name] = true
		}
	}
	list = slices.DeleteFunc(list, func(c Capability) bool { return c.Kind == "credential" && sent[c.Subject] })
	slices.SortStableFunc(list, func(a, b Capability) int {
		return slices.Index(capabilityOrder, a.Kind) - slices.Index(capabilityOrder, b.Kind)
	})
	return list
}
