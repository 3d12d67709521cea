// Package show renders the gate's reports: for a terminal, a pull request and code scanning.
package show

import (
	"io"
	"slices"
	"strings"

	"trustwarden/internal/gate"
	"trustwarden/internal/policy"
	"trustwarden/internal/report"
	"trustwarden/internal/report/inert"
	"trustwarden/redflags"
)

// Text writes a report for a person at a terminal, or reading a CI log. Both
// show its end, so what needs attention comes last.
func Text(w io.Writer, r *gate.Report, opts report.Options) error {
	p := report.NewPage(w, opts)
	word := report.Good.Of("PASS")
	if !r.Passes {
		word = report.Danger.Of("FAIL")
	}
	p.Banner(word, headline(r))
	if r.Sent > 0 {
		p.Line(0, report.Faint.Of(setting(r, func(name string) string { return name })))
	}
	if len(r.Uncommitted) > 0 {
		const few = 3
		p.Hanging(0, report.Caution.Of("Read from the checkout, and not yet committed:"), report.Plain.Of(p.List(r.Uncommitted, few)))
	}
	if len(r.Entries) > 0 {
		p.Blank()
	}
	results := worstFirst(r.Entries)
	for _, e := range slices.Backward(results) {
		entryText(p, e)
	}
	if len(r.Reverted) > 0 {
		p.Heading("In the checkout", "review this and commit it")
		for _, line := range r.Reverted {
			p.Hanging(2, report.Plain.Of(line))
		}
	}
	if len(results) == 0 {
		return p.Flush()
	}
	worst := results[0]
	if attention(worst) == 0 {
		return p.Close(word, "nothing needs your review", nil)
	}
	var names []string
	for _, e := range results {
		if attention(e) == attention(worst) {
			names = append(names, e.Name)
		}
	}
	const few = 3
	if worst.Passes {
		return p.Close(word, "a person should review "+p.List(names, few), nil)
	}
	return p.Close(word, "the gate stops "+p.List(names, few)+". To see all about "+worst.Name, report.Running(inert.ShellLine(worst.Reproduce)))
}

// entryText writes an entry's row, and under it only what a person must look at.
func entryText(p *report.Page, e gate.Result) {
	const few, column = 3, len("CONDITIONAL  ")
	p.Item(0, report.VerdictTone(e.Verdict).Of(verdictWord(e)), column, report.Strong.Of(e.Name), report.Faint.Of("("+strings.Join(remarks(e), ", ")+")"))
	if d := e.Drift; d != nil && (p.Verbose || attention(e) > 0 || len(d.Gained) > 0) {
		line := "drift: " + driftLine(d, func(text string) string { return text })
		if len(d.Gained) > 0 {
			line += "; gained " + p.List(d.Gained, few)
		}
		p.Hanging(column, report.Plain.Of(line))
	}
	findings := deciding(e)
	if p.Verbose {
		findings = e.Findings
	}
	room := few
	if e.Passes {
		room = 1
	}
	p.Capped(column, len(findings), room, func(i int) {
		f := findings[i]
		label := f.Rule
		if f.Severity == redflags.Hold {
			label = "id " + f.ID // which gate accept takes
		}
		p.Hanging(column, report.Plain.Of(f.Message), report.Faint.Of(placeOf(f)), report.Guess(f), report.Faint.Of("["+label+"]"))
		if f.Snippet != nil && (i == 0 && !policy.IsOpen(f) || p.Verbose) {
			p.Quote(column+2, f.Snippet.Text)
		}
	})
	if !e.Passes {
		p.Hanging(column, report.Strong.Of("Next:"), report.Plain.Of(nextStep(e)))
	}
	if !e.Passes && p.Verbose {
		p.Commands(column, inert.ShellLine(e.Reproduce))
	}
}

func remarks(e gate.Result) []string {
	list := []string{strings.TrimSpace(string(e.Kind) + " " + short(e.SHA))}
	if e.Cached {
		list = append(list, "cached")
	}
	if e.NeedsReview {
		list = append(list, "needs review")
	}
	return list
}
