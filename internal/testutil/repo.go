// Package testutil is what tests share: real git repositories and a GitHub served on
// loopback, and the checks of parsers and generated files. It needs git on PATH, and
// ignores the user's git settings.
package testutil

import (
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// A Repo is a repository in a test's temporary folder.
type Repo struct {
	Dir     string
	t       testing.TB
	commits int
}

// NewRepo makes an empty checkout called demo, on the branch main.
func NewRepo(t testing.TB) *Repo {
	t.Helper()
	r := &Repo{Dir: filepath.Join(tempDir(t), "demo"), t: t}
	r.check(os.Mkdir(r.Dir, 0o755))
	r.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return r
}

// Clone runs git clone with flags, such as --bare or --depth=1.
func (r *Repo) Clone(flags ...string) *Repo {
	r.t.Helper()
	c := &Repo{Dir: filepath.Join(tempDir(r.t), "demo"), t: r.t, commits: r.commits}
	r.Git(append(append([]string{"clone", "--quiet"}, flags...), r.URL(), c.Dir)...)
	return c
}

// URL returns the repository's file URL.
func (r *Repo) URL() string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(r.Dir), "/") }

// Git runs git in the repository and returns its output, trimmed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.Pipe("", args...)
}

// Pipe is Git with input.
func (r *Repo) Pipe(input string, args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	// Commits get rising dates of their own, so their hashes are the same in every run.
	date := strconv.Itoa(1_700_000_000+r.commits) + " +0000"
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.Dir, strings.NewReader(input), &stderr
	cmd.Env = append(environment(), "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func environment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.test",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.test",
	}
}

// WriteFiles puts files in the checkout, by slash path, without committing them.
func (r *Repo) Write(files map[string]string) {
	r.t.Helper()
	WriteFiles(r.t, r.Dir, files)
}

// WriteFiles puts files under dir, by slash path.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil {
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Commit writes files, commits all that is in the checkout and returns the hash.
func (r *Repo) Commit(files map[string]string) string {
	r.t.Helper()
	r.Write(files)
	r.commits++
	r.Git("add", "--all", "--force")
	r.Git("commit", "--quiet", "--allow-empty", "--message", "Change")
	return r.Git("rev-parse", "HEAD")
}

// Blob stores data and returns its hash.
func (r *Repo) Blob(data string) string {
	r.t.Helper()
	return r.Pipe(data, "hash-object", "-w", "--stdin")
}

// An TreeEntry is one name in a tree. Mode is octal, such as 100644 or 40000.
type TreeEntry struct{ Mode, Name, Hash string }

// Tree stores entries exactly as given, even those that git would refuse to make.
func (r *Repo) Tree(entries ...TreeEntry) string {
	r.t.Helper()
	var text strings.Builder
	for _, e := range entries {
		id, err := hex.DecodeString(e.Hash)
		r.check(err)
		text.WriteString(e.Mode + " " + e.Name + "\x00" + string(id))
	}
	return r.Pipe(text.String(), "hash-object", "-w", "--stdin", "--literally", "-t", "tree")
}

// CommitTree points the current branch at a new root commit of tree.
func (r *Repo) CommitTree(tree string) string {
	r.t.Helper()
	sha := r.Git("commit-tree", "-m", "Change", tree)
	r.Git("update-ref", "HEAD", sha)
	return sha
}

func (r *Repo) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// tempDir has no links in it, so that it equals what the code under test reports.
func tempDir(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
