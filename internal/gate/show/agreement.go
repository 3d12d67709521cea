package show

import (
	"fmt"
	"io"

	"trustwarden/internal/gate"
	"trustwarden/internal/report"
	"trustwarden/internal/report/plural"
)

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
