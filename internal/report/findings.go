package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// gravestFirst orders findings by severity, then what is reached and attacks before the rest, then by risk.
func gravestFirst(findings []redflags.Finding) []redflags.Finding {
	attack := func(f redflags.Finding) int { return map[redflags.Nature]int{redflags.Attack: 1}[f.Nature] }
	reached := func(f redflags.Finding) int { return map[bool]int{false: 1}[f.Unreached] }
	return slices.SortedStableFunc(slices.Values(findings), func(a, b redflags.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), reached(b)-reached(a), attack(b)-attack(a), b.Risk.Rank()-a.Risk.Rank())
	})
}

// deciding writes as many of the findings that stop an install as the screen has room for, and returns them.
func (p *Page) deciding(r *vet.Report, findings []redflags.Finding) []redflags.Finding {
	stops := gravestFirst(only(findings, func(f redflags.Finding) bool { return f.Severity.Rank() >= redflags.Hold.Rank() }))
	// Under a FAIL, a hold gets room only for what it says about the maker.
	minor := func(f redflags.Finding) bool {
		return r.Verdict == vet.Fail && f.Severity == redflags.Hold && f.Nature != redflags.Attack
	}
	// Each rule gets a turn before any gets a second.
	groups, turn := byRule(stops), map[string]int{}
	for _, group := range groups {
		for i, f := range group {
			turn[f.ID] = i
		}
	}
	queue := slices.SortedStableFunc(slices.Values(only(stops, func(f redflags.Finding) bool { return !minor(f) })),
		func(a, b redflags.Finding) int { return turn[a.ID] - turn[b.ID] })
	const screen, ending = 38, 6 // lines
	n := min(1, len(queue))
	if r.Verdict == vet.Hold && len(queue) == 2 {
		n = 2 // one more is cheaper than a second run
	}
	for ; n < len(queue); n++ {
		trial := &Page{Options: p.Options, quote: p.quote}
		need := ending
		if n+1 == len(queue) {
			need += 1 + len(queue) // only once all are shown does the last command accept them, on a line each
		}
		if trial.stops(r, queue[:n+1]); p.lines()+trial.lines()+need > screen {
			break
		}
	}
	p.stops(r, queue[:n])
	if rest := slices.Concat(queue[n:], only(stops, minor)); len(rest) > 0 {
		// Not indented, since they need not be of the nature that the last heading names.
		p.Line(0, Faint.Of(fmt.Sprintf("And %d more: %s", len(rest), p.fit(distinct(rest, func(f redflags.Finding) string { return f.Rule }), p.Width-narrowest))))
		p.capped = true
	}
	return gravestFirst(queue[:n])
}

// stops writes findings under their nature, in plain words.
func (p *Page) stops(r *vet.Report, findings []redflags.Finding) {
	title := func(f redflags.Finding) string {
		switch fails := f.Severity != redflags.Hold; {
		case f.Nature == redflags.Attack && fails && guess(f) == "":
			return map[bool]string{true: "Theft", false: "An attack"}[isTheft(f)]
		case f.Nature == redflags.Attack:
			return "Could be an attack"
		case fails:
			return "Against " + policyName(r)
		case f.Is(redflags.ScannerHit):
			return "Alleged by another scanner"
		case f.Nature == redflags.Gap:
			return "Could not be checked"
		}
		return "Yours to decide: honest extensions do this too"
	}
	for _, alike := range groupBy(gravestFirst(findings), title) {
		p.Heading(title(alike[0]), "")
		for _, group := range byRule(alike) {
			p.rule(2, group, r.Verdict != vet.Fail)
		}
	}
}

const severityColumn = len("conditional  ")

// allFindings writes every finding, by rule.
func (p *Page) allFindings(findings []redflags.Finding) {
	p.Heading("Findings", map[bool]string{true: "none"}[len(findings) == 0])
	for _, group := range byRule(findings) {
		f := group[0]
		rule, _ := redflags.Lookup(f.Rule)
		p.Item(2, severityTone(f.Severity).Of(string(f.Severity)), severityColumn, Strong.Of(f.Rule+":"), Faint.Of(rule.Summary), aside(string(f.Nature)))
		p.rule(4, group, vet.Decide(findings) != vet.Fail)
	}
}

// rule writes the findings of one rule. A candidate that fails gets no advice on clearing its holds.
func (p *Page) rule(indent int, group []redflags.Finding, advise bool) {
	for i, f := range group {
		p.finding(indent, f)
		// Findings that one thing clears share the line that says so.
		if last := i == len(group)-1; advise && f.Clears != "" && f.Severity == redflags.Hold && (last || group[i+1].Clears != f.Clears) {
			p.Item(indent+2, Warning.Of("to clear"), len("to clear  "), Plain.Of(f.Clears))
		}
	}
}

func (p *Page) finding(indent int, f redflags.Finding) {
	notes := []string{guess(f), led("also at ", p.List(distinct(f.Also, strconv.Itoa), 3))}
	if f.Unreached {
		notes = append(notes, "nothing reaches this code")
	}
	if !f.Is(redflags.ScannerHit) {
		notes = append(notes, led("flagged too by ", p.List(distinct(f.Hits, func(h redflags.Hit) string { return h.Scanner }), 3)))
	}
	if places := distinct(f.Hits, func(h redflags.Hit) string { return Place(h.File, h.Line) }); len(places) > 1 {
		notes = append(notes, "at "+p.List(places, 3))
	}
	label := f.Rule
	if p.Verbose {
		label = string(f.Risk) + " risk"
	}
	var place Span
	if f.File != "" {
		place = Code.Of(Place(f.File, f.Line) + ":")
	}
	p.Hanging(indent, place, Plain.Of(f.Message), aside(notes...), Faint.Of("["+label+"]"))
	if f.Is(redflags.ReviewerFlag) && p.quote != nil {
		p.Quote(indent+2, p.quote(f, f.Line))
	}
	if f.Snippet != nil {
		p.Quote(indent+2, f.Snippet.Text)
	}
	if !p.Verbose {
		return
	}
	if way := steps(f); way != nil {
		places := distinct(way[:len(way)-1], func(at redflags.Location) string { return Place(at.File, at.Line) })
		p.Line(indent+2, Faint.Of("reached from "+strings.Join(places, ", through ")))
	}
	p.Item(indent+2, Faint.Of("id"), len("id "), Faint.Of(f.ID))
}

// quoter gives the candidate's own lines. The snippet of a reviewer's flag is what
// the model says of one, and nobody should accept a flag on that alone.
func quoter(r *vet.Report) func(f redflags.Finding, line int) string {
	quote := engine.Quoter(r)
	return func(f redflags.Finding, line int) string {
		if f.Is(redflags.ReviewerFlag) {
			f.Snippet = nil
		}
		return quote(f, line)
	}
}
