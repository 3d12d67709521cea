package redflags

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/ledger"
)

// Check runs every rule and returns the findings, the weightiest first, and for
// each hold that falls without anybody being asked, the reason by finding id.
// Programs outside this module get findings from vet.Run.
func Check(e *evidence.Evidence) (findings []Finding, readings map[string]string) {
	c := collector{e: e, byID: map[string]*draft{}}
	for _, f := range families {
		if f.check != nil {
			f.check(e, c.raise)
		}
	}
	c.weighHits()
	findings, readings = make([]Finding, len(c.drafts)), map[string]string{}
	for i, d := range c.drafts {
		slices.Sort(d.lines)
		d.Also = slices.DeleteFunc(slices.Compact(d.lines), func(line int) bool { return line == d.Line })
		findings[i] = d.Finding
		if d.reading != "" && d.Severity == Hold {
			readings[d.ID] = d.reading
		}
	}
	Sort(findings)
	return findings, readings
}

// Sort puts the weightiest findings first, and keeps those of one rule together.
func Sort(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), strings.Compare(a.Rule, b.Rule), b.Risk.Rank()-a.Risk.Rank(),
			strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.ID, b.ID))
	})
}

// FindingID returns the id of the finding with this rule, file and subject. The
// digest is long enough that an author cannot make a new finding take the id,
// and so the reading, of an old one.
func FindingID(rule, file, subject string) string {
	sum := sha256.Sum256([]byte(rule + "\x00" + file + "\x00" + subject))
	return rule + "-" + hex.EncodeToString(sum[:8])
}

type collector struct {
	e      *evidence.Evidence
	byID   map[string]*draft
	drafts []*draft
}

type draft struct {
	Finding
	lines   []int
	reading string
}

func (c *collector) raise(r *Rule, f flag) {
	severity, speaks := weigh(r.weighing, cmp.Or(f.severity, r.Severity), c.role(f), f.stance)
	if !speaks {
		return
	}
	if severity == Fail && c.role(f) == ledger.Instruction && c.e.Files.Get(f.file) != nil && c.e.Files.Get(f.file).Project {
		severity = Hold // installing does not load it
	}
	subject := c.e.Redactor.Redact(f.subject)
	f.message = c.e.Redactor.Redact(f.message)
	for key, value := range f.details {
		f.details[key] = c.e.Redactor.Redact(value)
	}
	found := Finding{
		ID: FindingID(r.ID, f.file, subject), Rule: r.ID, Severity: severity, Risk: cmp.Or(f.risk, r.Risk),
		File: f.file, Line: f.line, Subject: subject, Message: f.message, Details: f.details,
		Chain: append([]Location{}, f.chain...),
	}
	if role := c.role(f); r.weighing != ignoresRole {
		found.Unreached = role == ledger.Dormant || role == ledger.Dev
	}
	if severity == Hold {
		found.Clears = cmp.Or(f.clears, r.Clears)
	}
	d := c.byID[found.ID]
	if d != nil { // one flag that is reached is enough
		found.Unreached = found.Unreached && d.Unreached
		d.Unreached = found.Unreached
	}
	switch {
	case d == nil:
		d = &draft{Finding: found, reading: f.reading}
		c.byID[found.ID] = d
		c.drafts = append(c.drafts, d)
	case cmp.Or(found.Severity.Rank()-d.Severity.Rank(), found.Risk.Rank()-d.Risk.Rank(), d.Line-found.Line) > 0:
		d.Finding = found
	}
	if f.reading == "" {
		d.reading = "" // one flag that needs a person is enough
	}
	if f.line > 0 {
		d.lines = append(d.lines, f.line)
	}
}

func (c *collector) role(f flag) ledger.Role {
	if f.role != "" {
		return f.role
	}
	if file := c.e.Files.Get(f.file); file != nil {
		return file.Role
	}
	return ledger.Runtime
}
