// Package revet says what changed between two commits of an extension, and
// whether its pin may move. Start with [Run], or with [Compare] for two reports
// in hand. Both commits are read from git objects, and nothing is changed.
package revet

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// Options says which commits to compare, and how to vet the newer.
type Options struct {
	// Ref is the newer revision: by default the one that the target names, or
	// else its head. SHA asserts it. Accept also takes the id "unread-change",
	// which stands for every changed file.
	vet.Options

	From string // the pinned revision, or the "sha256:<hex>" of a package or an archive
	// FromPackage is, for a package, the target that gives the pinned version: npm:NAME@VERSION.
	FromPackage string
	// FromEntry is, for plugin@marketplace, the marketplace's entry as it was
	// when From was pinned. An entry can add hooks that neither commit shows.
	FromEntry string
	// FromListing is that entry's plugin@marketplace. If the target is the plugin's
	// own repository, both commits are then read with FromEntry.
	FromListing string
	// FromHostLicence is the licence that the host's API gave then, if it was asked.
	FromHostLicence string
	// FromFollowed is what its launchers fetched then, from [Pins].
	FromFollowed map[string]string

	Diff bool // quote the changed lines
}

// Run fetches two commits or releases of target, which is as for [vet.Run] but no paste.
func Run(ctx context.Context, target string, opts Options) (*Report, error) {
	if opts.From == "" {
		return nil, problem.New(problem.Misuse, "there is no commit to compare with").WithHint("give the pinned one with --from")
	}
	p, err := engine.Prepare(opts.Options)
	if err != nil {
		return nil, err
	}
	fetch := compareCommits
	if tree.IsDigest(opts.From) {
		fetch = compareReleases
	}
	r, err := fetch(ctx, target, p, opts)
	if err != nil {
		return nil, err
	}
	r.compareHostLicence(opts.FromHostLicence)
	if err := r.acceptAll(opts.Accept); err != nil {
		return nil, err
	}
	r.Settle()
	return r.shown(), ctx.Err()
}

func compareCommits(ctx context.Context, target string, p *policy.Policy, opts Options) (*Report, error) {
	from := engine.SourceOptions(opts.Options)
	from.Ref = "" // it is one of two revisions, and each is asked for below
	repository, err := source.Open(ctx, target, from)
	if err != nil {
		return nil, err
	}
	defer repository.Close()
	newer, err := repository.At(ctx, opts.Ref)
	if err != nil {
		return nil, err
	}
	if err := opts.take(newer); err != nil {
		return nil, err
	}
	older, err := repository.At(ctx, opts.From)
	if err != nil {
		return nil, err
	}
	r, err := examine(ctx, older, newer, p, opts)
	if err != nil {
		return nil, err
	}
	switch descends, err := repository.Descends(ctx, older.SHA, newer.SHA); {
	case err != nil:
		r.Unchecked = append(r.Unchecked, "whether the new commit descends from the pinned one: "+err.Error())
	case !descends:
		r.flag(redflags.HistoryRewritten, "", "", "this commit does not descend from "+older.SHA)
	}
	return r, nil
}

// compareReleases is for a package or an archive, which has no history to fetch the pin from.
func compareReleases(ctx context.Context, target string, p *policy.Policy, opts Options) (*Report, error) {
	if opts.FromListing != "" {
		return nil, problem.New(problem.Unfinished, "the marketplace of %s is not on this machine", opts.FromListing).WithHint("add it, or let the gate move this pin")
	}
	from := engine.SourceOptions(opts.Options)
	if opts.FromPackage != "" && opts.Ref != "" {
		target, from.Ref = opts.FromPackage[:strings.LastIndexByte(opts.FromPackage, '@')+1]+opts.Ref, ""
	}
	newer, err := source.Fetch(ctx, target, from)
	if err != nil {
		return nil, err
	}
	if err := opts.take(newer); err != nil {
		return nil, err
	}
	older := new(*newer)
	if older.Files = slices.Clone(newer.Files); newer.SHA != opts.From && opts.FromPackage != "" {
		from.Keep = false
		if older, err = source.Fetch(ctx, opts.FromPackage, from); err != nil {
			return nil, err
		}
	}
	if older.SHA != opts.From {
		return nil, problem.New(problem.Unfinished, "it has changed, and the pinned files cannot be fetched again").WithHint("vet the new ones with --record")
	}
	return examine(ctx, older, newer, p, opts)
}

// take checks the newer of the two, before the older is fetched.
func (opts Options) take(newer *source.Candidate) error {
	if newer.Scratch != "" {
		opts.KeepScratch(newer.Scratch)
	}
	// A whole hash in Ref ties readings to their content as well as SHA does.
	if len(opts.Accept) > 0 && !strings.EqualFold(tree.Hex(cmp.Or(opts.SHA, opts.Ref)), tree.Hex(newer.SHA)) {
		return problem.New(problem.Misuse, "--accept needs the whole hash of the new commit, so that a reading cannot drift onto other content").
			WithHint("the new commit is %s; if that is what you read, give it with --to or --sha", newer.SHA)
	}
	return nil
}

// list gives each the marketplace entry that it had.
func list(older, newer *source.Candidate, opts Options) {
	if at := strings.LastIndexByte(opts.FromListing, '@'); at > 0 && opts.FromEntry != "" && newer.Listed == nil {
		for _, c := range []*source.Candidate{older, newer} {
			c.List(opts.FromListing[at+1:], host.Entry{Name: opts.FromListing[:at], JSON: opts.FromEntry})
		}
	}
	for i, f := range older.Files {
		if opts.FromEntry != "" && older.Listed != nil && f.Path == older.Listed.File {
			older.Files[i].Data, older.Files[i].Size = opts.FromEntry, int64(len(opts.FromEntry))
		}
	}
}

// examine gives the newer commit a full vet. Of the older it needs only what it could do.
func examine(ctx context.Context, older, newer *source.Candidate, p *policy.Policy, opts Options) (*Report, error) {
	list(older, newer, opts)
	older.Memo = &tree.Memo{}
	newer.Memo = older.Memo
	full := opts.Options
	full.Accept = nil    // some of the findings that it names are yet to be made
	full.NoFollow = true // until the two commits' own files have been compared
	to, err := engine.Examine(ctx, newer, p, full)
	if err != nil {
		return nil, err
	}
	from := new(*to)
	if from.SHA = older.SHA; !to.Origin.Whole {
		from.Tree = older.Tree
	}
	if !slices.Equal(older.Files, newer.Files) || !slices.Equal(older.Above, newer.Above) || !slices.Equal(older.Around, newer.Around) {
		if from, err = engine.Examine(ctx, older, nil, engine.Alone(opts.Kind)); err != nil {
			return nil, err
		}
	}
	r := compare(from, to, p)
	if opts.Diff {
		r.quoteChanges()
	}
	engine.Follow(ctx, r.Report, p, opts.Options)
	r.compareFollowed(opts.FromFollowed, !opts.Offline && !opts.NoFollow)
	return r, nil
}

// acceptAll lets the id of the rule unread-change stand for each of its findings that has no reason of its own.
func (r *Report) acceptAll(given map[string]string) error {
	reasons := maps.Clone(given)
	delete(reasons, redflags.UnreadChange.ID)
	if err := engine.AcceptAll(r.Report, reasons); err != nil {
		return err
	}
	reason, all := given[redflags.UnreadChange.ID]
	for _, f := range r.Findings {
		if all && f.Is(redflags.UnreadChange) {
			if err := r.Accept(f.ID, reason, policy.ByUser); err != nil {
				return err
			}
		}
	}
	return nil
}
