package policy

import (
	"cmp"
	"slices"

	"trustwarden/internal/engine/evidence"
	"trustwarden/redflags"
)

// Judge turns what the rules saw into findings, the weightiest first. It also returns,
// by finding id, why a hold falls without anybody being asked. A nil policy is the
// default: the rules at their own severities, and none of the four questions.
func Judge(p *Policy, e *evidence.Evidence, flags []redflags.Flag) (findings []redflags.Finding, readings map[string]string) {
	c := collector{e: e, byID: map[string]*draft{}}
	for _, f := range append(flags, denials(e, flags)...) {
		c.add(f)
	}
	c.weighHits()
	slices.SortFunc(c.drafts, func(a, b *draft) int { return redflags.Compare(a.Finding, b.Finding) })
	findings, readings = make([]redflags.Finding, len(c.drafts)), map[string]string{}
	asked := map[[2]string]*draft{}
	for i, d := range c.drafts {
		slices.Sort(d.lines)
		d.Also = slices.DeleteFunc(slices.Compact(d.lines), func(line int) bool { return line == d.Line })
		findings[i] = d.Finding
		switch key := [2]string{d.Rule, d.Subject}; {
		case d.Severity != redflags.Hold:
		case d.reading != "":
			readings[d.ID] = d.reading
		case d.askedOnce && asked[key] != nil:
			readings[d.ID] = "it repeats " + asked[key].ID + ", which is the question"
		default:
			asked[key] = d
		}
	}
	if p != nil {
		findings = withoutRepeatedDenials(p.apply(e, flags, findings))
	}
	return findings, readings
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
	if f.Scope == evidence.Project && severity.Rank() > redflags.Note.Rank() {
		f.Message += ", if the copy is opened as a project"
	}
	f.Subject, f.Message = c.e.Redactor.Redact(f.Subject), c.e.Redactor.Redact(f.Message)
	for key, value := range f.Details {
		f.Details[key] = c.e.Redactor.Redact(value)
	}
	next := &draft{Finding: f.Finding(severity), reading: reading, askedOnce: f.AskedOnce && f.Subject != ""}
	d := c.byID[next.ID]
	if d == nil {
		d, c.byID[next.ID], c.drafts = next, next, append(c.drafts, next)
	}
	unreached := d.Unreached && next.Unreached
	if cmp.Or(next.weight()-d.weight(), next.Risk.Rank()-d.Risk.Rank(), d.Line-next.Line) > 0 {
		d.Finding, d.reading = next.Finding, next.reading
	}
	if d.Unreached = unreached; f.Line > 0 {
		d.lines = append(d.lines, f.Line)
	}
}
