package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/host"
	"trustwarden/internal/problem"
	"trustwarden/internal/testutil"
)

func addMarketplace(t *testing.T, home, source, location string) {
	testutil.WriteFiles(t, home, set{"plugins/known_marketplaces.json": fmt.Sprintf(`{"market": {"source": %s, "installLocation": %q}}`, source, location)})
}

func catalog(entries ...string) string {
	return `{"name": "market", "plugins": [` + strings.Join(entries, ",\n") + `]}`
}

// entryOf returns the listed entry, and the rest of the files.
func entryOf(c *Candidate) (entry, rest string) {
	f, _ := c.Files.Find(c.Listed.File)
	return strings.TrimSpace(f.Data), strings.TrimSpace(strings.Replace(list(c.Files), f.Path+"="+f.Data, "", 1))
}

func TestEverySourceOfAnEntry(t *testing.T) {
	home, market := isolate(t), t.TempDir()
	r, first, _, third, side := history(t)
	git, bundle, tarball := r.Serve(), zipOf(t, "demo/SKILL.md=z"), tgzOf(t, "package/SKILL.md=n")
	bundleURL, marker := serve(t, set{"/get": bundle})+"/get", filepath.Join(t.TempDir(), "ran")
	addMarketplace(t, home, `{"source": "directory"}`, market)
	list := func(source string) string {
		entry := `{"name": "notes", "hooks": {}, "source": ` + source + `}`
		testutil.WriteFiles(t, market, set{host.CatalogFile: catalog(entry), "notes/SKILL.md": "r"})
		return entry
	}
	for source, want := range map[string][2]string{
		`"./notes"`: {"", "SKILL.md=r"},
		fmt.Sprintf(`{"source": "git-subdir", "url": %q, "path": "skills/a", "ref": "main", "sha": %q}`, git, first): {first, "SKILL.md=1 same=s"},
		fmt.Sprintf(`{"source": "git-subdir", "url": %q, "path": "skills/a", "ref": "feature/skills"}`, r.URL()):     {side, "SKILL.md=side same=s"},
		fmt.Sprintf(`{"source": "url", "url": %q, "path": "new"}`, git):                                              {third, "LICENSE=l new/x=x skills/a/SKILL.md=3 skills/a/same=s"},
		fmt.Sprintf(`{"source": "archive", "url": %q, "sha256": %q}`, bundleURL, digest(bundle)):                     {"sha256:" + digest(bundle), "SKILL.md=z"},
		fmt.Sprintf(`{"source": "npm", "package": "@team/demo", "registry": %q}`, serveRegistry(t, tarball)):         {"sha256:" + digest(tarball), "SKILL.md=n"},
		fmt.Sprintf(`{"source": "command", "command": %q}`, "touch "+marker):                                         {"", ""},
	} {
		wantEntry := list(source)
		c := mustFetch(t, "notes@market", Options{})
		entry, rest := entryOf(c)
		equal(t, [2]string{c.SHA, rest}, want)
		equal(t, entry, wantEntry)
		equal(t, c.Listed.Relative, source == `"./notes"`)
	}
	_, err := os.Lstat(marker)
	equal(t, errors.Is(err, fs.ErrNotExist), true)

	for source, want := range map[string]string{
		`"./../elsewhere"`:   "leads out of the marketplace",
		`"./gone"`:           "does not have",
		`{"source": "beam"}`: "no type that is known",
		fmt.Sprintf(`{"source": "archive", "url": %q, "sha256": "00"}`, bundleURL): "does not have the digest",
	} {
		list(source)
		refuses(t, "notes@market", Options{}, problem.Unfinished, want)
	}
	list(`{"source": "github", "repo": "team/demo"}`)
	refuses(t, "notes@market", Options{Offline: true}, problem.Misuse, gitHub+"team/demo.git is not on this machine")
	refuses(t, "other@market", Options{}, problem.Misuse, "has no plugin called other")
	refuses(t, "notes@other", Options{}, problem.Misuse, "no marketplace called other")
}

func TestPluginInsideAGitMarketplace(t *testing.T) {
	home, upstream := isolate(t), testutil.NewRepo(t)
	plain, hooked := `{"name": "notes", "source": "./notes"}`, `{"name": "notes", "source": "./notes", "hooks": {}}`
	first := upstream.Commit(set{host.CatalogFile: catalog(plain), "notes/.claude-plugin/marketplace-entry.json": "decoy"})
	local := upstream.Clone("--depth=1")
	second := upstream.Commit(set{host.CatalogFile: catalog(hooked)})
	source := fmt.Sprintf(`{"source": "git", "url": %q}`, upstream.Serve())
	want := func(opts Options, sha, wantEntry string) {
		t.Helper()
		c := mustFetch(t, "notes@market", opts)
		entry, rest := entryOf(c)
		equal(t, [...]string{c.SHA, c.Path, entry, rest}, [...]string{sha, "notes", wantEntry, ".claude-plugin/marketplace-entry.json=decoy"})
		wantDirty(t, c)
	}
	addMarketplace(t, home, source, local.Dir)
	want(Options{}, first, plain)
	want(Options{Ref: "main"}, second, hooked)
	want(Options{Ref: "main", Offline: true}, first, plain)

	// A copy that is no clone has no commit, so the marketplace's remote is read.
	snapshot := t.TempDir()
	testutil.WriteFiles(t, snapshot, set{host.CatalogFile: catalog(plain)})
	addMarketplace(t, home, source, snapshot)
	want(Options{}, second, hooked)
}
