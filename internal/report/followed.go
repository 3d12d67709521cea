package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/report/inert"
	"trustwarden/vet"
)

// followedRows is the short form. A marketplace's entries have their rows among the items.
func (p *Page) followedRows(r *vet.Report) {
	p.row("Release", 3, releaseFacts(r.Release))
	var clauses []string
	for _, f := range byVerdict(r.Followed) {
		if f.Kind != "plugin" || r.Kind != "marketplace" {
			clauses = append(clauses, strings.TrimSpace(followedName(f)+": "+string(f.Verdict)+" "+aside(aboutFollowed(f)).Text))
		}
	}
	if len(clauses) < len(r.Followed) {
		clauses = slices.Insert(clauses, 0, tallyFollowed(r.Followed))
	}
	p.row("Followed", 4, clauses...)
}

func (p *Page) followed(rows []vet.Followed) {
	if len(rows) == 0 {
		return
	}
	p.Heading("Followed", tallyFollowed(rows))
	for _, f := range byVerdict(rows) {
		p.Item(2, VerdictTone(f.Verdict).Of(string(f.Verdict)), severityColumn, Strong.Of(followedName(f)), aside(followedFacts(f)...))
	}
}

func (d *Document) followed(rows []vet.Followed) {
	if len(rows) == 0 {
		return
	}
	rows = byVerdict(rows)
	d.Block("### Followed")
	d.Table([]string{"Verdict", "What", "About"}, len(rows), func(i int) []string {
		f := rows[i]
		return []string{string(f.Verdict), inert.Markdown(followedName(f)), inert.Markdown(strings.Join(distinct(followedFacts(f), asIs), ", "))}
	})
}

// notFollowed leaves out the packages and libraries that were fetched and read.
func notFollowed(r *vet.Report, subjects []string) []string {
	return slices.DeleteFunc(slices.Clone(subjects), func(subject string) bool {
		return slices.ContainsFunc(r.Followed, func(f vet.Followed) bool {
			return f.SHA != "" && (subject == f.Asked || subject == "the library "+f.Name)
		})
	})
}

func byVerdict(rows []vet.Followed) []vet.Followed {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b vet.Followed) int { return b.Verdict.Rank() - a.Verdict.Rank() })
}

func tallyFollowed(rows []vet.Followed) string {
	read := len(only(rows, func(f vet.Followed) bool { return f.SHA != "" }))
	return fmt.Sprintf("%d of the %d that it starts or installs were fetched", read, len(rows))
}

func followedName(f vet.Followed) string {
	if f.Kind == "plugin" && f.Pinned != "" {
		return f.Name + " at " + f.Pinned
	}
	return cmp.Or(f.Pinned, f.Asked)
}

func followedFacts(f vet.Followed) []string {
	return []string{f.Kind, "from " + f.File, aboutFollowed(f)}
}

func aboutFollowed(f vet.Followed) string {
	if f.SHA == "" {
		return "not read: " + f.Reason
	}
	return releaseFacts(f.Release)
}

func releaseFacts(r *vet.Release) string {
	var facts []string
	if r == nil {
		return ""
	}
	if !r.Published.IsZero() {
		facts = append(facts, "published "+r.Published.Format(time.DateOnly))
	}
	if a := r.Attested; a != nil {
		facts = append(facts, "attested to "+a.Repository+" at "+a.Commit+", not verified")
	}
	if s := r.Start; s != nil {
		facts = append(facts, "starts "+clip(cmp.Or(strings.Join(s.Command, " "), "nothing"), 120)+" as "+s.User)
		if len(s.Ports) > 0 {
			facts = append(facts, "exposes "+strings.Join(s.Ports, " "))
		}
	}
	return strings.Join(facts, ", ")
}
