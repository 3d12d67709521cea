package policy

import (
	"cmp"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/reach"
	"trustwarden/redflags"
)

// apply weighs findings anew as the policy says, and adds the
// answers to the four questions. It may change the slice that it is given.
func (p *Policy) apply(e *evidence.Evidence, findings []redflags.Finding) []redflags.Finding {
	// The questions read the findings as the rules left them, so that lightening
	// a rule cannot hide what it saw.
	q := questions{e: e, findings: findings, told: readDisclosures(e), hookFiles: hookFiles(e), hookRuns: hookRuns(e), answered: map[string]bool{}}
	q.askAboutHosts()
	q.askAboutCredentials(p)
	q.askAboutDescription()
	for i := range findings {
		f := &findings[i]
		if f.Is(redflags.HookUngated) {
			q.askAboutHook(f)
		} else if severity, ok := p.Rules[f.Rule]; ok {
			reweigh(f, severity)
		}
	}
	return append(findings, q.answers...)
}

// reweigh moves a finding to the policy's severity. One that the table has
// already lightened is never raised.
func reweigh(f *redflags.Finding, to redflags.Severity) {
	rule, _ := redflags.Lookup(f.Rule)
	if to.Rank() > f.Severity.Rank() && f.Severity.Rank() < rule.Severity.Rank() {
		return
	}
	clears := cmp.Or(f.Clears, rule.Clears, "The policy holds this: read the place, and confirm that you accept it.")
	if f.Severity, f.Clears = to, ""; to == redflags.Hold {
		f.Clears = clears
	}
}

// IsOpen reports whether a finding stands for a question that our own analysis could not settle.
func IsOpen(f redflags.Finding) bool {
	return f.Is(redflags.NeedsReview) || f.Is(redflags.ExfilShape) && f.Severity == redflags.Hold
}

// questions answers what it can of the four from the evidence.
type questions struct {
	e         *evidence.Evidence
	findings  []redflags.Finding
	told      *disclosures
	hookFiles map[string]bool
	hookRuns  map[string][]*reach.Run // by the file that declares them
	calls     []call                  // to outside hosts that are not declared servers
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
func (q *questions) askAboutCredentials(p *Policy) {
	if severity, ok := p.Rules[redflags.ExfilShape.ID]; !ok || severity.Rank() >= redflags.Hold.Rank() {
		return
	}
	for _, f := range q.findings {
		if f.Is(redflags.ExfilShape) && f.Severity == redflags.Hold {
			q.answer(redflags.NeedsReview, f, f.Subject, f.Message+"; does that service own the credential?")
		}
	}
}
