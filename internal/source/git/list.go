package git

import (
	"context"
	"errors"
	"strings"

	"trustwarden/internal/source/git/odb"
	"trustwarden/internal/source/tree"
)

// List returns the paths, modes and object ids under the folder dir of a commit,
// without reading any file. A folder that cannot be read is a row with a Gap.
func (r *Repo) List(ctx context.Context, sha, dir string, limits tree.Limits) (tree.Tree, error) {
	id, err := r.findFolder(sha, dir)
	if err != nil {
		return nil, err
	}
	l := lister{repo: r, ctx: ctx, budget: tree.NewBudget(limits), folders: map[odb.ID]listing{}}
	entries, err := r.entries(id)
	if err == nil {
		err = l.walk("", entries)
	}
	return tree.New(l.files), err
}

type lister struct {
	repo    *Repo
	ctx     context.Context
	budget  *tree.Budget
	folders map[odb.ID]listing // a few trees can name each other billions of times
	files   []tree.File
}

type listing struct {
	entries []entry
	gap     string
}

// walk counts all of a folder before it descends, or a chain of huge folders
// would be held in memory with only the first entry of each counted.
func (l *lister) walk(prefix string, entries []entry) error {
	var below []entry
	for _, e := range entries {
		// A slash inside one name would pose as a folder.
		e.name = prefix + strings.ReplaceAll(e.name, "/", "\x00")
		if err := l.budget.Entry(e.name, e.folder); err != nil {
			return err
		}
		if e.folder {
			below = append(below, e)
		} else {
			l.files = append(l.files, tree.File{Path: e.name, Mode: e.mode, Object: e.id.String()})
		}
	}
	for _, e := range below {
		if err := l.descend(e.name, e.id); err != nil {
			return err
		}
	}
	return l.ctx.Err()
}

func (l *lister) descend(path string, id odb.ID) error {
	folder, known := l.folders[id]
	if len(path) > tree.MaxPath {
		folder.gap = tree.GapTooDeep
	} else if !known {
		spent := l.repo.objects.Spent()
		var err error
		if folder.entries, err = l.repo.entries(id); err != nil {
			folder.gap = "a whole folder: " + gap(err)
		}
		l.folders[id] = folder
		if err := l.budget.Work(l.repo.objects.Spent() - spent); err != nil {
			return err
		}
	}
	if folder.gap != "" {
		l.files = append(l.files, tree.File{Path: path, Gap: folder.gap})
		return nil
	}
	return l.walk(path+"/", folder.entries)
}

// gap says, for a ledger row, why an object could not be read.
func gap(err error) string {
	if _, large := errors.AsType[*odb.TooLargeError](err); large {
		return tree.GapTooLarge
	}
	switch {
	case errors.Is(err, odb.ErrMissing):
		return "its git object is missing from this clone"
	case errors.Is(err, odb.ErrCostly):
		return "its git object is an oversized chain of deltas"
	}
	return "its git object is damaged"
}
