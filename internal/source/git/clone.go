package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/git/odb"
	"trustwarden/internal/source/tree"
)

// A Clone is a bare repository that fetches from its remote what it is asked
// about, and no more.
type Clone struct {
	*Repo
	remote     *Remote
	limits     tree.Limits
	snapshots  []odb.ID // fetched with their files
	shallow    []odb.ID // fetched without their parents
	hasHistory bool     // of every branch and tag
}

// NewClone starts an empty clone of from in the folder dir.
func NewClone(dir string, from *Remote, limits tree.Limits) (*Clone, error) {
	err := errors.Join(
		os.MkdirAll(filepath.Join(dir, "objects", "pack"), 0o700),
		os.MkdirAll(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/none\n"), 0o600))
	if err != nil {
		return nil, scratchProblem(err)
	}
	r, err := Open(dir)
	return &Clone{Repo: r, remote: from, limits: limits.OrDefault()}, err
}

func scratchProblem(err error) error {
	return problem.New(problem.Unfinished, "cannot write to scratch: %w", err).WithHint("free some space, or set TMPDIR")
}

// Tip returns the commit that a branch, a tag or HEAD ("") points to on the
// remote, without fetching it.
func (c *Clone) Tip(name string) (string, error) {
	if plumbing.IsHash(name) {
		return strings.ToLower(name), nil
	}
	id, err := c.advertised(cmp.Or(name, "HEAD"))
	if errors.Is(err, ErrNoRevision) {
		return "", noRevision(cmp.Or(name, "HEAD"))
	}
	return c.remote.peel(id).String(), err
}

// Tags returns the remote's tags for a commit, sorted.
func (c *Clone) Tags(sha string) (tags []string) {
	commit := plumbing.NewHash(sha)
	for name, id := range c.remote.Refs {
		if tag, ok := strings.CutPrefix(name, "refs/tags/"); ok && (id == commit || c.remote.offer.Peeled[name] == commit) {
			tags = append(tags, tag)
		}
	}
	slices.Sort(tags)
	return tags
}

func (c *Clone) advertised(name string) (odb.ID, error) {
	if plumbing.IsHash(name) {
		return plumbing.NewHash(name), nil
	}
	return pickRef(name, func(full string) (odb.ID, bool) {
		id, ok := c.remote.Refs[full]
		return id, ok
	})
}

// Fetch returns the commit that rev names on the remote, and gets its files.
func (c *Clone) Fetch(ctx context.Context, rev string) (string, error) {
	sha, err := c.fetch(ctx, rev)
	if errors.Is(err, ErrNoRevision) || errors.Is(err, errNoObject) {
		return "", noRevision(cmp.Or(rev, "HEAD"))
	}
	if err != nil {
		return "", err
	}
	// With a HEAD, git itself can look into a clone that is kept.
	if err := os.WriteFile(filepath.Join(c.Root, "HEAD"), []byte(sha+"\n"), 0o600); err != nil {
		return "", scratchProblem(err)
	}
	return sha, nil
}

func (c *Clone) fetch(ctx context.Context, rev string) (string, error) {
	name, steps := splitRevision(rev)
	id, err := c.advertised(name)
	isShortHash := errors.Is(err, ErrNoRevision) && len(name) >= 4 && isHex(name)
	switch {
	case err != nil && !isShortHash:
		return "", err
	case err == nil && steps == "" && (c.remote.servesAnyCommit() || c.isTip(id) || slices.Contains(c.snapshots, id)):
		return c.snapshot(ctx, id)
	case err == nil:
		name = id.String()
	}
	// Only the history can tell which commit is meant, or bring one that is no tip.
	if !c.hasHistory {
		if err := c.download(ctx, c.tips(id), withHistory); err != nil {
			return "", err
		}
		c.hasHistory = true
	}
	sha, err := c.Resolve(name + steps)
	if err != nil || !c.remote.servesAnyCommit() {
		return sha, err
	}
	return c.snapshot(ctx, plumbing.NewHash(sha))
}

func (c *Clone) isTip(id odb.ID) bool { return slices.Contains(c.tips(id), id) }

// tips returns the remote's branches and tags, and also if any ref points to it.
func (c *Clone) tips(also odb.ID) []odb.ID {
	var ids []odb.ID
	for name, id := range c.remote.Refs {
		if id == also || name == "HEAD" || strings.HasPrefix(name, "refs/heads/") || strings.HasPrefix(name, "refs/tags/") {
			ids = append(ids, id)
		}
	}
	plumbing.HashesSort(ids)
	return slices.Compact(ids)
}

// snapshot peels id through the objects themselves. The server's word for what a
// tag points to would let it swap a pinned commit for another.
func (c *Clone) snapshot(ctx context.Context, id odb.ID) (string, error) {
	if !slices.Contains(c.snapshots, id) {
		if err := c.download(ctx, []odb.ID{id}, filesOnly); err != nil {
			return "", err
		}
	}
	sha, err := c.Resolve(id.String())
	if err == nil {
		c.snapshots = append(c.snapshots, id, plumbing.NewHash(sha))
	}
	return sha, err
}

// Descends is [Repo.Descends] for two fetched commits; it gets the history it needs.
func (c *Clone) Descends(ctx context.Context, from, to string) (bool, error) {
	if descends, err := c.Repo.Descends(ctx, from, to); err == nil {
		return descends, nil
	}
	wants := []odb.ID{plumbing.NewHash(to)}
	if !c.remote.servesAnyCommit() {
		wants = c.tips(wants[0])
	}
	if err := c.download(ctx, wants, withHistory); err != nil {
		return false, err
	}
	return c.Repo.Descends(ctx, from, to)
}

func (c *Clone) download(ctx context.Context, wants []odb.ID, depth fetchDepth) error {
	f, err := os.CreateTemp(c.Root, "incoming-")
	if err != nil {
		return scratchProblem(err)
	}
	defer os.Remove(f.Name())
	shallow, err := c.remote.fetch(ctx, wants, depth, f)
	if closeErr := f.Close(); err == nil && closeErr != nil {
		err = scratchProblem(closeErr)
	}
	if err == nil {
		err = c.adopt(ctx, f.Name())
	}
	if err != nil || len(shallow) == 0 {
		return err
	}
	var lines strings.Builder
	c.shallow = append(c.shallow, shallow...)
	for _, id := range c.shallow {
		lines.WriteString(id.String() + "\n")
	}
	if err := os.WriteFile(filepath.Join(c.Root, "shallow"), []byte(lines.String()), 0o600); err != nil {
		return scratchProblem(err)
	}
	return nil
}

func (c *Clone) adopt(ctx context.Context, pack string) error {
	const objectsPerFile = 5 // folders, commits and earlier versions
	budget := tree.NewBudget(c.limits)
	err := c.objects.Adopt(pack, objectsPerFile*max(c.limits.Files, 1000), func(bytes int64) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return budget.Work(bytes)
	})
	switch {
	case errors.Is(err, odb.ErrTooMany):
		return problem.New(problem.Unfinished, "the repository has too many objects for %d files (--max-files)", c.limits.Files).
			WithHint("clone it yourself and vet one folder with --path, or raise --max-files")
	case errors.Is(err, odb.ErrDamaged):
		return problem.New(problem.Unfinished, "the download is damaged or was cut short").WithHint("check your connection and try again")
	}
	return err
}
