package source

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/host"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/git"
	"trustwarden/internal/source/npm"
	"trustwarden/internal/source/tree"
)

// A listing is a plugin as the user's copy of its marketplace lists it.
type listing struct {
	market host.Marketplace
	entry  host.Entry
}

func (f *fetcher) findListing(a address) (*listing, error) {
	if err := a.allowed(f.Options); err != nil {
		return nil, err
	}
	at := strings.LastIndexByte(a.location, '@')
	state, err := host.Locate()
	if err != nil {
		return nil, err
	}
	l := &listing{}
	if l.market, err = state.Marketplace(a.location[at+1:]); err != nil {
		return nil, err
	}
	l.entry, err = l.market.Entry(a.location[:at])
	return l, err
}

func (l *listing) id() string { return strings.TrimSuffix(l.entry.Name+"@"+l.market.Name, "@") }

func (f *fetcher) fromMarketplace(ctx context.Context, asked address) (*Candidate, error) {
	l, err := f.findListing(asked)
	if err != nil {
		return nil, err
	}
	var c *Candidate
	switch s := l.entry.Source; {
	case s.Type == "command":
		c = &Candidate{} // only running it would give files, so the entry is all there is
	case s.Type == "npm":
		c, err = f.listedPackage(ctx, l, asked)
	case s.Type == "archive":
		c, err = f.listedArchive(ctx, l, asked)
	case s.Type == host.Relative && asked.ref == "" && (f.Offline || l.upstream() == "" || l.isClone()):
		c, err = f.listedFolder(ctx, l, asked)
	default:
		return f.listedCommit(ctx, l, asked)
	}
	if err != nil {
		return nil, err
	}
	l.attach(c)
	return c, nil
}

func (f *fetcher) listedPackage(ctx context.Context, l *listing, a address) (*Candidate, error) {
	s := l.entry.Source
	spec, err := npm.ParseSpec(s.Package)
	if err != nil {
		return nil, l.unusable("is not a package in a registry")
	}
	spec.Version, spec.Registry = cmp.Or(s.Version, spec.Version), s.Registry
	a.scheme, a.location = inRegistry, "npm:"+spec.Name
	if err := a.allowed(f.Options); err != nil {
		return nil, err
	}
	return f.fromNPM(ctx, a, spec)
}

// listedArchive sends none of the entry's headers, and never runs its headersHelper.
func (f *fetcher) listedArchive(ctx context.Context, l *listing, a address) (*Candidate, error) {
	a.scheme, a.location = archiveURL, l.entry.Source.URL
	c, err := f.fetch(ctx, a)
	if want := l.entry.Source.SHA; err == nil && want != "" && !strings.EqualFold(c.SHA, "sha256:"+want) {
		return nil, problem.New(problem.Unfinished, "the download of %s does not have the digest that its entry lists", l.id()).
			WithHint("do not install it; run claude plugin marketplace update %s, and tell its keeper if this persists", l.market.Name)
	}
	return c, err
}

// listedFolder reads a plugin in place, since Claude Code installs from that copy.
func (f *fetcher) listedFolder(ctx context.Context, l *listing, asked address) (*Candidate, error) {
	dir, err := l.folder(asked)
	if err != nil {
		return nil, err
	}
	root, _, err := locate(l.market.Root)
	if err != nil {
		return nil, err
	}
	abs, info, err := locate(filepath.Join(root, dir))
	if err != nil || !info.IsDir() {
		return nil, l.unusable("is a folder that the marketplace does not have")
	}
	if inside, err := filepath.Rel(root, abs); err != nil || !filepath.IsLocal(inside) {
		return nil, l.unusable("leads out of the marketplace")
	}
	return fetchFolder(ctx, abs, abs, f.Limits)
}

func (f *fetcher) listedCommit(ctx context.Context, l *listing, asked address) (*Candidate, error) {
	a, err := l.history(asked, f.Offline)
	if err != nil {
		return nil, err
	}
	r, err := f.open(ctx, a)
	if err != nil {
		return nil, err
	}
	defer r.repo.Close()
	r.listing = l
	return r.At(ctx, "")
}

