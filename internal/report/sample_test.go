package report_test

import (
	"fmt"
	"strings"

	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/scanners"
	"trustwarden/terms"
	"trustwarden/vet"
)

const commit = "0123456789abcdef0123456789abcdef01234567"

// finding cites a rule that does not exist, so that rewording a real one changes nothing here.
func finding(rule string, severity redflags.Severity, file string, line int, message string) redflags.Finding {
	f := redflags.Finding{
		ID: redflags.FindingID(rule, file, message), Rule: rule, Severity: severity, Risk: redflags.Medium, Nature: redflags.Practice,
		File: file, Line: line, Message: message, Snippet: &redflags.Snippet{Untrusted: true, Text: "the candidate's own words"},
	}
	if severity == redflags.Hold {
		f.Clears = "Read the script and confirm that it stays on this machine."
	}
	return f
}

// conditional is a report with something in every section.
func conditional() *vet.Report {
	server := finding("sample-server", redflags.Conditional, ".mcp.json", 3, "the server db starts with each session")
	return &vet.Report{
		Schema: vet.Schema, Mode: "vet", Verdict: vet.Conditional, Reasons: []string{"a server starts with each session", "a picture was not read"},
		Kind: "plugin", Name: "tidy", Source: "https://code.test/team/tidy.git", SHA: commit, Licence: "MIT", Policy: "strict",
		Version: "1.0.0", Description: &redflags.Snippet{Untrusted: true, Text: "Tidies up."},
		Findings: []redflags.Finding{server, finding("sample-note", redflags.Note, "README.md", 9, "the page names a command")},
		EntryPoints: []vet.EntryPoint{
			{Kind: "hook", Name: "PostToolUse", When: "unasked", File: "hooks/hooks.json", Line: 7, Reaches: []string{"scripts/check.sh"}},
			{Kind: "mcp-server", Name: "db", When: "with each session", File: ".mcp.json", Line: 3},
		},
		Capabilities: []vet.Capability{{Kind: "exec", Subject: "git"}, {Kind: "network", Subject: "api.one.test"}, {Kind: "exec", Subject: "git"},
			{Kind: "unpinned", Subject: "db@latest"}},
		Followed: []vet.Followed{{Name: "db", Kind: "npm", Asked: "db@latest", Pinned: "db@1.2.3", SHA: commit, Verdict: vet.Pass, File: ".mcp.json"}},
		Coverage: []ledger.Row{
			{File: ".mcp.json", Role: ledger.Runtime, Status: ledger.Read, Depth: ledger.Parsed, ReadBy: []string{"trustwarden"}},
			{File: "README.md", Role: ledger.Doc, Status: ledger.Read, Depth: ledger.TextRules, ReadBy: []string{"trustwarden"}},
			{File: "logo.png", Role: ledger.Asset, Status: ledger.Unread, Depth: ledger.None, Reason: "a picture"},
		},
		Scanners: []scanners.Result{{Name: "first", Status: scanners.Ran, Version: "1.2"}, {Name: "second", Status: scanners.NotRun, Reason: "not installed", Install: "get second"}},
		Readings: []vet.Reading{{Finding: "sample-link-01", File: "latest", Role: ledger.Doc, Reason: "it leads to a file that was read", By: "trustwarden"}},
		Terms: []terms.Term{
			{ID: "pin-sha", Text: "Install commit " + commit + " and no other.", Commands: []string{
				"mkdir -p ~/.vetted/tidy", "git -C ~/.vetted/tidy read-tree -u --reset '" + commit + ":a folder'",
			}},
			{ID: "sample-server", Text: "Accept that this server runs with your rights."},
		},
		Gatewarden: []terms.Control{{Setting: "deniedMcpServers", Value: []any{map[string]any{"serverName": "plugin:tidy:db"}}, Finding: server.ID, Limits: "Confirm it."}},
		Unchecked:  []string{"who maintains it"},
	}
}

// stopped is a report with n findings of the given severity, which is hold or fail.
func stopped(severity redflags.Severity, n int) *vet.Report {
	r := conditional()
	var findings []redflags.Finding
	for i := range n {
		f := finding("sample-call", severity, fmt.Sprintf("scripts/part%d.sh", i), 4, "a hook hands a URL to a program that we do not know")
		f.Chain = []redflags.Location{{File: "hooks/hooks.json", Line: 7}, {File: "scripts/check.sh", Line: 2}}
		findings = append(findings, f)
	}
	r.Findings, r.Reasons = append(findings, r.Findings...), []string{"a hook leads to code that was not followed"}
	r.Verdict, r.Terms, r.Gatewarden, r.Readings = vet.Decide(r.Findings), nil, nil, nil
	return r
}

// tainted puts text in every place where a candidate can put some.
func tainted(r *vet.Report, text string) *vet.Report {
	r.Name, r.Source, r.Licence, r.Reasons[0], r.Unchecked[0] = text, text, text, text, text
	r.Description.Text = text
	for i := range r.Findings {
		f := &r.Findings[i]
		f.File, f.Message, f.Subject, f.Snippet.Text, f.Chain = text, text, text, text, []redflags.Location{{File: text, Line: 1}}
	}
	r.EntryPoints[0].Name, r.EntryPoints[0].File, r.EntryPoints[0].Reaches = text, text, []string{text + "2"}
	r.Capabilities[0].Subject, r.Coverage[0].File, r.Coverage[2].File, r.Coverage[2].Reason = text, text, text, text
	r.Scanners[0].Version, r.Scanners[1].Reason = text, text
	if r.Terms != nil {
		r.Readings[0].File, r.Readings[0].Reason, r.Terms[1].Text = text, text, text
		r.Gatewarden[0].Value = []any{strings.ToUpper(text)}
	}
	return r
}
