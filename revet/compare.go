package revet

import (
	"cmp"
	"fmt"
	"slices"

	"trustwarden/internal/engine"
	"trustwarden/internal/files/licence"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// Compare says how to differs from from, and leaves both as they are. They must
// come from package vet, not from JSON. Unlike [Run], it knows nothing of history.
func Compare(from, to *vet.Report) (*Report, error) {
	if engine.EvidenceOf(from) == nil || engine.EvidenceOf(to) == nil {
		return nil, problem.New(problem.Misuse, "a saved report does not hold the files that it is about").WithHint("vet both commits again")
	}
	return compare(from, to, nil).shown(), nil
}

// shown returns r as it may be printed or stored.
func (r *Report) shown() *Report {
	shown := engine.Conceal(r.Report, *r)
	shown.Report = engine.Shown(r.Report)
	return &shown
}

func compare(from, to *vet.Report, p *policy.Policy) *Report {
	own := *to
	own.Mode = "revet"
	engine.Mentions(&own, from)
	own.Findings, own.Readings, own.Unchecked = slices.Clone(to.Findings), slices.Clone(to.Readings), slices.Clone(to.Unchecked)
	r := &Report{Report: &own, From: from.SHA, To: to.SHA, TreeFrom: from.Tree, TreeTo: to.Tree, Changes: []Change{}, policy: p}

	r.edits = editsBetween(engine.EvidenceOf(from), engine.EvidenceOf(to))
	r.Gained, r.Lost = gainsAndLosses(engine.Unshown(from), engine.Unshown(to), r.edits)
	markReading(r.edits, r.Gained, engine.EvidenceOf(to))
	for _, e := range r.edits {
		r.Changes = append(r.Changes, e.Change)
		if e.NeedsRead {
			r.holdFor(e)
		}
	}
	r.Drift = r.class()
	r.compareLicences(from)
	r.Settle()
	return r
}

func (r *Report) class() Drift {
	switch {
	case len(r.Gained) > 0:
		return Capability
	case slices.ContainsFunc(r.Changes, func(c Change) bool { return c.NeedsRead }):
		return Content
	case len(r.Changes) > 0:
		return Docs
	}
	return Identical
}

// flag adds a finding of one of the drift rules, and returns it.
func (r *Report) flag(rule *redflags.Rule, file, subject, message string) *redflags.Finding {
	f := policy.Weigh(r.policy, redflags.Flag{Rule: rule, File: file, Subject: subject, Message: message})
	if f.Severity == redflags.Hold { // a reading of it rests on the two pins, unless the caller knows of less
		f.Evidence = tree.Digest(r.From + " " + r.To)
	}
	r.Findings = append(r.Findings, f)
	return &r.Findings[len(r.Findings)-1]
}

func (r *Report) holdFor(e *edit) {
	f := r.flag(redflags.UnreadChange, e.File, "", e.summary())
	f.Evidence = e.digest()
	if len(e.starts) > 0 && e.after != nil {
		f.Line, f.Also = e.starts[0], e.starts[1:]
	}
	if e.gains {
		f.Risk = redflags.High
	}
}

func (r *Report) compareLicences(from *vet.Report) {
	was, is := engine.EvidenceOf(from).Licence, engine.EvidenceOf(r.Report).Licence
	file := is.File
	if is.Inherited {
		file = ""
	}
	switch {
	case was.ID != is.ID || was.Limit != is.Limit:
		r.flag(redflags.LicenceChanged, file, "tree", fmt.Sprintf("the licence was %s and is now %s", licenceName(was.Statement), licenceName(is.Statement)))
	case is.ID == licence.Unrecognised && slices.ContainsFunc(r.Changes, func(c Change) bool { return c.File == file }):
		r.flag(redflags.LicenceChanged, file, "tree", "the file that gives the terms has changed, and they are of no known licence")
	}
	for _, s := range is.Restricted {
		same := func(old licence.Statement) bool { return old.File == s.File && old.Limit == s.Limit }
		if s != is.Statement && !slices.ContainsFunc(was.Restricted, same) && !r.renamed(s.File) {
			r.flag(redflags.LicenceChanged, s.File, s.Limit, "the terms for this part are now "+s.Limit)
		}
	}
}

// compareHostLicence can see a change that the default branch has and the new commit lacks.
func (r *Report) compareHostLicence(was string) {
	switch {
	case was == "":
	case r.Provenance == nil || r.Provenance.Licence == "":
		r.Unchecked = append(r.Unchecked, "whether its host still gives the licence as "+was)
	case r.Provenance.Licence != was:
		r.flag(redflags.LicenceChanged, "", "host", fmt.Sprintf("%s gave the licence as %s, and now gives %s", r.Provenance.Host, was, r.Provenance.Licence))
	}
}

func (r *Report) renamed(file string) bool {
	return slices.ContainsFunc(r.edits, func(e *edit) bool { return e.File == file && e.Was != "" })
}

func licenceName(s licence.Statement) string {
	if s.ID == licence.Unrecognised {
		return cmp.Or(s.Limit, "unrecognised")
	}
	return cmp.Or(s.ID, "missing")
}
