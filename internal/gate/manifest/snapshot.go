package manifest

import (
	"context"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync"

	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// A Repository is one that several snapshots, and their goroutines, share.
type Repository struct {
	*git.Repo
	reading sync.Mutex
}

// A Snapshot is one commit of the repository under the gate.
type Snapshot struct {
	SHA   string
	repo  *Repository
	files tree.Tree // without their content
	links map[string]string
	edits map[string]tree.File // from the checkout, with content; one that is gone has no Object

	called map[string]bool // see isCalled
}

// At lists a commit.
func (r *Repository) At(ctx context.Context, sha string) (*Snapshot, error) {
	r.reading.Lock()
	defer r.reading.Unlock()
	const mostFiles = 5_000_000 // this is the user's own repository, not a candidate
	files, err := r.List(ctx, sha, "", tree.Limits{Files: mostFiles, Bytes: math.MaxInt64 / 4})
	if err != nil {
		return nil, err
	}
	s := &Snapshot{SHA: sha, repo: r, files: files, links: map[string]string{}}
	for _, f := range files {
		if f.Mode == tree.Link {
			link, _ := r.ReadFile(sha, f.Path) // an unreadable link leads nowhere
			s.links[f.Path] = link.Data
		}
	}
	return s, nil
}

// resolve follows the links along a path, and reports whether it stays in the repository.
func (s *Snapshot) resolve(name string) (to string, ok bool) {
	steps := tree.MaxPath * tree.MaxHops
	to, err := tree.Resolve(name, &steps, func(file string) (string, bool) {
		target, isLink := s.links[file]
		return target, isLink
	})
	return to, err == nil
}

// under returns the file at a path without links, or else the files below it.
func (s *Snapshot) under(name string) tree.Tree {
	if f, ok := s.files.Find(name); ok {
		return tree.Tree{f}
	}
	if name == "" {
		return s.files
	}
	from := func(prefix string) int {
		at, _ := slices.BinarySearchFunc(s.files, prefix, func(f tree.File, prefix string) int { return strings.Compare(f.Path, prefix) })
		return at
	}
	return s.files[from(name+"/"):from(name+"0")] // "0" follows "/"
}

// Object returns the id of the file at a path, through any links, or "".
func (s *Snapshot) Object(name string) string {
	to, _ := s.resolve(name)
	f, _ := s.files.Find(to)
	return f.Object
}

// Text returns the file at a path, through any links, and whether one can be read there.
func (s *Snapshot) Text(name string) (string, bool) {
	to, ok := s.resolve(name)
	if !ok {
		return "", false
	}
	f, err := s.file(to)
	return f.Data, err == nil && f.Gap == "" && f.Mode != tree.Submodule
}

// file returns the file at a path without links.
func (s *Snapshot) file(name string) (tree.File, error) {
	if f, edited := s.edits[name]; edited && f.Object == "" {
		return f, fs.ErrNotExist
	} else if edited {
		return f, nil
	}
	s.repo.reading.Lock()
	defer s.repo.reading.Unlock()
	return s.repo.ReadFile(s.SHA, name)
}

// Tracks reports whether the commit has a say in what lies at a path: it holds
// that, something below it, or a link or submodule on the way to it.
func (s *Snapshot) Tracks(name string) bool {
	name = tree.Fold(name) + "/"
	return slices.ContainsFunc(s.files, func(f tree.File) bool {
		file := tree.Fold(f.Path) + "/"
		return name == "/" || strings.HasPrefix(file, name) || strings.HasPrefix(name, file)
	})
}

// Differences returns the paths that are not the same in two snapshots.
func (s *Snapshot) Differences(other *Snapshot) []string {
	var paths []string
	for _, pair := range [][2]tree.Tree{{s.files, other.files}, {other.files, s.files}} {
		for _, f := range pair[0] {
			if twin, _ := pair[1].Find(f.Path); twin != f {
				paths = append(paths, f.Path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
