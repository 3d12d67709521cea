package git

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/git/odb"
	"trustwarden/internal/source/tree"
)

// unweighed is how much is read on trust. Past it, the remaining files are
// weighed by their headers first, so that a refusal comes before memory runs out.
const unweighed = 128 << 20

// Read returns the files under the folder dir of a commit. A blob is read once,
// however many paths and revisions name it.
func (r *Repo) Read(ctx context.Context, sha, dir string, limits tree.Limits) (tree.Tree, error) {
	files, err := r.List(ctx, sha, dir, limits)
	if err == nil {
		err = r.load(ctx, files, tree.NewBudget(limits))
	}
	if err != nil {
		return nil, err
	}
	return tree.Shipped(files), nil
}

// ReadFile returns one file of a commit; of a link, its target as written. Where
// there is no such path, the error wraps [fs.ErrNotExist].
func (r *Repo) ReadFile(sha, name string) (tree.File, error) {
	e, err := r.find(sha, name)
	if err != nil {
		return tree.File{}, err
	}
	if e.folder {
		return tree.File{}, problem.New(problem.Misuse, "%s is a folder at commit %.12s: %w", name, sha, fs.ErrInvalid)
	}
	file := r.file(name, e)
	if file.Gap != "" {
		return file, problem.New(problem.Unfinished, "cannot read %s at commit %.12s: %s", name, sha, file.Gap)
	}
	return file, nil
}

// Beside returns the regular files directly in the folder dir whose names are
// wanted, under their paths from the top of the repository.
func (r *Repo) Beside(sha, dir string, wanted func(name string) bool) ([]tree.File, error) {
	id, err := r.findFolder(sha, dir)
	if err != nil {
		return nil, err
	}
	entries, err := r.entries(id)
	var files []tree.File
	for _, e := range entries {
		if !e.folder && e.mode <= tree.Executable && wanted(e.name) {
			files = append(files, r.file(path.Join(dir, e.name), e))
		}
	}
	return files, err
}

func (r *Repo) file(name string, e entry) tree.File {
	f := tree.File{Path: name, Mode: e.mode, Object: e.id.String()}
	if e.mode != tree.Submodule {
		b := blob{id: e.id}
		r.inflate(&b)
		b.fill(&f)
	}
	return f
}

// A blob is the content behind one or more paths.
type blob struct {
	id   odb.ID
	done bool
	data string
	size int64
	gap  string
}

func (b *blob) fill(f *tree.File) { f.Data, f.Size, f.Gap = b.data, b.size, b.gap }

func (r *Repo) inflate(b *blob) {
	o, err := r.objects.Read(b.id, tree.MaxRead)
	if err == nil && o.Type != plumbing.BlobObject {
		err = odb.ErrDamaged
	}
	b.done = true
	if err == nil {
		b.data, b.size = o.Data, int64(len(o.Data))
		return
	}
	b.gap = gap(err)
	if large, ok := errors.AsType[*odb.TooLargeError](err); ok {
		b.size = large.Size
	}
}

// load fills in the contents of files.
func (r *Repo) load(ctx context.Context, files []tree.File, budget *tree.Budget) error {
	behind, unread := r.plan(files)
	if err := r.inflateAll(ctx, unread, unweighed, budget); err != nil {
		return err
	}
	var rest []*blob
	for _, b := range unread {
		if !b.done {
			b.size, _ = r.objects.Size(b.id) // reading it will name any fault
			rest = append(rest, b)
		}
	}
	for _, b := range behind {
		if b == nil {
			continue
		}
		if err := budget.File(b.size); err != nil {
			return err
		}
	}
	if err := r.inflateAll(ctx, rest, 1<<62, budget); err != nil {
		return err
	}
	for i, b := range behind {
		if b == nil {
			continue
		}
		if b.fill(&files[i]); b.gap == "" {
			r.blobs[b.id] = b.data
		}
	}
	return nil
}

// plan returns the blob behind each file, if it has one, and those yet to be read.
func (r *Repo) plan(files []tree.File) (behind, unread []*blob) {
	behind = make([]*blob, len(files))
	byObject := make(map[string]*blob, len(files))
	for i, f := range files {
		if f.Gap != "" || f.Mode == tree.Submodule {
			continue
		}
		b := byObject[f.Object]
		if b == nil {
			b = &blob{id: plumbing.NewHash(f.Object)}
			byObject[f.Object] = b
			b.data, b.done = r.blobs[b.id]
			if b.size = int64(len(b.data)); !b.done {
				unread = append(unread, b)
			}
		}
		behind[i] = b
	}
	return behind, unread
}

// inflateAll reads blobs on all cores, and stops once it holds enough bytes.
func (r *Repo) inflateAll(ctx context.Context, blobs []*blob, enough int64, budget *tree.Budget) error {
	var held atomic.Int64
	start := r.objects.Spent()
	tree.Parallel(blobs, func(b *blob) struct{} {
		if held.Load() < enough && ctx.Err() == nil && budget.Affords(r.objects.Spent()-start) {
			r.inflate(b)
			held.Add(int64(len(b.data)))
		}
		return struct{}{}
	})
	if err := ctx.Err(); err != nil {
		return err
	}
	return budget.Work(r.objects.Spent() - start)
}
