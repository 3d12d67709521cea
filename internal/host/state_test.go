package host

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/files/data"
	"trustwarden/internal/problem"
	"trustwarden/internal/testutil"
)

func state(t *testing.T, files map[string]string) State {
	dir := t.TempDir()
	testutil.WriteFiles(t, dir, files)
	t.Setenv("CLAUDE_CONFIG_DIR", dir)
	t.Setenv("CLAUDE_CODE_PLUGIN_CACHE_DIR", "")
	t.Setenv("CLAUDE_CODE_PLUGIN_SEED_DIR", filepath.Join(dir, "seed"))
	s, err := Locate()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestMarketplaces(t *testing.T) {
	s := state(t, map[string]string{
		"settings.json": `{"extraKnownMarketplaces": {"git": {"autoUpdate": false}}}`,
		"plugins/known_marketplaces.json": `{"git": {"source": {"source": "git", "path": "list.json"}, "autoUpdate": true},
			"web": {"source": {"source": "url"}}}`,
		"plugins/marketplaces/web":     "{}",
		"seed/known_marketplaces.json": `{"git": {}, "seeded": {"installLocation": "/built/elsewhere"}}`,
	})
	all, err := s.Marketplaces()
	var got []string
	for _, m := range all {
		got = append(got, fmt.Sprint(filepath.ToSlash(strings.TrimPrefix(m.Catalog, s.Dir)), " ", m.Root != "", m.AutoUpdate != nil && !*m.AutoUpdate))
	}
	want := []string{"/plugins/marketplaces/git/list.json true true", "/seed/marketplaces/seeded/" + CatalogFile + " true false", "/plugins/marketplaces/web false false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFindEntry(t *testing.T) {
	const catalog = `{"metadata": {"pluginRoot": "./plugins"}, "renames": {"old": "bare", "round": "round"}, "Plugins": [], "plugins": [
		{"name": "bare", "source": "notes"},
		{"name": "dotted", "source": "./first", "source": "./notes", "Source": "./decoy"},
		{"name": "hub", "source": {"source": "github", "repo": "a/b", "url": "https://decoy.test", "path": "decoy"}},
		{"name": "twice"}, {"name": "twice"}]}`
	for plugin, want := range map[string]Source{
		"old":    {Type: Relative, Path: "plugins/notes"},
		"dotted": {Type: Relative, Path: "./notes"},
		"hub":    {Type: "github", URL: "a/b"},
	} {
		if got, err := FindEntry(catalog, "m", plugin); got.Source != want || !strings.HasPrefix(got.JSON, `{"name": "`+got.Name) {
			t.Errorf("%s: got %+v, %v", plugin, got, err)
		}
	}
	for plugin, want := range map[string]string{"twice": "more than once", "round": "has no plugin", "Dot": "did you mean dotted@m?"} {
		_, err := FindEntry(catalog, "m", plugin)
		if _, hint := problem.Describe(err); err == nil || !strings.Contains(err.Error()+hint, want) {
			t.Errorf("%s: got %v, %s", plugin, err, hint)
		}
	}
}

func FuzzFindEntry(f *testing.F) {
	f.Add(`{"renames": {"a": "b"}, "plugins": [{"name": "b", "source": "./b"}]}`)
	f.Add(`{"plugins": [{"name": "x"}], "plugins": [{"name": "x", "name": "a", "source": {"source": "github", "repo": "a/b"}}]}`)
	f.Fuzz(func(t *testing.T, catalog string) {
		e, err := FindEntry(catalog, "m", "a")
		if err != nil {
			return
		}
		if doc, err := data.Parse(data.JSON, e.JSON); err != nil || doc.Root.Get("name").Text() != e.Name {
			t.Errorf("the entry %s came with the text %s (%v)", e.Name, e.JSON, err)
		}
	})
}
