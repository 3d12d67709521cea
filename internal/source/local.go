package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// fromDisk reads a folder, repository or file of this machine.
func (f *fetcher) fromDisk(ctx context.Context, a address) (*Candidate, error) {
	abs, info, err := locate(a.location)
	if err != nil {
		return nil, err
	}
	switch {
	case !info.IsDir():
		return f.fromFile(ctx, a, abs, info)
	case a.ref != "" || isOnlyRepository(abs):
		return f.fromRepository(ctx, a)
	case a.dir != "":
		return f.fromDisk(ctx, address{location: filepath.Join(a.location, a.dir)})
	}
	return fetchFolder(ctx, a.location, abs, f.Limits)
}

// locate returns the absolute path of target, without links.
func locate(target string) (string, fs.FileInfo, error) {
	var info fs.FileInfo
	abs, err := filepath.Abs(target)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err == nil {
		info, err = os.Stat(abs)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil, problem.New(problem.Misuse, "no such file or folder: %s", target).WithHint(targetHint)
	}
	if err != nil {
		return "", nil, problem.New(problem.Misuse, "cannot open %s: %w", target, cause(err)).
			WithHint("check the path and its permissions")
	}
	return abs, info, nil
}

// cause drops the operation and path from an error of the file system.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// describeLocal says where the path abs lies in its repository.
func describeLocal(r *git.Repo, target, abs string) Candidate {
	inside := strings.Trim(filepath.ToSlash(strings.TrimPrefix(abs, r.Root)), "/")
	return Candidate{
		Name: strings.TrimSuffix(filepath.Base(abs), ".git"), Source: target,
		URL: dial.Shown(r.Origin()), Local: r.Root, Path: inside,
	}
}

// isOnlyRepository reports whether dir is a bare repository and nothing besides.
// An extension could dress up as one, to have a harmless commit read in place of
// the files that a host would load.
func isOnlyRepository(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, "HEAD")); err != nil {
		return false
	}
	own := strings.Fields(`branches config description filter-repo gc.log gc.pid hooks index info lfs logs
		modules objects packed-refs refs reftable rr-cache shallow worktrees COMMIT_EDITMSG git-daemon-export-ok`)
	entries, _ := os.ReadDir(dir)
	hooks, _ := os.ReadDir(filepath.Join(dir, "hooks"))
	if slices.ContainsFunc(hooks, func(e fs.DirEntry) bool { return strings.EqualFold(path.Ext(e.Name()), ".json") }) ||
		slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
			return !slices.Contains(own, e.Name()) && !strings.HasSuffix(e.Name(), "HEAD")
		}) {
		return false
	}
	r, err := git.Open(dir)
	if err != nil {
		return false
	}
	defer r.Close()
	return r.Bare
}

// fromFile reads an archive, or a single page of instructions.
func (f *fetcher) fromFile(ctx context.Context, a address, abs string, info fs.FileInfo) (*Candidate, error) {
	name := filepath.Base(a.location)
	isPage := strings.EqualFold(filepath.Ext(name), ".md")
	switch {
	case !info.Mode().IsRegular():
		return nil, problem.New(problem.Misuse, "%s is a device, pipe or socket", a.location).WithHint(targetHint)
	case !isPage && a.ref != "":
		return nil, noRevisions(a.location)
	case !isPage:
		return f.fromArchive(abs, name, a, Candidate{Source: a.location, Local: abs})
	case a.ref != "":
		return f.fromRepository(ctx, a)
	case isCommittedSkill(abs):
		// A pin installs the whole folder, so it can vouch only if all of that is read.
		return fetchFolder(ctx, a.location, filepath.Dir(abs), f.Limits)
	}
	files := tree.OnDisk([]tree.File{diskFile{abs: abs, info: info}.read(name)})
	return &Candidate{Files: files, Name: filepath.Base(filepath.Dir(abs)), Source: a.location, Local: abs}, nil
}

func isCommittedSkill(abs string) bool {
	if !strings.EqualFold(filepath.Base(abs), "SKILL.md") {
		return false
	}
	r, err := git.OpenCheckout(filepath.Dir(abs))
	if err != nil {
		return false
	}
	defer r.Close()
	sha, err := r.Resolve("HEAD")
	if err == nil {
		_, err = r.ReadFile(sha, describeLocal(r, abs, abs).Path)
	}
	return err == nil
}
