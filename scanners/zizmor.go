package scanners

import (
	"encoding/json"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/redflags"
)

func zizmor() *adapter {
	return &adapter{
		name: "zizmor", program: "zizmor", kinds: []string{"action"}, versionArgs: []string{"--version"},
		stages: isActionOrWorkflow, reads: isActionOrWorkflow, parse: parseZizmor,
		// "# zizmor: ignore[rule]" survives --no-config and leaves no trace, and only newer versions have a flag against it.
		prepare: func(_ *job, text string) string { return strings.ReplaceAll(text, "ignore[", "heeded[") },
		command: func(j *job) (invocation, error) {
			return invocation{args: []string{
				"--offline", "--no-config", "--collect=all", "--no-progress", "--color=never", "--format=json-v1", "--", j.dir(),
			}}, nil
		},
	}
}

type zizmorPlace struct {
	Symbolic struct {
		Kind string
		Key  struct {
			Local struct {
				Path string `json:"given_path"`
			}
		}
	}
	Concrete struct {
		Location struct {
			Start struct{ Row int } `json:"start_point"` // from 0
		}
	}
}

func parseZizmor(j *job) (findings, error) {
	var report []struct {
		Ident          string
		Determinations struct{ Severity string }
		Locations      []zizmorPlace
	}
	if json.Unmarshal([]byte(j.report), &report) != nil || report == nil {
		return findings{}, errNoReport
	}
	var found findings
	for _, f := range report {
		hit := evidence.Hit{Rule: f.Ident, Level: level(f.Determinations.Severity)}
		if f.Ident == "unpinned-uses" {
			hit.SameAs = redflags.UnpinnedAction.ID
		}
		for _, at := range f.Locations {
			if at.Symbolic.Kind == "Primary" {
				hit.File, hit.Line = at.Symbolic.Key.Local.Path, at.Concrete.Location.Start.Row+1
			}
		}
		found.hits = append(found.hits, hit)
	}
	// It drops a file that it cannot parse without naming it, so only its log says what was read.
	for line := range strings.Lines(j.stderr) {
		if _, file, ok := strings.Cut(line, " completed "+j.dir()); ok {
			found.reported = append(found.reported, j.dir()+strings.TrimRight(file, "\r\n"))
		}
	}
	return found, nil
}
