package manifest

import (
	"bufio"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"trustwarden/internal/home"
	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// mayDiffer returns the paths at which the checkout may differ from the committed
// files. It reads none of them: like git, it believes an index entry whose size and
// time still match, so what git itself converts on the way to the disk is no edit.
func mayDiffer(ctx context.Context, r *git.Repo, committed tree.Tree) ([]string, error) {
	w := walker{root: r.Root, committed: committed, seen: map[string]bool{}, holding: map[string]bool{}}
	w.readIndex(filepath.Join(r.GitDir(), "index"))
	for _, f := range committed {
		w.hold(f.Path)
	}
	if err := w.walk(ctx, nil, patterns(filepath.Join(r.GitDir(), "info", "exclude"), nil)); err != nil {
		return nil, err
	}
	for _, f := range committed {
		// Only the index tells a deleted file from one that a sparse checkout leaves out.
		entry := w.index[f.Path]
		if w.index != nil && !w.seen[f.Path] && f.Mode != tree.Submodule && f.Gap == "" && (entry == nil || !entry.SkipWorktree) {
			w.suspects = append(w.suspects, f.Path)
		}
	}
	return w.suspects, nil
}

type walker struct {
	root      string
	committed tree.Tree
	index     map[string]*index.Entry // nil if there is none that we can read
	indexed   time.Time
	holding   map[string]bool // tracked files and their folders, which no pattern ignores
	seen      map[string]bool
	suspects  []string
}

func (w *walker) readIndex(name string) {
	f, _, err := home.OpenRegular(name)
	if err != nil {
		return
	}
	defer f.Close()
	var decoded index.Index
	info, err := f.Stat()
	if err != nil || index.NewDecoder(bufio.NewReader(f)).Decode(&decoded) != nil {
		return
	}
	w.index, w.indexed = map[string]*index.Entry{}, info.ModTime()
	for _, entry := range decoded.Entries {
		w.index[entry.Name] = entry
		w.hold(entry.Name)
	}
}

func (w *walker) hold(name string) {
	for end := len(name); end > 0 && !w.holding[name[:end]]; end = strings.LastIndexByte(name[:end], '/') {
		w.holding[name[:end]] = true
	}
}

func (w *walker) walk(ctx context.Context, dir []string, ignored []gitignore.Pattern) error {
	abs := filepath.Join(w.root, filepath.Join(dir...))
	entries, err := os.ReadDir(abs)
	if name := strings.Join(dir, "/"); !w.holding[name] && name != "" && (err != nil || slices.ContainsFunc(entries, isGitDir)) {
		return nil //nolint:nilerr // git would add nothing of it either
	} else if err != nil {
		return err
	}
	ignored = slices.Concat(ignored, patterns(filepath.Join(abs, ".gitignore"), dir))
	for _, e := range entries {
		parts := append(slices.Clip(dir), e.Name())
		name := strings.Join(parts, "/")
		want, _ := w.committed.Find(name)
		switch {
		case isGitDir(e), want.Mode == tree.Submodule, !w.holding[name] && gitignore.NewMatcher(ignored).Match(parts, e.IsDir()):
		case e.IsDir():
			if err := w.walk(ctx, parts, ignored); err != nil {
				return err
			}
		default:
			if w.seen[name] = true; !w.untouched(e, want) {
				w.suspects = append(w.suspects, name)
			}
		}
	}
	return ctx.Err()
}

func isGitDir(e fs.DirEntry) bool { return e.Name() == ".git" }

// untouched reports whether the index vouches that a file is the committed one. A
// file as new as the index could have changed again within one tick of the clock.
func (w *walker) untouched(e fs.DirEntry, want tree.File) bool {
	entry := w.index[want.Path]
	if entry == nil || entry.Hash.String() != want.Object {
		return false
	}
	info, err := e.Info()
	return err == nil && info.Size() == int64(entry.Size) && info.ModTime().Equal(entry.ModifiedAt) && entry.ModifiedAt.Before(w.indexed)
}

func patterns(file string, dir []string) []gitignore.Pattern {
	text, _ := home.ReadRegular(file, 1<<20) // without it, more is read and nothing is missed
	var list []gitignore.Pattern
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			list = append(list, gitignore.ParsePattern(line, dir))
		}
	}
	return list
}
