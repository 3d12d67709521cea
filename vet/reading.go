package vet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/problem"
	"trustwarden/ledger"
	"trustwarden/redflags"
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
	case !Readable(r.Findings[i]) && r.Findings[i].Severity == redflags.Hold:
		return problem.New(problem.Misuse, "no reading clears %s", r.Findings[i].Rule).WithHint("%s", r.Findings[i].Clears)
	case strings.TrimSpace(reason) == "":
		return problem.New(problem.Misuse, "a reading of %s needs a reason", id).WithHint("say why it falls: --accept %s=REASON", id)
	}
	r.lower(id, reason, by)
	return nil
}

// Readable reports whether a finding is a hold that a reading can lower.
func Readable(f redflags.Finding) bool {
	return f.Severity == redflags.Hold && f.Rule != "no-sha" && f.Rule != "dirty-tree"
}

func (r *Report) lower(id, reason, by string) {
	i := slices.IndexFunc(r.Findings, func(f redflags.Finding) bool { return f.ID == id })
	f := &r.Findings[i]
	if f.Severity != redflags.Hold {
		return
	}
	f.Severity, f.Clears = redflags.Conditional, ""
	reading := Reading{Finding: id, Rule: f.Rule, File: f.File, Role: ledger.Runtime, Reason: reason, By: by}
	if at, ok := slices.BinarySearchFunc(r.Coverage, f.File, func(row ledger.Row, file string) int { return strings.Compare(row.File, file) }); ok {
		reading.Role = r.Coverage[at].Role
	}
	if e := evidence.Of(r); e != nil {
		reading.Reason = e.Redactor.Redact(reason)
	}
	r.Readings = append(r.Readings, reading)
}

// Settle derives the verdict, the reasons and the terms from the findings as they now stand.
func (r *Report) Settle() {
	redflags.Sort(r.Findings)
	r.Verdict, r.Reasons = Decide(r.Findings), reasons(r.Findings)
	r.Terms, r.Gatewarden = terms.Derive(terms.Input{Kind: r.Kind, Name: r.Name, SHA: r.SHA, Origin: r.Origin, Findings: r.Findings})
}

// reasons gives a line for each rule that decides the verdict: first those that
// something reaches, and among them the riskiest.
func reasons(findings []redflags.Finding) []string {
	worst := Decide(findings).Rank()
	if worst == 0 {
		return []string{"every file was read, and neither trustwarden nor a second scanner found anything"}
	}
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
