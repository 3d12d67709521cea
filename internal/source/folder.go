package source

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// fetchFolder reads the folder abs in place, and compares it with the commit
// that is checked out there, if any.
func fetchFolder(ctx context.Context, target, abs string, limits tree.Limits) (*Candidate, error) {
	c := Candidate{Name: filepath.Base(abs), Source: target, Local: abs}
	r, err := git.OpenCheckout(abs)
	inCheckout := err == nil
	if inCheckout {
		defer r.Close()
	}
	w := walker{ctx: ctx, budget: tree.NewBudget(limits), isClone: inCheckout && r.Root == abs}
	if c.Files, err = w.read(abs); err != nil {
		return nil, err
	}
	if inCheckout {
		if err := pinFolder(ctx, r, &c, limits); err != nil {
			return nil, err
		}
		c.Committed = r.Date(c.SHA)
	}
	c.Files = tree.OnDisk(c.Files)
	return &c, nil
}

// A walker lists a folder without following links, and only then reads it.
type walker struct {
	ctx     context.Context
	budget  *tree.Budget
	isClone bool // the top .git is the repository's own, and so not payload
	found   []found
}

type found struct {
	path string
	diskFile
}

// A diskFile is a path as the walk saw it.
type diskFile struct {
	abs  string
	info fs.FileInfo
	gap  string // set instead of info
}

func (w *walker) read(root string) (tree.Tree, error) {
	entries, err := os.ReadDir(root)
	if err != nil {
		return nil, problem.New(problem.Unfinished, "cannot read %s: %w", root, cause(err)).WithHint("check its permissions")
	}
	if err := w.walk(root, "", entries); err != nil {
		return nil, err
	}
	files := tree.Parallel(w.found, func(f found) tree.File {
		if w.ctx.Err() != nil {
			return tree.File{}
		}
		return f.read(f.path)
	})
	return tree.New(files), w.ctx.Err()
}

func (w *walker) walk(dir, prefix string, entries []fs.DirEntry) error {
	for _, e := range entries {
		if prefix == "" && w.isClone && e.Name() == ".git" {
			continue
		}
		path, abs := prefix+e.Name(), filepath.Join(dir, e.Name())
		if err := w.budget.Entry(path, e.IsDir()); err != nil {
			return err
		}
		visit := w.file
		if e.IsDir() {
			visit = w.folder
		}
		if err := visit(path, abs); err != nil {
			return err
		}
	}
	return w.ctx.Err()
}

func (w *walker) folder(path, abs string) error {
	entries, err := os.ReadDir(abs)
	if err != nil {
		w.found = append(w.found, found{path, diskFile{gap: "a whole folder: " + unreadable(err)}})
	}
	return w.walk(abs, path+"/", entries)
}

func (w *walker) file(path, abs string) error {
	info, err := os.Lstat(abs)
	if err != nil {
		w.found = append(w.found, found{path, diskFile{gap: unreadable(err)}})
		return nil
	}
	w.found = append(w.found, found{path, diskFile{abs: abs, info: info}})
	return w.budget.File(info.Size())
}

func unreadable(err error) string { return "cannot be read: " + cause(err).Error() }

func (d diskFile) read(path string) tree.File {
	if d.gap != "" {
		return tree.File{Path: path, Gap: d.gap}
	}
	f, mode := tree.File{Path: path, Size: d.info.Size()}, d.info.Mode()
	if mode&0o100 != 0 {
		f.Mode = tree.Executable
	}
	var err error
	switch {
	case mode&fs.ModeSymlink != 0:
		f.Data, err = os.Readlink(d.abs)
		f.Mode, f.Data, f.Size = tree.Link, filepath.ToSlash(f.Data), int64(len(f.Data))
	case !mode.IsRegular():
		f.Mode, f.Size, f.Gap = tree.Special, 0, "a device, pipe or socket, which is never opened"
	case f.Size > tree.MaxRead:
		f.Gap = tree.GapTooLarge
	default:
		f.Data, err = home.ReadSeen(d.abs, d.info)
	}
	if err != nil {
		f.Gap = unreadable(err)
	}
	return f
}
