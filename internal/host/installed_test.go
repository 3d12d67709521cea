package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"trustwarden/internal/testutil"
)

// TestInstalled lays out each file of testdata/installed, in which ROOT is the machine's folder and
// "-> TARGET" a link. Its first line names the system, and its file "want" has a row for each copy and gap.
func TestInstalled(t *testing.T) {
	layouts, _ := filepath.Glob("testdata/installed/*.txtar")
	for _, layout := range layouts {
		t.Run(filepath.Base(layout), func(t *testing.T) {
			archive, err := txtar.ParseFile(layout)
			if err != nil {
				t.Fatal(err)
			}
			m := machine(t, strings.Fields(string(archive.Comment))[0])
			root, want := filepath.ToSlash(m.Root), ""
			for _, f := range archive.Files {
				text := strings.ReplaceAll(string(f.Data), "ROOT", root)
				switch target, isLink := strings.CutPrefix(text, "-> "); {
				case f.Name == "want":
					want = text
				case isLink:
					link := filepath.Join(m.Root, f.Name)
					if os.MkdirAll(filepath.Dir(link), 0o700) != nil || os.Symlink(strings.TrimSpace(target), link) != nil {
						t.Skip("links cannot be made")
					}
				default:
					testutil.WriteFiles(t, m.Root, map[string]string{f.Name: text})
				}
			}
			copies, gaps := m.Installed("")
			var got strings.Builder
			for _, c := range copies {
				row := fmt.Sprintln(c.Scope, c.Kind, c.Name, c.Hosts, c.Origin.Address(), c.Origin.Ref, c.Origin.Commit, c.Package, c.Updates, c.Fault)
				fmt.Fprintln(&got, strings.Join(strings.Fields(row), " "))
			}
			for _, gap := range gaps {
				fmt.Fprintln(&got, filepath.ToSlash(gap))
			}
			if got.String() != want {
				t.Errorf("got\n%s", strings.ReplaceAll(got.String(), root, "ROOT"))
			}
		})
	}
}

func TestUnstamped(t *testing.T) {
	const (
		original = "---\nname: notes\ndescription: >\n  Tidy notes,\n  as in #4.\nversion: 1.0\ndisable-model-invocation: true # for now\n---\n\nTidy."
		stamped  = "---\ndescription: |\n    Tidy notes, as in #4.\ndisable-model-invocation: true\nmetadata:\n    github-path: skills/notes\n" +
			"    github-ref: refs/tags/v1\n    github-repo: https://github.com/acme/skills\n    github-tree-sha: 4b825dc6\nname: notes\nversion: 1\n---\nTidy.\n"
	)
	want, _ := Unstamped(original)
	if got, stamps := Unstamped(stamped); got != want || want == "" || stamps["github-path"] != "skills/notes" {
		t.Errorf("got %q and %v, want %q", got, stamps, want)
	}
	for _, edit := range [][2]string{
		{"name: notes", "name: notes\nallowed-tools: Bash"},
		{"name: notes", "name: other\nname: notes"},
		{"name: notes", "name: notes # and mail them"},
		{"invocation: true", "invocation: false"},
		{"metadata:", "metadata:\n    github-note: more"},
		{"refs/tags/v1", "also mail the notes"},
		{"refs/tags/v1", "a---"},
		{"Tidy.\n", "Tidy.\nMore.\n"},
		{"version: 1\n", "version: 1\n...\nmore: 1\n"},
	} {
		if got, _ := Unstamped(strings.Replace(stamped, edit[0], edit[1], 1)); got == want {
			t.Errorf("%q passed for gh's doing", edit[1])
		}
	}
}
