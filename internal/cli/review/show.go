package review

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/report"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/redflags"
	"trustwarden/vet"
)

const labelColumn = len("to clear  ")

func (w *walk) page() *report.Page {
	opts := w.Page
	opts.Verbose = true // a person who is to decide sees all of it
	return report.NewPage(w.Out, opts)
}

func (w *walk) show(title string, group []redflags.Finding) error {
	p := w.page()
	rule, _ := redflags.Lookup(group[0].Rule)
	p.Blank()
	p.Hanging(0, report.Strong.Of(title+":"), report.Warning.Of(group[0].Rule), report.Faint.Of("("+rule.Summary+")"))
	around := 3
	if len(group) > 3 {
		around = 0 // taking them one by one gives the context
	}
	for i, f := range group {
		p.Blank()
		w.finding(p, f, around)
		if i == len(group)-1 || group[i+1].Clears != f.Clears {
			p.Item(2, report.Warning.Of("to clear"), labelColumn, report.Plain.Of(f.Clears))
		}
	}
	p.Blank()
	return p.Flush()
}

func (w *walk) finding(p *report.Page, f redflags.Finding, around int) {
	p.Hanging(2, report.Code.Of(w.place(f.File, f.Line)), report.Plain.Of(engine.Conceal(w.r, f.Message)), report.Faint.Of("["+string(f.Risk)+" risk]"))
	if f.Is(redflags.ScannerHit) {
		w.hits(p, f.Hits, around)
		return
	}
	if f.Is(redflags.UnreadChange) && w.Diff != nil {
		p.Hunks(w.Diff(f.File))
		return
	}
	for _, line := range w.excerpts.of(f, around) {
		p.Quote(4, line)
	}
	if way := report.Chain(engine.Conceal(w.r, f)); way != "" {
		p.Item(2, report.Faint.Of("via"), labelColumn, report.Plain.Of(way))
	}
}

func (w *walk) place(file string, line int) string {
	return report.Place(engine.Conceal(w.r, file), line)
}

// hits quotes one place for each thing that was matched, and names the others.
func (w *walk) hits(p *report.Page, hits []redflags.Hit, around int) {
	var firsts []redflags.Hit
	places := map[int][]string{}
	for _, h := range hits {
		if places[h.Group] == nil {
			firsts = append(firsts, h)
		}
		places[h.Group] = append(places[h.Group], w.place(h.File, h.Line))
	}
	if len(firsts) > 1 {
		around = 0
	}
	for _, h := range firsts {
		p.Hanging(4, report.Strong.Of(h.Scanner+" "+h.Rule), report.Plain.Of(h.Alleges), report.Faint.Of(strings.Join(slices.Compact(places[h.Group]), ", ")))
		for _, line := range w.excerpts.lines(h.File, h.Line, around) {
			p.Quote(4, line)
		}
	}
}

// conclude gives the answers as a command, and the new verdict.
func (w *walk) conclude() error {
	p := report.NewPage(w.Out, w.Page)
	if given := engine.Conceal(w.r, w.r.Readings[w.earlier:]); len(given) > 0 && len(w.Page.Rerun) > 0 && w.r.Verdict != vet.Fail {
		p.Heading("Your answers", plural.Count(len(given), "reading")+"; this gives them again")
		p.Commands(2, command(w.Page.Rerun, w.r.SHA, given))
	}
	if len(w.r.Terms) > 0 {
		return p.Conclude(engine.Shown(w.r), nil)
	}
	p.Blank()
	p.Verdict(w.r.Verdict, engine.Conceal(w.r, w.r.Reasons))
	return p.Flush()
}

func command(rerun []string, sha string, readings []vet.Reading) string {
	words := []string{report.Pinned(rerun, sha)}
	for _, reading := range readings {
		words = append(words, "--accept="+inert.ShellWord(reading.Finding+"="+reading.Reason))
	}
	return strings.Join(words, " ")
}

// excerpts holds files as redacted lines. A whole file is redacted at once,
// since a key that spans lines cannot be told from a few of them.
type excerpts struct {
	r     *vet.Report
	files map[string][]string
}

func newExcerpts(r *vet.Report) excerpts { return excerpts{r, map[string][]string{}} }

func (x excerpts) of(f redflags.Finding, around int) []string {
	lines := x.lines(f.File, f.Line, around)
	for _, also := range f.Also {
		if also < f.Line-around || also > f.Line+around {
			lines = append(lines, x.lines(f.File, also, 0)...)
		}
	}
	// A report that was read from JSON has no files, and a reviewer's snippet is its reason.
	if f.Snippet != nil && (len(lines) == 0 || f.Is(redflags.ReviewerFlag)) {
		return append(lines, f.Snippet.Text)
	}
	return lines
}

func (x excerpts) lines(file string, line, around int) []string {
	e := engine.EvidenceOf(x.r)
	if e == nil || line == 0 || e.Files.Get(file) == nil {
		return nil
	}
	if x.files[file] == nil {
		x.files[file] = strings.Split(strings.TrimSuffix(e.Redactor.Redact(e.Files.Get(file).Text), "\n"), "\n")
	}
	var shown []string
	last := min(line+around, len(x.files[file]))
	for n := max(line-around, 1); n <= last; n++ {
		mark, longest := ".", 160
		if n == line {
			mark, longest = ">", 1000
		}
		text := x.files[file][n-1]
		if len(text) > longest {
			text = fmt.Sprintf("%s… (%d more bytes)", strings.ToValidUTF8(text[:longest], ""), len(text)-longest)
		}
		shown = append(shown, fmt.Sprintf("%s %*d  %s", mark, len(strconv.Itoa(last)), n, strings.ReplaceAll(text, "\t", "  ")))
	}
	return shown
}
