// Package show renders the gate's reports: for a terminal, a pull request and code scanning.
package show

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/gate"
	"trustwarden/internal/policy"
	"trustwarden/internal/report"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/internal/source/tree"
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

func placeOf(f redflags.Finding) string {
	if f.File == "" {
		return ""
	}
	return "(" + report.Place(f.File, f.Line) + ")"
}

func entries(n int) string {
	if n == 1 {
		return "1 entry"
	}
	return fmt.Sprintf("%d entries", n)
}

func headline(r *gate.Report) string {
	failing, open := 0, 0
	for _, e := range r.Entries {
		if !e.Passes {
			failing++
		} else if e.NeedsReview {
			open++
		}
	}
	switch {
	case r.Sent == 0 && r.Shard.Of > 1:
		return fmt.Sprintf("Nothing to scan in shard %d of %d.", r.Shard.Index, r.Shard.Of)
	case r.Sent == 0:
		return "Nothing to scan: no extension was added or changed."
	case r.Sent == r.Decided && !r.Passes:
		return fmt.Sprintf("%s scanned: %d failing.", entries(r.Sent), failing)
	case !r.Passes:
		return fmt.Sprintf("%s scanned: %d failing, %d of them without a verdict.", entries(r.Sent), failing, r.Sent-r.Decided)
	case open > 0:
		return fmt.Sprintf("%s scanned: none failing, %d for a person to review.", entries(r.Sent), open)
	}
	return entries(r.Sent) + " scanned: none failing."
}

// setting says what the report compares. quote makes foreign text safe.
func setting(r *gate.Report, quote func(string) string) string {
	head := quote(short(r.Head))
	if len(r.Uncommitted) > 0 {
		head += " with uncommitted changes"
	}
	text := fmt.Sprintf("%s against %s, under the policy %s", head, quote(short(r.MergeBase)), quote(r.Policy))
	if r.PolicyChanged {
		text += " and the proposed change to it"
	}
	if r.Shard.Of > 1 {
		text += fmt.Sprintf("; shard %d of %d", r.Shard.Index, r.Shard.Of)
	}
	return text + "."
}

func short(pin string) string { return fmt.Sprintf("%.12s", tree.Hex(pin)) }

// attention is how much of it an entry needs: 0 for none.
func attention(e gate.Result) int {
	switch {
	case !e.Passes:
		return 2
	case e.NeedsReview:
		return 1
	}
	return 0
}

func worstFirst(results []gate.Result) []gate.Result {
	return slices.SortedStableFunc(slices.Values(results), func(a, b gate.Result) int {
		return cmp.Or(attention(b)-attention(a), b.Verdict.Rank()-a.Verdict.Rank())
	})
}

// verdictWord is one of our own words, whatever a saved report holds.
func verdictWord(e gate.Result) string {
	if e.Verdict.Known() {
		return string(e.Verdict)
	}
	return "NO VERDICT"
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

// deciding returns the findings that block an entry or wait for a person.
func deciding(e gate.Result) []redflags.Finding {
	return slices.DeleteFunc(slices.Clone(e.Findings), func(f redflags.Finding) bool { return !blocks(f) && (!waits(f) || !e.NeedsReview) })
}

func blocks(f redflags.Finding) bool { return f.Severity.Rank() >= redflags.Hold.Rank() }

func waits(f redflags.Finding) bool {
	return f.Severity == redflags.Conditional && (policy.IsOpen(f) || f.Is(redflags.ReviewerFlag))
}

func driftLine(d *gate.Drift, quote func(string) string) string {
	from := "an entry without a pin"
	if d.From != "" {
		from = quote(short(d.From))
	}
	if d.Class == "" {
		return "not known since " + from + ": " + quote(d.Unknown)
	}
	return fmt.Sprintf("%s since %s, in %s", quote(string(d.Class)), from, plural.Count(d.Files, "file"))
}

func nextStep(e gate.Result) string {
	has := func(rule *redflags.Rule) bool {
		return slices.ContainsFunc(e.Findings, func(f redflags.Finding) bool { return f.Is(rule) })
	}
	switch {
	case has(redflags.NoVerdict):
		return "Mend the cause and run the gate again. No verdict is not a pass."
	case has(redflags.PolicyFlip):
		return "A person confirms the new verdict with trustwarden gate override, in a pull request that is merged first."
	case e.Verdict == engine.Hold:
		return "Read each hold, and record why it is safe with trustwarden gate accept, in a pull request that is merged first."
	}
	return "Drop the pin or put the old one back. It can return at a commit that passes."
}

// Agreement writes how a policy did on the confirmed verdicts.
func Agreement(w io.Writer, a *gate.Agreement, opts report.Options) error {
	p := report.NewPage(w, opts)
	word := report.Good.Of("AGREES")
	if a.Agreed < len(a.Cases) {
		word = report.Danger.Of("DIFFERS")
	}
	p.Banner(word, fmt.Sprintf("The policy %s gives the confirmed verdict in %d of %s (%d%%).",
		a.Policy, a.Agreed, plural.Count(len(a.Cases), "case"), 100*a.Agreed/len(a.Cases)))
	for _, t := range a.Cases {
		if t.Got == t.Expected {
			continue
		}
		p.Heading(t.Name, fmt.Sprintf("%s flips: a person said %s, and the gate says %s", short(t.SHA), t.Expected, t.Got))
		findings := deciding(gate.Result{Findings: t.Findings, NeedsReview: true})
		const few = 4
		p.Capped(2, len(findings), few, func(i int) {
			p.Hanging(2, report.Code.Of(findings[i].Rule), report.Plain.Of(findings[i].Message), report.Faint.Of(placeOf(findings[i])))
		})
	}
	return p.Flush()
}
