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

// An agentScanResponse is the report on one path, from version 0.6.
type agentScanResponse struct {
	Path   string
	Error  *struct{ Message string }
	Skills []struct {
		Error *struct{ Message string }
		Files []struct{ Name, Type string }
		Risks map[string]*struct {
			Locations []struct {
				Start struct {
					Path string
					Line int
				}
			}
		} `json:"risk_indexes"`
	} `json:"skill_risks"`
}

func parseAgentScan(j *job) (findings, error) {
	var report struct {
		Responses []agentScanResponse `json:"scan_path_responses"`
	}
	if json.Unmarshal([]byte(j.report), &report) != nil || report.Responses == nil {
		return parseOlderAgentScan(j)
	}
	var found findings
	var failure error
	for _, response := range report.Responses {
		if fault := response.addTo(&found); fault != "" {
			failure = errors.New("says that its analysis failed: " + j.quote(fault))
		}
	}
	if len(found.reported) > 0 { // a skill that failed is simply not credited
		return found, nil
	}
	return found, failure
}

// addTo returns the message of an error, if the response has one.
func (r agentScanResponse) addTo(found *findings) (fault string) {
	folder := strings.TrimSuffix(r.Path, "/SKILL.md")
	for _, skill := range r.Skills {
		for name, risk := range skill.Risks {
			if risk == nil {
				continue
			}
			hit := evidence.Hit{Rule: name, Level: evidence.High, File: path.Join(folder, "SKILL.md")}
			if len(risk.Locations) == 0 {
				found.hits = append(found.hits, hit)
			}
			for _, at := range risk.Locations {
				hit.File, hit.Line = path.Join(folder, at.Start.Path), at.Start.Line
				found.hits = append(found.hits, hit)
			}
		}
		if skill.Error != nil {
			fault = skill.Error.Message
		}
		for _, f := range skill.Files {
			if r.Error == nil && skill.Error == nil && skill.Risks != nil && f.Type != "asset" {
				found.reported = append(found.reported, path.Join(folder, f.Name))
			}
		}
	}
	if r.Error != nil {
		return r.Error.Message
	}
	return fault
}

// parseOlderAgentScan reads the 0.5 format, whose issues name a skill but no file or line.
func parseOlderAgentScan(j *job) (findings, error) {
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
