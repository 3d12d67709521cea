package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"trustwarden/internal/files/licence"
	"trustwarden/internal/record/saved"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/scanners"
	"trustwarden/vet"
)

// labelColumn is wide enough for the labels that most sections start a line with.
const labelColumn = 15

// Text writes a vet's report for a person to read: what decides, or with Verbose all of it.
func Text(w io.Writer, r *vet.Report, opts Options) error {
	p := NewPage(w, opts)
	p.headline(r)
	if p.Verbose {
		p.candidate(r)
		p.items(r)
		p.whatRuns(r.EntryPoints, r.Capabilities)
		p.followed(r.Followed)
		p.ledger(r.Coverage)
	} else {
		p.whatItDoes(r)
		p.itemRows(r)
		p.followedRows(r)
		p.conditions(r)
		p.whoRead(r)
	}
	return p.finish(r, r.Findings, nil)
}

// finish writes the findings and all that follows them. listed are holds that the page has shown in another way.
func (p *Page) finish(r *vet.Report, findings, listed []redflags.Finding) error {
	p.quote = quoter(r)
	if !p.Verbose {
		return p.Conclude(r, append(p.deciding(r, findings), listed...))
	}
	p.allFindings(findings)
	p.scanners(r.Scanners)
	p.provenance(r.Provenance)
	p.readings(r.Readings)
	p.terms(termsBeforeInstall(r))
	p.gatewarden(r.Gatewarden, r.Findings)
	p.unchecked(r.Unchecked)
	return p.Conclude(r, append(slices.Clone(findings), listed...))
}

// headline gives the verdict and what it is about.
func (p *Page) headline(r *vet.Report) {
	const longest = 40
	about := clip(inert.Terminal(r.Name), longest) + ", " + kindNoun(r)
	switch {
	case r.Origin.Pasted != nil && r.Origin.Pasted.Declared: // a line of config has no licence, whatever it starts
		about += " (as declared)"
	case r.Licence == "":
		about += " (no licence)"
	case r.Licence == licence.Unrecognised:
		about += " (unknown licence)"
	default:
		about += " (" + clip(r.Licence, longest) + ")"
	}
	p.Banner(VerdictTone(r.Verdict).Of(string(r.Verdict)), fmt.Sprintf("%s at %s", about, shortPin(r.SHA)))
	if d := r.Description; d != nil {
		const lead = "| It says: "
		p.verbatim(0, Faint, lead+clip(inert.Terminal(d.Text), max(p.Width-len(lead), narrowest)))
	}
	p.Blank()
}

// Verdict writes a verdict, what it means and the reasons for it.
func (p *Page) Verdict(v vet.Verdict, reasons []string) {
	p.Banner(VerdictTone(v).Of(string(v)), meaning(v))
	p.Blank()
	label := "why"
	p.Capped(2+len("source  "), len(reasons), 3, func(i int) {
		p.field(label, Plain.Of(reasons[i]))
		label = ""
	})
}

// field writes one of the facts that follow the verdict.
func (p *Page) field(label string, spans ...Span) {
	p.Item(2, Faint.Of(label), max(len("source"), len(label))+2, spans...)
}

func (p *Page) candidate(r *vet.Report) {
	if r.Source == "" { // a pasted report that was not kept
		return
	}
	if r.Understood != "" {
		p.field("given", Plain.Of(r.Understood))
	}
	p.field("name", Strong.Of(clip(r.Name, p.Width)), Plain.Of("("+r.Kind+")"))
	p.field("source", Plain.Of(r.Source))
	if dir := saved.Folder(r); dir != "" {
		p.field("folder", Plain.Of(dir))
	}
	p.field(pinLabel(r.SHA), Plain.Of(cmp.Or(tree.Hex(r.SHA), "none")))
	if facts := releaseFacts(r.Release); facts != "" {
		p.field("about", Plain.Of(facts))
	}
	if r.Origin.Host != "" {
		p.field("host", Plain.Of(r.Origin.Host))
	}
	if p.Verbose {
		p.field("tree", Plain.Of(cmp.Or(r.Tree, "none")))
	}
	if r.Questions {
		p.field("policy", Plain.Of(r.Policy+", with its four questions"))
	} else if p.Verbose {
		p.field("policy", Plain.Of("none named: the strict severities, without the four questions"))
	}
}

func (p *Page) whatRuns(entries []vet.EntryPoint, capabilities []vet.Capability) {
	note := ""
	if len(entries) == 0 {
		note = "no hook, server or script was found"
	}
	p.Heading("What runs, and what it can do", note)
	for _, e := range entries {
		reached := strings.Join(slices.DeleteFunc(slices.Clone(e.Reaches), func(file string) bool { return file == e.File }), ", ")
		p.Item(2, Plain.Of(e.Kind), max(labelColumn, len(e.Kind)+1), Strong.Of(clip(e.Name, p.Width)+":"), Plain.Of(e.When+ifProject(e)),
			aside(Place(e.File, e.Line), led("runs ", reached)))
	}
	for _, a := range abilities(capabilities) {
		p.Item(2, Plain.Of(a.label), labelColumn, Plain.Of(strings.Join(a.subjects, ", ")))
	}
}

func (p *Page) ledger(rows []ledger.Row) {
	summary, unread := tally(rows)
	p.Heading("Files", summary)
	const column = len("UNREAD  ")
	for _, row := range unread {
		p.Item(2, Warning.Of(string(row.Status)), column, Plain.Of(row.File), aside(row.Reason))
	}
	for _, row := range rows {
		if row.Status == ledger.Read {
			p.Item(2, Faint.Of(string(row.Status)), column, Plain.Of(row.File),
				aside(string(row.Role), string(row.Depth), row.Reason, "by "+strings.Join(row.ReadBy, " and ")))
		}
	}
}

func (p *Page) scanners(results []scanners.Result) {
	if len(results) == 0 {
		p.Heading("Scanners", "none ran")
		return
	}
	p.Heading("Scanners", "the second readers: other tools, run on the same files")
	const column = len("NOT-RUN  ")
	for _, s := range results {
		tone := map[scanners.Status]Tone{scanners.Ran: Good, scanners.NotRun: Faint, scanners.Crashed: Danger}[s.Status]
		p.Item(2, tone.Of(string(s.Status)), column, Plain.Of(s.Name+" "+s.Version), aside(scannerOutcome(s)))
		if s.Install != "" {
			p.Commands(2+column, s.Install)
		}
	}
}

func scannerOutcome(s scanners.Result) string {
	if s.Status != scanners.Ran {
		return s.Reason
	}
	return strings.Join(distinct([]string{plural.Count(s.Hits, "hit"), s.Reason}, asIs), "; ")
}

func (p *Page) readings(readings []vet.Reading) {
	if len(readings) == 0 {
		return
	}
	p.Heading("Readings", "holds that were looked at and found harmless, so they became terms")
	for _, r := range readings {
		p.Hanging(2, Strong.Of(r.Finding), Plain.Of(r.File+":"), Plain.Of(r.Reason), aside(string(r.Role)+" file", "by "+r.Giver()))
	}
}

func (p *Page) unchecked(gaps []string) {
	if len(gaps) > 0 {
		p.Heading("Nobody has checked", "")
	}
	p.Capped(4, len(gaps), 3, func(i int) { p.bullet(Plain.Of(gaps[i])) })
}
