package report

import (
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/redflags"
	"trustwarden/revet"
)

func isUnreadChange(f redflags.Finding) bool {
	return f.Is(redflags.UnreadChange) && f.Severity == redflags.Hold
}

// unreadChanges returns the findings of the changes that still hold, by file.
func unreadChanges(r *revet.Report) map[string]redflags.Finding {
	held := map[string]redflags.Finding{}
	for _, f := range r.Findings {
		if isUnreadChange(f) {
			held[f.File] = f
		}
	}
	return held
}

// changes reports whether it named every change that is left to read.
func (p *Page) changes(r *revet.Report) (whole bool) {
	const few = 10
	held := unreadChanges(r)
	var left, others []revet.Change
	lines := 0
	for _, c := range r.Changes {
		if held[c.File].ID == "" {
			others = append(others, c)
		} else {
			left, lines = append(left, c), lines+c.Added+c.Removed
		}
	}
	slices.SortStableFunc(left, func(a, b revet.Change) int { return held[b.File].Risk.Rank() - held[a.File].Risk.Rank() })
	quoted := slices.ContainsFunc(r.Changes, func(c revet.Change) bool { return c.Diff != nil })
	note, most := plural.Count(lines, "line")+" in "+plural.Count(len(left), "file"), few
	if quoted {
		most = len(r.Changes)
	} else if lines > 0 {
		note += "; --diff shows them"
	}
	if len(left) > 0 {
		p.Heading("Left to read", note)
		p.Capped(2, len(left), most, func(i int) { p.change(left[i]) })
	}
	if len(others) > 0 {
		p.Heading("Changed, with nothing left to read", "")
		most := most
		if !quoted {
			most = 3
		}
		p.Capped(2, len(others), most, func(i int) { p.change(others[i]) })
	}
	return p.shown(len(left), most) == len(left)
}

func changeFacts(c revet.Change) string {
	facts := []string{string(c.Role), c.Mode}
	if c.Was != "" {
		facts = append(facts, "was "+c.Was)
	}
	if c.Added+c.Removed > 0 {
		facts = append(facts, fmt.Sprintf("+%d -%d", c.Added, c.Removed))
	}
	return strings.Join(distinct(facts, asIs), ", ")
}

func (p *Page) change(c revet.Change) {
	p.Item(2, Plain.Of(c.Change), len("modified  "), Code.Of(c.File), Faint.Of("("+changeFacts(c)+")"))
	if c.Diff != nil {
		p.Hunks(c.Diff.Text)
	}
}

// Hunks writes a unified diff. A line keeps its margin, and is folded and never
// clipped: whoever accepts a change must have been shown all of it.
func (p *Page) Hunks(hunks string) {
	for line := range strings.Lines(hunks) {
		tone := map[byte]Tone{'+': Good, '-': Danger, '@': Faint}[line[0]]
		text := inert.Terminal(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
		for lead := "| "; text != ""; lead = "| \\ " {
			var row string
			row, text = cut(text, max(p.Width-4-len(lead), narrowest))
			p.verbatim(4, tone, lead+row)
		}
	}
}
