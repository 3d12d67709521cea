package saved_test

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"trustwarden/internal/record/saved"
	"trustwarden/internal/report"
	"trustwarden/internal/testutil"
	"trustwarden/terms"
	"trustwarden/vet"
)

func fixture(t testing.TB) string {
	content, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// Every later release must still open this file, however it is pasted.
func TestSchemaOneOpens(t *testing.T) {
	doc := fixture(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(doc, "\n", "\r\n"))
	for name, text := range map[string]string{
		"alone":        doc,
		"in a fence":   "Here {it} is, for {\"you\": 1}:\n```json\n" + doc + "```\nIs it {\"fine?",
		"quoted":       "> " + strings.ReplaceAll(doc, "\n", "\n> "),
		"in colour":    strings.ReplaceAll(doc, `"mode"`, "\x1b[1;34m\"mode\"\x1b[0m"),
		"twice":        doc + doc,
		"UTF-16":       wide,
		"terms forged": strings.ReplaceAll(doc, "claude plugin install", "sh forged"),
	} {
		r, err := saved.Parse([]byte(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		derived, _ := json.Marshal([]any{r.Terms[0].Commands, terms.Settings(r.Gatewarden)})
		for _, want := range []string{r.SHA, "https://git.example.test/acme/tidy.git", "claude plugin install tidy@", `"serverName":"plugin:tidy:db"`} {
			if !strings.Contains(string(derived), want) {
				t.Errorf("%s: want %s in %s", name, want, derived)
			}
		}
	}
}

func TestWhatCannotBeBelievedIsRefused(t *testing.T) {
	doc := fixture(t)
	edit := func(old, with string) string { return strings.Replace(doc, old, with, 1) }
	for text, want := range map[string]string{
		edit(`"CONDITIONAL"`, `"PASS"`):                         "says PASS, but its findings make it CONDITIONAL",
		edit(`"severity": "conditional"`, `"severity": "fail"`): "make it FAIL",
		edit(`"severity": "conditional"`, `"severity": "fine"`): "make it FAIL",
		edit(`"rule": "one-reader"`, `"rule": "dirty-tree"`):    "only a pin clears",
		edit(`"findings"`, `"other"`):                           "does not list its findings",
		edit(`"schema": 1`, `"schema": 2`):                      "has schema 2",
		edit(`"sha": "`, `"sha": "main`):                        "no whole commit",
		edit(`"url": "https://git`, `"url": "ext::sh`):          "from where",
		doc + edit(`"name": "tidy"`, `"name": "other"`):         "holds 2 reports",
		doc[:len(doc)/2]: "is cut short at its line",
		edit(`"mode": "vet",`, `"mode": "vet",,`):                     "not valid JSON at its line 3",
		edit(`"schema": 1`, `"schema": "1"`):                          "schema is of the wrong type",
		`{"schema": 1, "error": {}}`:                                  "is an error",
		"CONDITIONAL  Install it only on the terms below.\n  name  a": "cut short",
	} {
		if _, err := saved.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestTheTextFormGivesTheSameRecipeAndSettings(t *testing.T) {
	const skill = "---\nname: notes\ndescription: Tidy notes.\nallowed-tools: Bash(git *)\n---\nTidy the notes.\n"
	repo := testutil.NewRepo(t)
	repo.Git("remote", "add", "origin", "https://github.com/acme/notes.git")
	repo.Commit(map[string]string{
		"it's/SKILL.md": skill, "it's/scripts/a.sh": "curl https://api.notes.test\n", "many/skills/notes/SKILL.md": skill,
		"plugin/.claude-plugin/plugin.json": `{"name": "tidy"}`, "plugin/bin/tidy": "#!/bin/sh\n", "plugin/skills/notes/SKILL.md": skill,
		"plugin/.mcp.json":  `{"mcpServers": {"db": {"command": "true"}, "far": {"type": "http", "url": "https://mcp.example.test/"}}}`,
		"action/action.yml": "name: count\nruns:\n  using: composite\n  steps:\n    - run: echo\n      shell: bash\n",
	})
	for _, dir := range []string{"it's", "many", "plugin", "action"} {
		opts := vet.Options{Offline: true, Path: dir}
		opts.Scanners.Names = []string{"none"}
		want, err := vet.Run(t.Context(), repo.Dir, opts)
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		if err := report.Text(&text, want, report.Options{Verbose: true}); err != nil {
			t.Fatal(err)
		}
		got, err := saved.Parse([]byte("It said:\n\n```\n" + text.String() + "```\n"))
		if err != nil {
			t.Fatalf("%s: %v\n%s", dir, err, &text)
		}
		if !reflect.DeepEqual(got.Terms[0], want.Terms[0]) || len(got.Terms) != len(want.Terms) || got.Partial || !sameSettings(got.Report, want) {
			t.Errorf("%s: got %+v and %+v from:\n%s", dir, got.Terms, got.Gatewarden, &text)
		}
		forged := strings.Replace(text.String(), "  conditional  ", "  hold         ", 1)
		if _, err := saved.Parse([]byte(forged)); err == nil {
			t.Errorf("%s: a hold under CONDITIONAL was believed", dir)
		}
	}
}

func sameSettings(a, b *vet.Report) bool {
	set := func(r *vet.Report) map[string]bool {
		rules := map[string]bool{}
		for _, c := range r.Gatewarden {
			rule, _ := json.Marshal(c)
			rules[string(rule)] = true
		}
		return rules
	}
	return reflect.DeepEqual(set(a), set(b))
}

func FuzzOnlyAnInstallableReportHasTerms(f *testing.F) {
	f.Add([]byte(fixture(f)))
	f.Add([]byte("PASS  Nothing found\nname a (skill)\nsource b\ncommit " + strings.Repeat("a", 40) + "\n\nFindings  none\n\nTerms\ngit clone -qn -- b c &&\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if r, err := saved.Parse(content); err == nil && (len(r.Terms) > 0) != (vet.Decide(r.Findings).Rank() < vet.Hold.Rank()) {
			t.Errorf("%s with %d terms", r.Verdict, len(r.Terms))
		}
	})
}
