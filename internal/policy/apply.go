package policy

import (
	"cmp"
	"slices"
	"time"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/reach"
	"trustwarden/redflags"
)

// apply weighs findings anew as the policy says, and adds the answers to the four
// questions and what it denies. It may change the slice that it is given.
func (p *Policy) apply(e *evidence.Evidence, flags []redflags.Flag, findings []redflags.Finding, disclosed *disclosures) []redflags.Finding {
	// The questions read the findings as the rules left them, so that lightening
	// a rule cannot hide what it saw.
	q := questions{
		p: p, e: e, findings: findings, disclosed: disclosed, hookFiles: hookFiles(e), hookRuns: hookRuns(e),
		allowed: p.allowances(e, flags), defaults: defaults(e), answered: map[string]bool{},
	}
	q.askAboutHosts()
	q.askAboutCredentials()
	q.askAboutDescription()
	for i := range findings {
		f := &findings[i]
		if f.Is(redflags.HookUngated) {
			q.askAboutHook(f)
			continue
		}
		// A line about one host is more exact than one about a rule, and is the one to cite.
		weighed := *f
		p.reweigh(&weighed)
		if a, ok := q.allowed[f.ID]; ok && weighed.Severity.Rank() > redflags.Conditional.Rank() {
			a.lower(f, q.defaults[a.host])
		} else {
			*f = weighed
		}
	}
	return slices.Concat(p.holdYoung(e, findings, time.Now()), q.answers, p.denied(e))
}

// reweigh moves a finding to the policy's severity for its rule. One that the
// table has already lightened is never raised.
func (p *Policy) reweigh(f *redflags.Finding) {
	to, ok := p.Rules[f.Rule]
	if !ok || to == f.Severity {
		return
	}
	rule, _ := redflags.Lookup(f.Rule)
	if to.Rank() > f.Severity.Rank() && f.Severity.Rank() < rule.Severity.Rank() {
		return
	}
	clears := cmp.Or(f.Clears, rule.Clears, "The policy holds this: read the place, and confirm that you accept it.")
	if f.Severity, f.Clears = to, ""; to == redflags.Hold {
		f.Clears = clears
	}
	if line := p.lines[f.Rule]; line != "" {
		cite(f, line, "weighs that as "+string(to))
	}
}

// IsOpen reports whether a finding stands for a question that our own analysis could not settle.
func IsOpen(f redflags.Finding) bool {
	return f.Is(redflags.NeedsReview) || f.Is(redflags.ExfilShape) && f.Severity == redflags.Hold
}

// questions answers what it can of the four from the evidence.
type questions struct {
	p         *Policy
	e         *evidence.Evidence
	findings  []redflags.Finding
	disclosed *disclosures
	hookFiles map[string]bool
	hookRuns  map[string][]*reach.Run // by the file that declares them
	calls     []call                  // to outside hosts that are not declared servers
	allowed   map[string]allowance
	defaults  map[string]bool
	answers   []redflags.Finding
	answered  map[string]bool
}

// answer adds a finding at the place of the one that it follows from, once for each subject.
func (q *questions) answer(rule *redflags.Rule, from redflags.Finding, subject, message string) {
	if q.answered[rule.ID+" "+subject] {
		return
	}
	q.answered[rule.ID+" "+subject] = true
	f := rule.At(redflags.Location{File: from.File, Line: from.Line}, subject, message)
	f.Chain = from.Chain
	q.answers = append(q.answers, f)
}

// hookFiles returns the files whose hooks come with the install. A hook in a
// project's own settings runs only in that project.
func hookFiles(e *evidence.Evidence) map[string]bool {
	files := map[string]bool{}
	for _, entry := range e.Surfaces.Entries {
		if entry.Hook != nil && !entry.Project {
			files[entry.File] = true
		}
	}
	return files
}

func hookRuns(e *evidence.Evidence) map[string][]*reach.Run {
	runs := map[string][]*reach.Run{}
	for _, run := range e.Reach.Runs {
		if run.Entry != nil && run.Entry.Hook != nil {
			runs[run.Entry.File] = append(runs[run.Entry.File], run)
		}
	}
	return runs
}

// askAboutCredentials has little to add: credential-exfiltration is the answer,
// and exfil-shape the open question, which stays open however light a policy makes it.
func (q *questions) askAboutCredentials() {
	if severity, ok := q.p.Rules[redflags.ExfilShape.ID]; !ok || severity.Rank() >= redflags.Hold.Rank() {
		return
	}
	for _, f := range q.findings {
		if a, allowed := q.allowed[f.ID]; f.Is(redflags.ExfilShape) && f.Severity == redflags.Hold && (!allowed || q.defaults[a.host]) {
			q.answer(redflags.NeedsReview, f, f.Subject, f.Message+"; does that service own the credential?")
		}
	}
}
