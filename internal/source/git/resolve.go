package git

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/git/odb"
)

// ErrNoRevision is wrapped by the error for a revision that is not there.
var ErrNoRevision = errors.New("no such revision")

func noRevision(rev string) *problem.Error {
	return problem.New(problem.Misuse, "%w: %s", ErrNoRevision, rev).WithHint("give a branch, a tag or a commit hash")
}

// Resolve returns the commit that rev names: HEAD (also ""), a branch, a tag, or
// a full or short hash, each with any ~N and ^N after it.
func (r *Repo) Resolve(rev string) (string, error) {
	name, steps := splitRevision(rev)
	id, err := r.lookUp(name)
	if err == nil {
		id, err = r.peel(id)
	}
	if err == nil {
		id, err = r.follow(id, steps)
	}
	if errors.Is(err, odb.ErrMissing) || errors.Is(err, ErrNoRevision) {
		return "", cmp.Or(r.unsupported(), error(r.explainMissing(cmp.Or(rev, name))))
	}
	if err != nil {
		return "", err
	}
	return id.String(), nil
}

func (r *Repo) explainMissing(rev string) *problem.Error {
	if r.isShallow() {
		return noRevision(rev).WithHint("this clone is shallow; git fetch --unshallow gets the rest")
	}
	return noRevision(rev)
}

// splitRevision parts a name from the ~ and ^ steps that follow it.
func splitRevision(rev string) (name, steps string) {
	name = strings.TrimSuffix(strings.TrimSuffix(rev, "^{}"), "^{commit}")
	if i := strings.IndexAny(name, "~^"); i >= 0 {
		name, steps = name[:i], name[i:]
	}
	if name == "" || name == "@" {
		name = "HEAD"
	}
	return name, steps
}

func (r *Repo) lookUp(name string) (odb.ID, error) {
	// A hash always means the object: a branch of that name must not stand in for a pin.
	if plumbing.IsHash(name) {
		return plumbing.NewHash(name), nil
	}
	id, err := pickRef(name, r.ref)
	if !errors.Is(err, ErrNoRevision) {
		return id, err
	}
	for _, full := range []string{"refs/remotes/" + name, "refs/remotes/" + name + "/HEAD", "refs/remotes/origin/" + name} {
		if id, ok := r.ref(full); ok {
			return id, nil
		}
	}
	if len(name) < 4 || !isHex(name) {
		return id, ErrNoRevision
	}
	return r.expand(strings.ToLower(name))
}

// pickRef finds the ref that a short name stands for. git rev-parse prefers a tag
// and git clone a branch, so where the two differ there is no safe guess.
func pickRef(name string, ref func(string) (odb.ID, bool)) (odb.ID, error) {
	for _, full := range []string{name, "refs/" + name} {
		if id, ok := ref(full); ok {
			return id, nil
		}
	}
	tag, isTag := ref("refs/tags/" + name)
	branch, isBranch := ref("refs/heads/" + name)
	switch {
	case isTag && isBranch && tag != branch:
		return tag, problem.New(problem.Misuse, "%s is both a tag and a branch", name).
			WithHint("give refs/tags/%[1]s or refs/heads/%[1]s", name)
	case isTag:
		return tag, nil
	case isBranch:
		return branch, nil
	}
	return tag, ErrNoRevision
}

// expand finds the one commit whose hash starts with prefix.
func (r *Repo) expand(prefix string) (odb.ID, error) {
	var found odb.ID
	for _, id := range r.objects.WithPrefix(prefix) {
		commit, err := r.peel(id)
		if err != nil {
			continue
		}
		if !found.IsZero() && found != commit {
			return found, problem.New(problem.Misuse, "%s is the start of more than one commit", prefix).WithHint("give more digits")
		}
		found = commit
	}
	if found.IsZero() {
		return found, ErrNoRevision
	}
	return found, nil
}

// ref reads a fully named ref, through any symbolic ones.
func (r *Repo) ref(name string) (odb.ID, bool) {
	const maxSymbolic = 5
	for range maxSymbolic {
		value := r.refValue(name)
		if target, ok := strings.CutPrefix(value, "ref:"); ok {
			name = strings.TrimSpace(target)
			continue
		}
		value, _, _ = strings.Cut(value, "\t") // FETCH_HEAD describes its hash
		return plumbing.NewHash(value), plumbing.IsHash(value)
	}
	return odb.ID{}, false
}

func (r *Repo) refValue(name string) string {
	if strings.HasSuffix(name, "HEAD") && !strings.ContainsAny(name, `/\`) {
		return readLine(filepath.Join(r.gitDir, name))
	}
	if !strings.HasPrefix(name, "refs/") || plumbing.ReferenceName(name).Validate() != nil {
		return ""
	}
	if value := readLine(filepath.Join(r.commonDir, name)); value != "" {
		return value
	}
	before, _, found := strings.Cut(r.packed(), " "+name+"\n")
	if !found {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:]
}

func (r *Repo) readPackedRefs() string {
	text, _ := home.ReadRegular(filepath.Join(r.commonDir, "packed-refs"), 256<<20)
	return text
}

func (r *Repo) isShallow() bool { return readLine(filepath.Join(r.commonDir, "shallow")) != "" }

// follow takes steps such as "~2^2" from the commit id.
func (r *Repo) follow(id odb.ID, steps string) (odb.ID, error) {
	for steps != "" {
		op, rest := steps[0], strings.TrimLeft(steps[1:], "0123456789")
		n, err := strconv.Atoi(cmp.Or(steps[1:len(steps)-len(rest)], "1"))
		if err != nil || op != '~' && op != '^' {
			return id, ErrNoRevision
		}
		times, parent := n, 0
		if op == '^' {
			times, parent = min(n, 1), n-1
		}
		for range times {
			c, err := r.commit(id)
			if err != nil {
				return id, err
			}
			if parent >= len(c.parents) {
				return id, ErrNoRevision
			}
			id = c.parents[parent]
		}
		steps = rest
	}
	_, err := r.commit(id)
	return id, err
}
