// Package vet decides whether, and on what terms, an agent extension gets
// installed. Start with [Run]. Nothing of the candidate is ever run.
package vet

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/home"
	"trustwarden/internal/preset"
	"trustwarden/internal/problem"
	"trustwarden/internal/source"
	"trustwarden/internal/source/npm"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface"
	"trustwarden/redflags"
	"trustwarden/scanners"
)

// Run fetches target and vets it. A target is what one would give an installer:
// a folder, a git URL, owner/repo, plugin@marketplace, an archive or npm:NAME.
func Run(ctx context.Context, target string, opts Options) (*Report, error) {
	if opts.Kind != "" && !slices.Contains(surface.Kinds(), opts.Kind) {
		return nil, problem.New(problem.Misuse, "there is no kind %q", opts.Kind).WithHint("choose from: %s", strings.Join(surface.Kinds(), ", "))
	}
	if c := preset.Of(opts.slot).Candidate; c != nil {
		return examine(ctx, c, opts)
	}
	c, err := source.Fetch(ctx, target, source.Options{
		Ref: opts.Ref, Path: opts.Path, Offline: opts.Offline, Keep: opts.KeepScratch != nil, Progress: opts.Progress,
		Limits: tree.Limits{Files: opts.MaxFiles, Bytes: opts.MaxBytes, Download: opts.MaxDownload},
	})
	if err != nil {
		return nil, err
	}
	if c.Scratch != "" {
		opts.KeepScratch(c.Scratch)
	}
	return examine(ctx, c, opts)
}

func examine(ctx context.Context, c *source.Candidate, opts Options) (*Report, error) {
	if len(c.Files) == 0 {
		return nil, problem.New(problem.Empty, "%s has no files", c.Source)
	}
	if err := checkPin(c, opts); err != nil {
		return nil, err
	}
	e := evidence.Gather(ctx, c, opts.Kind, func() string {
		address, _ := npm.Registry(ctx) // without one, a finding lists the lockfile's hosts
		return address
	})
	r := newReport(c, e)
	if err := r.consult(ctx, c, e, opts); err != nil {
		return nil, err
	}
	var automatic map[string]string
	r.Findings, automatic = redflags.Check(e)
	if err := r.applyPolicy(e, opts); err != nil {
		return nil, err
	}
	r.describe(e)
	r.listUnchecked()
	for _, f := range r.Findings {
		if reason := automatic[f.ID]; reason != "" {
			r.lower(f.ID, reason, "trustwarden")
		}
	}
	for _, id := range slices.Sorted(maps.Keys(opts.Accept)) {
		if err := r.Accept(id, opts.Accept[id], "user"); err != nil {
			return nil, err
		}
	}
	r.Settle()
	return r, ctx.Err()
}

// checkPin makes sure that what was fetched is what the caller expects.
func checkPin(c *source.Candidate, opts Options) error {
	const shortest = 7
	want, have := strings.ToLower(strings.TrimPrefix(opts.SHA, "sha256:")), strings.TrimPrefix(c.SHA, "sha256:")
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
		Policy: "strict", Version: home.Version(), Licence: e.Licence.ID, Origin: installOrigin(c, e),
		Scanners: []scanners.Result{}, Readings: []Reading{}, Unchecked: []string{}, pocket: evidence.Keep(e),
	}
}
