package files

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/source/archive"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
)

// archiveMark joins the path of an archive to that of a member.
const archiveMark = "!/"

// Read gives every file of t its row, and each member of an archive too.
func Read(t tree.Tree) *Set { return ReadSharing(t, nil) }

// ReadSharing is Read for one of several revisions.
func ReadSharing(t tree.Tree, shared *tree.Memo) *Set {
	// Each archive has a budget, but a hundred small bombs must not get a hundred.
	r := &reader{
		left:    archive.Budget{Members: 10 * tree.MaxArchiveMembers, Bytes: tree.MaxArchiveExpanded},
		aliases: maxAliases, steps: maxSteps, repeats: maxRepeats, shared: shared,
	}
	files := r.tree(t, nil, nil, 0)
	if len(files) > len(t) {
		files = distinct(files)
	}
	return &Set{Files: files, Memo: shared}
}

// A reader holds what the whole candidate may still spend. It is spent in path
// order, so that the same files go unread on every run.
type reader struct {
	left    archive.Budget
	aliases int // rows below links to folders
	steps   int // parts of links' paths
	repeats int // bytes of text that links show a second time
	shared  *tree.Memo
}

// tree opens the files of the candidate, or of the archive parent.
func (r *reader) tree(t tree.Tree, parent *File, budget *archive.Budget, depth int) []*File {
	prefix := ""
	if parent != nil {
		prefix = parent.File + archiveMark
	}
	found := tree.Parallel(t, func(f tree.File) opened {
		f.Path = prefix + f.Path
		o := tree.Memoize(r.shared, f, 0, func() opened { return open(f) })
		o.File = new(*o.File) // each revision gives it a role and readers of its own
		o.ReadBy = slices.Clone(o.ReadBy)
		return o
	})
	files := make([]*File, len(found))
	for i, o := range found {
		files[i], o.Parent = o.File, parent
	}
	more := r.links(&Set{Files: files}, prefix)
	for _, o := range found {
		if o.packed || o.appended != "" {
			more = append(more, r.inside(o, budget, depth)...)
		}
	}
	return append(files, more...)
}

// inside returns the rows for what a file holds.
func (r *reader) inside(o opened, budget *archive.Budget, depth int) []*File {
	if depth == tree.MaxArchiveDepth {
		o.Reason += fmt.Sprintf(", nested more than %d deep", tree.MaxArchiveDepth)
		return nil
	}
	if budget == nil {
		budget = new(archive.DefaultBudget())
	}
	if !o.packed {
		return r.tree(tree.FromMap(map[string]string{"appended": o.appended}), o.File, budget, depth+1)
	}
	budget.Members, budget.Bytes = min(budget.Members, r.left.Members), min(budget.Bytes, r.left.Bytes)
	before := *budget
	contents, err := archive.Expand(o.File.File, o.Raw, budget)
	r.left.Members -= before.Members - budget.Members
	r.left.Bytes -= before.Bytes - budget.Bytes
	switch {
	case errors.Is(err, archive.ErrFormat):
		contents.Gaps = append(contents.Gaps, "cannot be opened")
	case err != nil:
		contents.Gaps = append(contents.Gaps, err.Error())
	}
	if o.Class == ledger.Archive {
		if o.Whole = len(contents.Gaps) == 0; !o.Whole {
			o.Reason += " that " + strings.Join(contents.Gaps, ", and ")
		}
	}
	return r.tree(contents.Files, o.File, budget, depth+1)
}

// distinct sorts files and renames any whose made-up path is taken: a real
// folder can be called "a.zip!". The real file keeps its name.
func distinct(files []*File) []*File {
	madeUp := func(f *File) int {
		if f.Parent != nil || f.Via != nil {
			return 1
		}
		return 0
	}
	byPath := func(a, b *File) int { return cmp.Or(strings.Compare(a.File, b.File), madeUp(a)-madeUp(b)) }
	slices.SortStableFunc(files, byPath)
	var clashes []*File
	for i := 1; i < len(files); i++ {
		if files[i].File == files[i-1].File {
			clashes = append(clashes, files[i])
		}
	}
	for i, f := range clashes {
		f.File = fmt.Sprintf("%s//%d", f.File, i+2) // no real path has an empty part
	}
	if len(clashes) > 0 {
		slices.SortStableFunc(files, byPath)
	}
	return files
}
