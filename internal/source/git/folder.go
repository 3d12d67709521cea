package git

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/git/odb"
	"trustwarden/internal/source/tree"
)

// An entry is one name in a git tree.
type entry struct {
	name   string
	id     odb.ID
	folder bool
	mode   tree.Mode // if not a folder
}

// parseTree decodes "MODE NAME\x00ID" records. Names are left exactly as written.
func parseTree(text string) ([]entry, error) {
	var entries []entry
	for text != "" {
		digits, rest, _ := strings.Cut(text, " ")
		name, rest, _ := strings.Cut(rest, "\x00")
		mode, err := strconv.ParseUint(digits, 8, 32)
		e := entry{name: name}
		if err != nil || copy(e.id[:], rest) < len(e.id) {
			return nil, odb.ErrDamaged
		}
		switch mode & 0o170000 {
		case 0o040000:
			e.folder = true
		case 0o120000:
			e.mode = tree.Link
		case 0o100000:
			if mode&0o100 != 0 {
				e.mode = tree.Executable
			}
		default: // git takes every other mode for a submodule
			e.mode = tree.Submodule
		}
		entries, text = append(entries, e), rest[len(e.id):]
	}
	return entries, nil
}

func (r *Repo) entries(id odb.ID) ([]entry, error) {
	o, err := r.object(id)
	if err != nil {
		return nil, err
	}
	entries, err := parseTree(o.Data)
	if err != nil || o.Type != plumbing.TreeObject {
		return nil, problem.New(problem.Unfinished, "cannot read folder %s: %w", id, odb.ErrDamaged)
	}
	return entries, nil
}

// find returns the entry at path in a commit. It descends into nothing else.
func (r *Repo) find(sha, path string) (entry, error) {
	c, err := r.commit(plumbing.NewHash(sha))
	at := entry{id: c.tree, folder: true}
	if err != nil || path == "" {
		return at, err
	}
	for name := range strings.SplitSeq(path, "/") {
		if !at.folder {
			return at, notFolder(at, sha)
		}
		entries, err := r.entries(at.id)
		if err != nil {
			return at, err
		}
		if at, err = pick(entries, name, path, sha); err != nil {
			return at, err
		}
	}
	return at, nil
}

// pick finds name. A twin would land on top of it in a checkout, unread.
func pick(entries []entry, name, path, sha string) (entry, error) {
	i := slices.IndexFunc(entries, func(e entry) bool { return e.name == name })
	if i < 0 {
		// %.0w wraps the error and prints none of it.
		return entry{}, problem.New(problem.Misuse, "there is no %s at commit %.12s%.0w", path, sha, fs.ErrNotExist).
			WithHint("give the path from the top of the repository, in its exact case")
	}
	folded := tree.Fold(name)
	for j, e := range entries {
		if j != i && (e.name == name || entries[i].folder && tree.Fold(e.name) == folded) {
			return e, problem.New(problem.Unfinished, "two entries at commit %.12s would both be checked out as %s", sha, name).
				WithHint("vet the folder that holds both")
		}
	}
	return entries[i], nil
}

// ErrFile is wrapped by the error for a path that is a file where a folder is needed.
var ErrFile = errors.New("a file")

func notFolder(e entry, sha string) error {
	what, hint := ErrFile, "give the folder that holds it"
	switch e.mode {
	case tree.Link:
		what, hint = errors.New("a link"), "give the folder that it points to"
	case tree.Submodule:
		what, hint = errors.New("a submodule"), "vet the submodule's own repository with --ref "+e.id.String()
	}
	return problem.New(problem.Misuse, "%s is %w at commit %.12s, not a folder", e.name, what, sha).WithHint("%s", hint)
}

func (r *Repo) findFolder(sha, dir string) (odb.ID, error) {
	e, err := r.find(sha, dir)
	if err == nil && !e.folder {
		err = notFolder(e, sha)
	}
	return e.id, err
}

// TreeHash returns the hash of the folder dir in a commit. Where there is no
// such path, the error wraps [fs.ErrNotExist].
func (r *Repo) TreeHash(sha, dir string) (string, error) {
	id, err := r.findFolder(sha, dir)
	if err != nil {
		return "", err
	}
	return id.String(), nil
}
