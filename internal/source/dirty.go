package source

import (
	"context"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"trustwarden/internal/home"
	"trustwarden/internal/source/git"
	"trustwarden/internal/source/git/odb"
	"trustwarden/internal/source/tree"
)

// pinFolder ties c, read in place, to the HEAD of its checkout. It compares
// bytes, never git's index, whose flags and time stamps can hide a change. A
// folder that HEAD does not hold stays unpinned.
func pinFolder(ctx context.Context, r *git.Repo, c *Candidate, limits tree.Limits) error {
	abs := c.Local
	pinned := describeLocal(r, c.Source, abs)
	if sha, err := r.Resolve("HEAD"); err == nil {
		pinned.SHA = sha
		pinned.Tree, _ = r.TreeHash(sha, pinned.Path)
	}
	if pinned.Tree == "" {
		return nil
	}
	committed, err := r.List(ctx, pinned.SHA, pinned.Path, limits)
	if err != nil {
		return err
	}
	pinned.Files, pinned.Above = c.Files, licencesAbove(r, pinned.SHA, pinned.Path)
	*c = pinned
	comparison{repo: r, candidate: c, abs: abs}.with(committed)
	return nil
}

type comparison struct {
	repo      *git.Repo
	candidate *Candidate
	abs       string
}

// with sets the candidate's Dirty, and adds the rows that only the commit shows.
func (m comparison) with(committed tree.Tree) {
	c := m.candidate
	hashes := tree.Parallel(c.Files, func(f tree.File) string { return git.BlobID(f.Data) })
	for i := range c.Files {
		f := &c.Files[i]
		switch want, tracked := committed.Find(f.Path); {
		case !tracked:
			c.Dirty = append(c.Dirty, Change{f.Path, "untracked"})
		case !m.equal(*f, hashes[i], want):
			c.Dirty = append(c.Dirty, Change{f.Path, "modified"})
		default:
			f.Object = want.Object
			// Windows has no executable bit, and may write a link as a file.
			if want.Mode == tree.Link || runtime.GOOS == "windows" {
				f.Mode = want.Mode
			}
		}
	}
	var unseen []tree.File
	for i, want := range committed {
		_, present := c.Files.Find(want.Path)
		switch {
		case i > 0 && committed[i-1].Path == want.Path: // no disk holds both
			c.Dirty = append(c.Dirty, Change{want.Path, "missing"})
		case present:
		case want.Mode == tree.Submodule || want.Gap != "":
			unseen = append(unseen, want)
		default:
			c.Dirty = append(c.Dirty, Change{want.Path, "missing"})
		}
	}
	c.Files = append(c.Files, tree.Shipped(unseen)...)
	slices.SortStableFunc(c.Dirty, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
}

// equal reports whether the commit's file want vouches for f, whose bytes have hash.
func (m comparison) equal(f tree.File, hash string, want tree.File) bool {
	switch {
	case f.Gap == tree.GapTooLarge:
		return hashOnDisk(filepath.Join(m.abs, f.Path)) == want.Object
	case f.Gap != "" || f.Mode == tree.Link && want.Mode != tree.Link:
		return false
	case hash == want.Object:
		return true
	case f.Mode == tree.Link || strings.Contains(f.Data, "\x00"): // git converts only text
		return false
	}
	text := unixLines(f.Data)
	if git.BlobID(text) == want.Object {
		return true
	}
	blob, err := m.repo.ReadFile(m.candidate.SHA, path.Join(m.candidate.Path, f.Path))
	return err == nil && unixLines(blob.Data) == text
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// hashOnDisk hashes a file that is too large to hold, within reason: a sparse
// one can claim terabytes.
func hashOnDisk(abs string) string {
	f, size, err := home.OpenRegular(abs)
	if err != nil {
		return ""
	}
	defer f.Close()
	if size > 1<<30 {
		return ""
	}
	id, err := odb.HashFrom(plumbing.BlobObject, size, f)
	if err != nil {
		return ""
	}
	return id.String()
}
