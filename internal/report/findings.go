package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"trustwarden/redflags"
	"trustwarden/vet"
)

// Findings writes findings grouped by rule. Those that decide the verdict get
// the room, and lighter ones are only named.
func (p *Page) Findings(findings []redflags.Finding, sha string) {
	if len(findings) == 0 {
		p.Heading("Findings", "none")
		return
	}
	verdict, note := vet.Decide(findings), ""
	if verdict == vet.Conditional && !p.Verbose {
		note = "conditional: each has a term of the same name"
	}
	p.Heading("Findings", note)
	var shown []redflags.Finding
	for _, alike := range groupBy(findings, func(f redflags.Finding) string { return string(f.Severity) }) {
		switch severity := alike[0].Severity; {
		case p.Verbose || severity.Rank() >= max(verdict.Rank(), redflags.Hold.Rank()):
			for _, group := range byRule(alike) {
				shown = append(shown, p.rule(group, verdict != vet.Fail)...)
			}
		case severity == redflags.Conditional && verdict == vet.Conditional:
			p.conditions(alike)
		case severity == redflags.Hold:
			for _, group := range byRule(alike) {
				p.named(group)
			}
		default:
			p.named(alike)
		}
	}
	// It names only what was shown, so that nobody accepts what they have not seen.
	if command := acceptCommand(p.Rerun, sha, shown); command != "" && verdict == vet.Hold {
		p.Heading("To accept", "read each finding, then put why it is safe in place of "+ReasonPlaceholder)
		p.Commands(2, command)
	}
}

const severityColumn = len("conditional  ")

func (p *Page) ruleLine(severity redflags.Severity, rules string, spans ...Span) {
	p.Item(2, severityTone(severity).Of(string(severity)), severityColumn, append([]Span{Strong.Of(rules + ":")}, spans...)...)
}

// conditions lets one finding stand for each rule, and quotes the riskiest of
// them. All that nothing reaches shares a line.
func (p *Page) conditions(findings []redflags.Finding) {
	reached := slices.DeleteFunc(slices.Clone(findings), func(f redflags.Finding) bool { return f.Unreached })
	groups, quoted := byRule(reached), redflags.Finding{}
	for _, group := range groups {
		if f := group[0]; telling(f.Snippet) && (quoted.Snippet == nil || f.Risk.Rank() > quoted.Risk.Rank()) {
			quoted = f
		}
	}
	for _, group := range groups {
		f := group[0]
		p.bullet(Caution.Of(f.Rule+":"), Plain.Of(f.Message), p.places(group))
		if f.Rule == quoted.Rule {
			p.Quote(4, quoted.Snippet.Text)
		}
	}
	if rest := slices.DeleteFunc(findings, func(f redflags.Finding) bool { return !f.Unreached }); len(rest) > 0 {
		p.bullet(Caution.Of(rulesOf(rest)+":"), Plain.Of("in tests or other code that nothing reaches"), p.places(rest))
	}
}

// telling reports whether a snippet is worth its room: short, and more than the line that opens a block.
func telling(s *redflags.Snippet) bool {
	const longest = 120
	return s != nil && len(s.Text) <= longest && strings.TrimRight(s.Text, "{[:") == s.Text
}

// named gives findings of one severity a single entry: their rules, and where to start.
func (p *Page) named(findings []redflags.Finding) {
	switch f, rules := findings[0], rulesOf(findings); {
	case rules != f.Rule:
		p.ruleLine(f.Severity, rules, Faint.Of(Count(len(findings), "finding")))
		p.capped = true
	case f.Unreached:
		p.ruleLine(f.Severity, rules, Plain.Of("in code that nothing reaches"), p.places(findings))
	default:
		p.ruleLine(f.Severity, rules, Plain.Of(f.Message), p.places(findings))
	}
}

func rulesOf(findings []redflags.Finding) string {
	return strings.Join(distinct(findings, func(f redflags.Finding) string { return f.Rule }), ", ")
}

// places says where the first of some findings is, and counts the others.
func (p *Page) places(findings []redflags.Finding) Span {
	where := Place(findings[0].File, findings[0].Line)
	if len(findings) > 1 {
		where, p.capped = strings.TrimSpace(fmt.Sprintf("%s and %d more", where, len(findings)-1)), true
	}
	return aside(where)
}

// rule writes the findings of one rule and returns those that it showed. A
// candidate that fails gets no advice on clearing its holds.
func (p *Page) rule(group []redflags.Finding, advise bool) []redflags.Finding {
	const few = 4
	rule, _ := redflags.Lookup(group[0].Rule)
	p.ruleLine(group[0].Severity, group[0].Rule, Faint.Of(rule.Summary))
	shown := group[:p.shown(len(group), few)]
	p.Capped(4, len(group), few, func(i int) {
		f := shown[i]
		p.finding(f, advise && vet.Readable(f))
		// Findings that one thing clears share the line that says so.
		if last := i == len(shown)-1; advise && f.Clears != "" && f.Severity == redflags.Hold && (last || shown[i+1].Clears != f.Clears) {
			p.Item(4, Warning.Of("to clear"), len("to clear  "), Plain.Of(f.Clears))
		}
	})
	return shown
}

func (p *Page) finding(f redflags.Finding, withID bool) {
	var spans []Span
	if f.File != "" {
		spans = append(spans, Code.Of(Place(f.File, f.Line)+":"))
	}
	spans = append(spans, Plain.Of(f.Message))
	if f.Unreached {
		spans = append(spans, aside("nothing reaches this code"))
	}
	if len(f.Also) > 0 {
		spans = append(spans, Faint.Of("(also at "+p.List(distinct(f.Also, strconv.Itoa), 3)+")"))
	}
	if len(f.Hits) > 0 && !f.Is(redflags.ScannerHit) {
		spans = append(spans, Faint.Of("("+p.List(distinct(f.Hits, func(h redflags.Hit) string { return h.Scanner }), 3)+" flagged it too)"))
	}
	if p.Verbose {
		spans = append(spans, Faint.Of(fmt.Sprintf("[%s risk]", f.Risk)))
	}
	p.Hanging(4, spans...)
	if f.Snippet != nil {
		p.Quote(6, f.Snippet.Text)
	}
	const column = len("id ")
	if way := steps(f); way != nil {
		places := distinct(way[:len(way)-1], func(at redflags.Location) string { return Place(at.File, at.Line) })
		p.Line(6, Faint.Of("reached from "+strings.Join(places, ", through ")))
	}
	if places := distinct(f.Hits, func(h redflags.Hit) string { return Place(h.File, h.Line) }); len(places) > 1 {
		p.Item(6, Faint.Of("at"), column, Faint.Of(p.List(places, 3)))
	}
	if withID || p.Verbose {
		p.Item(6, Faint.Of("id"), column, Faint.Of(f.ID))
	}
}
