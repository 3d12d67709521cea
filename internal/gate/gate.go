// Package gate reads every extension that a change adds or moves, against the
// policy of the branch that it would be merged into. Start with [Run].
// Around that are its cache, its calibration against confirmed verdicts, and [SetUp].
package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/internal/source/tree"
	"trustwarden/vet"
)

// Options says what to compare, and how.
type Options struct {
	Dir    string // any folder of the repository
	Base   string
	Head   string // by default HEAD, with the checkout's uncommitted edits
	Policy string // a built-in name or a file; by default PolicyFile, the user's default, or else marketplace
	Cache  string // a folder; "" keeps nothing

	All        bool
	Only       []string // names or ids of entries, changed or not
	Shard      Shard
	Jobs       int
	AllowLocal bool
	Offline    bool
	Revert     bool
	Record     bool // enter each passing extension in the checkout's record

	Signature record.Signature // of the readings that [Accept] adds

	Progress func(stage string) // may be called from several goroutines
	Warn     func(err error)    // told of trouble that changes no verdict
}

// Run scans a change. An entry that cannot be decided is in the report, and fails
// it; an error means that there is no report at all.
func Run(ctx context.Context, opts Options) (*Report, error) {
	w, err := open(ctx, opts)
	if err != nil {
		return nil, err
	}
	defer w.repo.Close()
	c, err := w.compare(ctx)
	if err != nil {
		return nil, err
	}
	r := &Report{
		Schema: vet.Schema, Mode: "gate", Base: c.base.SHA, MergeBase: c.fork.SHA, Head: w.head.SHA, Policy: c.policy.Name,
		PolicyChanged: c.policyChanged, Version: home.Version(), Shard: cmp.Or(opts.Shard, Shard{1, 1}), Partial: len(opts.Only) > 0,
		Entries: []Result{}, Reverted: []string{}, Uncommitted: engine.Conceal(nil, append([]string{}, w.head.Uncommitted()...)),
	}
	changes, err := c.selection(r.Shard)
	if err != nil {
		return nil, err
	}
	if r.Sent = len(changes); r.Sent > 0 {
		if r.Entries, err = c.scanAll(ctx, changes); err != nil {
			return nil, err
		}
	}
	r.total()
	if opts.Record {
		if r.Recorded, err = c.recordPassing(ctx, r.Entries); err != nil {
			return nil, err
		}
	}
	if opts.Revert {
		r.Reverted = c.revert(r.Entries)
	}
	return r, ctx.Err()
}

// A comparison is a change, and what its base branch says about judging it.
type comparison struct {
	*workspace
	base *manifest.Snapshot // the tip of the base branch
	fork *manifest.Snapshot // the merge base
	rules
}

func (w *workspace) compare(ctx context.Context) (*comparison, error) {
	c := &comparison{workspace: w}
	tip, err := w.repo.Resolve(w.Base)
	if err != nil {
		return nil, err
	}
	fork, err := w.repo.MergeBase(ctx, tip, w.head.SHA)
	if err != nil {
		return nil, err
	}
	if c.base, err = w.repo.At(ctx, tip); err != nil {
		return nil, err
	}
	if c.fork = c.base; fork != tip {
		if c.fork, err = w.repo.At(ctx, fork); err != nil {
			return nil, err
		}
	}
	if c.rules, err = c.readRules(); err != nil {
		return nil, err
	}
	return c, w.checkCache()
}

// selection returns the entries that this run is to scan.
func (c *comparison) selection(shard Shard) ([]manifest.Change, error) {
	changes := manifest.Changes(c.fork.Entries(), slices.Concat(c.listed(), c.faults), c.All || c.policyChanged || len(c.Only) > 0)
	for _, name := range c.Only {
		if !slices.ContainsFunc(changes, func(e manifest.Change) bool { return e.Name == name || e.ID == name }) {
			return nil, noEntry(name)
		}
	}
	return slices.DeleteFunc(changes, func(e manifest.Change) bool {
		// By id, so that an entry stays with one shard, and so with one cache.
		n, _ := strconv.ParseUint(e.ID[:8], 16, 32)
		return int(n%uint64(shard.Of)) != shard.Index-1 || len(c.Only) > 0 && !slices.Contains(c.Only, e.Name) && !slices.Contains(c.Only, e.ID)
	}), nil
}

func noEntry(name string) error {
	return problem.New(problem.Misuse, "no manifest has an entry named %q", name).WithHint("give a name or an id from the gate's report")
}

func (c *comparison) scanAll(ctx context.Context, changes []manifest.Change) ([]Result, error) {
	given, err := c.readRecorded(ctx)
	if err != nil {
		return nil, err
	}
	s := c.newScanner(c.policy)
	defer s.cache.Sweep()
	return each(c.workspace, changes, func(change manifest.Change) Result {
		return c.decide(ctx, s, given, change)
	}), nil
}

func (w *workspace) openCache() Cache { return Cache{Dir: w.Cache, Now: time.Now()} }

// each calls work for some items at a time, and keeps their order.
func each[T, R any](w *workspace, items []T, work func(T) R) []R {
	const usual = 4 // most of the time goes in waiting for a server
	results := make([]R, len(items))
	tree.AtOnce(cmp.Or(w.Jobs, usual), items, func(i int, item T) {
		if w.Progress != nil {
			w.Progress(fmt.Sprintf("entry %d of %d", i+1, len(items)))
		}
		results[i] = work(item)
	})
	return results
}
