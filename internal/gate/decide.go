package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/files/secret"
	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/policy"
	"trustwarden/internal/record"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// decide gives one entry its result.
func (c *comparison) decide(ctx context.Context, s *scanner, p recorded, change manifest.Change) Result {
	sub := s.subject(ctx, c.head, change.Entry)
	r := s.judge(ctx, sub, c.policy, p.records)
	confirmed := FindCase(p.cases, change.Entry)
	if before := r; c.proposed != nil && before.Verdict != policy.NoVerdict {
		r = s.judge(ctx, sub, c.proposed, p.records)
		r.Cached = r.Cached && before.Cached
		// A person's fail stands whatever the policy; a person's pass confirms any pass.
		if r.Verdict != policy.NoVerdict && confirmed == nil && (r.passes() != before.passes() || r.clean() != before.clean()) {
			r.add(redflags.PolicyFlip, fmt.Sprintf("it is %s under the policy as it stands, and %s under the one proposed", before.word(), r.word()))
		}
	}
	if r.Verdict != policy.NoVerdict {
		r.overrule(confirmed)
		if change.Was != nil {
			r.Drift = s.drift(ctx, s.subject(ctx, c.fork, *change.Was), sub, c.policy)
		}
	}
	r.ID, r.Moved, r.change = change.ID, change.Moved, change
	r.Passes = r.passes()
	selfRead := p.unmerged && slices.ContainsFunc(r.Readings, func(reading vet.Reading) bool { return reading.By == policy.ByRecord && reading.Import == "" })
	r.NeedsReview = r.Verdict != vet.Fail && (r.isOpen() || selfRead)
	r.Reproduce = c.reproduce(r.Name, change.ID)
	if c.Record && r.Passes {
		r.report = s.toRecord(ctx, sub, r, cmp.Or(c.proposed, c.policy))
	}
	return r
}

// judge scans an entry, and then applies the readings on record.
func (s *scanner) judge(ctx context.Context, sub *subject, p *policy.Policy, records []*record.File) Result {
	found, err := s.scan(ctx, sub, p)
	called := cmp.Or(found.Concealed, new(namesOf(sub.Entry)))
	r := Result{
		Name: called.Name, SHA: secret.ByFormat(sub.Pin), Kind: sub.Kind, Manifest: called.Manifest, Line: sub.Line, Source: called.Source,
		Findings: []redflags.Finding{}, Readings: []vet.Reading{},
	}
	if err != nil {
		r.add(redflags.NoVerdict, secret.For(sub.Whole).Redact(err.Error()))
		r.Verdict = policy.NoVerdict
		return r
	}
	r.Findings, r.Readings = append(r.Findings, found.Findings...), append(r.Readings, found.Readings...)
	for _, f := range records {
		entries := []*record.Entry{f.Find(s.ownOrigin(".", sub.Entry, found.Origin)), f.Find(manifestOrigin(".", sub.Entry))}
		if sub.Kind == manifest.Skill && sub.InRepository() { // it may be a copy of one that was read at its source
			entries = append(entries, f.WithTree(sub.Pin))
		}
		for _, e := range entries {
			made, _ := f.Lower(e, r.Findings, found.Held, found.SHA, found.Origin.Entry)
			r.Readings = append(r.Readings, made...)
		}
	}
	r.Cached, r.Review = found.cached, found.Review
	r.settle()
	for i := range r.Findings {
		if f := &r.Findings[i]; f.File == found.Declaration && f.File != "" {
			f.File, f.Line, f.Also, f.Chain = r.Manifest, sub.Line, nil, []redflags.Location{}
		}
	}
	return r
}

// add raises one of the gate's own findings, at the entry. No policy reweighs those, since they judge the policy too.
func (r *Result) add(rule *redflags.Rule, message string) {
	r.Findings = append(r.Findings, policy.Weigh(nil, redflags.Flag{Rule: rule, File: r.Manifest, Line: r.Line, Subject: r.Name, Message: message}))
	r.settle()
}

func (r *Result) settle() {
	redflags.Sort(r.Findings)
	r.Verdict = vet.Decide(r.Findings)
}

// overrule applies a person's verdict.
func (r *Result) overrule(c *Case) {
	if c == nil {
		return
	}
	if c.Verdict == ConfirmedFail {
		r.add(redflags.ConfirmedFail, "the calibration file records that a person failed this pin")
	}
	policy.Confirm(r.Findings, c.Verdict == ConfirmedPass)
	r.settle()
}

func (r *Result) passes() bool { return r.Verdict.Acceptable() }

func (r *Result) flagged() bool {
	return slices.ContainsFunc(r.Findings, func(f redflags.Finding) bool { return f.Is(redflags.ReviewerFlag) && f.Severity != redflags.Note })
}

// clean reports whether it would pass if the reviewer could block.
func (r *Result) clean() bool { return r.passes() && !r.flagged() }

func (r *Result) word() string {
	if r.passes() && r.flagged() {
		return "flagged by the reviewer"
	}
	return string(r.Verdict)
}

// isOpen reports whether a question is left for a person. A calibrated reviewer has answered them all.
func (r *Result) isOpen() bool {
	answered := r.Review != nil && r.Review.Calibrated
	return r.flagged() && !answered || slices.ContainsFunc(r.Findings, func(f redflags.Finding) bool {
		return policy.IsOpen(f) && f.Severity != redflags.Note && (!answered || f.Severity == redflags.Hold)
	})
}

// reproduce returns the command that gives this entry's result again, in a checkout of the change.
func (c *comparison) reproduce(name, id string) []string {
	if strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_./") != "" || strings.HasPrefix(name, "-") || len(name) > 80 {
		name = id
	}
	words := []string{"trustwarden", "gate", "--base", c.base.SHA, "--entry", name}
	if c.Policy != "" {
		words = append(words, "--policy", c.Policy)
	}
	if c.AllowLocal {
		words = append(words, "--allow-local-sources")
	}
	return words
}
