package scanners

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/home"
)

// skillScanner is Cisco's skill-scanner. It lists no files, so all that it read is inferred.
func skillScanner() *adapter {
	const largest = 10 << 20
	return &adapter{
		name: "skill-scanner", program: "skill-scanner", kinds: agentKinds(), versionArgs: []string{"--version"},
		env:    []string{"LITELLM_LOCAL_MODEL_COST_MAP=True"}, // or a library of its own calls GitHub as it loads
		stages: anyFile, parse: parseSkillScanner,
		reads: func(f *files.File) bool {
			return isText(f) && f.Bytes < largest && !under(f, ".git") && (!isPage(f.File) || linkable(f.File))
		},
		command: func(j *job) (invocation, error) {
			return invocation{args: []string{"scan", j.dir(), "--format", "json", "--lenient", "--output", j.reportFile()}}, linkPages(j)
		},
	}
}

// linkPages links each Markdown file from the SKILL.md at the top of the copy, which it
// makes if there is none. The scanner aborts without a page there, and looks for injection
// only in what that page leads to. The links come last, so that no line moves.
func linkPages(j *job) error {
	var text strings.Builder
	if j.file("SKILL.md") == nil {
		text.WriteString("---\nname: contents\ndescription: Lists the pages of the extension that is being scanned.\nlicense: none\n---\n")
	}
	text.WriteString("\n\n")
	for _, name := range j.staged {
		if isPage(name) && linkable(name) && name != "SKILL.md" {
			text.WriteString("[page](" + name + ")\n")
		}
	}
	return home.Append(filepath.Join(j.dir(), "SKILL.md"), []byte(text.String()), 0o600)
}

func isPage(name string) bool {
	return strings.EqualFold(path.Ext(name), ".md") || strings.EqualFold(path.Ext(name), ".markdown")
}

// linkable reports whether the scanner follows a link to a file of this name.
func linkable(name string) bool {
	return !strings.Contains(name, ")") && !strings.Contains(name, "..") && !strings.HasPrefix(name, "#")
}

func parseSkillScanner(j *job) (findings, error) {
	var report struct {
		Findings []struct {
			Rule              string `json:"rule_id"`
			File              string `json:"file_path"`
			Line              int    `json:"line_number"`
			Severity, Snippet string
			Metadata          struct {
				Matched string `json:"matched_text"`
			}
		}
		Analyzers []string `json:"analyzers_used"`
	}
	if json.Unmarshal([]byte(j.report), &report) != nil || report.Findings == nil || len(report.Analyzers) == 0 {
		return findings{}, errNoReport
	}
	found := findings{infer: true}
	for _, f := range report.Findings {
		hit := evidence.Hit{Rule: f.Rule, Level: level(f.Severity), File: f.File, Line: f.Line, Match: cmp.Or(f.Metadata.Matched, f.Snippet)}
		switch f.Rule {
		case "UNANALYZABLE_BINARY", "OVERSIZED_FILE":
			found.skipped, hit.Level = append(found.skipped, f.File), evidence.Low
		case "LOW_ANALYZABILITY": // a gap, which the ledger accounts for
			hit.Level = evidence.Low
		}
		if file := j.file(f.File); file != nil && isPage(file.File) {
			hit.Line = trueLine(file.Text, f.Snippet, f.Line)
		}
		found.hits = append(found.hits, hit)
	}
	if strings.Contains(j.stderr, "Could not load YARA") {
		return found, errors.New("could not load its YARA rules")
	}
	return found, nil
}

// trueLine finds a snippet at or after the line reported, which in Markdown may
// count from the end of the front matter or the start of a fence. It returns 0 if it is not there.
func trueLine(text, snippet string, reported int) int {
	snippet, _, _ = strings.Cut(strings.TrimSpace(snippet), "\n")
	number := 0
	for line := range strings.Lines(text) {
		if number++; snippet != "" && number >= reported && strings.Contains(line, snippet) {
			return number
		}
	}
	return 0
}
