package show

import (
	"fmt"
	"io"

	"trustwarden/internal/gate"
	"trustwarden/internal/report"
	"trustwarden/redflags"
)

// SARIF writes a report for code scanning. That can show only the repository's
// own files, so each finding stands at its entry, and its message gives the rest.
func SARIF(w io.Writer, r *gate.Report, opts report.Options) error {
	var findings []redflags.Finding
	for _, e := range r.Entries {
		for _, f := range deciding(e) {
			f.ID, f.Message = e.ID+"/"+f.ID, fmt.Sprintf("%s: %s %s", e.Name, f.Message, placeOf(f))
			f.File, f.Line, f.Chain, f.Snippet = e.Manifest, e.Line, nil, nil
			findings = append(findings, f)
		}
	}
	run := report.SARIFRun(findings, opts)
	run.AutomationDetails.ID = fmt.Sprintf("trustwarden-gate/%d/", r.Shard.Index)
	run.Properties = map[string]any{"passes": r.Passes, "sent": r.Sent, "decided": r.Decided, "policy": r.Policy}
	return report.SARIFLog(w, run)
}

// JSON writes a report for programs. It quotes the candidate and the reviewer only if opts says so.
func JSON(w io.Writer, r *gate.Report, opts report.Options) error {
	shown := *r
	if !opts.Snippets {
		shown.Entries = make([]gate.Result, len(r.Entries))
		for i, e := range r.Entries {
			e.Findings = report.WithoutSnippets(e.Findings)
			shown.Entries[i] = e
		}
	}
	return report.JSON(w, shown)
}