// history returns the repository that the plugin comes from, at the revision that
// the user asked for or else the one that would be installed.
func (l *listing) history(asked address, offline bool) (a address, err error) {
	switch s := l.entry.Source; s.Type {
	case host.Relative:
		// Claude Code's own clone is shallow, so the remote has more to say.
		a = address{scheme: localGit, location: l.market.Root}
		if upstream := l.upstream(); upstream != "" && !offline {
			a, err = l.gitSource(upstream)
			a.ref = l.market.Source.Ref
		}
		dir, dirErr := l.folder(asked)
		a.dir, a.ref = dir, cmp.Or(asked.ref, a.ref)
		return a, errors.Join(err, dirErr)
	case "github", "url", "git-subdir":
		if a, err = l.gitSource(s.URL); err != nil {
			return a, err
		}
		a.ref = cmp.Or(asked.ref, s.SHA, s.Ref)
		if a.dir, err = joinPath(s.Path, asked.dir); err != nil {
			return a, l.unusable("leads out of its repository")
		}
		return a, nil
	case "npm", "archive", "command":
		return a, noRevisions(l.id())
	}
	return a, l.unusable("is of no type that is known")
}

func (l *listing) gitSource(location string) (address, error) {
	a, ok := gitLocation(location)
	if !ok {
		return a, l.unusable("is not a git address")
	}
	return a, nil
}

// gitLocation reads an address that can only be a repository's, whatever it looks like.
func gitLocation(location string) (address, bool) {
	switch {
	case strings.HasPrefix(location, "file://"):
		a, err := parseURL(location)
		return address{scheme: localGit, location: a.location}, err == nil
	case strings.Contains(location, "://") || isSCP(location):
		return address{scheme: remoteGit, location: location}, true
	case filepath.IsAbs(location):
		return address{scheme: localGit, location: location}, true
	}
	a, ok := parseShorthand(location)
	return a, ok && a.dir == "" && a.ref == ""
}

// upstream returns the repository that the marketplace was added from, or "".
func (l *listing) upstream() string {
	if s := l.market.Source; s.Type == "github" || s.Type == "git" {
		return s.URL
	}
	return ""
}

func (l *listing) isClone() bool { return home.Exists(filepath.Join(l.market.Root, ".git")) }

// folder returns where in its marketplace a relative plugin is.
func (l *listing) folder(asked address) (string, error) {
	if l.market.Root == "" {
		return "", l.unusable("is a folder, but the marketplace is a lone file")
	}
	dir, err := joinPath(l.entry.Source.Path, asked.dir)
	if err != nil {
		return "", l.unusable("leads out of the marketplace")
	}
	return dir, nil
}

func (l *listing) unusable(why string) error {
	return problem.New(problem.Unfinished, "the source of %s %s", l.id(), why).
		WithHint("run claude plugin marketplace update %s, or vet the marketplace itself", l.market.Name)
}

// at returns the listing as it was at a commit. A relative plugin's entry is in
// the same repository, and changes along with it.
func (l *listing) at(r *git.Repo, sha string) *listing {
	catalog, err := filepath.Rel(l.market.Root, l.market.Catalog)
	if l.entry.Source.Type != host.Relative || err != nil {
		return l
	}
	file, _ := r.ReadFile(sha, filepath.ToSlash(catalog))
	entry, err := host.FindEntry(file.Data, l.market.Name, l.entry.Name)
	if err != nil {
		return l
	}
	return &listing{market: l.market, entry: entry}
}

// attach files the entry among c's files, under a name that none of them has.
func (l *listing) attach(c *Candidate) {
	name := ".claude-plugin/marketplace-entry.json"
	for _, taken := c.Files.Find(name); taken; _, taken = c.Files.Find(name) {
		name = strings.TrimSuffix(name, ".json") + "_.json"
	}
	c.Files = tree.New(append(c.Files, tree.File{Path: name, Size: int64(len(l.entry.JSON)), Data: l.entry.JSON}))
	c.Name, c.Source = l.entry.Name, l.id()
	c.Listed = &Listing{Marketplace: l.market.Name, Plugin: l.entry.Name, File: name, Relative: l.entry.Source.Type == host.Relative}
	if upstream, err := l.gitSource(l.upstream()); c.URL == "" && c.Listed.Relative && err == nil {
		c.URL = dial.Shown(upstream.location)
	}
}
