package revet

import (
	"cmp"

	"trustwarden/internal/engine"
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// A profile is what one commit can do, with no line number in any key, so that
// moved code compares equal.
type profile struct {
	*vet.Report
	entries []*entry
	// other gives the path that a renamed file has in the other commit.
	other map[string]string
	// ofScripts is what any script can do. The agent runs them all on the same
	// footing, so code that moves from one to another gains nothing.
	ofScripts map[[2]string]bool
}

// An entry is the entry points that start at the same moment under the same name.
type entry struct {
	kind, name, matcher string
	points              []vet.EntryPoint
	ambient             int // how many of them nothing narrows or gates
	abilities           []Ability
}

func profileOf(r *vet.Report) *profile {
	p := &profile{Report: r, other: map[string]string{}, ofScripts: map[[2]string]bool{}}
	runs := map[fact.Place][]*reach.Run{}
	for _, run := range engine.EvidenceOf(r).Reach.Runs {
		at := run.Place
		if run.Kind == reach.Quoted && len(run.Reached) > 0 {
			at = fact.Place{File: run.Reached[0].File}
		}
		runs[at] = append(runs[at], run)
	}
	known := map[[3]string]*entry{}
	for _, point := range r.EntryPoints {
		counted := map[*entry]bool{}
		for _, run := range runs[fact.Place{File: point.File, Line: point.Line}] {
			if run.Entry != nil && run.Entry.Name != point.Name {
				continue
			}
			key := [3]string{point.Kind, point.Name, matcherOf(run)}
			if point.Line == 0 { // a file that is its own entry point
				key[1] = point.File
			}
			if known[key] == nil {
				known[key] = &entry{kind: key[0], name: key[1], matcher: key[2]}
				p.entries = append(p.entries, known[key])
			}
			e := known[key]
			if !counted[e] || run.Entry != nil { // a manifest on one line declares all its hooks there
				counted[e], e.points = true, append(e.points, point)
			}
			e.take(run)
		}
	}
	for _, e := range p.entries {
		for _, a := range e.abilities {
			if e.kind == string(reach.Script) {
				p.ofScripts[[2]string{a.Kind, a.Subject}] = true
			}
		}
	}
	return p
}

// matcherOf says which calls a hook fires on.
func matcherOf(run *reach.Run) string {
	if run.Entry == nil || run.Entry.Hook == nil || run.Entry.Hook.Matcher == "*" {
		return ""
	}
	return run.Entry.Hook.Matcher
}

func (e *entry) take(run *reach.Run) {
	if run.Entry != nil && run.Entry.Hook != nil && !run.Entry.Hook.Filtered && !run.Gated {
		e.ambient++
	}
	evidence.Abilities(run, func(kind, subject string, chain []fact.Place) {
		way := make([]redflags.Location, len(chain))
		for i, step := range chain {
			way[i] = redflags.Location(step)
		}
		e.abilities = append(e.abilities, ability(kind, subject, way...))
	})
}

func ability(kind, subject string, chain ...redflags.Location) Ability {
	last := chain[len(chain)-1]
	return Ability{Kind: kind, Subject: subject, File: last.File, Line: last.Line, Chain: chain}
}

func (e *entry) label() string {
	if e.matcher != "" {
		return e.kind + " " + e.name + " on " + e.matcher
	}
	return e.kind + " " + e.name
}

func (p *profile) there(file string) string { return cmp.Or(p.other[file], file) }
