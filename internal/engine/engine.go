// Package engine runs the stages: a candidate and a policy in, a report with its
// evidence out. Every command calls it, and package vet is its public face.
package engine

import (
	"cmp"
	"context"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/home"
	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/source"
	"trustwarden/internal/source/npm"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface"
	"trustwarden/redflags"
	"trustwarden/scanners"
)

// Vet fetches target and examines it under the policy that the options name.
func Vet(ctx context.Context, target string, opts Options) (*Report, error) {
	p, err := Prepare(opts)
	if err != nil {
		return nil, err
	}
	q, c, err := resolve(ctx, target, opts)
	if err != nil {
		return vetInstalled(ctx, target, p, opts, err)
	}
	return q.examine(ctx, c, p)
}

// VetInstall is [Vet] for an install that has been parsed already. p is as for [Examine].
func VetInstall(ctx context.Context, in host.Install, p *policy.Policy, opts Options) (*Report, error) {
	opts.Host, opts.Kind = cmp.Or(opts.Host, in.Host), string(in.Kind)
	q := &query{Install: in, opts: opts}
	c, err := q.fetch(ctx)
	if err != nil {
		return nil, err
	}
	return q.examine(ctx, c, p)
}

func (q *query) examine(ctx context.Context, c *source.Candidate, p *policy.Policy) (*Report, error) {
	if c.Scratch != "" {
		q.opts.KeepScratch(c.Scratch)
	}
	r, err := Examine(ctx, c, p, q.opts)
	if err == nil {
		q.answer(r)
	}
	return r, err
}

// Examine runs every stage after the fetch. p takes the place of opts.Policy, and is nil for the default.
func Examine(ctx context.Context, c *source.Candidate, p *policy.Policy, opts Options) (*Report, error) {
	if len(c.Files) == 0 {
		return nil, problem.New(problem.Empty, "%s has no files", c.Source)
	}
	if err := checkPin(c, opts); err != nil {
		return nil, err
	}
	// In a wider candidate a host's files would be taken for only shipped, so an Action beside any gets none.
	if c.Around != nil && cmp.Or(opts.Kind, "action") == "action" && surface.Find(files.Read(c.Files), "").IsOnlyAction() {
		c = c.Widened()
	}
	e := evidence.GatherFor(ctx, host.Named(opts.OnlyHost), c, opts.Kind, func() string {
		address, _ := npm.Registry(ctx) // without one, a finding lists the lockfile's hosts
		return address
	})
	r := newReport(c, e)
	r.Origin.Host, r.Items = cmp.Or(opts.Host, r.Origin.Host), listItems(e)
	if len(e.Surfaces.Aside) > 0 {
		r.Unchecked = append(r.Unchecked, "its use in any host but "+opts.OnlyHost+" (other hosts' files were weighed as only shipped)")
	}
	if err := r.consult(ctx, c, e, opts); err != nil {
		return nil, err
	}
	if p != nil {
		r.Policy, r.Questions, r.Unchecked = p.Name, true, append(r.Unchecked, p.Unchecked(e)...)
	}
	var automatic map[string]string
	r.Findings, automatic = policy.Judge(p, e, redflags.Check(e))
	r.describe(e)
	r.describeRelease()
	r.listUnchecked()
	for i := range r.Findings {
		if f := &r.Findings[i]; automatic[f.ID] != "" && policy.Readable(*f) {
			r.Readings = append(r.Readings, policy.Lower(f, r.Coverage, automatic[f.ID], policy.Automatic))
		}
	}
	Follow(ctx, r, p, opts)
	if err := AcceptAll(r, opts.Accept); err != nil {
		return nil, err
	}
	r.Settle()
	return r, ctx.Err()
}

// checkPin makes sure that what was fetched is what the caller expects.
func checkPin(c *source.Candidate, opts Options) error {
	const shortest = 7
	want, have := strings.ToLower(tree.Hex(opts.SHA)), tree.Hex(c.SHA)
	switch {
	case want == "" && len(opts.Accept) > 0:
		return problem.New(problem.Misuse, "--accept needs --sha, so that a reading cannot drift onto other content").
			WithHint("add --sha %s", cmp.Or(c.SHA, "and the commit that you read"))
	case want == "":
		return nil
	case len(want) < shortest || len(opts.Accept) > 0 && len(want) < len(have) && strings.HasPrefix(have, want):
		return problem.New(problem.Misuse, "--sha %s is too short to name one commit", opts.SHA).WithHint("give the whole hash")
	case !strings.HasPrefix(have, want):
		return problem.New(problem.Misuse, "%s is at %s, not at %s", c.Source, cmp.Or(c.SHA, "no commit"), opts.SHA).
			WithHint("to vet that commit, add --ref %s", opts.SHA)
	}
	return nil
}

func newReport(c *source.Candidate, e *evidence.Evidence) *Report {
	return &Report{
		Schema: Schema, Mode: "vet", Kind: e.Kind, Name: e.Redactor.Redact(e.Name), Source: c.Source, SHA: c.SHA, Tree: c.Tree,
		Policy: policy.Strict, Version: home.Version(), Licence: e.Licence.ID, Origin: installOrigin(c, e),
		Scanners: []scanners.Result{}, Readings: []policy.Reading{}, Unchecked: []string{}, Followed: []Followed{}, evidence: e,
	}
}
