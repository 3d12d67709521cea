package revet

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/flow/reach"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/vet"
)

func gainsAndLosses(from, to *vet.Report, edits []*edit) (gained, lost []Ability) {
	if len(edits) == 0 {
		return []Ability{}, []Ability{}
	}
	older, newer := profileOf(from), profileOf(to)
	for _, e := range edits {
		if e.Was != "" {
			older.other[e.Was], newer.other[e.File] = e.File, e.Was
		}
	}
	return append(newer.beyond(older), newer.unreadBeyond(older)...), older.beyond(newer)
}

// A tally gathers abilities, each once.
type tally struct {
	list []Ability
	seen map[[3]string]bool
}

// add leaves out programs that are known to stay on the machine: one more is a
// change to read, but nothing new can happen by it.
func (t *tally) add(a Ability) {
	key := [3]string{a.Kind, a.Subject, a.Entry}
	if !t.seen[key] && !t.seen[[3]string{a.Kind, a.Subject}] && a.Kind != "exec" && a.Subject != "" {
		t.seen[key], t.list = true, append(t.list, a)
		t.seen[[3]string{a.Kind, implied(a.Subject), a.Entry}] = true
	}
}

// implied returns the credential of "NAME to HOST": to send one is also to read it.
func implied(subject string) string {
	name, _, _ := strings.Cut(subject, " to ")
	return name
}

// beyond returns what p can do and other cannot: as a whole, and then from each entry point.
func (p *profile) beyond(other *profile) []Ability {
	t := &tally{list: []Ability{}, seen: map[[3]string]bool{}}
	had := map[[2]string]bool{}
	for _, c := range other.Capabilities {
		had[[2]string{c.Kind, c.Subject}], had[[2]string{c.Kind, implied(c.Subject)}] = true, true
	}
	for _, c := range p.Capabilities {
		if !had[[2]string{c.Kind, p.there(c.Subject)}] {
			t.add(ability(c.Kind, c.Subject, c.Chain...))
		}
	}
	p.looseBeyond(t, other)
	twins := map[[3]string]*entry{}
	for _, e := range other.entries {
		twins[[3]string{e.kind, e.name, e.matcher}] = e
	}
	for _, e := range p.entries {
		p.entryBeyond(t, e, cmp.Or(twins[[3]string{e.kind, p.there(e.name), e.matcher}], twins[[3]string{e.kind, e.name, e.matcher}]), other)
	}
	return t.list
}

// looseBeyond adds what a manifest has the host fetch from outside the pin. No
// code does that, so it is among the findings and not the capabilities.
func (p *profile) looseBeyond(t *tally, other *profile) {
	isLoose := func(f redflags.Finding) bool {
		return f.Severity != redflags.Note && f.Is(redflags.UnpinnedAction, redflags.UnpinnedSource, redflags.UnvettedDependency)
	}
	had := map[string]bool{}
	for _, f := range other.Findings {
		had[f.Subject] = had[f.Subject] || isLoose(f)
	}
	for _, f := range p.Findings {
		if isLoose(f) && !had[f.Subject] {
			t.add(ability("unpinned", f.Subject, redflags.Location{File: f.File, Line: f.Line}))
		}
	}
}

func (p *profile) entryBeyond(t *tally, e, twin *entry, other *profile) {
	last := e.points[len(e.points)-1]
	declared := redflags.Location{File: last.File, Line: last.Line}
	switch {
	case twin == nil:
		t.add(ability("entry", e.label(), declared))
		return
	case len(e.points) > len(twin.points):
		t.add(ability("entry", "another "+e.label(), declared))
	case e.ambient > twin.ambient:
		t.add(ability("entry", e.label()+", without a condition", declared))
	}
	had := map[[2]string]bool{}
	for _, a := range twin.abilities {
		had[[2]string{a.Kind, a.Subject}] = true
	}
	if e.kind == string(reach.Script) {
		had = other.ofScripts
	}
	found := slices.DeleteFunc(slices.Clone(e.abilities), func(a Ability) bool { return had[[2]string{a.Kind, p.there(a.Subject)}] })
	for _, a := range append(found, p.reachBeyond(e, twin, other)...) {
		a.Entry = e.label()
		t.add(a)
	}
}

// unreadBeyond returns the files that nobody read and that other lacks. New
// bytes in one that could run count too; a picture that was redrawn does not.
func (p *profile) unreadBeyond(other *profile) []Ability {
	var found []Ability
	for _, f := range engine.EvidenceOf(p.Report).Files.Files {
		if f.Status == ledger.Read || f.Parent != nil || f.Via != nil {
			continue
		}
		is, _ := engine.EvidenceOf(p.Report).Tree.Find(f.File)
		was, existed := engine.EvidenceOf(other.Report).Tree.Find(p.there(f.File))
		if existed && (sameContent(was, is) || f.Inert && versionOf(engine.EvidenceOf(other.Report), was).read.Inert) {
			continue
		}
		found = append(found, ability("unread", f.File, redflags.Location{File: f.File}))
	}
	return found
}
