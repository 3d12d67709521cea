package report

import (
	"slices"
	"strings"

	"trustwarden/internal/policy"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// Conclude ends a report with its verdict and the one command to run next. shown are the findings that the page has shown.
func (p *Page) Conclude(r *vet.Report, shown []redflags.Finding) error {
	p.glossary()
	word := VerdictTone(r.Verdict).Of(string(r.Verdict))
	switch r.Verdict {
	case vet.Pass, vet.Conditional:
		return p.Close(word, whatIsLeft(r)+". Install it pinned, with auto-update off", installing(r))
	case vet.Hold:
		sentence, command := p.answering(r, shown)
		return p.Close(word, sentence, Running(command))
	}
	return p.Close(word, "do not install it. "+whyItFails(r), nil)
}

func whatIsLeft(r *vet.Report) string {
	open := only(r.Findings, func(f redflags.Finding) bool {
		read := slices.ContainsFunc(r.Readings, func(g vet.Reading) bool { return g.Finding == f.ID && g.By != policy.Automatic })
		return f.Severity == redflags.Conditional && !read && (policy.IsOpen(f) || f.Is(redflags.ReviewerFlag))
	})
	if len(open) > 0 {
		return "the policy leaves " + plural.Count(len(open), "point") + " for a person to review"
	}
	return "nothing needs your review"
}

// answering offers to accept only if it has shown every hold, so that nobody accepts what they have not seen.
func (p *Page) answering(r *vet.Report, shown []redflags.Finding) (sentence, command string) {
	holds, seen := only(r.Findings, func(f redflags.Finding) bool { return f.Severity == redflags.Hold }), map[string]bool{}
	for _, f := range shown {
		seen[f.ID] = true
	}
	sentence = plural.Count(len(holds), "point") + " to settle first"
	if slices.ContainsFunc(holds, func(f redflags.Finding) bool { return !seen[f.ID] && !seen[f.Rule] }) {
		if len(p.Rerun) == 0 {
			return sentence, ""
		}
		p.capped = false // the command says it
		return sentence + ". See them all", inert.ShellLine(p.Rerun) + " --verbose"
	}
	if command = acceptCommand(p.Rerun, r.SHA, shown); command != "" {
		sentence += ". If harmless, say why in place of " + ReasonPlaceholder
	}
	return sentence, command
}

// whyItFails tells an attack from what only the policy forbids.
func whyItFails(r *vet.Report) string {
	attacks := gravestFirst(only(r.Findings, func(f redflags.Finding) bool { return f.Nature == redflags.Attack && f.Severity != redflags.Note }))
	// What another reader alleges has no nature that we know of.
	alleged := slices.ContainsFunc(r.Findings, func(f redflags.Finding) bool {
		return f.Severity != redflags.Note && (f.Nature == "" || f.Is(redflags.ScannerHit, redflags.ReviewerFlag, redflags.ConfirmedFail))
	})
	certain := only(attacks, func(f redflags.Finding) bool { return f.Severity == redflags.Fail && guess(f) == "" })
	breaks := "It breaks " + policyName(r)
	switch {
	case slices.ContainsFunc(certain, isTheft):
		return "This is theft: it sends what is yours to somebody who has no claim to it"
	case len(certain) > 0:
		return "This is an attack: there is no honest reason for it"
	case len(attacks) > 0 && attacks[0].Severity != redflags.Conditional:
		return breaks + ", and some of what it does could be an attack"
	case len(attacks) > 0 || alleged:
		return breaks
	}
	return breaks + ". No sign of attack was found in what was read"
}

func isTheft(f redflags.Finding) bool {
	return f.Is(redflags.CredentialExfiltration, redflags.HookExfiltration, redflags.DataExfiltration)
}

func policyName(r *vet.Report) string {
	if r.Policy == policy.Strict {
		return "the strict policy"
	}
	return "the policy " + r.Policy
}

// glossary explains a word of our own that a finding's message brought onto the page.
func (p *Page) glossary() {
	words := strings.FieldsFunc(p.text.String(), func(r rune) bool { return strings.ContainsRune(" ,:\n", r) })
	if slices.Contains(words, "mod") {
		p.Line(2, Faint.Of("A mod is code that is loaded into the agent itself."))
	}
}
