package report

import (
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/policy"
	"trustwarden/internal/record/saved"
	"trustwarden/internal/report/plural"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/scanners"
	"trustwarden/vet"
)

// whoRead says what the verdict rests on.
func (p *Page) whoRead(r *vet.Report) {
	p.row("Readers", 4, readers(r)...)
	p.row("Not checked", 1, strings.Join(distinct(r.Unchecked, func(gap string) string {
		if gap == engine.UnreadMeaning {
			return "its text, for meaning"
		}
		if strings.HasPrefix(gap, "what is kept of") || strings.HasPrefix(gap, "its claims") {
			return "" // true of every candidate
		}
		if what, _, _ := strings.Cut(gap, " ("); what == "who is behind it" {
			return what
		}
		return gap
	}), "; "))
	p.row("Its maker", 1, standing(r.Provenance))
	p.row(saved.From, 3, saved.Identity(r)...)
	if r.Questions {
		p.row("Policy", 1, r.Policy+", with its four questions")
	}
	p.row("Accepted", 2, distinct(only(r.Readings, func(g vet.Reading) bool { return g.By != policy.Automatic }), func(g vet.Reading) string {
		return g.Rule + ": " + g.Reason + " (by " + g.Giver() + ")"
	})...)
}

func readers(r *vet.Report) []string {
	_, unread := tally(r.Coverage)
	files := fmt.Sprintf("%d of %s", len(r.Coverage)-len(unread), plural.Count(len(r.Coverage), "file"))
	named := func(status scanners.Status) string {
		return strings.Join(distinct(only(r.Scanners, func(s scanners.Result) bool { return s.Status == status && s.Install == "" }),
			func(s scanners.Result) string { return s.Name + " (" + scannerOutcome(s) + ")" }), ", ")
	}
	ran, crashed, idle := named(scanners.Ran), led("crashed: ", named(scanners.Crashed)), led("did not run: ", named(scanners.NotRun))
	if reviewed := only(r.Coverage, func(row ledger.Row) bool { return slices.Contains(row.ReadBy, engine.Reviewer) }); len(reviewed) > 0 {
		flags := only(r.Findings, func(f redflags.Finding) bool { return f.Is(redflags.ReviewerFlag) })
		ran = fmt.Sprintf("the reviewing model (%s; read %s)%s", plural.Count(len(flags), "flag"), plural.Count(len(reviewed), "file"), led(", ", ran))
	}
	if ran == "" {
		if slices.ContainsFunc(r.Scanners, func(s scanners.Result) bool { return s.Install != "" }) {
			files += "; trustwarden doctor lists others"
		}
		return []string{"trustwarden only, " + files, crashed, idle}
	}
	missed := distinct(only(r.Findings, func(f redflags.Finding) bool { return f.Is(redflags.OneReader) }), func(f redflags.Finding) string { return f.Message })
	return append([]string{"trustwarden (" + files + "), " + ran, crashed, idle}, missed...)
}
