package gate

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/git"
)

// A workspace is the repository under the gate, at the commit that is proposed.
type workspace struct {
	Options
	repo   *manifest.Repository
	commit *manifest.Snapshot
	head   *manifest.Snapshot      // the commit, with the checkout's edits unless --head names it
	origin string                  // the repository's own address
	listed func() []manifest.Entry // the head's
}

func open(ctx context.Context, opts Options) (*workspace, error) {
	dir, err := filepath.Abs(opts.Dir)
	if err == nil {
		opts.Dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, problem.New(problem.Misuse, "cannot open the repository: %w", err).WithHint("run the gate inside a checkout")
	}
	r, err := git.Open(opts.Dir)
	if err != nil {
		return nil, err
	}
	w := &workspace{Options: opts, repo: &manifest.Repository{Repo: r}, origin: dial.Shown(r.Origin())}
	sha, err := r.Resolve(opts.Head)
	if err == nil {
		w.commit, err = w.repo.At(ctx, sha)
	}
	if opts.Cache != "" {
		w.Cache = w.abs(opts.Cache)
	}
	if err == nil {
		err = w.readEdits(ctx)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	w.listed = sync.OnceValue(w.head.Entries)
	return w, nil
}

func (w *workspace) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(w.Dir, name)
}

func (w *workspace) onDisk(file string) string {
	return filepath.Join(w.repo.Root, filepath.FromSlash(file))
}

// inside returns a path as the repository names it, if it leads into the
// repository. Links are followed only as far as that, since the rest are a stranger's.
func (w *workspace) inside(name string) (string, bool) {
	name = w.abs(name)
	parts := strings.Split(name, string(filepath.Separator))
	for i := range parts {
		start, err := filepath.EvalSymlinks(strings.Join(parts[:i+1], string(filepath.Separator)) + string(filepath.Separator))
		if err != nil {
			break
		}
		if rel, err := filepath.Rel(w.repo.Root, start); err == nil && filepath.IsLocal(rel) {
			rel = filepath.ToSlash(filepath.Join(append([]string{rel}, parts[i+1:]...)...))
			if rel == "." {
				rel = ""
			}
			return rel, true
		}
	}
	return "", false
}

// checkCache refuses a cache that a pull request could fill with passes.
func (w *workspace) checkCache() error {
	if w.Cache == "" {
		return nil
	}
	if rel, ok := w.inside(w.Cache); ok && w.commit.Tracks(rel) {
		return problem.New(problem.Misuse, "the cache %s is tracked in the checkout, so a change could forge its verdicts", cmp.Or(rel, ".")).
			WithHint("give --cache a folder outside the repository")
	}
	return nil
}

// readEdits lays the checkout's edits over the commit, so that an author gets the
// answer that CI will give once they are committed.
func (w *workspace) readEdits(ctx context.Context) (err error) {
	if w.head = w.commit; w.Head != "" || w.repo.Bare {
		return nil
	}
	r := rules{policyFile: cmp.Or(w.namedPolicyFile(), PolicyFile)}
	cache, inside := w.inside(w.Cache)
	w.head, err = w.commit.WithEdits(ctx, []string{r.policyFile, r.casesFile()}, func(name string) bool {
		return inside && w.Cache != "" && strings.HasPrefix(name, cache+"/")
	})
	return err
}

// checkWritable refuses a file of the checkout that a link, which a change could have added, puts outside it.
func (w *workspace) checkWritable(file string) error {
	if w.repo.Bare {
		return problem.New(problem.Misuse, "this repository has no checkout to write to").WithHint("run the command in a clone")
	}
	for at := file; len(at) > len(w.repo.Root); at = filepath.Dir(at) {
		if info, err := os.Lstat(at); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return problem.New(problem.Misuse, "%s is a link, and nothing is written through one", at).WithHint("edit what it leads to yourself")
		}
	}
	return nil
}

// entry returns the one entry of the head that has this name or id.
func (w *workspace) entry(name string) (manifest.Entry, error) {
	var found []manifest.Change
	var ids []string
	for _, c := range manifest.Changes(nil, w.listed(), true) {
		if c.Name == name || c.ID == name {
			found, ids = append(found, c), append(ids, c.ID+" in "+c.File)
		}
	}
	switch {
	case len(found) == 0:
		return manifest.Entry{}, noEntry(name)
	case len(found) > 1:
		return manifest.Entry{}, problem.New(problem.Misuse, "%d entries are named %q", len(found), name).WithHint("give an id: %s", strings.Join(ids, ", "))
	case found[0].Fault != "":
		return manifest.Entry{}, problem.New(problem.Misuse, "%q can have no verdict: %s", name, found[0].Fault).WithHint("mend the entry first")
	}
	return found[0].Entry, nil
}
