package policy

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/redflags"
)

// Judge turns what the rules saw into findings, the weightiest first. It also returns,
// by finding id, why a hold falls without anybody being asked. A nil policy is the
// default: the rules at their own severities, and none of the four questions.
func Judge(p *Policy, e *evidence.Evidence, flags []redflags.Flag) (findings []redflags.Finding, readings map[string]string) {
	c := collector{e: e, byID: map[string]*draft{}}
	disclosed := &disclosures{Description: split(Description(e))}
	isTelemetry := isTelemetryHost
	if p != nil { // only a policy's questions read the README
		disclosed = readDisclosures(e)
		isTelemetry = disclosed.isTelemetry
	}
	for _, f := range append(flags, denials(e, flags, promises(e, disclosed.Description), isTelemetry)...) {
		c.add(f)
	}
	c.weighHits()
	slices.SortFunc(c.drafts, func(a, b *draft) int { return redflags.Compare(a.Finding, b.Finding) })
	findings = make([]redflags.Finding, len(c.drafts))
	for i, d := range c.drafts {
		slices.Sort(d.lines)
		d.Also = slices.DeleteFunc(slices.Compact(d.lines), func(line int) bool { return line == d.Line })
		findings[i] = d.Finding
	}
	if p != nil {
		findings = p.apply(e, flags, findings, disclosed)
	}
	return findings, automaticReadings(c.drafts)
}

// A question is what a person is asked about a hold. Its scope and confidence are part of
// it, or a harmless copy in a test or an install hint would be asked about in the place of loaded code.
type question struct {
	rule, subject string
	scope         evidence.Scope
	confidence    redflags.Confidence
}

const repeats = "it repeats "

func automaticReadings(drafts []*draft) map[string]string {
	readings, asked := map[string]string{}, map[question]string{}
	for _, d := range drafts {
		switch q := (question{d.Rule, d.Subject, d.scope, d.Confidence}); {
		case d.Severity != redflags.Hold:
		case d.reading != "":
			readings[d.ID] = d.reading
		case d.askedOnce && asked[q] != "":
			readings[d.ID] = repeats + asked[q] + ", which is the question"
		default:
			asked[q] = d.ID
		}
	}
	return readings
}

// Unmerged returns a copy of findings in which each repeat of an open question holds
// again: a part of the candidate that is installed by itself would be asked it.
func Unmerged(findings []redflags.Finding, readings []Reading) []redflags.Finding {
	held, repeated := map[[2]string]bool{}, map[string]bool{}
	for _, f := range findings {
		if f.Severity == redflags.Hold {
			held[[2]string{f.Rule, f.Subject}] = true
		}
	}
	for _, r := range readings {
		repeated[r.Finding] = r.By == Automatic && strings.HasPrefix(r.Reason, repeats)
	}
	findings = slices.Clone(findings)
	for i, f := range findings {
		if repeated[f.ID] && !f.Unreached && held[[2]string{f.Rule, f.Subject}] {
			findings[i].Severity = redflags.Hold
		}
	}
	return findings
}

// Reject fails a hold that a person has read and will not have.
func Reject(f *redflags.Finding) {
	f.Severity, f.Clears, f.Message = redflags.Fail, "", "you rejected this: "+f.Message
}

type collector struct {
	e      *evidence.Evidence
	byID   map[string]*draft
	drafts []*draft
}

// A draft is a finding that further flags may join.
type draft struct {
	redflags.Finding
	lines     []int
	scope     evidence.Scope
	reading   string
	askedOnce bool
}

// weight puts a hold that needs a person above one that falls by itself.
func (d *draft) weight() int {
	if d.reading != "" && d.Severity == redflags.Hold {
		return 2*d.Severity.Rank() - 1
	}
	return 2 * d.Severity.Rank()
}

// add weighs a flag. Of several with one id, the heaviest gives the finding.
func (c *collector) add(f redflags.Flag) {
	severity, reading := weigh(f)
	if severity == "" {
		return
	}
	if f.Shown() && f.Scope != evidence.Whole {
		f.Message = "as an example or a warning, " + f.Message
	}
	if f.Scope == evidence.Project && severity.Rank() > redflags.Note.Rank() {
		f.Message += ", if the copy is opened as a project"
	}
	f.Subject, f.Message = c.e.Redactor.Redact(f.Subject), c.e.Redactor.Redact(f.Message)
	for key, value := range f.Details {
		f.Details[key] = c.e.Redactor.Redact(value)
	}
	next := &draft{Finding: f.Finding(severity), scope: f.Scope, reading: reading, askedOnce: f.AskedOnce && f.Subject != ""}
	d := c.byID[next.ID]
	if d == nil {
		d, c.byID[next.ID], c.drafts = next, next, append(c.drafts, next)
	}
	unreached := d.Unreached && next.Unreached
	if cmp.Or(next.weight()-d.weight(), next.Risk.Rank()-d.Risk.Rank(), d.Line-next.Line) > 0 {
		d.Finding, d.scope, d.reading = next.Finding, next.scope, next.reading
	}
	if d.Unreached = unreached; f.Line > 0 {
		d.lines = append(d.lines, f.Line)
	}
}

// Weigh weighs one flag that is raised after the rules have run, as [Judge] would have.
// One with no scope is about the whole candidate. p may be nil.
func Weigh(p *Policy, flag redflags.Flag) redflags.Finding {
	flag.Scope = cmp.Or(flag.Scope, evidence.Whole)
	severity, _ := weigh(flag)
	f := flag.Finding(severity)
	if p != nil {
		p.reweigh(&f)
	}
	return f
}
