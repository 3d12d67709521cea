// Package git reads git repositories from their objects. It never runs git, so
// no hook, filter, LFS driver or setting of a repository can act. Commits and
// trees are named by their full lower-case hashes, folders by slash paths with
// "" for the root. Errors are from package problem, or else the context's own.
package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/git/odb"
)

// errNotRepository is wrapped by the error of [Open] when it finds none.
var errNotRepository = errors.New("not in a git repository")

// A Repo is an open repository. Its methods are not for concurrent use.
type Repo struct {
	Root string // the top of the checkout, or the folder of a bare repository
	Bare bool

	gitDir    string // holds HEAD
	commonDir string // holds the rest; not gitDir in a linked worktree
	objects   *odb.Store
	config    func() *config.Config
	packed    func() string
	blobs     map[odb.ID]string // those read so far, which revisions share
	kept      map[odb.ID]odb.Object
}

// Open opens the bare repository at dir, or else the checkout that holds dir.
func Open(dir string) (*Repo, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil {
		return nil, problem.New(problem.Misuse, "%s is %w: %w", dir, errNotRepository, err)
	}
	if r := openCheckout(abs); r != nil {
		return r, nil
	}
	if r := openGitDir(abs, abs); r != nil {
		r.Bare = true
		return r, nil
	}
	return OpenCheckout(abs)
}

// OpenCheckout opens the checkout that holds dir, an absolute path without links.
func OpenCheckout(dir string) (*Repo, error) {
	for at := dir; ; at = filepath.Dir(at) {
		if r := openCheckout(at); r != nil {
			return r, nil
		}
		if at == filepath.Dir(at) {
			return nil, problem.New(problem.Misuse, "%s is %w", dir, errNotRepository).
				WithHint("revisions need a checkout or a bare repository")
		}
	}
}

func openCheckout(root string) *Repo {
	gitDir := filepath.Join(root, ".git")
	// In a linked worktree or a submodule, .git is a file that names the folder.
	if target, ok := strings.CutPrefix(readLine(gitDir), "gitdir: "); ok {
		gitDir = from(root, target)
	}
	return openGitDir(root, gitDir)
}

func openGitDir(root, gitDir string) *Repo {
	head := readLine(filepath.Join(gitDir, "HEAD"))
	if !strings.HasPrefix(head, "ref:") && (len(head) < 40 || !isHex(head)) {
		return nil
	}
	common := from(gitDir, readLine(filepath.Join(gitDir, "commondir")))
	objects := filepath.Join(common, "objects")
	if info, err := os.Stat(objects); err != nil || !info.IsDir() {
		return nil
	}
	r := &Repo{Root: root, gitDir: gitDir, commonDir: common, objects: odb.Open(objects), blobs: map[odb.ID]string{}, kept: map[odb.ID]odb.Object{}}
	r.config = sync.OnceValue(r.readConfig)
	r.packed = sync.OnceValue(r.readPackedRefs)
	return r
}

// GitDir returns the folder that holds HEAD and the index.
func (r *Repo) GitDir() string { return r.gitDir }

// Close releases the repository's files. Trees already read stay valid.
func (r *Repo) Close() { r.objects.Close() }

// Origin returns the address of the remote "origin" as configured, which may
// hold a credential, or "".
func (r *Repo) Origin() string {
	return r.config().Section("remote").Subsection("origin").Option("url")
}

func (r *Repo) readConfig() *config.Config {
	c := config.New()
	if text, err := home.ReadRegular(filepath.Join(r.commonDir, "config"), 1<<18); err == nil {
		// What precedes a syntax error is still of use, and nothing here depends on the rest.
		_ = config.NewDecoder(strings.NewReader(text)).Decode(c)
	}
	return c
}

// unsupported explains a repository in a format that we cannot read, or returns nil.
func (r *Repo) unsupported() error {
	extensions := r.config().Section("extensions")
	for _, format := range []string{extensions.Option("objectformat"), extensions.Option("refstorage")} {
		if format == "sha256" || format == "reftable" {
			return problem.New(problem.Unfinished, "%s uses git's %s format, which is not supported", r.Root, format).
				WithHint("vet its remote, or an archive made with git archive")
		}
	}
	return nil
}

// readLine returns the first line of a small file, or "".
func readLine(path string) string {
	text, _ := home.ReadRegular(path, 1<<16)
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func isHex(s string) bool { return s != "" && strings.Trim(s, "0123456789abcdefABCDEF") == "" }
