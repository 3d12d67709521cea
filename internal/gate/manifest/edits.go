package manifest

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
)

// WithEdits returns the snapshot of the checkout's commit as it would be once the
// edits that matter were committed: those to manifests, to the files of their
// entries, and to the paths in also. Paths for which skip is true are left as committed.
func (s *Snapshot) WithEdits(ctx context.Context, also []string, skip func(name string) bool) (*Snapshot, error) {
	suspects, err := mayDiffer(ctx, s.repo.Repo, s.files)
	if err != nil {
		return nil, unreadable(err)
	}
	suspects = slices.DeleteFunc(suspects, skip)
	edited, edits, budget := s, map[string]tree.File{}, tree.NewBudget(tree.Limits{})
	// An edited manifest can name a new folder, and a link in that another.
	for len(suspects) > 0 {
		matters, before := edited.mattering(also), len(edits)
		var rest []string
		for _, name := range suspects {
			if !matters(name) {
				rest = append(rest, name)
				continue
			}
			was, _ := s.files.Find(name)
			f, err := readCheckedOut(s.repo.Root, name, was)
			if err = cmp.Or(err, budget.Entry(name, false), budget.File(f.Size)); err != nil {
				return nil, unreadable(err)
			}
			if f.Object != was.Object {
				edits[name] = f
			}
		}
		if len(edits) == before {
			break
		}
		edited, suspects = s.with(edits), rest
	}
	return edited, nil
}

func unreadable(err error) error {
	return problem.New(problem.Unfinished, "cannot read the checkout's uncommitted files: %w", err).WithHint("add --head HEAD to read the commit alone")
}

// Uncommitted returns the paths that come from the checkout, and not from the commit.
func (s *Snapshot) Uncommitted() []string { return slices.Sorted(maps.Keys(s.edits)) }

func (s *Snapshot) with(edits map[string]tree.File) *Snapshot {
	edited := &Snapshot{SHA: s.SHA, repo: s.repo, links: maps.Clone(s.links), edits: maps.Clone(edits)}
	files := slices.DeleteFunc(slices.Clone(s.files), func(f tree.File) bool { return edits[f.Path].Path != "" })
	for name, f := range edits {
		if delete(edited.links, name); f.Object == "" {
			continue
		}
		files = append(files, tree.File{Path: name, Mode: f.Mode, Object: f.Object})
		if f.Mode == tree.Link {
			edited.links[name] = f.Data
		}
	}
	edited.files = tree.New(files)
	return edited
}

// mattering returns a test of whether a path has a say in the snapshot's entries.
func (s *Snapshot) mattering(also []string) func(name string) bool {
	roots, onTheWay := map[string]bool{}, map[string]bool{}
	add := func(names ...string) {
		for _, name := range names {
			roots[name] = true
			if to, ok := s.resolve(name); ok {
				roots[cmp.Or(to, ".")] = true
			}
			for ; name != "." && name != "/"; name = path.Dir(name) {
				onTheWay[name] = true
			}
		}
	}
	add(also...)
	add(s.manifests()...)
	for _, e := range s.listed() {
		for _, word := range e.words {
			// As a file: a word such as "." names no script, and would bring in everything.
			for _, name := range e.pathsOf(word) {
				onTheWay[name] = true
			}
		}
		for _, dir := range s.withScripts(e).folders() {
			add(dir)
			to, _ := s.resolve(dir)
			for _, f := range s.under(to) {
				if f.Mode == tree.Link {
					add(f.Path)
				}
			}
		}
	}
	return func(name string) bool {
		for at := name; !roots[at]; at = path.Dir(at) {
			if at == "." {
				return onTheWay[name] || KindOf(name) != "" && !isSample(name)
			}
		}
		return true
	}
}

// editedUnder reports whether the commit's folder is no longer the snapshot's.
func (s *Snapshot) editedUnder(dir string) bool {
	for name := range s.edits {
		if dir == "" || strings.HasPrefix(name+"/", dir+"/") {
			return true
		}
	}
	return false
}
