package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/redflags"
	"trustwarden/scanners"
	"trustwarden/terms"
)

// Accept records a reading, which lowers one finding from hold to conditional.
// by says who read it: "user" or "record". Call Settle afterwards.
func (r *Report) Accept(id, reason, by string) error {
	i := slices.IndexFunc(r.Findings, func(f redflags.Finding) bool { return f.ID == id })
	switch {
	case i < 0:
		return problem.New(problem.Misuse, "no finding has the id %s", id).WithHint("vet without --accept to see the ids of what holds")
	case r.Findings[i].Severity == redflags.Fail:
		return problem.New(problem.Misuse, "%s is a fail, and nothing lowers a fail", id).WithHint("do not install this candidate")
	case !policy.Readable(r.Findings[i]) && r.Findings[i].Severity == redflags.Hold:
		return problem.New(problem.Misuse, "no reading clears %s", r.Findings[i].Rule).WithHint("%s", r.Findings[i].Clears)
	case strings.TrimSpace(reason) == "":
		return problem.New(problem.Misuse, "a reading of %s needs a reason", id).WithHint("say why it falls: --accept %s=REASON", id)
	}
	if f := &r.Findings[i]; policy.Readable(*f) {
		r.Readings = append(r.Readings, policy.Lower(f, r.Coverage, reason, by))
	}
	return nil
}

// AcceptAll applies the user's readings, by finding id, but for those of a reviewer's flags.
func AcceptAll(r *Report, reasons map[string]string) error {
	for _, id := range slices.Sorted(maps.Keys(reasons)) {
		if IsReviewers(id) {
			continue
		}
		if err := r.Accept(id, reasons[id], policy.ByUser); err != nil {
			return err
		}
	}
	return nil
}

// Settle derives the verdict, the reasons and the terms from the findings as they now stand.
func (r *Report) Settle() {
	redflags.Sort(r.Findings)
	r.Verdict, r.Reasons = policy.Decide(r.Findings), reasons(r.Findings)
	if r.Verdict == policy.Pass {
		r.Reasons = []string{r.whyPass()}
	}
	r.deriveTerms()
	r.judgeItems()
}

func (r *Report) deriveTerms() {
	in := terms.Input{Kind: r.Kind, Name: r.Name, SHA: r.SHA, Origin: r.Origin, Findings: r.Findings}
	r.Terms, r.Gatewarden = terms.Derive(in)
	r.Install = terms.Installs(in)
}

// whyPass names only the scanners that ran, since a policy may ask for none.
func (r *Report) whyPass() string {
	var ran []string
	for _, s := range r.Scanners {
		if s.Status == scanners.Ran {
			ran = append(ran, s.Name)
		}
	}
	if len(ran) == 0 {
		return "trustwarden found nothing that the policy stops, and no other scanner ran"
	}
	return "nothing that the policy stops was found by trustwarden or by " + strings.Join(ran, ", ")
}

// reasons gives a line for each rule that decides the verdict: first those that
// something reaches, and among them the riskiest.
func reasons(findings []redflags.Finding) []string {
	worst := policy.Decide(findings).Rank()
	deciding := slices.DeleteFunc(slices.Clone(findings), func(f redflags.Finding) bool { return f.Severity.Rank() != worst })
	slices.SortStableFunc(deciding, func(a, b redflags.Finding) int { return cmp.Compare(urgency(b), urgency(a)) })
	counts := map[string]int{}
	for _, f := range deciding {
		counts[f.Rule]++
	}
	var lines []string
	for _, f := range deciding {
		if n := counts[f.Rule]; n > 0 {
			lines = append(lines, reason(f, n-1))
			delete(counts, f.Rule)
		}
	}
	return lines
}

func urgency(f redflags.Finding) int {
	if f.Unreached {
		return f.Risk.Rank() - redflags.Critical.Rank() - 1
	}
	return f.Risk.Rank()
}

func reason(f redflags.Finding, more int) string {
	text, where := f.Rule+": "+f.Message, f.File
	if where == "" {
		return text
	}
	if f.Unreached {
		where += ", which nothing reaches"
	}
	if more > 0 {
		where += fmt.Sprintf(", and %d more", more)
	}
	return text + " (" + where + ")"
}
