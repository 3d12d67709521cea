package git_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/testutil"
)

type files = map[string]string

func open(t testing.TB, g *testutil.Repo) *git.Repo {
	t.Helper()
	r, err := git.Open(g.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func read(t *testing.T, r *git.Repo, sha string) tree.Tree {
	t.Helper()
	got, err := r.Read(t.Context(), sha, "", tree.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

// merged has a branch, side, that was merged into main and then went on.
func merged(t *testing.T) *testutil.Repo {
	g := testutil.NewRepo(t)
	g.Commit(files{"a": "1", "dir/kept": "k", "dir/gone": "g"})
	g.Git("tag", "-a", "-m", "One", "v1")
	g.Git("switch", "-c", "side")
	g.Commit(files{"b": "1"})
	g.Git("switch", "main")
	g.Git("rm", "dir/gone")
	g.Commit(files{"a": "2"})
	g.Git("merge", "--no-edit", "side")
	g.Git("tag", "light")
	g.Git("switch", "side")
	g.Commit(files{"b": "2"})
	g.Git("switch", "main")
	return g
}

func TestResolveAgreesWithGit(t *testing.T) {
	g := merged(t)
	revs := strings.Fields("HEAD @ main side v1 light refs/tags/v1 heads/side HEAD~ HEAD~2 main^2 main^2~1 main^^ v1^0 v1^{} v1^{commit}")
	revs = append(revs, g.Git("rev-parse", "v1"), strings.ToUpper(g.Git("rev-parse", "--short", "side")))
	packed := g.Clone("--mirror")
	packed.Git("gc", "--quiet")
	for _, clone := range []*testutil.Repo{g, packed} {
		r := open(t, clone)
		for _, rev := range revs {
			want := g.Git("rev-parse", rev+"^{commit}")
			if got, err := r.Resolve(rev); got != want {
				t.Errorf("%s: got %s, %v, want %s", rev, got, err, want)
			}
		}
		for _, rev := range []string{"mai", "main^3", "main~x", "../HEAD", "refs/../HEAD", "config"} {
			if _, err := r.Resolve(rev); !errors.Is(err, git.ErrNoRevision) {
				t.Errorf("%s: got %v", rev, err)
			}
		}
	}
}

func TestNamesCannotStandInForEachOther(t *testing.T) {
	g := merged(t)
	pinned := g.Git("rev-parse", "side")
	g.Git("update-ref", "refs/heads/"+pinned, "main")
	g.Git("branch", "v1", "main")
	r := open(t, g)
	if got, _ := r.Resolve(pinned); got != pinned {
		t.Errorf("a branch named as a hash won: %s", got)
	}
	_, err := r.Resolve("v1")
	wantError(t, err, "both a tag and a branch")
	_, err = r.Resolve(g.Git("rev-parse", "main^{tree}"))
	wantError(t, err, "is not a commit")
}

func TestHistory(t *testing.T) {
	g := merged(t)
	main, side, first := g.Git("rev-parse", "main"), g.Git("rev-parse", "side"), g.Git("rev-parse", "main~2")
	r := open(t, g)
	for _, pair := range [][2]string{{main, side}, {side, main}, {first, main}, {main, main}} {
		want := g.Git("merge-base", pair[0], pair[1])
		if got, err := r.MergeBase(t.Context(), pair[0], pair[1]); got != want {
			t.Errorf("merge base of %v: got %s, %v, want %s", pair, got, err, want)
		}
		if got, err := r.Descends(t.Context(), pair[0], pair[1]); err != nil || got != (want == pair[0]) {
			t.Errorf("descent of %v: got %v, %v", pair, got, err)
		}
	}
	if f, err := r.ReadFile(first, "dir/gone"); f.Data != "g" {
		t.Errorf("got %+v, %v", f, err)
	}
	if _, err := r.ReadFile(main, "dir/gone"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a removed file: got %v", err)
	}

	shallow := open(t, g.Clone("--depth=1", "--no-single-branch"))
	_, err := shallow.MergeBase(t.Context(), main, side)
	wantError(t, err, "cut short")
	_, err = shallow.Descends(t.Context(), first, main)
	wantError(t, err, "cut short")
	if _, err := r.MergeBase(t.Context(), main, g.CommitTree(g.Tree())); !errors.Is(err, git.ErrUnrelated) {
		t.Errorf("unrelated commits: got %v", err)
	}
}

func TestRevisionsShareTheirBlobs(t *testing.T) {
	g := testutil.NewRepo(t)
	first, second := g.Commit(files{"same": "unchanged"}), g.Commit(files{"then": "new"})
	r := open(t, g)
	if unsafe.StringData(read(t, r, first)[0].Data) != unsafe.StringData(read(t, r, second)[0].Data) {
		t.Error("the blob was read twice")
	}
}

func TestSharedCloneReadsItsAlternate(t *testing.T) {
	g := testutil.NewRepo(t)
	sha := g.Commit(files{"a": "borrowed"})
	shared := testutil.NewRepo(t)
	shared.Git("clone", "--quiet", "--shared", g.Dir, "copy")
	shared.Dir = filepath.Join(shared.Dir, "copy")
	if got := read(t, open(t, shared), sha); got[0].Data != "borrowed" {
		t.Errorf("got %+v", got)
	}
}

func TestLostAndSwappedObjectsAreGaps(t *testing.T) {
	g := testutil.NewRepo(t)
	sha := g.Commit(files{"fine": "f", "folder/x": "x", "lost": "l", "swapped": "s"})
	object := func(rev string) string {
		id := g.Git("rev-parse", rev)
		return filepath.Join(g.Dir, ".git", "objects", id[:2], id[2:])
	}
	swapped := object("HEAD:swapped")
	if err := errors.Join(os.Remove(swapped), os.Rename(object("HEAD:lost"), swapped), os.Remove(object("HEAD:folder"))); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range read(t, open(t, g), sha) {
		got = append(got, f.Path+": "+f.Data+f.Gap)
	}
	want := []string{"fine: f", "folder: a whole folder: its git object is missing from this clone",
		"lost: its git object is missing from this clone", "swapped: its git object is damaged"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTreeBombsAreRefused(t *testing.T) {
	g := testutil.NewRepo(t)
	tenfold := func(mode, hash string) string {
		var entries []testutil.TreeEntry
		for i := range 10 {
			entries = append(entries, testutil.TreeEntry{Mode: mode, Name: fmt.Sprint(i), Hash: hash})
		}
		return g.Tree(entries...)
	}
	for _, c := range []struct {
		leaf   string
		levels int
		flag   string
	}{
		{tenfold("100644", g.Blob("x")), 10, "--max-files"},
		{g.Tree(), 10, "--max-files"},
		{tenfold("100644", g.Blob(strings.Repeat("x", 1<<20))), 3, "--max-bytes"},
	} {
		for range c.levels {
			c.leaf = tenfold("40000", c.leaf)
		}
		sha := g.CommitTree(c.leaf)
		_, err := open(t, g).Read(t.Context(), sha, "", tree.Limits{})
		wantError(t, err, c.flag)
	}
}

func TestHostileNamesAreGaps(t *testing.T) {
	g := testutil.NewRepo(t)
	one, two := g.Blob("one"), g.Blob("two")
	folder := g.Tree(testutil.TreeEntry{Mode: "100644", Name: "x", Hash: one})
	var entries []testutil.TreeEntry
	for _, name := range []string{"..", ".", "", ".GIT", "a/b"} {
		entries = append(entries, testutil.TreeEntry{Mode: "40000", Name: name, Hash: folder})
	}
	for _, e := range [][2]string{{"bell\a", one}, {"Case", one}, {"case", two}, {"twice", one}, {"twice", two}} {
		entries = append(entries, testutil.TreeEntry{Mode: "100644", Name: e[0], Hash: e[1]})
	}
	sha := g.CommitTree(g.Tree(entries...))
	got := read(t, open(t, g), sha)
	if len(got) != len(entries) {
		t.Errorf("got %d rows for %d entries", len(got), len(entries))
	}
	for _, f := range got {
		if !filepath.IsLocal(f.Path) || f.Gap == "" && f.Path != "twice" {
			t.Errorf("let through: %+v", f)
		}
	}

	twins := g.CommitTree(g.Tree(testutil.TreeEntry{Mode: "40000", Name: "Skill", Hash: folder}, testutil.TreeEntry{Mode: "40000", Name: "skill", Hash: g.Tree()}))
	_, err := open(t, g).TreeHash(twins, "skill")
	wantError(t, err, "would both be checked out")
}

func TestUnsupportedFormatIsNamed(t *testing.T) {
	g := testutil.NewRepo(t)
	g.Git("init", "--quiet", "--object-format=sha256", "new")
	g.Dir = filepath.Join(g.Dir, "new")
	g.Commit(files{"a": "a"})
	_, err := open(t, g).Resolve("HEAD")
	wantError(t, err, "sha256")
}

func BenchmarkRead(b *testing.B) {
	g, contents := testutil.NewRepo(b), files{}
	for i := range 500 {
		contents[fmt.Sprintf("d%d/f%d", i%20, i)] = strings.Repeat(fmt.Sprintln("a line of file", i), 300)
	}
	sha := g.Commit(contents)
	g.Git("gc", "--quiet")
	for b.Loop() {
		r, err := git.Open(g.Dir)
		if err == nil {
			_, err = r.Read(b.Context(), sha, "", tree.Limits{})
		}
		if err != nil {
			b.Fatal(err)
		}
		r.Close()
	}
}
