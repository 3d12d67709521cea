package report

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/record/verify"
)

// Verify writes what is installed, with what needs attention first.
func Verify(w io.Writer, r *verify.Report, opts Options) error {
	p := NewPage(w, opts)
	var matching []string
	var others []verify.Item
	for _, it := range r.Items {
		if it.States[0] == verify.Matching && !p.Verbose {
			matching = append(matching, it.Name)
		} else {
			others = append(others, it)
		}
	}
	p.verifyBanner(r)
	p.Blank()
	p.Field("record", Plain.Of(cmp.Or(r.Record, "none yet")))
	slices.SortStableFunc(others, func(a, b verify.Item) int {
		return cmp.Or(urgency(a)-urgency(b), b.Verdict.Rank()-a.Verdict.Rank())
	})
	for _, group := range groupBy(others, func(it verify.Item) string { return string(it.States[0]) }) {
		p.Heading(stateTitles()[group[0].States[0]], "")
		for _, it := range group {
			p.installed(it)
		}
	}
	if len(matching) > 0 {
		p.Heading("Matching", p.List(matching, 40))
	}
	if len(r.Absent) > 0 {
		p.Heading("Recorded, but not installed", p.List(r.Absent, 10))
	}
	p.unchecked(r.Unchecked)
	if len(others) > 0 && !r.Matches {
		p.Heading("Next", "")
		p.Line(2, Plain.Of("A verdict here is a quick one, of the files as they lie. For the whole report, terms and a record, run"),
			Code.Of("trustwarden vet TARGET --record,"), Plain.Of("where TARGET is PLUGIN@MARKETPLACE or the repository that it came from."))
	}
	return p.Flush()
}

func (p *Page) verifyBanner(r *verify.Report) {
	differ := len(slices.DeleteFunc(slices.Clone(r.Items), func(it verify.Item) bool { return it.States[0] == verify.Matching }))
	switch {
	case differ > 0:
		p.Banner(Warning.Of("DIFFERS"), "Not as recorded: "+Count(differ, "extension")+" of "+strconv.Itoa(len(r.Items))+" installed.")
	case !r.Matches:
		p.Banner(Warning.Of("UNSURE"), "Some of what is installed could not be listed.")
	case len(r.Items) == 0:
		p.Banner(Good.Of("MATCHES"), "No plugin, skill or MCP server is installed for you or this project.")
	default:
		p.Banner(Good.Of("MATCHES"), "All that is installed is as recorded: "+Count(len(r.Items), "extension")+".")
	}
}

func urgency(it verify.Item) int {
	return slices.Index([]verify.State{
		verify.Modified, verify.Moved, verify.Refused, verify.Unreadable, verify.AutoUpdate, verify.NeverVetted, verify.Matching,
	}, it.States[0])
}

func stateTitles() map[verify.State]string {
	return map[verify.State]string{
		verify.Modified: "Modified", verify.Moved: "Moved off its pin", verify.Refused: "Recorded as not to be installed",
		verify.Unreadable: "Could not be read", verify.AutoUpdate: "Auto-update on", verify.NeverVetted: "Never vetted", verify.Matching: "Matching",
	}
}

func (p *Page) installed(it verify.Item) {
	const indent = 2 + severityColumn
	p.Item(2, VerdictTone(it.Verdict).Of(cmp.Or(string(it.Verdict), "-")), severityColumn, Strong.Of(it.Name), Faint.Of("("+it.Scope+" "+it.Kind+")"))
	if p.Verbose || it.Kind == "skill" {
		p.Line(indent, Faint.Of(it.Path))
	}
	p.Capped(indent, len(it.Files), 5, func(i int) {
		p.Item(indent, Warning.Of(it.Files[i].Change), len("modified  "), Code.Of(it.Files[i].File))
	})
	for _, note := range it.Notes {
		p.Hanging(indent, Plain.Of(note))
	}
	// A quick verdict always lacks a second reader, which is no news.
	reasons := slices.DeleteFunc(slices.Clone(it.Reasons), func(reason string) bool { return strings.HasPrefix(reason, "one-reader:") })
	p.Capped(indent, len(reasons), 2, func(i int) { p.Hanging(indent, Plain.Of(reasons[i])) })
}
