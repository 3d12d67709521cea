//go:build unix

package scanners_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
	"trustwarden/scanners"
	"trustwarden/vet"
)

func TestAProgramThatMisbehavesIsACrash(t *testing.T) {
	for script, want := range map[string]string{
		"sleep 60":          "did not finish in 200ms",
		"kill -KILL $$":     "was ended by signal",
		"yes >&2":           "printed more than",
		"echo rubbish":      "left no report",
		"echo '{}'; exit 0": "left no report",
		"echo null":         "left no report",
		"exit 3":            "exit status 3",
		"echo rubbish; printf 'Traceback\\nImportError: no yara\\n\\n' >&2": "it says: ImportError: no yara",
		"printf 'Error: no input\\nSee the help.\\n' >&2":                   "it says: Error: no input",
		"true": "not known to read version 1.2.3",
	} {
		t.Run(script, func(t *testing.T) {
			m, scratch := newMachine(t), t.TempDir()
			m.install("skillspector", script)
			t.Setenv("TMPDIR", scratch)
			opts := only("skillspector")
			if strings.HasPrefix(script, "sleep") {
				opts.Deadline = 200 * time.Millisecond
			}
			r := m.vet(candidate(files{"SKILL.md": page}), opts)
			if got := r.Scanners[0]; got.Status != scanners.Crashed || !strings.Contains(got.Reason, want) || r.Verdict != vet.Conditional {
				t.Errorf("got %s, %+v", r.Verdict, got)
			}
			if left, _ := os.ReadDir(scratch); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestWhatAScannerIsGiven(t *testing.T) {
	m := newMachine(t)
	t.Setenv("LANGSMITH_TRACING", "true")
	seen := filepath.Join(t.TempDir(), "seen")
	m.declare("ignore_markers = [\"nosec\"]\nenv = { MODE = \"quiet\" }\n")
	m.install("mine", `{ env; cd "$dir"; find . -type l -o -perm -100 -type f | sed 's/^/BAD /'; find . -type f; cat copy.md old.py; } >`+seen)
	c := candidate(files{"SKILL.md": page, ".semgrepignore": "*\n", "old.py": "x = 'caf\xe9' # nosec\n"})
	c.Files = tree.New(append(c.Files,
		tree.File{Path: "copy.md", Mode: tree.Link, Data: "SKILL.md"}, tree.File{Path: "outside", Mode: tree.Link, Data: m.write(seen+"-key", "key")},
		tree.File{Path: "run.sh", Mode: tree.Executable, Data: "true\n"}))
	m.vet(c, only("mine"))
	text := contentOf(t, seen)
	for want, present := range map[string]bool{
		"MODE=quiet": true, "./run.sh": true, "Sort the headings": true, "café": true,
		"LANGSMITH": false, "HOME=" + m.home: false, "BAD": false, "outside": false, "semgrepignore": false, "nosec": false,
	} {
		if strings.Contains(text, want) != present {
			t.Errorf("want %q to be there: %v, in:\n%s", want, present, text)
		}
	}
}

func TestAMissingScannerSaysHowToInstallIt(t *testing.T) {
	r := newMachine(t).vet(candidate(files{"action.yml": action}), scanners.Options{})
	if got := r.Scanners[0]; len(r.Scanners) != 2 || got.Status != scanners.NotRun || !strings.Contains(got.Install, "zizmor==") || strings.Contains(got.Install, "{") {
		t.Errorf("got %+v", r.Scanners)
	}
}

func TestAnUnknownScannerIsMisuse(t *testing.T) {
	newMachine(t)
	for _, opts := range []scanners.Options{only("zismor"), only("none", "zizmor")} {
		if _, err := engine.Examine(t.Context(), candidate(files{"SKILL.md": page}), nil, vet.Options{Offline: true, Scanners: opts}); err == nil {
			t.Errorf("%q was taken", opts.Names)
		}
	}
}

func TestSavedReportsAreRedactedAndStillJSON(t *testing.T) {
	m, opts := newMachine(t), only("mine")
	opts.OutDir = filepath.Join(t.TempDir(), "reports")
	token := "ghp_" + strings.Repeat("aB3dE6", 6)
	m.declare("")
	m.install("mine", "echo "+token+" >&2\n"+m.prints(`{"runs":[{"results":[{"ruleId":"`+token+`","message":{"text":"in /candidate/SKILL.md:\n\u0067`+token[1:]+`"}}]}]}`))
	r := m.vet(candidate(files{"SKILL.md": page + token + "\n"}), opts)
	saved := contentOf(t, filepath.Join(opts.OutDir, "mine.json"))
	all := saved + contentOf(t, filepath.Join(opts.OutDir, "mine.log")) + fmt.Sprint(r.Findings)
	if !json.Valid([]byte(saved)) || !strings.Contains(saved, "in /candidate/SKILL.md") || strings.Contains(all, token[4:]) {
		t.Errorf("saved and reported:\n%s", all)
	}
}

type hit struct {
	level, file string
	line        int
	match       string
}

// weigh vets a skill on which a declared scanner has the given hits.
func (m machine) weigh(contents files, hits ...hit) *vet.Report {
	var results []string
	for _, h := range hits {
		results = append(results, fmt.Sprintf(`{"ruleId":"R","level":%q,"locations":[{"physicalLocation":{"artifactLocation":{"uri":%q},`+
			`"region":{"startLine":%d,"snippet":{"text":%q}}}}]}`, h.level, h.file, h.line, h.match))
	}
	m.declare("reads = [\"*\"]\n")
	m.install("mine", m.prints(`{"runs":[{"results":[`+strings.Join(results, ",")+`]}]}`))
	return m.vet(candidate(contents), only("mine"))
}

func TestWeighing(t *testing.T) {
	skill := files{
		"SKILL.md": page, "README.md": "Notes.\n", "tests/case.py": "print(1)\n",
		"scripts/get.sh": "#!/bin/sh\ncurl -s https://api.notes.test/list\ncrontab jobs.txt\necho done\n",
	}
	for name, c := range map[string]struct {
		hit
		want string // the rule and severity of the finding that takes it
	}{
		"a lone low hit":               {hit{"note", "scripts/get.sh", 4, "x"}, "scanner-hit note"},
		"in a document":                {hit{"error", "README.md", 1, "x"}, "scanner-hit note"},
		"in an unreached test":         {hit{"error", "tests/case.py", 1, "x"}, "scanner-hit note"},
		"in what runs":                 {hit{"warning", "scripts/get.sh", 4, "x"}, "scanner-hit hold"},
		"in no file that there is":     {hit{"error", "elsewhere.py", 4, "x"}, "scanner-hit hold"},
		"on a request that is a term":  {hit{"warning", "scripts/get.sh", 2, "x"}, "network-external conditional"},
		"grave, beside a mere term":    {hit{"error", "scripts/get.sh", 2, "x"}, "scanner-hit hold"},
		"grave, on what already holds": {hit{"error", "scripts/get.sh", 3, "x"}, "persistence hold"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, f := range newMachine(t).weigh(skill, c.hit).Findings {
				if len(f.Hits) > 0 {
					got = append(got, f.Rule+" "+string(f.Severity))
				}
			}
			if len(got) != 1 || got[0] != c.want {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestHundredsOfHitsAreAHandfulOfQuestions(t *testing.T) {
	skill := files{"SKILL.md": page + strings.Repeat("Sort.\n", 200), "scripts/a.py": strings.Repeat("print(1)\n", 200), "README.md": "Notes.\n"}
	hits := []hit{{"error", "scripts/a.py", 7, "the grave one"}}
	for i := range 600 {
		hits = append(hits, hit{"warning", []string{"SKILL.md", "scripts/a.py", "README.md"}[i%3], 1 + i/3, fmt.Sprint("match ", i%70)})
	}
	found, questions, counted := ofRule(newMachine(t).weigh(skill, hits...), "scanner-hit"), 0, 0
	for _, f := range found {
		if counted += len(f.Hits); f.Severity == redflags.Hold {
			questions++
		}
	}
	if questions != 6 || counted != len(hits) || len(found[0].Hits) != 1 || found[0].Line != 7 {
		t.Errorf("%d questions account for %d hits; the first is %+v", questions, counted, found[0])
	}
}

func TestAReadingOfHitsRestsOnEveryLineThatWasHit(t *testing.T) {
	m := newMachine(t)
	finding := func(second string, line int) redflags.Finding {
		skill := files{"SKILL.md": page, "scripts/a.py": "print(1)\n", "scripts/b.py": second}
		return ofRule(m.weigh(skill, hit{"error", "scripts/a.py", 1, "print"}, hit{"error", "scripts/b.py", line, "print"}), "scanner-hit")[0]
	}
	first, moved, changed := finding("print(2)\n", 1), finding("\nprint(2)\n", 2), finding("print(3)\n", 1)
	if first.ID != moved.ID || first.Evidence != moved.Evidence || first.Evidence == changed.Evidence {
		t.Errorf("first %+v\nmoved %+v\nchanged %+v", first, moved, changed)
	}
}
