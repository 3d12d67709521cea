package source

import (
	"os"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
)

type set = map[string]string

func mustFetch(t *testing.T, target string, opts Options) *Candidate {
	t.Helper()
	c, err := Fetch(t.Context(), target, opts)
	check(t, err)
	return c
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// list shows a tree as "path=data", or "path!" for a gap.
func list(t tree.Tree) string {
	var rows []string
	for _, f := range t {
		if f.Gap != "" {
			rows = append(rows, f.Path+"!")
		} else {
			rows = append(rows, f.Path+"="+f.Data)
		}
	}
	return strings.Join(rows, " ")
}

func wantDirty(t *testing.T, c *Candidate, want ...Change) {
	t.Helper()
	if !slices.Equal(c.Dirty, want) {
		t.Errorf("dirty: got %v, want %v", c.Dirty, want)
	}
}

// refuses checks that a fetch fails with one line that says text, and a hint.
func refuses(t *testing.T, target string, opts Options, kind problem.Kind, text string) {
	t.Helper()
	_, err := Fetch(t.Context(), target, opts)
	if err == nil {
		t.Fatalf("%s: no error, want %q", target, text)
	}
	got, hint := problem.Describe(err)
	if got != kind || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "\n") || hint == "" && kind != problem.Empty {
		t.Errorf("%s: got %s %q (hint %q), want %s %q", target, got, err, hint, kind, text)
	}
}

// isolate hides the user's own settings and logins. When the test ends, it
// checks that no scratch is left.
func isolate(t *testing.T) (home string) {
	home, scratch := t.TempDir(), t.TempDir()
	for name := range strings.FieldsSeq("HOME USERPROFILE GH_CONFIG_DIR XDG_CACHE_HOME CLAUDE_CONFIG_DIR") {
		t.Setenv(name, home)
	}
	for name := range strings.FieldsSeq(`GH_HOST GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN SSH_AUTH_SOCK
		CLAUDE_CODE_PLUGIN_CACHE_DIR CLAUDE_CODE_PLUGIN_SEED_DIR npm_config_registry NPM_CONFIG_REGISTRY npm_config_userconfig NPM_CONFIG_USERCONFIG`) {
		t.Setenv(name, "")
	}
	t.Setenv("TMPDIR", scratch)
	t.Setenv("TMP", scratch)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("scratch was left behind: %v", left)
		}
	})
	return home
}
