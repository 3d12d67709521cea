package git

import (
	"cmp"
	"container/heap"
	"context"
	"errors"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/git/odb"
)

// ErrUnrelated is wrapped by the error for commits with no common ancestor.
var ErrUnrelated = errors.New("share no history")

// Descends reports whether the commit to is from, or has it as an ancestor.
// Where missing history leaves that open, it fails.
func (r *Repo) Descends(ctx context.Context, from, to string) (bool, error) {
	target := plumbing.NewHash(from)
	w := walk{repo: r, marks: map[odb.ID]side{}}
	w.mark(plumbing.NewHash(to), left)
	for w.Len() > 0 && w.marks[target] == 0 {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		for _, parent := range heap.Pop(&w).(visit).parents {
			w.mark(parent, left)
		}
	}
	if w.marks[target] != 0 {
		return true, nil
	}
	return false, w.cut
}

// MergeBase returns the newest common ancestor of two commits.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	w := walk{repo: r, marks: map[odb.ID]side{}}
	w.mark(plumbing.NewHash(a), left)
	w.mark(plumbing.NewHash(b), right)
	var bases []odb.ID
	for slices.ContainsFunc(w.queue, func(v visit) bool { return w.marks[v.id]&stale == 0 }) {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		v := heap.Pop(&w).(visit)
		sides := w.marks[v.id]
		if sides == left|right {
			bases, sides = append(bases, v.id), sides|stale
		}
		for _, parent := range v.parents {
			w.mark(parent, sides)
		}
	}
	for _, base := range bases {
		if w.marks[base]&stale == 0 {
			return base.String(), nil
		}
	}
	return "", cmp.Or(w.cut, error(problem.New(problem.Misuse, "%.12s and %.12s %w", a, b, ErrUnrelated).
		WithHint("give the branch that this one was started from")))
}

// A side says from which starting points a commit has been reached.
type side uint8

const (
	left side = 1 << iota
	right
	stale // it lies behind a common ancestor
)

type visit struct {
	id odb.ID
	commit
}

// A walk is a queue of commits, newest first.
type walk struct {
	repo  *Repo
	queue []visit
	marks map[odb.ID]side
	cut   error // set if the history ended early
}

func (w *walk) mark(id odb.ID, sides side) {
	if w.marks[id]&sides == sides {
		return
	}
	w.marks[id] |= sides
	c, err := w.repo.commit(id)
	if err != nil {
		w.cut = problem.New(problem.Unfinished, "the history is cut short at %.12s", id).
			WithHint("git fetch --unshallow gets the rest; in a workflow, check out with fetch-depth: 0")
		return
	}
	heap.Push(w, visit{id, c})
}

func (w *walk) Len() int           { return len(w.queue) }
func (w *walk) Less(i, j int) bool { return w.queue[i].time > w.queue[j].time }
func (w *walk) Swap(i, j int)      { w.queue[i], w.queue[j] = w.queue[j], w.queue[i] }
func (w *walk) Push(v any)         { w.queue = append(w.queue, v.(visit)) }

func (w *walk) Pop() any {
	v := w.queue[len(w.queue)-1]
	w.queue = w.queue[:len(w.queue)-1]
	return v
}
