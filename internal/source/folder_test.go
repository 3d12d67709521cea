package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/testutil"
)

func TestCheckoutIsPinnedToHead(t *testing.T) {
	r := testutil.NewRepo(t)
	sha := r.Commit(set{"LICENSE": "terms", "README.md": "r", "skills/a/SKILL.md": "s", "skills/a/run.sh": "x"})
	r.Git("remote", "add", "origin", "https://me:"+"hunter2@code.test/team/demo.git")
	r.Write(set{"README.md": "changed outside the candidate"})

	for _, c := range []*Candidate{
		mustFetch(t, filepath.Join(r.Dir, "skills/a"), Options{}),
		mustFetch(t, r.Dir, Options{Path: "./skills/a/"}),
		mustFetch(t, filepath.Join(r.Dir, "skills/a/SKILL.md"), Options{}),
	} {
		equal(t, list(c.Files), "SKILL.md=s run.sh=x")
		equal(t, list(c.Above), "LICENSE=terms")
		equal(t, [...]string{c.SHA, c.Tree, c.Name, c.Path, c.Local, c.URL},
			[...]string{sha, r.Git("rev-parse", "HEAD:skills/a"), "a", "skills/a", r.Dir, "https://code.test/team/demo.git"})
		wantDirty(t, c)
	}
}

func TestDirtyIsJudgedByBytes(t *testing.T) {
	r := testutil.NewRepo(t)
	r.Commit(set{".gitignore": "build\n", "hidden": "a\n", "gone": "g", "unix": "a\nb\n", "dos": "a\r\nb\r\n", "binary": "\x00\n", "lone": "a\n"})
	r.Git("update-index", "--assume-unchanged", "hidden")
	check(t, os.Remove(filepath.Join(r.Dir, "gone")))
	r.Write(set{"hidden": "b\n", "unix": "a\r\nb\r\n", "dos": "a\nb\n", "binary": "\x00\r\n", "lone": "a\r", "build/x": "x", "vendor/.git/config": "c"})

	c := mustFetch(t, r.Dir, Options{})
	wantDirty(t, c, Change{"binary", "modified"}, Change{"build/x", "untracked"}, Change{"gone", "missing"},
		Change{"hidden", "modified"}, Change{"lone", "modified"}, Change{"vendor/.git/config", "untracked"})
	equal(t, len(c.Files), 8)
}

func TestWorktreeAndSparseCheckout(t *testing.T) {
	r := testutil.NewRepo(t)
	first := r.Commit(set{"a/x": "1", "b/y": "2"})
	r.Commit(set{"a/x": "later"})
	worktree := filepath.Join(t.TempDir(), "w")
	r.Git("worktree", "add", "-b", "old", worktree, first)
	c := mustFetch(t, worktree, Options{})
	equal(t, list(c.Files), "a/x=1 b/y=2")
	equal(t, c.SHA, first)
	wantDirty(t, c)

	r.Git("sparse-checkout", "set", "a")
	wantDirty(t, mustFetch(t, r.Dir, Options{}), Change{"b/y", "missing"})
	equal(t, list(mustFetch(t, r.Dir, Options{Ref: "HEAD"}).Files), "a/x=later b/y=2")
}

func TestWhatNoCommitHoldsIsNotPinned(t *testing.T) {
	loose, unborn, outside := t.TempDir(), testutil.NewRepo(t), testutil.NewRepo(t)
	testutil.WriteFiles(t, loose, set{"SKILL.md": "s", ".git/run.sh": "x"})
	unborn.Write(set{"SKILL.md": "s"})
	outside.Commit(set{"other": "o"})
	outside.Write(set{"new/SKILL.md": "s", "new/tax.pdf": "p"})
	for target, want := range map[string]string{
		loose:                            ".git/run.sh=x SKILL.md=s",
		unborn.Dir:                       "SKILL.md=s",
		outside.Dir + "/new":             "SKILL.md=s tax.pdf=p",
		outside.Dir + "/new/SKILL.md":    "SKILL.md=s",
		filepath.Join(loose, "SKILL.md"): "SKILL.md=s",
	} {
		c := mustFetch(t, target, Options{})
		equal(t, list(c.Files), want)
		equal(t, c.SHA, "")
	}
}

func TestFolderCannotPoseAsBareRepository(t *testing.T) {
	r := testutil.NewRepo(t)
	r.Commit(set{"SKILL.md": "harmless"})
	for _, loaded := range []string{"SKILL.md", "hooks/hooks.json"} {
		bare := r.Clone("--bare")
		equal(t, list(mustFetch(t, bare.Dir, Options{}).Files), "SKILL.md=harmless")
		bare.Write(set{loaded: "what a host loads"})
		c := mustFetch(t, bare.Dir, Options{})
		f, _ := c.Files.Find(loaded)
		equal(t, f.Data, "what a host loads")
		equal(t, c.SHA, "")
	}
}

func TestSubmoduleHasARowInPlace(t *testing.T) {
	r := testutil.NewRepo(t)
	pointer := strings.Repeat("ab", 20)
	r.CommitTree(r.Tree(testutil.TreeEntry{Mode: "160000", Name: "lib", Hash: pointer}))
	c := mustFetch(t, r.Dir, Options{})
	equal(t, c.Files[0], tree.File{Path: "lib", Mode: tree.Submodule, Object: pointer})
	wantDirty(t, c)
}

func TestOversizedFileCostsOnlyItsRow(t *testing.T) {
	dir := t.TempDir()
	testutil.WriteFiles(t, dir, set{"big": "", "small": "s"})
	check(t, os.Truncate(filepath.Join(dir, "big"), tree.MaxRead+1))
	equal(t, list(mustFetch(t, dir, Options{Limits: tree.Limits{Bytes: 10}}).Files), "big! small=s")
}

func TestLocalMistakes(t *testing.T) {
	r, plain := testutil.NewRepo(t), t.TempDir()
	r.Commit(set{"a/one": "12345", "a/two": "12345"})
	refuses(t, filepath.Join(plain, "nope"), Options{}, problem.Misuse, "no such file or folder")
	refuses(t, plain, Options{Ref: "main"}, problem.Misuse, "not in a git repository")
	refuses(t, r.Dir, Options{Ref: "nope"}, problem.Misuse, "no such revision: nope")
	refuses(t, r.Dir, Options{Ref: "main", Path: "b"}, problem.Misuse, "no b at commit")
	refuses(t, r.Dir, Options{Ref: "main", Path: "a/one"}, problem.Misuse, "is a file")
	refuses(t, r.Dir, Options{Path: "a/../../x"}, problem.Misuse, "leads out")
	refuses(t, r.URL()+"#one", Options{Ref: "two"}, problem.Misuse, "names the revision one")
	refuses(t, r.Dir+"/a/one", Options{}, problem.Misuse, "is not a folder")
	refuses(t, "team/demo", Options{Offline: true}, problem.Misuse, "--offline")
	for _, ref := range []string{"", "main"} {
		refuses(t, r.Dir, Options{Ref: ref, Limits: tree.Limits{Files: 1}}, problem.Unfinished, "--max-files")
		refuses(t, r.Dir, Options{Ref: ref, Limits: tree.Limits{Bytes: 9}}, problem.Unfinished, "--max-bytes")
	}
	for _, target := range []string{r.Dir, r.URL(), "notes@market"} {
		refuses(t, target, Options{PublicOnly: true}, problem.Misuse, "not a public address")
	}
}
