package deps

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/files"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/testutil/fixture"
)

func registry() string { return "https://registry.example.test/" }

func read(set map[string]string) *files.Set { return files.Read(tree.FromMap(set)) }

func TestIssues(t *testing.T) {
	kinds := map[Kind]string{NoLockfile: "no-lockfile", NoIntegrity: "no-integrity", Foreign: "foreign",
		Unconfirmed: "unconfirmed", Unpinned: "unpinned", Unreadable: "unreadable"}
	for _, c := range fixture.Load(t, "testdata/issues.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			ask := registry
			if slices.Contains(c.Expect, "unknown") {
				ask = nil
			}
			s := Find(files.Read(c.Candidate(t).Files), ask)
			var got, want []string
			for _, issue := range s.Issues {
				got = append(got, strings.TrimSpace(kinds[issue.Kind]+" "+issue.Subject))
			}
			for _, line := range c.Expect {
				if name, ok := strings.CutPrefix(line, "locked "); ok && !s.Locked(name) {
					t.Errorf("%s is not locked", name)
				} else if !ok && line != "unknown" {
					want = append(want, line)
				}
			}
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestEntries(t *testing.T) {
	s := Find(read(map[string]string{
		"package.json": `{"name": "@a/notes", "description": "Notes", "bin": "dist/cli.js", "main": "gone.js", "dependencies": {"fastmcp": "1"},
			"scripts": {"build": "tsc", "start": "node .", "postinstall": "node fix.js"}}`,
		"src/cli.ts":              "x",
		"examples/a/package.json": `{"scripts": {"install": "true"}}`,
		"py/pyproject.toml":       "[project.scripts]\nnotes = 'notes.cli:main'\n[tool.hatch.build.hooks.custom]\n",
		"py/src/notes/cli.py":     "x",
		"scripts/setup.py":        "print('no package')",
	}), nil)
	var got []string
	for _, e := range s.Entries {
		got = append(got, fmt.Sprintf("%s %s %s %s:%s", e.Kind, e.Name, e.Role, e.Dir, e.Script+e.Path))
	}
	want := []string{
		"install-script install dormant examples/a:true",
		"package-script build dev :tsc",
		"package-script start runtime :node .",
		"install-script postinstall runtime :node fix.js",
		"package-main notes runtime :src/cli.ts",
		"package-main notes runtime py:py/src/notes/cli.py",
		"install-script build-hook runtime py:py/hatch_build.py",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if s.Name != "@a/notes" || s.Description != "Notes" || !s.Server {
		t.Errorf("got %q, %q, server %v", s.Name, s.Description, s.Server)
	}
	if e, ok := s.Script("src/deep", "build"); !ok || e.Script != "tsc" || e.Line != 2 {
		t.Errorf("got %+v", e)
	}
	if _, ok := s.Script("", "install"); ok {
		t.Error("found the script of a package below")
	}
}

func TestGoServer(t *testing.T) {
	const manifest = "module code.test/notes\nrequire (\n\tcode.test/modelcontextprotocol/go-sdk v1.0.0 %s\n)\n"
	for comment, want := range map[string]bool{"": true, "// indirect": false} {
		if s := Find(read(map[string]string{"go.mod": fmt.Sprintf(manifest, comment)}), nil); s.Server != want || s.Name != "notes" {
			t.Errorf("%q: got %+v", comment, s)
		}
	}
}

func TestRegistryIsAskedOnlyWhenNeeded(t *testing.T) {
	const lock = `{"packages": {"node_modules/a": {"resolved": "https://a.test/a/-/a-1.tgz"}}}`
	asked := 0
	ask := func() string { asked++; return registry() }
	if s := Find(read(map[string]string{"package.json": "{}", "tests/package-lock.json": lock}), ask); asked != 0 || s.Locked("a") {
		t.Errorf("asked %d times for a fixture, locked %v", asked, s.Locked("a"))
	}
	if Find(read(map[string]string{"package-lock.json": lock, "b/package-lock.json": lock}), ask); asked != 1 {
		t.Errorf("asked %d times", asked)
	}
}

func FuzzFind(f *testing.F) {
	for _, c := range fixture.Load(f, "testdata/issues.txtar") {
		for _, file := range c.Candidate(f).Files {
			f.Add(file.Path, file.Data)
		}
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		for _, issue := range Find(read(map[string]string{name: text}), registry).Issues {
			if issue.File == "" || issue.Message == "" {
				t.Errorf("got %+v", issue)
			}
		}
	})
}
