package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/redflags"
	"trustwarden/revet"
)

// RevetText writes what was gained, what was lost and what is left to read, and then the vet of the new commit.
func RevetText(w io.Writer, r *revet.Report, opts Options) error {
	p := NewPage(w, opts)
	p.headline(r.Report)
	drift := []Span{Strong.Of(string(r.Drift) + ":"), Plain.Of(driftMeaning(r.Drift))}
	if p.Verbose {
		p.field("drift", drift...)
		p.candidate(r.Report)
		p.field("from", Plain.Of(r.From))
		p.field("trees", Plain.Of(fmt.Sprintf("%.12s -> %.12s", r.TreeFrom, r.TreeTo)))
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

func driftMeaning(d revet.Drift) string {
	return map[revet.Drift]string{
		revet.Identical:  "none of the shipped files has changed",
		revet.Docs:       "only what nothing runs or loads has changed",
		revet.Content:    "code, config or what the model reads has changed",
		revet.Capability: "it can do something new",
	}[d]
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
