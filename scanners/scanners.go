// Package scanners runs other people's scanners as second readers. Each gets a
// copy of its own, and its parsed report decides, never its exit code. None is
// ever installed, and nothing in a candidate can configure one.
package scanners

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/home/confine"
	"trustwarden/internal/problem"
	"trustwarden/internal/report/plural"
	"trustwarden/internal/source"
)

const none = "none"

// Consult adds the second readers' opinions to e, and says what became of each.
// Programs outside this module get the results from vet.Run.
func Consult(ctx context.Context, c *source.Candidate, e *evidence.Evidence, opts Options, offline bool) ([]Result, error) {
	results := []Result{}
	if slices.Equal(opts.Names, []string{none}) && len(opts.Readers) == 0 {
		return results, nil
	}
	known, err := adapters()
	if err != nil {
		return nil, err
	}
	chosen, err := choose(known, e.Kind, opts.Names)
	if err != nil {
		return nil, err
	}
	jobs := make([]*job, len(chosen))
	var running sync.WaitGroup
	for i, a := range chosen {
		jobs[i] = &job{adapter: a, candidate: c, e: e, opts: opts, offline: offline, path: confine.PathOutside(c.Local)}
		running.Go(func() { jobs[i].run(ctx) })
	}
	running.Wait()
	for _, j := range jobs {
		if err := j.save(); err != nil {
			return nil, err
		}
		// The cross-check is a bonus, and a scanner that the user ran is not missing.
		_, recorded := opts.Readers[j.name]
		if j.result.Status != NotRun || opts.Names != nil || j.name != claudeName && !recorded {
			results, e.Opinions = append(results, j.result), append(e.Opinions, j.opinion)
		}
		addMissed(e, j.missed)
	}
	for _, name := range slices.Sorted(maps.Keys(opts.Readers)) {
		result, opinion := byHand(known, e, name, opts.Readers[name])
		results, e.Opinions = append(results, result), append(e.Opinions, opinion)
	}
	credit(e)
	return results, ctx.Err()
}

// Warning returns what the user must agree to before the named scanners run, or "".
func Warning(names []string) string {
	if a := agentScan(); slices.Contains(names, a.name) {
		return a.warning
	}
	return ""
}

func choose(known []*adapter, kind string, asked []string) ([]*adapter, error) {
	for _, name := range asked {
		if !slices.Contains(names(known), name) && (name != none || len(asked) > 1) {
			return nil, problem.New(problem.Misuse, "no scanner named %q", name).
				WithHint("write none alone, or choose from: %s", strings.Join(names(known), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(known), func(a *adapter) bool {
		if asked != nil {
			return !slices.Contains(asked, a.name)
		}
		return a.onRequest || !slices.Contains(a.kinds, kind)
	}), nil
}

// byHand takes the user's word for the hits, and infers what was read.
func byHand(known []*adapter, e *evidence.Evidence, name string, hits int) (Result, evidence.Opinion) {
	result := Result{Name: name, Status: Ran, Hits: hits}
	o := evidence.Opinion{Reader: result.Name, Unplaced: hits, Read: map[string]bool{}}
	at := slices.Index(names(known), strings.ToLower(name))
	if at < 0 {
		result.Reason = "run by you; what it reads is not known, so it is no second reader"
		return result, o
	}
	a := known[at]
	for _, f := range e.Files.Files {
		if a.reads != nil && a.reads(f) {
			o.Read[f.File] = false
		}
	}
	o.Suits, result.Reason = a.suits(e.Kind), "run by you; "+a.coverage(e.Kind, o.Read)
	return result, o
}

func (a *adapter) coverage(kind string, read map[string]bool) string {
	text := "read " + plural.Count(len(read), "file")
	if slices.Contains(slices.Collect(maps.Values(read)), false) {
		text = "is taken to have " + text
	}
	if !a.suits(kind) || len(read) == 0 {
		text += ", and does not count as the second reader"
	}
	return text
}

// credit names each reader in the ledger rows of the files that it read.
func credit(e *evidence.Evidence) {
	for _, o := range e.Opinions {
		for name, reported := range o.Read {
			f := e.Files.Get(name)
			if slices.Contains(f.ReadBy, o.Reader) {
				continue
			}
			f.ReadBy = append(slices.Clip(f.ReadBy), o.Reader) // rows may share one list
			if !reported {
				f.Inferred = append(f.Inferred, o.Reader)
			}
		}
	}
}
