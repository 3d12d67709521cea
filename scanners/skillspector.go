package scanners

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
)

// skillSpector is NVIDIA's SkillSpector. It can print a warning ahead of its
// JSON, so the report goes to a file.
func skillSpector() *adapter {
	return &adapter{
		name: "skillspector", program: "skillspector", kinds: agentKinds(), versionArgs: []string{"--version"},
		env:    []string{"SKILLSPECTOR_OSV_TIMEOUT=0"}, // even with --no-llm it would send dependency names to OSV
		stages: anyFile, parse: parseSkillSpector,
		reads: func(f *files.File) bool {
			return isText(f) && !under(f, "node_modules", "venv", ".venv", "__pycache__", ".git", ".tox", ".pytest_cache")
		},
		command: func(j *job) (invocation, error) {
			return invocation{args: []string{"scan", j.dir(), "--no-llm", "--format", "json", "--output", j.reportFile()}}, nil
		},
	}
}

type spectorPlace struct {
	File string
	Line int `json:"start_line"`
}

type spectorGap struct {
	Path      string
	Reason    string `json:"reason_code"`
	Analyzers []string
}

func parseSkillSpector(j *job) (findings, error) {
	var report struct {
		Components []struct{ Path string }
		Issues     []struct {
			ID, Severity, Finding string
			Location              spectorPlace
			Occurrences           []spectorPlace
		}
		Successful   bool `json:"execution_successful"`
		Completeness *struct {
			Exclusions []spectorGap `json:"scope_exclusions"`
			Exceptions []spectorGap `json:"ledger_exceptions"`
		} `json:"analysis_completeness"`
	}
	if json.Unmarshal([]byte(j.report), &report) != nil || report.Issues == nil || report.Completeness == nil {
		return findings{}, errNoReport
	}
	var found findings
	for _, issue := range report.Issues {
		for _, at := range append(issue.Occurrences, issue.Location) {
			if issue.Finding == "" && at.Line == 1 {
				at.Line = 0 // its way to say the whole file
			}
			found.hits = append(found.hits, evidence.Hit{Rule: issue.ID, Level: level(issue.Severity), File: at.File, Line: at.Line, Match: issue.Finding})
		}
	}
	if !report.Successful {
		return found, errors.New("says that its analysis failed")
	}
	// The components are an inventory, and its percentage leaves exclusions out.
	for _, c := range report.Components {
		found.reported = append(found.reported, c.Path)
	}
	for _, gap := range slices.Concat(report.Completeness.Exclusions, report.Completeness.Exceptions) {
		if !gap.stillRead() {
			found.skipped = append(found.skipped, cmp.Or(gap.Path, "."))
		}
	}
	return found, nil
}

// stillRead holds for a dangling reference in the file, and for the OSV query that we stopped.
func (g spectorGap) stillRead() bool {
	return g.Reason == "reference_unresolved" || len(g.Analyzers) == 1 && strings.Contains(g.Analyzers[0], "supply_chain_dependencies")
}
