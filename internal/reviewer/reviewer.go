// Package reviewer has a model read a candidate against a policy. The model only
// fills in fields. This package checks what they cite and derives the findings,
// which are added to ours and never take one away.
package reviewer

import (
	"context"
	"fmt"
	"slices"

	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// Name is what the ledger calls the reviewer.
const Name = "reviewer"

// A Record says what the reviewer was given.
type Record struct {
	By         string   `json:"by"`
	Calibrated bool     `json:"calibrated"`
	Parts      int      `json:"parts"`
	Given      []string `json:"given"`
	Withheld   []string `json:"withheld"` // files that are not text
}

// Review adds the reviewer's findings to r, which must come from package vet, and
// settles it. After an error r is as it was, and must not be taken for reviewed.
func Review(ctx context.Context, m *Model, p *policy.Policy, r *vet.Report) (*Record, error) {
	schema, err := p.Validator()
	if err != nil {
		return nil, fmt.Errorf("the policy's schema %w", err)
	}
	d := newDossier(r, m.PartBytes)
	if len(d.parts) > m.MaxParts {
		return nil, problem.New(problem.Unfinished, "its text needs %d parts, and the policy allows the reviewer %d", len(d.parts), m.MaxParts).
			WithHint("raise max_parts or part_bytes in the policy")
	}
	var findings []redflags.Finding
	for i := range d.parts {
		text, err := m.Ask(ctx, Question{System: p.Prompt + framing, Schema: p.Schema, Text: d.part(i)})
		if err != nil {
			return nil, err
		}
		raised, err := d.findings(text, schema)
		if err != nil {
			return nil, problem.New(problem.Unfinished, "%w", err).WithHint("nothing was kept of it; run the command again")
		}
		findings = append(findings, raised...)
	}
	for _, f := range findings {
		if !m.Calibrated {
			policy.Uncalibrated(&f)
		}
		if !slices.ContainsFunc(r.Findings, func(old redflags.Finding) bool { return old.ID == f.ID }) {
			r.Findings = append(r.Findings, f)
		}
	}
	record := &Record{By: m.String(), Calibrated: m.Calibrated, Parts: len(d.parts), Given: []string{}, Withheld: []string{}}
	for i := range r.Coverage {
		record.enter(&r.Coverage[i], d)
	}
	r.Settle()
	return record, nil
}

func (record *Record) enter(row *ledger.Row, d *dossier) {
	if _, given := d.lines[row.File]; !given {
		record.Withheld = append(record.Withheld, row.File)
		return
	}
	record.Given = append(record.Given, row.File)
	row.ReadBy = append(slices.Clone(row.ReadBy), Name)
}
