package revet

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/ledger"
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

// reachBeyond returns the files that e runs and its twin does not, except those
// that are made of lines which the twin ran from elsewhere.
func (p *profile) reachBeyond(e, twin *entry, other *profile) []Ability {
	reached := map[string]bool{}
	var texts []string
	for _, point := range twin.points {
		for _, file := range append([]string{point.File}, point.Reaches...) {
			if f := engine.EvidenceOf(other.Report).Files.Get(file); f != nil && !reached[file] {
				reached[file], texts = true, append(texts, f.Text)
			}
		}
	}
	var found []Ability
	var ran map[string]bool
	for _, point := range e.points {
		for _, file := range point.Reaches {
			if reached[p.there(file)] {
				continue
			}
			if ran == nil {
				ran = linesOf(texts...)
			}
			if !madeOf(engine.EvidenceOf(p.Report).Files.Get(file), ran) {
				found = append(found, ability("reach", file, redflags.Location{File: point.File, Line: point.Line}, redflags.Location{File: file}))
			}
		}
	}
	return found
}

func madeOf(f *files.File, lines map[string]bool) bool {
	if f == nil || f.Status != ledger.Read {
		return false
	}
	comment := "#"
	if f.Lang.IsJS() {
		comment = "//"
	}
	for line := range linesOf(f.Text) {
		if !lines[line] && !strings.HasPrefix(line, comment) && !isWrapping(line) {
			return false
		}
	}
	return true
}

// isWrapping reports whether a line only opens, closes or exports a function,
// as it takes to move code into a library.
func isWrapping(line string) bool {
	line = strings.TrimPrefix(strings.TrimPrefix(line, "export "), "async ")
	head, _, _ := strings.Cut(line, " ")
	switch {
	case head == "def":
		return strings.HasSuffix(line, ":")
	case head == "function" || strings.HasSuffix(head, "()"):
		return strings.HasSuffix(line, "{") && strings.Count(line, "{") == 1
	case head == "module.exports":
		return !strings.ContainsAny(line, "(`")
	}
	return strings.Trim(line, "});") == ""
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
