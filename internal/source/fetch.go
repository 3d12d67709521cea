package source

import (
	"context"
	"errors"
	"os"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
)

// Fetch reads target. Its errors are from package problem. When it returns, with
// or without an error, it has left nothing on disk but what Options.Keep asks for.
func Fetch(ctx context.Context, target string, opts Options) (*Candidate, error) {
	f := &fetcher{Options: opts}
	a, err := f.address(target)
	if err != nil {
		return nil, err
	}
	c, err := f.fetch(ctx, a)
	if err != nil || !opts.Keep {
		f.removeScratch()
	}
	if err != nil {
		return nil, interrupted(ctx, err)
	}
	c.Scratch = f.scratch
	return c, nil
}

// A fetcher is the options of one fetch, and its scratch folder once it needs one.
type fetcher struct {
	Options
	scratch string
}

func (f *fetcher) address(target string) (address, error) {
	a, err := parse(target, f.PublicOnly)
	if err != nil {
		return a, err
	}
	return a.within(f.Options)
}

func (f *fetcher) fetch(ctx context.Context, a address) (*Candidate, error) {
	if err := a.allowed(f.Options); err != nil {
		return nil, err
	}
	switch a.scheme {
	case onDisk:
		return f.fromDisk(ctx, a)
	case archiveURL:
		return f.fromDownload(ctx, a)
	case inRegistry:
		return f.fromRegistry(ctx, a)
	case pluginEntry:
		return f.fromMarketplace(ctx, a)
	}
	return f.fromRepository(ctx, a)
}

func (f *fetcher) terms() dial.Terms {
	return dial.Terms{PublicOnly: f.PublicOnly, Limit: f.Limits.Download}
}

func (f *fetcher) progress(stage string) {
	if f.Progress != nil {
		f.Progress(stage)
	}
}

func (f *fetcher) makeScratch() (dir string, err error) {
	if f.scratch == "" && f.Keep {
		f.scratch, err = home.Kept()
	} else if f.scratch == "" {
		f.scratch, err = home.Scratch()
	}
	return f.scratch, err
}

func (f *fetcher) removeScratch() {
	if f.scratch != "" {
		os.RemoveAll(f.scratch)
		f.scratch = ""
	}
}

// interrupted names the real cause of whatever failed because ctx ended.
func interrupted(ctx context.Context, err error) error {
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return problem.New(problem.Unfinished, "ran out of time: %w", ctx.Err())
	case ctx.Err() != nil:
		return problem.New(problem.Unfinished, "interrupted: %w", ctx.Err())
	}
	return err
}
