package show

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"trustwarden/internal/files/secret"
	"trustwarden/internal/gate"
	"trustwarden/internal/report"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/redflags"
)

// span is how all foreign text reaches a pull request: in a code span that it
// cannot close, on one line, and cut short. A saved report is foreign throughout.
func span(text string) string {
	const longest = 300
	text = strings.Map(func(r rune) rune {
		if strings.ContainsRune("|[]<>`", r) || unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, secret.ByFormat(text))
	runes := []rune(inert.Terminal(strings.Join(strings.Fields(text), " ")))
	switch {
	case len(runes) == 0:
		return ""
	case len(runes) > longest:
		runes = append(runes[:longest], '…')
	}
	return "`" + string(runes) + "`"
}

// Summary writes a report as Markdown, for a job's summary page.
func Summary(w io.Writer, r *gate.Report, opts report.Options) error {
	d := &report.Document{Options: opts}
	word := "passes"
	if !r.Passes {
		word = "fails"
	}
	d.Block("## trustwarden gate: %s", word)
	d.Block("%s %s", headline(r), setting(r, span))
	d.Block("%s.", d.Stamp(span(r.Version)))
	results := worstFirst(r.Entries)
	d.Table([]string{"Entry", "Pin", "Verdict", "Why", "The pin gained"}, len(results), func(i int) []string {
		e, why := results[i], ""
		if findings := deciding(e); len(findings) > 0 {
			why = span(findings[0].Rule + ": " + findings[0].Message + " " + placeOf(findings[0]))
		}
		return []string{span(e.Name), span(short(e.SHA)), standing(e), why, gained(e.Drift)}
	})
	d.Table([]string{"In the checkout"}, len(r.Reverted), func(i int) []string { return []string{span(r.Reverted[i])} })
	return d.Flush(w)
}

func gained(d *gate.Drift) string {
	const few = 5
	switch {
	case d == nil:
		return ""
	case d.Class == "":
		return "not known"
	case len(d.Gained) == 0:
		return "nothing"
	}
	return plural.List(prefixed("", d.Gained), ", ", few)
}

func standing(e gate.Result) string {
	text := verdictWord(e) + ", fails the gate"
	if e.Passes {
		text = verdictWord(e) + ", passes the gate"
	}
	if e.NeedsReview {
		text += ", **needs review**"
	}
	return text
}

// commentOn returns the body of an entry's comment.
func commentOn(r *gate.Report, e gate.Result) string {
	d := &report.Document{}
	d.Block("### %s: %s", span(e.Name), standing(e))
	d.Block("%s", strings.TrimSpace(fmt.Sprintf("Listed in %s, from %s %s", span(report.Place(e.Manifest, e.Line)), span(e.Source), span(e.SHA))))
	untold := func(f redflags.Finding) bool {
		return f.Is(redflags.UndisclosedHost, redflags.MisleadingDescription, redflags.ReviewerFlag)
	}
	findingTable(d, "Evidence", e.Findings, func(f redflags.Finding) bool { return blocks(f) && !untold(f) })
	findingTable(d, "What the user was not told", e.Findings, func(f redflags.Finding) bool { return blocks(f) && untold(f) })
	findingTable(d, "For a person to review", e.Findings, func(f redflags.Finding) bool { return e.NeedsReview && waits(f) })
	findingTable(d, "On these terms", e.Findings, func(f redflags.Finding) bool {
		return e.Passes && f.Severity == redflags.Conditional && !waits(f) && !f.Is(redflags.OneReader)
	})
	cappedTable(d, "Read by a person", []string{"Rule", "Where", "Why it falls"}, len(e.Readings), func(i int) []string {
		return []string{span(e.Readings[i].Rule), span(e.Readings[i].File), span(e.Readings[i].Reason)}
	})
	if e.Drift != nil {
		d.Block("**Drift:** %s.", driftLine(e.Drift, span))
		moves := slices.Concat(prefixed("gained ", e.Drift.Gained), prefixed("lost ", e.Drift.Lost))
		cappedTable(d, "", []string{"Capability"}, len(moves), func(i int) []string { return moves[i : i+1] })
	}
	if e.Review != nil {
		d.Block("The reviewer, %s, was given %s; %d more are not text.", span(e.Review.By), plural.Count(len(e.Review.Given), "file"), len(e.Review.Withheld))
	}
	if !e.Passes {
		d.Block("**Next:** %s", nextStep(e))
	}
	d.Block("To reproduce, in a checkout of %s: %s", span(short(r.Head)), span(inert.ShellLine(e.Reproduce)))
	var body strings.Builder
	d.Flush(&body) // a Builder takes anything
	return body.String()
}

func prefixed(word string, items []string) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = word + span(item)
	}
	return list
}

func findingTable(d *report.Document, title string, all []redflags.Finding, keep func(redflags.Finding) bool) {
	findings := slices.DeleteFunc(slices.Clone(all), func(f redflags.Finding) bool { return !keep(f) })
	cappedTable(d, title, []string{"Rule", "Where", "What"}, len(findings), func(i int) []string {
		f := findings[i]
		rule, what := f.Rule, span(f.Message)
		if f.Severity == redflags.Hold {
			rule = f.ID // which gate accept takes
		}
		if f.Snippet != nil {
			what += "<br>Untrusted text: " + span(f.Snippet.Text)
		}
		return []string{span(rule), span(report.Place(f.File, f.Line)), what}
	})
}

// cappedTable keeps a comment, whatever is in it, under the 65,536 characters that GitHub takes.
func cappedTable(d *report.Document, title string, head []string, n int, row func(int) []string) {
	const most = 8
	if n > 0 && title != "" {
		d.Block("#### %s", title)
	}
	d.Table(head, min(n, most), row)
	if n > most {
		d.Block("And %d more.", n-most)
	}
}
