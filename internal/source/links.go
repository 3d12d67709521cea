package source

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// borrows reports whether c has a link for which it is worth listing the whole repository.
func (o Options) borrows(c *Candidate) bool {
	return !o.KeepLinks && c.Path != "" &&
		slices.ContainsFunc(c.Files, func(f tree.File) bool { return f.Mode == tree.Link && strings.Contains(f.Data, "..") })
}

// borrowAt lists the folder dir of a commit with what its links bring in, as [tree.Borrow] does.
// It follows only the links that agrees accepts. In a repository that is too large to list, it follows none.
func borrowAt(ctx context.Context, r *git.Repo, sha, dir string, limits tree.Limits, agrees func(link tree.File) bool) (tree.Tree, []tree.Loan) {
	all, err := r.List(ctx, sha, "", limits)
	if err != nil {
		return nil, nil
	}
	targets := map[string]string{}
	return tree.Borrow(all, dir, func(link tree.File) string {
		if _, known := targets[link.Path]; !known {
			if link.Data = r.LinkTarget(link); !agrees(link) {
				link.Data = ""
			}
			targets[link.Path] = link.Data
		}
		return targets[link.Path]
	})
}

// borrow replaces the links that leave c's folder by what they lead to at its commit.
func (r *Repository) borrow(ctx context.Context, c *Candidate) (err error) {
	listed, loans := borrowAt(ctx, r.repo, c.SHA, c.Path, r.fetcher.Limits, func(tree.File) bool { return true })
	if loans == nil {
		return nil
	}
	c.Tree, c.Loans = git.TreeID(listed, ""), loans
	c.Files, err = r.repo.Load(ctx, listed, r.fetcher.Limits)
	return err
}

// borrow does the same for a folder that is read in place, and returns the commit's listing, or nil. The commit
// says where the links lead, so that none brings in a file of the user's own, such as an untracked .env.
func (w *walker) borrow(r *git.Repo, c *Candidate, limits tree.Limits) (tree.Tree, error) {
	listed, loans := borrowAt(w.ctx, r, c.SHA, c.Path, limits, func(link tree.File) bool {
		target, _ := os.Readlink(filepath.Join(r.Root, link.Path))
		return filepath.ToSlash(target) == link.Data
	})
	if loans == nil {
		return nil, nil
	}
	w.found = nil
	for _, loan := range loans {
		from := filepath.Join(r.Root, loan.From)
		if reached, _ := filepath.EvalSymlinks(filepath.Join(r.Root, c.Path, loan.Link)); reached != from {
			return nil, nil
		}
		visit := w.file
		if info, err := os.Lstat(from); err == nil && info.IsDir() {
			visit = w.folder
		}
		if err := visit(loan.Link, from); err != nil {
			return nil, err
		}
	}
	replaced := map[string]bool{}
	for _, loan := range loans {
		replaced[loan.Link] = true
	}
	lent := w.contents()
	for i, f := range lent {
		if f.Mode == tree.Link {
			lent[i].Gap = tree.GapLink
		}
	}
	c.Files = tree.New(slices.DeleteFunc(slices.Concat(c.Files, lent), func(f tree.File) bool { return f.Mode == tree.Link && replaced[f.Path] }))
	c.Tree, c.Loans = git.TreeID(listed, ""), loans
	return listed, w.ctx.Err()
}

// origin returns where a path of c lies in the repository.
func (c *Candidate) origin(name string) string {
	for _, loan := range slices.Backward(c.Loans) {
		if loan.Covers(name) {
			return loan.From + name[len(loan.Link):]
		}
	}
	return path.Join(c.Path, name)
}
