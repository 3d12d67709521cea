package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"trustwarden/internal/record/verify"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
)

// Verify writes a row for each thing that is installed. What needs attention comes last, where it stays on the screen.
func Verify(w io.Writer, r *verify.Report, opts Options) error {
	p := NewPage(w, opts)
	word, sentence := verifyAnswer(r)
	p.Banner(word, plural.Count(len(r.Items), "extension")+" installed; the record: "+cmp.Or(r.Record, "none yet"))
	if len(r.Items) > 0 {
		p.Blank()
	}
	column := 0
	for _, it := range r.Items {
		column = min(max(column, width(it.Name)+2), p.Width/3)
	}
	several := len(distinct(r.Items, func(it verify.Item) string { return it.Host })) > 1
	for _, it := range byUrgency(r.Items) {
		p.installed(it, column, several)
	}
	if len(r.Absent) > 0 {
		p.Heading("Recorded, but not installed", p.List(r.Absent, 10))
	}
	p.unchecked(r.Unchecked)
	if !slices.ContainsFunc(r.Items, differs) {
		return p.Close(word, sentence, nil)
	}
	return p.Close(word, sentence+". These verdicts are quick ones; read one in full", Running("trustwarden vet NAME"))
}

func byUrgency(items []verify.Item) []verify.Item {
	return slices.SortedStableFunc(slices.Values(items), func(a, b verify.Item) int {
		return cmp.Or(alarm(a)-alarm(b), urgency(b)-urgency(a), a.Verdict.Rank()-b.Verdict.Rank())
	})
}

// VerifyMarkdown writes the same rows for an auditor. A page is read from the top, so what needs attention comes first.
func VerifyMarkdown(w io.Writer, r *verify.Report, opts Options) error {
	opts.Verbose = true // every item has its row
	d := &Document{Options: opts}
	word, sentence := verifyAnswer(r)
	d.Block("## %s: %s", word.Text, sentence)
	d.Block("The record: %s. The policy: %s.", inert.MarkdownCode(cmp.Or(r.Record, "none")), inert.MarkdownCode(cmp.Or(r.Policy, "none")))
	items := byUrgency(r.Items)
	slices.Reverse(items)
	d.Table([]string{"Extension", "Kind", "Hosts", "Scope", "Source", "Pin", "Verdict", "State", "Why"}, len(items), func(i int) []string {
		it := items[i]
		code := func(text string) string { return d.codeList(distinct([]string{text}, asIs)) }
		return []string{
			code(it.Name), it.Kind, strings.Join(it.Hosts, ", "), inert.Markdown(it.Scope), code(it.Source), code(it.Recorded), string(it.Verdict), statesOf(it),
			inert.Markdown(strings.Join(slices.Concat(changesOf(it), it.Notes, newsOf(it)), "; ")),
		}
	})
	d.bullets("Recorded, but not installed", r.Absent)
	d.bullets("Nobody has checked", r.Unchecked)
	return d.Flush(w)
}

func statesOf(it verify.Item) string {
	words := distinct(it.States, stateWords)
	if it.Unreviewed {
		words = append(words, "not reviewed")
	}
	return strings.Join(words, ", ")
}

func changesOf(it verify.Item) []string {
	return distinct(it.Files, func(f verify.File) string { return f.Change + " " + f.File })
}

// newsOf leaves out that a quick verdict lacks a second reader, as it always does.
func newsOf(it verify.Item) []string {
	return only(it.Reasons, func(reason string) bool { return !strings.HasPrefix(reason, "one-reader:") })
}

func differs(it verify.Item) bool { return it.States[0] != verify.Matching }

// alarm puts what would be stopped after all that is only unrecorded.
func alarm(it verify.Item) int {
	if it.Verdict == "" || !differs(it) {
		return 0
	}
	return max(it.Verdict.Rank()-1, 0)
}

func verifyAnswer(r *verify.Report) (Span, string) {
	switch n := len(only(r.Items, differs)); {
	case n > 0:
		return Warning.Of("DIFFERS"), fmt.Sprintf("%d of %d not as recorded", n, len(r.Items))
	case !r.Matches:
		return Warning.Of("UNSURE"), "some of what is installed could not be listed"
	case len(r.Items) == 0:
		return Good.Of("MATCHES"), "no plugin, skill or MCP server is installed for you or this project"
	}
	if n := len(only(r.Items, func(it verify.Item) bool { return it.Unreviewed })); n > 0 {
		return Good.Of("MATCHES"), fmt.Sprintf("all that is installed is as recorded; nobody has reviewed %d of %d", n, len(r.Items))
	}
	return Good.Of("MATCHES"), "all that is installed is as recorded"
}

func urgency(it verify.Item) int {
	return slices.Index([]verify.State{
		verify.Modified, verify.Moved, verify.Refused, verify.Unreadable, verify.AutoUpdate, verify.NeverVetted, verify.Matching,
	}, it.States[0])
}

func stateWords(state verify.State) string {
	return cmp.Or(map[verify.State]string{
		verify.Moved: "moved off its pin", verify.Refused: "recorded as not to be installed", verify.Unreadable: "could not be read",
		verify.AutoUpdate: "auto-update on", verify.NeverVetted: "never vetted", verify.Matching: "as recorded",
	}[state], string(state))
}

// installed writes an item's row and, if it needs attention, a line or two on why.
func (p *Page) installed(it verify.Item, column int, nameHost bool) {
	verdict, name := cmp.Or(string(it.Verdict), "-"), inert.Terminal(it.Name)
	if !p.Verbose {
		name = clip(name, max(column-2, narrowest))
	}
	lead := p.paint(VerdictTone(it.Verdict), verdict) + spaces(severityColumn-len(verdict)) + p.paint(Strong, name) + spaces(max(column-width(name), 2))
	where := it.Scope + " " + it.Kind
	if p.Verbose {
		where += ", " + strings.Join(it.Hosts, ", ")
	} else if nameHost {
		where += ", " + strings.TrimSuffix(fmt.Sprint(it.Host, "+", len(it.Hosts)-1), "+0")
	}
	p.flow(lead, severityColumn+column, []Span{Plain.Of(statesOf(it)), aside(where)})

	details, reasons := slices.Concat([]string{p.List(changesOf(it), 3)}, it.Notes), newsOf(it)
	switch {
	case p.Verbose:
		details = slices.Concat([]string{it.Path, it.Source}, details, reasons)
	case alarm(it) > 0:
		details = append(details, reasons[:min(1, len(reasons))]...)
		p.capped = p.capped || len(reasons) > 1
	case !differs(it) || it.States[0] == verify.NeverVetted:
		details, p.capped = nil, true
	}
	for _, line := range distinct(details, asIs) {
		p.Hanging(severityColumn, Faint.Of(line))
	}
}
