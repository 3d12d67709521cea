package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/host"
	"trustwarden/internal/record"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/terms"
	"trustwarden/vet"
)

// An Adoption is the report under which something that was never vetted can enter the record.
type Adoption struct {
	Report *vet.Report
	// Loose says why it is recorded by its digest alone, although it names an origin.
	Loose error

	replaces string // the source of an entry that was loose for want of the network
}

// Enter adopts it in f, and reports whether that added an entry.
func (a Adoption) Enter(f *record.File, now time.Time) (bool, error) {
	f.Entries = slices.DeleteFunc(f.Entries, func(e record.Entry) bool { return e.Source == a.replaces && e.Unreviewed })
	isNew := f.Find(a.Report.Origin) == nil
	_, err := f.Adopt(a.Report, now)
	return isNew && err == nil, err
}

// Adoptions vets what the record does not know. Each is read at its origin if that has the very
// files that are installed, so that revet can go on from there, and otherwise as it lies.
func Adoptions(ctx context.Context, opts Options, offline bool) ([]Adoption, error) {
	const atOnce = 8 // most of the time goes in waiting for servers
	v, err := newVerifier(opts)
	if err != nil {
		return nil, err
	}
	copies, _ := opts.Machine.Installed(opts.Host) // Run tells of the gaps
	adoptions := make([]Adoption, len(copies))
	byOrigin := map[string][]int{}
	for i, c := range copies {
		key := cmp.Or(c.Origin.Source, c.ID())
		byOrigin[key] = append(byOrigin[key], i)
	}
	tree.AtOnce(atOnce, slices.Collect(maps.Values(byOrigin)), func(_ int, group []int) {
		a := adopter{verifier: v, offline: offline, open: map[[2]string]*source.Repository{}}
		defer a.close()
		for _, i := range group {
			adoptions[i] = a.adopt(ctx, copies[i])
		}
	})
	// What fails is left unrecorded, and Run says why.
	return slices.DeleteFunc(adoptions, func(a Adoption) bool { return a.Report == nil }), ctx.Err()
}

type adopter struct {
	*verifier
	offline bool
	open    map[[2]string]*source.Repository
}

func (a *adopter) close() {
	for _, r := range a.open {
		r.Close()
	}
}

func (a *adopter) adopt(ctx context.Context, c host.Copy) (made Adoption) {
	it, in := a.match(ctx, c)
	if len(it.States) == 0 && it.entries[0].Unreviewed && !it.entries[0].HasUpstream() {
		made.replaces = it.entries[0].Source
	} else if !slices.Contains(it.States, NeverVetted) {
		return made
	}
	origin, err := a.origin(ctx, in)
	if made.Loose = err; origin != nil {
		made.Report, made.Loose = engine.Examine(ctx, origin, a.Policy, engine.Alone(string(c.Kind)))
	}
	if made.Report == nil && made.replaces == "" {
		made.Report, _ = in.Examine(ctx, a.Policy, engine.Alone(""))
	}
	if made.Report == nil || record.Trust(a.Record, made.Report.Origin) == record.Inside {
		return Adoption{}
	}
	a.Imports.Apply(made.Report)
	return made
}

// origin fetches what a copy was installed from. It returns nil if nothing says where that is.
func (a *adopter) origin(ctx context.Context, in *engine.Installed) (*source.Candidate, error) {
	o := in.Origin
	opts := source.Options{Offline: a.offline, PublicOnly: o.Stated}
	if p, ok := packageOf(in.Copy); ok {
		return source.Fetch(ctx, p.target(), opts)
	}
	// A project's own skills are changed where they lie, and a record beside them is not believed about their repository.
	at := terms.Origin{URL: o.Source, Path: o.Path}
	if filepath.IsAbs(o.Source) {
		at.Local = o.Source
	}
	if o.Source == "" || record.Trust(a.Record, at) != record.Apart {
		return nil, nil
	}
	target, dir := o.Source, o.Path
	if o.Entry.JSON != "" { // revet reads it through its marketplace too
		target, dir = in.Copy.Name, ""
	}
	if t := o.Entry.Source.Type; t == "npm" || t == "archive" {
		c, err := source.Fetch(ctx, target, opts)
		if err == nil && !a.isCopy(in, c) {
			return nil, errors.New("its origin now has other files")
		}
		return c, err
	}
	key := [2]string{target, fmt.Sprint(o.Stated)}
	if a.open[key] == nil {
		repository, err := source.Open(ctx, target, opts)
		if err != nil {
			return nil, err
		}
		a.open[key] = repository
	}
	return a.search(ctx, in, a.open[key].Below(dir))
}

// search goes back from the revision that the installer noted. Most note a branch, which has moved on since.
func (a *adopter) search(ctx context.Context, in *engine.Installed, repository *source.Repository) (*source.Candidate, error) {
	const furthest = 30 // each may be a download
	start, err := repository.Resolve(ctx, cmp.Or(in.Origin.Commit, in.Origin.Ref))
	if err != nil {
		return nil, err
	}
	for rev, n := start, 0; n < furthest; n++ {
		c, err := repository.At(ctx, rev)
		if err == nil && a.isCopy(in, c) {
			return c, nil
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) || in.Origin.Commit != "" {
			break
		}
		rev = fmt.Sprintf("%s~%d", start, n+1)
	}
	return nil, errors.New("no recent commit of its origin has just these files")
}

func (a *adopter) isCopy(in *engine.Installed, c *source.Candidate) bool {
	e := &record.Entry{}
	e.SetFiles(c.Files, listingOf(c), a.recorded)
	return len(view{entry: e, files: e.Files}.differences(a.filesOf(in))) == 0
}
