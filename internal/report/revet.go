package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/redflags"
	"trustwarden/revet"
	"trustwarden/vet"
)

// RevetText writes what was gained, what was lost and what is left to read, and then the vet of the new commit.
func RevetText(w io.Writer, r *revet.Report, opts Options) error {
	p := NewPage(w, opts)
	p.headline(r.Report)
	drift := []Span{Strong.Of(string(r.Drift) + ":"), Plain.Of(driftMeaning(r.Drift))}
	if p.Verbose {
		p.Field("drift", drift...)
		p.candidate(r.Report)
		p.Field("from", Plain.Of(r.From))
		p.Field("trees", Plain.Of(fmt.Sprintf("%.12s -> %.12s", r.TreeFrom, r.TreeTo)))
		p.followed(r.Followed)
	} else {
		p.Item(0, Strong.Of("Drift"), labelColumn, append(drift, Plain.Of("since "+shortPin(r.From)))...)
		p.followedRows(r.Report)
		p.conditions(r.Report)
		p.whoRead(r.Report)
	}
	p.abilities("Gained", r.Gained, Warning)
	p.abilities("Lost", r.Lost, Plain)
	whole := p.changes(r)
	if p.Verbose {
		return p.finish(r.Report, r.Findings, nil)
	}
	// The list of changes stands for their findings. They can be accepted at once, if it names them all.
	var listed []redflags.Finding
	if whole && len(unreadChanges(r)) > 0 {
		all := redflags.UnreadChange.At(redflags.Location{}, "", "")
		all.ID = all.Rule // which --accept takes for every change
		listed = append(listed, all)
	}
	return p.finish(r.Report, only(r.Findings, func(f redflags.Finding) bool { return !isUnreadChange(f) }), listed)
}

func isUnreadChange(f redflags.Finding) bool {
	return f.Is(redflags.UnreadChange) && f.Severity == redflags.Hold
}

func driftMeaning(d revet.Drift) string {
	return map[revet.Drift]string{
		revet.Identical:  "none of the shipped files has changed",
		revet.Docs:       "only what nothing runs or loads has changed",
		revet.Content:    "code, config or what the model reads has changed",
		revet.Capability: "it can do something new",
	}[d]
}

func abilityLabel(kind string) string {
	if label := map[string]string{"entry": "entry point", "reach": "run the file", "unread": "unread file"}[kind]; label != "" {
		return label
	}
	return abilities([]vet.Capability{{Kind: kind}})[0].label
}

func way(a revet.Ability, quote func(string) string) string {
	return cmp.Or(chain(redflags.Finding{File: a.File, Line: a.Line, Chain: a.Chain}, quote), quote(Place(a.File, a.Line)))
}

func (p *Page) abilities(title string, list []revet.Ability, tone Tone) {
	if len(list) == 0 {
		return
	}
	p.Heading(title, "")
	p.Capped(2, len(list), 6, func(i int) {
		a := list[i]
		spans := []Span{Strong.Of(a.Subject)}
		if a.Entry != "" {
			spans = append(spans, Plain.Of("from "+a.Entry))
		}
		if at := way(a, asIs); at != a.Subject {
			spans = append(spans, Faint.Of("("+at+")"))
		}
		p.Item(2, tone.Of(abilityLabel(a.Kind)), labelColumn, spans...)
	})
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

// RevetMarkdown writes a revet's report for a pull request or a job summary.
func RevetMarkdown(w io.Writer, r *revet.Report, opts Options) error {
	d := &Document{Options: opts}
	d.opening(r.Report)
	d.Block("From %s, commit %s to %s, tree %s to %s.", inert.MarkdownCode(r.Source),
		inert.MarkdownCode(r.From), inert.MarkdownCode(r.To), inert.MarkdownCode(r.TreeFrom), inert.MarkdownCode(r.TreeTo))
	d.Block("The drift is **%s**: %s.", r.Drift, driftMeaning(r.Drift))
	d.abilities("Gained", r.Gained)
	d.abilities("Lost", r.Lost)
	held := unreadChanges(r)
	d.Table([]string{"File", "Change", "About", "Left to read"}, len(r.Changes), func(i int) []string {
		c := r.Changes[i]
		return []string{inert.MarkdownCode(c.File), c.Change, inert.Markdown(changeFacts(c)), cmp.Or(inert.MarkdownCode(held[c.File].ID), "no")}
	})
	for _, c := range r.Changes {
		if c.Diff != nil {
			d.Block("Untrusted text, from %s:", inert.MarkdownCode(c.File))
			d.Block("%s", inert.MarkdownBlock("diff", strings.TrimSuffix(c.Diff.Text, "\n")))
		}
	}
	return d.finish(w, r.Report)
}

func (d *Document) abilities(title string, list []revet.Ability) {
	d.Table([]string{title, "What", "From", "Where"}, len(list), func(i int) []string {
		a := list[i]
		return []string{abilityLabel(a.Kind), inert.MarkdownCode(a.Subject), inert.MarkdownCode(a.Entry), way(a, inert.MarkdownCode)}
	})
}

// RevetSARIF is [SARIF] of the new commit, with the drift among the run's properties.
func RevetSARIF(w io.Writer, r *revet.Report, opts Options) error {
	return writeSARIF(w, r.Report, opts, map[string]any{"from": r.From, "drift": r.Drift, "gained": r.Gained, "lost": r.Lost})
}

// RevetBrief is [Brief] with the drift and the first few gains.
func RevetBrief(w io.Writer, r *revet.Report, opts Options) error {
	const few, columns = 5, 60
	b := newBrief(r.Report, opts)
	b.Next = strings.Replace(b.Next, "vet again with", "revet again with", 1)
	b.driftBrief = &driftBrief{From: r.From, Drift: r.Drift, Changes: len(r.Changes), Gained: []string{}}
	for _, a := range r.Gained[:min(few, len(r.Gained))] {
		b.Gained = append(b.Gained, a.Kind+" "+clip(inert.Terminal(a.Subject), columns))
	}
	b.Omitted += len(r.Gained) - len(b.Gained)
	return b.write(w)
}

type driftBrief struct {
	From    string      `json:"from"`
	Drift   revet.Drift `json:"drift"`
	Changes int         `json:"changes"`
	Gained  []string    `json:"gained"`
}
