package report

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/files/licence"
	"trustwarden/ledger"
	"trustwarden/scanners"
	"trustwarden/terms"
	"trustwarden/vet"
)

// labelColumn is wide enough for the labels that most sections start a line with.
const labelColumn = 15

// Text writes a vet's report for a person to read.
func Text(w io.Writer, r *vet.Report, opts Options) error {
	p := NewPage(w, opts)
	p.Verdict(r.Verdict, r.Reasons)
	p.candidate(r)
	p.items(r.Items)
	p.whatRuns(r.EntryPoints, r.Capabilities)
	p.ledger(r.Coverage)
	p.Findings(r.Findings, r.SHA)
	return p.finish(r)
}

// finish writes the sections that follow the findings.
func (p *Page) finish(r *vet.Report) error {
	p.scanners(r.Scanners)
	p.provenance(r.Provenance)
	p.readings(r.Readings)
	p.Terms(termsBeforeInstall(r))
	p.Gatewarden(r.Gatewarden, r.Findings)
	p.unchecked(r.Unchecked)
	p.install(r)
	return p.Flush()
}

// Verdict opens a report with the verdict, what it means and the weightiest reason for it.
func (p *Page) Verdict(v vet.Verdict, reasons []string) {
	p.Banner(VerdictTone(v).Of(string(v)), meaning(v))
	p.Blank()
	if !p.Verbose {
		reasons = reasons[:min(1, len(reasons))] // the findings give the others
	}
	label := "why"
	for _, reason := range reasons {
		p.Field(label, Plain.Of(reason))
		label = ""
	}
}

// Field writes one of the facts that follow the verdict.
func (p *Page) Field(label string, spans ...Span) {
	p.Item(2, Faint.Of(label), max(len("source"), len(label))+2, spans...)
}

func (p *Page) candidate(r *vet.Report) {
	about := r.Kind
	switch r.Licence {
	case "":
	case licence.Unrecognised:
		about += ", licence not recognised"
	default:
		about += ", " + r.Licence
	}
	if r.Understood != "" {
		p.Field("given", Plain.Of(r.Understood))
	}
	p.Field("name", Strong.Of(clip(r.Name, p.Width)), Plain.Of("("+about+")"))
	p.Field("source", Plain.Of(r.Source))
	if dir := r.Origin.Path; dir != "" && !isFolder(r.Source, r.Origin) {
		p.Field("folder", Plain.Of(dir))
	}
	p.Field(pinLabel(r.SHA), Plain.Of(cmp.Or(strings.TrimPrefix(r.SHA, "sha256:"), "none")))
	if p.Verbose {
		p.Field("tree", Plain.Of(cmp.Or(r.Tree, "none")))
	}
	if r.Questions {
		p.Field("policy", Plain.Of(r.Policy+", with its four questions"))
	} else if p.Verbose {
		p.Field("policy", Plain.Of("none named: the strict severities, without the four questions"))
	}
}

// isFolder reports whether the source, as the user typed it, already names the candidate's folder.
func isFolder(source string, o terms.Origin) bool {
	return o.Local != "" && strings.HasSuffix("/"+filepath.ToSlash(filepath.Clean(source)), "/"+o.Path)
}

func (p *Page) ledger(rows []ledger.Row) {
	summary, unread := tally(rows)
	p.Heading("Files", summary)
	alike := groupBy(unread, func(row ledger.Row) string { return row.Reason })
	if p.Verbose {
		alike = groupBy(unread, func(row ledger.Row) string { return row.File })
	}
	const column = len("UNREAD  ")
	p.Capped(2+column, len(alike), 4, func(i int) {
		files, why := distinct(alike[i], func(row ledger.Row) string { return row.File }), aside(alike[i][0].Reason)
		p.Item(2, Warning.Of(string(ledger.Unread)), column, Plain.Of(p.fit(files, p.Width-3-column-width(why.Text))), why)
	})
	for _, row := range rows {
		if p.Verbose && row.Status == ledger.Read {
			p.Item(2, Faint.Of(string(row.Status)), column, Plain.Of(row.File),
				aside(string(row.Role), string(row.Depth), row.Reason, "by "+strings.Join(row.ReadBy, " and ")))
		}
	}
}

func (p *Page) scanners(results []scanners.Result) {
	groups := groupBy(results, func(s scanners.Result) string { return string(s.Status) + scannerOutcome(s) })
	names := func(alike []scanners.Result) string {
		return strings.Join(distinct(alike, func(s scanners.Result) string { return strings.TrimSpace(s.Name + " " + s.Version) }), ", ")
	}
	switch {
	case len(groups) == 0:
		p.Heading("Scanners", "none ran")
		return
	case len(groups) == 1 && results[0].Status == scanners.NotRun && !p.Verbose:
		p.Heading("Scanners", string(scanners.NotRun)+" "+names(results)+" "+aside(results[0].Reason).Text)
		return
	}
	p.Heading("Scanners", "the second readers: other tools, run on the same files")
	for _, alike := range groups {
		tone := map[scanners.Status]Tone{scanners.Ran: Good, scanners.NotRun: Faint, scanners.Crashed: Danger}[alike[0].Status]
		p.Item(2, tone.Of(string(alike[0].Status)), len("NOT-RUN  "), Plain.Of(names(alike)), aside(scannerOutcome(alike[0])))
		if i := slices.IndexFunc(alike, func(s scanners.Result) bool { return s.Install != "" }); i >= 0 && p.Verbose {
			p.Commands(2+len("NOT-RUN  "), alike[i].Install) // one is enough for a second reading
		}
	}
}

func scannerOutcome(s scanners.Result) string {
	if s.Status != scanners.Ran {
		return s.Reason
	}
	return strings.Join(distinct([]string{Count(s.Hits, "hit"), s.Reason}, asIs), "; ")
}

func (p *Page) readings(readings []vet.Reading) {
	if len(readings) == 0 {
		return
	}
	p.Heading("Readings", "holds that were looked at and found harmless, so they became terms")
	p.Capped(2, len(readings), 3, func(i int) {
		r := readings[i]
		what, about := r.Rule, aside("by "+r.By)
		if p.Verbose {
			what, about = r.Finding, aside(string(r.Role)+" file", "by "+r.By)
		}
		p.Hanging(2, Strong.Of(what), Plain.Of(r.File+":"), Plain.Of(r.Reason), about)
	})
}

func (p *Page) unchecked(gaps []string) {
	const title, few = "Nobody has checked", 3
	switch {
	case len(gaps) == 0:
	case len(gaps) <= few && !p.Verbose:
		p.Blank()
		p.Hanging(0, Strong.Of(title), Plain.Of(strings.Join(gaps, "; ")+"."))
	default:
		p.Heading(title, "")
		p.Capped(4, len(gaps), few, func(i int) { p.bullet(Plain.Of(gaps[i])) })
	}
}
