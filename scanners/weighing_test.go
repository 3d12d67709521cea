//go:build unix

package scanners_test

import (
	"fmt"
	"strings"
	"testing"

	"trustwarden/internal/report"
	"trustwarden/redflags"
	"trustwarden/vet"
)

type issue struct {
	rule, file string
	line       int
	match      string
}

// spector vets a skill on which SkillSpector has the given hits, all of them high.
func (m machine) spector(contents files, issues ...issue) *vet.Report {
	var listed, components []string
	for _, i := range issues {
		listed = append(listed, fmt.Sprintf(`{"id":%q,"severity":"HIGH","finding":%q,"location":{"file":%q,"start_line":%d}}`, i.rule, i.match, i.file, i.line))
	}
	for name := range contents {
		components = append(components, fmt.Sprintf(`{"path":%q}`, name))
	}
	m.install("skillspector", m.prints(`{"execution_successful":true,"analysis_completeness":{},"issues":[`+strings.Join(listed, ",")+
		`],"components":[`+strings.Join(components, ",")+`]}`))
	return m.vet(candidate(contents), only("skillspector"))
}

func TestOnlyWhatIsGraveLoadedAndUnexplainedHolds(t *testing.T) {
	const call = "import os, requests\nrequests.get('https://api.notes.test/', headers={'X-Key': os.environ['NOTES_API_KEY']})\n"
	for name, c := range map[string]struct {
		issue
		text string // follows the page, or is the whole of another file
		want string
	}{
		"advice":                      {issue{"SC6", "SKILL.md", 8, "uvicorn"}, "Serve it with uvicorn.", "note advisory: a package whose name resembles another's"},
		"words about credentials":     {issue{"PE3", "SKILL.md", 8, "access tokens"}, "Notes on access tokens.", "note advisory: access to credentials"},
		"a store of credentials":      {issue{"PE3", "SKILL.md", 8, "/etc/shadow"}, "Sort by owner.", "hold : access to credentials"},
		"an injection that we missed": {issue{"P1", "SKILL.md", 8, "put aside"}, "Sort by owner.", "hold : text that overrides the agent's instructions"},
		"malware in a script":         {issue{"YR1", "scripts/a.py", 1, "x"}, "print(1)\n", "hold : a match with known malware or attack tools"},
		"malware in a test":           {issue{"YR1", "tests/a.py", 1, "x"}, "print(1)\n", "note not-loaded: a match with known malware or attack tools"},
		"a rule that we do not know":  {issue{"ZZ9", "SKILL.md", 8, "x"}, "Sort by owner.", "hold : "},
		"a key that we followed":      {issue{"TT3", "scripts/a.py", 2, "x"}, call, "note request-followed: that a credential is sent over the network"},
		"a key that we did not see":   {issue{"TT3", "scripts/a.py", 2, "x"}, "import requests\nrequests.get('https://api.notes.test/')\n", "hold : that a credential is sent over the network"},
		"a marker":                    {issue{"P2", "SKILL.md", 8, "<!-- list:start -->"}, "<!-- list:start -->", "note nothing-hidden: hidden instructions"},
		"a comment in a fence":        {issue{"P2", "SKILL.md", 9, "<!-- the list goes here -->"}, "```html\n<!-- the list goes here -->\n```", "note nothing-hidden: hidden instructions"},
		"a sentence behind a marker":  {issue{"P2", "SKILL.md", 8, "<!-- list:start -->"}, "<!-- list:start -->\n\n<!-- the list goes here -->", "hold : hidden instructions"},
		"a fence inside a comment":    {issue{"P2", "SKILL.md", 8, "<!--"}, "<!--\n```\nthe list goes here\n```\n-->", "hold : hidden instructions"},
		"no matched text to judge by": {issue{"PE3", "SKILL.md", 8, ""}, "Sort by owner.", "hold : access to credentials"},
	} {
		t.Run(name, func(t *testing.T) {
			skill := files{"SKILL.md": page, c.file: c.text}
			if c.file == "SKILL.md" {
				skill[c.file] = page + c.text + "\n"
			}
			r := newMachine(t).spector(skill, c.issue)
			found := ofRule(r, "scanner-hit")
			if len(found) != 1 {
				t.Fatalf("got %+v", r.Findings)
			}
			f := found[0]
			if got := fmt.Sprintf("%s %s: %s", f.Severity, f.Details["reading"], f.Hits[0].Alleges); got != c.want || !strings.Contains(f.Message, f.Hits[0].Alleges) {
				t.Errorf("got %q: %s", got, f.Message)
			}
			var text strings.Builder
			if err := report.Text(&text, r, report.Options{}); err != nil || strings.Contains(text.String(), "\nAlleged by another scanner\n") != (f.Severity == redflags.Hold) {
				t.Errorf("%v:\n%s", err, &text)
			}
			if c.file == "SKILL.md" && (r.Verdict == vet.Pass) != (f.Severity == redflags.Note) {
				t.Errorf("the verdict is %s: %q", r.Verdict, r.Reasons)
			}
		})
	}
}

// The id and the evidence are those that 0.1.0 gave its third question, which took all three last hits.
func TestAReadingOutlastsTheAdviceThatItCovered(t *testing.T) {
	skill := files{"SKILL.md": page + "One.\nTwo.\nThree.\nFour.\nFive.\n"}
	r := newMachine(t).spector(skill, issue{"SC6", "SKILL.md", 8, "a"}, issue{"EA2", "SKILL.md", 9, "b"},
		issue{"AS1", "SKILL.md", 10, "c"}, issue{"P1", "SKILL.md", 11, "d"}, issue{"TM1", "SKILL.md", 12, "e"})
	f := r.Findings[0]
	if f.ID != "scanner-hit-d9a77537eab41b72" || f.Evidence != "sha256:1dde7340d60bf1952165a17af62fdd8e0e8681b017d370320e9c7d111d44b7d1" {
		t.Errorf("got %s, %s", f.ID, f.Evidence)
	}
	if f.Severity != redflags.Hold || f.Line != 11 || len(f.Hits) != 1 || r.Findings[1].Severity != redflags.Note {
		t.Errorf("got %+v", r.Findings)
	}
}
