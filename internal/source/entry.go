package source

import (
	"context"

	"trustwarden/internal/host"
	"trustwarden/internal/problem"
)

// FetchSource reads the repository, package or archive that a manifest pins. Unlike
// [Fetch] it never guesses: the address is taken for what its type says it is.
func FetchSource(ctx context.Context, name string, s host.Source, opts Options) (c *Candidate, err error) {
	f, l := &fetcher{Options: opts}, &listing{entry: host.Entry{Name: name, Source: s}}
	defer f.removeScratch()
	switch s.Type {
	case "npm":
		c, err = f.listedPackage(ctx, l, address{})
	case "archive":
		c, err = f.listedArchive(ctx, l, address{})
	case "github", "url", "git-subdir":
		var a address
		if a, err = l.history(address{}, opts.Offline); err == nil {
			c, err = f.fromRepository(ctx, a)
		}
	default:
		err = problem.New(problem.Unfinished, "the source of %s is of no type that can be fetched", name)
	}
	if err != nil {
		return nil, interrupted(ctx, err)
	}
	return c, nil
}

// List files a marketplace's entry among the files of the plugin that it lists.
func (c *Candidate) List(marketplace string, entry host.Entry) {
	(&listing{market: host.Marketplace{Name: marketplace}, entry: entry}).attach(c)
}
