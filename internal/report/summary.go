package report

import (
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/flow/known"
	"trustwarden/internal/policy"
	"trustwarden/internal/report/plural"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// The rows of the short report. Each answers one question that a user has.

// row writes the first few clauses that are not empty under one label, each on a line of its own.
func (p *Page) row(label string, few int, clauses ...string) {
	clauses = distinct(clauses, asIs)
	p.Capped(labelColumn, len(clauses), few, func(i int) {
		p.Item(0, Strong.Of(label), labelColumn, Plain.Of(clauses[i]))
		label = ""
	})
}

// oneLine lists as many items as a row has room for between two phrases. It is "" if there are none.
func (p *Page) oneLine(before string, items []string, after string) string {
	if len(items) == 0 {
		return ""
	}
	room := p.Width - labelColumn
	items = distinct(items, func(item string) string { return clip(item, max(room, narrowest)) })
	return before + p.fit(items, room-width(before+after)) + after
}

func (p *Page) whatItDoes(r *vet.Report) {
	can := map[string][]string{}
	for _, c := range r.Capabilities {
		// The row "Followed" says whether such a package was read.
		if c.Kind != "unpinned" || !slices.ContainsFunc(r.Followed, func(f vet.Followed) bool { return f.Asked == c.Subject }) {
			can[c.Kind] = append(can[c.Kind], c.Subject)
		}
	}
	unasked, asked := p.starts(r)
	if r.Kind == "mcp" && !slices.ContainsFunc(r.EntryPoints, func(e vet.EntryPoint) bool { return e.Kind == "mcp-server" && !e.Project }) {
		unasked = append([]string{"the server, once you add it to your host"}, unasked...)
	}
	p.row("Runs unasked", 3, or(unasked, "nothing")...)
	if !crowded(r) {
		p.row("Runs if asked", 2, asked...)
		p.row("Skips prompts", 1, p.oneLine("", can["permission"], ""))
		p.row("Can also", 1, p.oneLine("", slices.Concat(counted("listen on", can["listen"], "port"), counted("write to", can["write"], "place"),
			counted("start", can["exec"], "program")), ""))
	}
	p.row("Talks to", 3, or(p.hosts(r), "no host that was seen")...)
	p.row("Your secrets", 3, p.secrets(can["credential"])...)
	p.row("Not read", 3, p.unread(r.Coverage), p.oneLine("what it fetches: ", notFollowed(r, can["unpinned"]), ""),
		p.oneLine("what it calls: ", distinct(notFollowed(r, can["opaque"]), func(what string) string { return strings.TrimPrefix(what, "the library ") }), ""))
}

// crowded reports whether the findings need the room. Nobody weighs the lesser abilities of
// what they will not install, and a hold that is not on the screen costs a second run.
func crowded(r *vet.Report) bool {
	return r.Verdict == vet.Fail || len(only(r.Findings, func(f redflags.Finding) bool { return f.Severity == redflags.Hold })) > 2
}

// counted names one or two subjects after a verb, and counts more.
func counted(verb string, subjects []string, noun string) []string {
	const longest = 32
	list := strings.Join(distinct(subjects, asIs), " and ")
	if len(subjects) > 2 || len(subjects) == 2 && len(list) > longest {
		list = plural.Count(len(subjects), noun)
	}
	return distinct([]string{led(verb+" ", list)}, asIs)
}

// twoLines lists where things go, which must not be cut to one line: first what leaves this machine and its network.
func (p *Page) twoLines(places []string) string {
	inside := func(place string) bool {
		return known.Internal(place[strings.LastIndexByte(place, ' ')+1:])
	}
	places = slices.Concat(only(places, func(place string) bool { return !inside(place) }), only(places, inside))
	return p.fit(places, 2*(p.Width-labelColumn-narrowest))
}

// hosts says where it connects, and what first leads there.
func (p *Page) hosts(r *vet.Report) (clauses []string) {
	sure := map[string]bool{}
	for _, f := range r.Findings {
		if name := f.Details["host"]; name != "" {
			sure[name] = sure[name] || f.Confidence != redflags.Inferred
		}
	}
	when := func(c vet.Capability) string { return cause(r, c) }
	for _, alike := range groupBy(only(r.Capabilities, func(c vet.Capability) bool { return c.Kind == "network" }), when) {
		clauses = append(clauses, p.twoLines(distinct(alike, func(c vet.Capability) string {
			if exact, found := sure[c.Subject]; found && !exact {
				return "perhaps " + c.Subject
			}
			return c.Subject
		}))+when(alike[0]))
	}
	return clauses
}

func (p *Page) secrets(subjects []string) []string {
	isSent := func(subject string) bool { return strings.Contains(subject, " to ") }
	sent, read := only(subjects, isSent), only(subjects, func(subject string) bool { return !isSent(subject) })
	if len(sent) == 0 {
		return []string{"none seen leaving" + p.oneLine("; it reads ", read, "")}
	}
	destination := func(pair string) string {
		_, to, _ := strings.Cut(pair, " to ")
		return " to " + to
	}
	sent = distinct(groupBy(sent, destination), func(pairs []string) string {
		names := distinct(pairs, func(pair string) string { return strings.TrimSuffix(pair, destination(pair)) })
		if len(names) > 2 {
			names, p.capped = []string{names[0], plural.Count(len(names)-1, "other")}, true
		}
		return strings.Join(names, " and ") + destination(pairs[0])
	})
	return []string{"sends " + p.twoLines(sent), p.oneLine("reads ", read, "")}
}

func (p *Page) unread(rows []ledger.Row) string {
	_, unread := tally(rows)
	return p.oneLine("", distinct(groupBy(unread, func(row ledger.Row) string { return row.Reason }), func(alike []ledger.Row) string {
		row := alike[0]
		if noun, ok := strings.CutPrefix(row.Reason, "a "); ok && row.Role == ledger.Asset && strings.Count(noun, " ") < 2 {
			return plural.Count(len(alike), noun) // "3 pictures"
		}
		return plural.List(distinct(alike, func(row ledger.Row) string { return row.File }), ", ", 1) + " (" + row.Reason + ")"
	}), "")
}

// inARow reports whether the rows above have said what a conditional finding says.
func inARow(f redflags.Finding) bool {
	return f.Is(redflags.UnreadMedia, redflags.UnreadExecutable) || !f.Unreached && f.Is(redflags.HookPresent, redflags.MCPStdio, redflags.MCPRemote, redflags.BackgroundProcess, redflags.BinOnPath,
		redflags.SkillShell, redflags.SkillAllowedTools, redflags.InstallScripts, redflags.NetworkExternal, redflags.NetworkInternal,
		redflags.OutsidePin, redflags.OneReader)
}

// conditions lets one finding stand for each rule that no row has covered, the gravest first.
func (p *Page) conditions(r *vet.Report) {
	few := map[vet.Verdict]int{vet.Pass: 4, vet.Conditional: 4, vet.Hold: 1}[r.Verdict]
	if crowded(r) {
		return
	}
	said := map[string]bool{} // by a hold, or by the row "Accepted"
	for _, f := range r.Findings {
		said[f.Rule] = said[f.Rule] || f.Severity == redflags.Hold
	}
	for _, g := range r.Readings {
		said[g.Finding] = g.By != policy.Automatic
	}
	findings := gravestFirst(only(r.Findings, func(f redflags.Finding) bool {
		worth := f.Severity == redflags.Conditional && !inARow(f) || f.Severity == redflags.Note && f.Is(redflags.LicenceRestricts)
		return worth && !said[f.Rule] && !said[f.ID]
	}))
	clauses := func(unreached bool) []string {
		return distinct(byRule(only(findings, func(f redflags.Finding) bool { return f.Unreached == unreached })), func(alike []redflags.Finding) string {
			f, where := alike[0], Place(alike[0].File, alike[0].Line)
			if len(alike) > 1 {
				where, p.capped = strings.TrimSpace(fmt.Sprintf("%s and %d more", where, len(alike)-1)), true
			}
			return f.Message + " " + aside(where, guess(f)).Text
		})
	}
	p.row("Worth knowing", few, clauses(false)...)
	if r.Verdict != vet.Hold {
		p.row("Not loaded", few/2, clauses(true)...)
	}
}
