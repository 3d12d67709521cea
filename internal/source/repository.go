package source

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// A Repository is a git target that stays open, so that several revisions can be
// read at the cost of their differences. It is not for concurrent use.
type Repository struct {
	fetcher  *fetcher
	repo     *git.Repo
	clone    *git.Clone // nil if the repository is on this machine
	base     Candidate  // what all revisions share
	ref      string     // the revision that the target names
	fromPage bool       // base.Path came from a web address, and may be that of a file
	listing  *listing
}

// Open opens a target that has revisions: a checkout or a folder of one, a bare
// repository, a git URL, owner/repo, or a plugin that comes from one of those.
func Open(ctx context.Context, target string, opts Options) (*Repository, error) {
	f := &fetcher{Options: opts}
	a, l, err := f.gitAddress(target)
	if err != nil {
		return nil, err
	}
	r, err := f.open(ctx, a)
	if err != nil {
		f.removeScratch()
		return nil, interrupted(ctx, err)
	}
	r.listing = l
	return r, nil
}

// gitAddress returns the repository behind target, and the listing it came through.
func (f *fetcher) gitAddress(target string) (a address, l *listing, err error) {
	if a, err = f.address(target); err == nil && a.scheme == pluginEntry {
		if l, err = f.findListing(a); err == nil {
			a, err = l.history(a, f.Offline)
		}
	}
	if err == nil && (a.scheme == archiveURL || a.scheme == inRegistry) {
		err = noRevisions(dial.Shown(target))
	}
	return a, l, err
}

func noRevisions(what string) error {
	return problem.New(problem.Misuse, "%s is not in git, so it has no revisions", what).WithHint("vet each version by itself")
}

func (f *fetcher) fromRepository(ctx context.Context, a address) (*Candidate, error) {
	r, err := f.open(ctx, a)
	if err != nil {
		return nil, err
	}
	defer r.repo.Close()
	return r.At(ctx, "")
}

func (f *fetcher) open(ctx context.Context, a address) (*Repository, error) {
	if err := a.allowed(f.Options); err != nil {
		return nil, err
	}
	if a.scheme == remoteGit {
		return f.openRemote(ctx, a)
	}
	abs, info, err := locate(a.location)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		a.location, abs = filepath.Dir(a.location), filepath.Dir(abs)
	}
	local, err := git.Open(abs)
	if err != nil {
		return nil, err
	}
	r := &Repository{fetcher: f, repo: local, base: describeLocal(local, a.location, abs), ref: a.ref}
	r.base.Path = path.Join(r.base.Path, a.dir)
	return r, nil
}

func (f *fetcher) openRemote(ctx context.Context, a address) (*Repository, error) {
	shown := dial.Shown(a.location)
	f.progress("contacting " + shown)
	server, err := git.OpenRemote(ctx, a.location, f.terms())
	if err != nil {
		return nil, err
	}
	scratch, err := f.makeScratch()
	if err != nil {
		return nil, err
	}
	clone, err := git.NewClone(scratch, server, f.Limits)
	if err != nil {
		return nil, err
	}
	if a.page != "" {
		ref, dir := splitPage(clone, a.page)
		a.ref = cmp.Or(a.ref, ref)
		if a.dir, err = joinPath(dir, a.dir); err != nil {
			clone.Close()
			return nil, err
		}
	}
	name := strings.TrimSuffix(shown[strings.LastIndexAny(shown, "/:")+1:], ".git")
	base := Candidate{Name: name, Source: shown, URL: shown, Path: a.dir, Open: server.Anonymous()}
	return &Repository{fetcher: f, repo: clone.Repo, clone: clone, base: base, ref: a.ref, fromPage: a.page != ""}, nil
}

// splitPage parts "feature/x/skills/notes" after the longest ref that the server has.
func splitPage(clone *git.Clone, page string) (ref, dir string) {
	for ref = page; strings.Contains(ref, "/"); ref = tree.Parent(ref) {
		if _, err := clone.Tip(ref); !errors.Is(err, git.ErrNoRevision) {
			break
		}
	}
	return ref, strings.TrimPrefix(page[len(ref):], "/")
}

// Resolve returns the commit that rev names; "" is the revision that the target
// names, or else HEAD. From a remote, it fetches that commit.
func (r *Repository) Resolve(ctx context.Context, rev string) (string, error) {
	rev = cmp.Or(rev, r.ref)
	if r.clone == nil {
		return r.repo.Resolve(rev)
	}
	r.fetcher.progress("fetching " + r.base.Source)
	sha, err := r.clone.Fetch(ctx, rev)
	if err != nil {
		return "", interrupted(ctx, err)
	}
	return sha, nil
}

// At returns the candidate at rev, which is as for Resolve. If its folder is not
// there at that revision, the error wraps [io/fs.ErrNotExist].
func (r *Repository) At(ctx context.Context, rev string) (_ *Candidate, err error) {
	c := r.base
	if c.SHA, err = r.Resolve(ctx, rev); err != nil {
		return nil, err
	}
	c.Committed = r.repo.Date(c.SHA)
	c.Tree, err = r.repo.TreeHash(c.SHA, c.Path)
	// A file stands for the folder that it would be installed with.
	if errors.Is(err, git.ErrFile) && (r.fromPage || path.Base(c.Path) == "SKILL.md") {
		c.Path = tree.Parent(c.Path)
		c.Tree, err = r.repo.TreeHash(c.SHA, c.Path)
	}
	if err != nil {
		return nil, err
	}
	if c.Files, err = r.repo.Read(ctx, c.SHA, c.Path, r.fetcher.Limits); err != nil {
		return nil, interrupted(ctx, err)
	}
	if c.Path != "" {
		c.Name, c.Above = path.Base(c.Path), licencesAbove(r.repo, c.SHA, c.Path)
	}
	if r.clone != nil {
		c.Tags = r.clone.Tags(c.SHA)
	}
	if r.fetcher.Keep {
		c.Scratch = r.fetcher.scratch
	}
	if r.listing != nil {
		r.listing.at(r.repo, c.SHA).attach(&c)
	} else if c.Path != "" && hasActionThatClimbs(c.Files) {
		if c.AroundTree, err = r.repo.TreeHash(c.SHA, ""); err == nil {
			c.Around, err = r.repo.Read(ctx, c.SHA, "", r.fetcher.Limits)
		}
		if err != nil {
			return nil, interrupted(ctx, err)
		}
	}
	return &c, nil
}

// Below returns the same open repository, with the candidate at a folder of this one's. Close only one of them.
func (r *Repository) Below(dir string) *Repository {
	below := *r
	below.base.Path = path.Join(r.base.Path, dir)
	return &below
}

// Descends reports whether the revision to is from, or has it as an ancestor.
// It is false after a forced push. Where missing history leaves that open, it fails.
func (r *Repository) Descends(ctx context.Context, from, to string) (bool, error) {
	older, err := r.Resolve(ctx, from)
	if err != nil {
		return false, err
	}
	newer, err := r.Resolve(ctx, to)
	if err != nil {
		return false, err
	}
	descends := r.repo.Descends
	if r.clone != nil {
		descends = r.clone.Descends
	}
	yes, err := descends(ctx, older, newer)
	if err != nil {
		return false, interrupted(ctx, err)
	}
	return yes, nil
}

// Close releases the repository and, unless Options.Keep, removes its scratch.
// Candidates already read stay valid.
func (r *Repository) Close() {
	r.repo.Close()
	if !r.fetcher.Keep {
		r.fetcher.removeScratch()
	}
}
