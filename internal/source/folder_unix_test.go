//go:build unix

package source

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/testutil"
)

func TestLinksAreListedAndNotFollowed(t *testing.T) {
	r := testutil.NewRepo(t)
	check(t, os.Symlink("..", filepath.Join(r.Dir, "up")))
	sha := r.Commit(set{"swapped": "up"})
	check(t, os.Remove(filepath.Join(r.Dir, "swapped")))
	check(t, os.Symlink("up", filepath.Join(r.Dir, "swapped")))
	entrance := filepath.Join(t.TempDir(), "link")
	check(t, os.Symlink(r.Dir, entrance))

	c := mustFetch(t, entrance, Options{})
	equal(t, list(c.Files), "swapped=up up=..")
	equal(t, c.Files[1].Mode, tree.Link)
	equal(t, c.SHA, sha)
	wantDirty(t, c, Change{"swapped", "modified"})
	refuses(t, r.Dir, Options{Ref: "main", Path: "up"}, problem.Misuse, "is a link")
}

// Opening any of these pipes would block until the test times out.
func TestPipesAreNeverOpened(t *testing.T) {
	dir := t.TempDir()
	check(t, os.MkdirAll(filepath.Join(dir, ".git", "objects"), 0o755))
	for _, name := range []string{"SKILL.md", "HEAD", ".git/HEAD"} {
		check(t, syscall.Mkfifo(filepath.Join(dir, name), 0o600))
	}
	c := mustFetch(t, dir, Options{})
	equal(t, list(c.Files), ".git/HEAD! HEAD! SKILL.md!")
	equal(t, c.Files[2].Mode, tree.Special)
	refuses(t, filepath.Join(dir, "SKILL.md"), Options{}, problem.Misuse, "device, pipe or socket")
}

func TestUnreadablePathsAreGaps(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read everything")
	}
	dir := t.TempDir()
	testutil.WriteFiles(t, dir, set{"file": "f", "folder/x": "x", "open": "o"})
	for _, name := range []string{"file", "folder"} {
		check(t, os.Chmod(filepath.Join(dir, name), 0))
		defer os.Chmod(filepath.Join(dir, name), 0o700) //nolint:errcheck // removing the folder reports it
	}
	equal(t, list(mustFetch(t, dir, Options{}).Files), "file! folder! open=o")
}
