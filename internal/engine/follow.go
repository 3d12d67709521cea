package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
)

// The bounds on following. A marketplace's own entries count toward neither.
const (
	mostLevels   = 3
	mostFollowed = 50
	// atOnce hides the wait for servers. Of those, only one for each processor is being analysed, which is what takes memory.
	atOnce = 8
)

// A visit is one thing that was followed, or the candidate itself.
type visit struct {
	lead
	report *Report // nil if it was not read, and then err says why
	err    error
	level  int
	pinned string
	leads  []lead
	next   []*visit // one for each of leads
}

// Follow fetches and vets what r's candidate starts or installs, and joins that to r.
// It does nothing under Offline or NoFollow. Call Settle afterwards.
func Follow(ctx context.Context, r *Report, p *policy.Policy, opts Options) {
	if opts.Offline || opts.NoFollow {
		return
	}
	root := &visit{report: r, leads: leadsOf(r)}
	// Level by level, so that what the bounds cut off does not depend on which server answers first.
	levels, seen, left := [][]*visit{{root}}, map[string]*visit{}, mostFollowed
	deepest := mostLevels
	if slices.ContainsFunc(root.leads, lead.isEntry) {
		deepest++
	}
	for {
		level := branch(levels[len(levels)-1], seen)
		if len(level) == 0 {
			break
		}
		for _, v := range level {
			switch {
			case v.isEntry() && v.level == 1:
			case v.level > deepest:
				v.err = fmt.Errorf("%w: it is more than %d levels down", errBound, mostLevels)
			case left == 0:
				v.err = fmt.Errorf("%w: %d others were", errBound, mostFollowed)
			default:
				left--
			}
		}
		readAll(ctx, level, p, opts)
		levels = append(levels, level)
	}
	for _, level := range slices.Backward(levels) {
		for _, v := range level {
			if v.report != nil && len(v.leads) > 0 {
				v.join(p)
			}
		}
	}
}

var errBound = errors.New("it was not followed")

// branch returns a visit for each lead of the level above that has not been seen.
func branch(above []*visit, seen map[string]*visit) (level []*visit) {
	for _, from := range above {
		for _, l := range from.leads {
			if seen[l.key] == nil {
				seen[l.key] = &visit{lead: l, level: from.level + 1}
				level = append(level, seen[l.key])
			}
			from.next = append(from.next, seen[l.key])
		}
	}
	return level
}

func readAll(ctx context.Context, level []*visit, p *policy.Policy, opts Options) {
	var done atomic.Int64
	analysing := make(chan struct{}, runtime.GOMAXPROCS(0))
	tree.AtOnce(atOnce, level, func(_ int, v *visit) {
		opts.tell(fmt.Sprintf("following %d of %d: %s", done.Add(1), len(level), shownWord(v.asked)))
		if v.err == nil {
			v.err = v.read(ctx, p, opts, analysing)
		}
	})
}

// read vets one lead by our own analysis alone, and keeps none of its files.
func (v *visit) read(ctx context.Context, p *policy.Policy, opts Options, analysing chan struct{}) (err error) {
	defer problem.Survive(&err, "")
	c, pinned, err := v.fetch(ctx, source.Options{PublicOnly: !opts.AllowLocalSources, Limits: SourceOptions(opts).Limits})
	if err != nil {
		return err
	}
	analysing <- struct{}{}
	defer func() { <-analysing }()
	own := Options{NoFollow: true, Scanners: Alone("").Scanners, followed: true}
	if v.kind == source.Action {
		own.Kind = "action"
	}
	r, err := Examine(ctx, c, p, own)
	if err != nil {
		return err
	}
	leads := leadsOf(r)
	r.evidence = &evidence.Evidence{Redactor: r.evidence.Redactor}
	v.report, v.pinned, v.leads = r, pinned, leads
	return nil
}
