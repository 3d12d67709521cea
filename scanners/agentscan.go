package scanners

import (
	"encoding/json"
	"errors"
	"os"
	"path"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
)

// agentScan is Snyk's agent-scan. It starts the servers that a config file
// declares, so it is given pages and scripts alone, an empty home, and no input to say yes on.
func agentScan() *adapter {
	given := func(f *files.File) bool {
		return isText(f) && data.FormatOf(f.File) == "" && (f.Lang != "" || strings.EqualFold(path.Ext(f.File), ".md"))
	}
	return &adapter{
		name: "agent-scan", program: "snyk-agent-scan", kinds: []string{"skill", "plugin"}, onRequest: true, online: true,
		warning: "Snyk's agent-scan needs SNYK_TOKEN, and sends the text of this candidate's skills to Snyk. " +
			"It can start MCP servers, so it is shown no file that declares one.",
		stages: given, reads: given, command: agentScanCommand, parse: parseAgentScan,
		prepare: func(j *job, text string) string { return j.e.Redactor.Redact(text) },
	}
}

// agentScanCommand always names a path: without one it scans the user's own agents.
func agentScanCommand(j *job) (invocation, error) {
	if os.Getenv("SNYK_TOKEN") == "" {
		return invocation{}, errors.New("it needs SNYK_TOKEN")
	}
	call := invocation{args: []string{"--json"}, env: inherited("SNYK_TOKEN", "HTTPS_PROXY")}
	for _, name := range j.staged {
		if path.Base(name) == "SKILL.md" {
			call.args = append(call.args, path.Join(j.dir(), path.Dir(name)))
		}
	}
	if len(call.args) == 1 {
		return invocation{}, errors.New("the candidate has no skill")
	}
	return call, nil
}

// parseAgentScan reads the 0.5 format, whose issues name a skill but no file or line.
func parseAgentScan(j *job) (findings, error) {
	var report map[string]struct {
		Error   *struct{}
		Issues  []struct{ Code string }
		Servers []struct{ Error *struct{} }
	}
	if json.Unmarshal([]byte(j.report), &report) != nil || len(report) == 0 {
		return findings{}, errNoReport
	}
	var found findings
	for folder, result := range report {
		page := path.Join(strings.TrimSuffix(folder, "/SKILL.md"), "SKILL.md")
		failed := result.Error != nil || len(result.Servers) == 0
		for _, skill := range result.Servers {
			failed = failed || skill.Error != nil
		}
		for _, issue := range result.Issues {
			switch hit := (evidence.Hit{Rule: issue.Code, Level: evidence.High, File: page}); {
			case strings.HasPrefix(issue.Code, "X"): // a failure of its own
				failed = true
			case strings.HasPrefix(issue.Code, "W"):
				hit.Level = evidence.Medium
				fallthrough
			default:
				found.hits = append(found.hits, hit)
			}
		}
		if !failed {
			found.reported = append(found.reported, page)
		}
	}
	return found, nil
}
