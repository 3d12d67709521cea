// Package reviewer has a model read a candidate against a policy. The model only
// fills in fields. This package checks what they cite and derives the findings,
// which are added to ours and never take one away.
package reviewer

import (
	"context"
	"fmt"
	"slices"

	"trustwarden/internal/engine"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// A Record says what the reviewer was given.
type Record struct {
	By         string   `json:"by"`
	Calibrated bool     `json:"calibrated"`
	Parts      int      `json:"parts"`
	Given      []string `json:"given"`
	Withheld   []string `json:"withheld"` // files that are not text, or found no room
}

// A Request is a review that is ready to be sent, so that the user can be told what it holds.
type Request struct {
	Record
	Bytes int // of all its parts

	model   *Model
	dossier *dossier
}

// Review prepares a request and sends it.
func Review(ctx context.Context, m *Model, p *policy.Policy, r *vet.Report) (*Record, error) {
	req, err := Prepare(m, r)
	if err != nil {
		return nil, err
	}
	if err := req.Send(ctx, p); err != nil {
		return nil, err
	}
	return &req.Record, nil
}

// Prepare lays out r, which must come from package vet, and sends nothing. A policy's
// reviewer reads all the text or gives no verdict; the user's own reads what fits.
func Prepare(m *Model, r *vet.Report) (*Request, error) {
	d := newDossier(r, m.PartBytes)
	if len(d.parts) > m.MaxParts && !m.Personal {
		return nil, problem.New(problem.Unfinished, "its text needs %d parts, and the policy allows the reviewer %d", len(d.parts), m.MaxParts).
			WithHint("raise max_parts or part_bytes in the policy")
	}
	d.parts = d.parts[:min(len(d.parts), m.MaxParts)]
	req := &Request{model: m, dossier: d, Record: Record{By: m.String(), Calibrated: m.Calibrated, Parts: len(d.parts), Given: []string{}, Withheld: []string{}}}
	for i := range d.parts {
		req.Bytes += len(d.part(i))
	}
	for _, row := range r.Coverage {
		if d.holds(row.File) {
			req.Given = append(req.Given, row.File)
		} else {
			req.Withheld = append(req.Withheld, row.File)
		}
	}
	return req, nil
}

// Send adds the reviewer's findings to the report, and settles it. After an error
// the report is as it was, and must not be taken for reviewed.
func (req *Request) Send(ctx context.Context, p *policy.Policy) error {
	schema, err := p.Validator()
	if err != nil {
		return fmt.Errorf("the policy's schema %w", err)
	}
	d, forMeaning := req.dossier, true
	var findings []redflags.Finding
	for i := range d.parts {
		text, err := req.model.Ask(ctx, Question{System: p.Prompt + framing, Schema: p.Schema, Text: d.part(i)})
		if err != nil {
			return err
		}
		var raised []redflags.Finding
		answer, err := parse(text, schema)
		if err == nil {
			raised, err = d.findings(answer)
		}
		if err != nil {
			return problem.New(problem.Unfinished, "%w", err).WithHint("nothing was kept of it; run the command again")
		}
		findings, forMeaning = append(findings, raised...), forMeaning && answer.Get(policy.AgainstUser) != nil
	}
	for _, f := range findings {
		req.add(f)
	}
	req.credit(forMeaning)
	d.report.Settle()
	return nil
}

// add joins the places at which one field is raised in one file. A model reads a line
// in the light of all the rest, so a reading of its flag rests on the whole pin.
func (req *Request) add(f redflags.Finding) {
	r := req.dossier.report
	at := slices.IndexFunc(r.Findings, func(old redflags.Finding) bool { return old.ID == f.ID })
	if at < 0 {
		if req.model.Weigh(&f); f.Severity == redflags.Hold {
			f.Evidence = tree.Digest(r.SHA + r.Tree)
		}
		r.Findings = append(r.Findings, f)
	} else if old := &r.Findings[at]; old.Line != f.Line && !slices.Contains(old.Also, f.Line) {
		old.Also = append(old.Also, f.Line)
	}
}

// credit enters the reviewer in the ledger, and leaves unchecked only what it did not read.
func (req *Request) credit(forMeaning bool) {
	r, noRoom := req.dossier.report, 0
	for i := range r.Coverage {
		if row := &r.Coverage[i]; req.dossier.holds(row.File) {
			row.ReadBy = append(slices.Clone(row.ReadBy), engine.Reviewer)
		} else if row.Status == ledger.Read {
			noRoom++
		}
	}
	switch at := slices.Index(r.Unchecked, engine.UnreadMeaning); {
	case at < 0:
	case noRoom > 0:
		r.Unchecked[at] = fmt.Sprintf("%d of its %d text files for meaning: the reviewer had no room for them (max_parts)", noRoom, noRoom+len(req.Given))
	case !forMeaning:
		r.Unchecked[at] = "whether its instructions work against you: the reviewer answered only the other questions"
	default:
		r.Unchecked = slices.Delete(r.Unchecked, at, at+1)
	}
}
