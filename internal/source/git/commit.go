package git

import (
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/git/odb"
	"trustwarden/internal/source/tree"
)

type commit struct {
	tree    odb.ID
	parents []odb.ID
	time    int64 // when it was committed, by its own account
}

// object reads a commit, a tag or a tree. Every question about a path starts from the same few, so the first are kept.
func (r *Repo) object(id odb.ID) (odb.Object, error) {
	const mostKept, largestKept = 64, 64 << 10
	if o, ok := r.kept[id]; ok {
		return o, nil
	}
	o, err := r.objects.Read(id, tree.MaxParsed)
	if err != nil {
		return o, problem.New(problem.Unfinished, "cannot read %s: %w", id, err).
			WithHint("the repository is incomplete or damaged; clone it again in full")
	}
	if len(r.kept) < mostKept && len(o.Data) <= largestKept {
		r.kept[id] = o
	}
	return o, nil
}

// peel follows annotated tags to a commit.
func (r *Repo) peel(id odb.ID) (odb.ID, error) {
	const maxTags = 16
	for range maxTags {
		o, err := r.object(id)
		if err != nil || o.Type == plumbing.CommitObject {
			return id, err
		}
		target, ok := strings.CutPrefix(o.Data, "object ")
		if o.Type != plumbing.TagObject || !ok {
			break
		}
		target, _, _ = strings.Cut(target, "\n")
		id = plumbing.NewHash(target)
	}
	return id, notCommit(id)
}

func notCommit(id odb.ID) error {
	return problem.New(problem.Misuse, "%s is not a commit", id).WithHint("give a branch, a tag or a commit hash")
}

func (r *Repo) commit(id odb.ID) (commit, error) {
	o, err := r.object(id)
	if err != nil {
		return commit{}, err
	}
	c, ok := parseCommit(o.Data)
	if !ok || o.Type != plumbing.CommitObject {
		return c, notCommit(id)
	}
	return c, nil
}

// Date returns when a commit says that it was made, which its author chose. It is zero if there is no such commit.
func (r *Repo) Date(sha string) time.Time {
	c, err := r.commit(plumbing.NewHash(sha))
	if err != nil {
		return time.Time{}
	}
	const latest = 1 << 37 // a later date would overflow, and could then pass for an old one
	return time.Unix(min(c.time, latest), 0)
}

// parseCommit reads the header as git does: the tree is the first line and the
// parents come straight after it. Later lines with those names mean nothing.
func parseCommit(text string) (c commit, ok bool) {
	hashLine := func(key string) (odb.ID, bool) {
		line, rest, _ := strings.Cut(text, "\n")
		value, ok := strings.CutPrefix(line, key)
		if !ok || !plumbing.IsHash(value) {
			return odb.ID{}, false
		}
		text = rest
		return plumbing.NewHash(value), true
	}
	if c.tree, ok = hashLine("tree "); !ok {
		return c, false
	}
	for parent, ok := hashLine("parent "); ok; parent, ok = hashLine("parent ") {
		c.parents = append(c.parents, parent)
	}
	_, committer, _ := strings.Cut(text, "\ncommitter ")
	committer, _, _ = strings.Cut(committer, "\n")
	if when := strings.Fields(committer[strings.LastIndexByte(committer, '>')+1:]); len(when) > 0 {
		c.time, _ = strconv.ParseInt(when[0], 10, 64)
	}
	return c, true
}
