package report

import (
	"io"
	"maps"
	"net/url"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/report/inert"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// object keeps this file short: SARIF nests deeply and we only ever write it.
type object = map[string]any

// SARIF writes a vet's report as SARIF 2.1.0. Each UNREAD file is a
// notification, so that a viewer cannot take it for clean.
func SARIF(w io.Writer, r *vet.Report, opts Options) error { return sarif(w, r, opts, object{}) }

func sarif(w io.Writer, r *vet.Report, opts Options, properties object) error {
	run := SARIFRun(r.Findings, opts)
	notifications := []object{}
	_, unread := tally(r.Coverage)
	for _, row := range unread {
		notifications = append(notifications, object{
			"level": "warning", "message": sarifMessage("UNREAD: " + row.Reason), "locations": []object{sarifLocation(row.File, 0, nil)},
		})
	}
	run["invocations"] = []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}}
	maps.Copy(properties, object{"verdict": r.Verdict, "kind": r.Kind, "source": r.Source, "sha": r.SHA, "policy": r.Policy})
	run["properties"] = properties
	return SARIFLog(w, run)
}

// SARIFLog writes a log of one run.
func SARIFLog(w io.Writer, run map[string]any) error {
	return JSON(w, object{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []object{run}})
}

// SARIFRun returns findings, and the rules that they cite, as a run that a caller may add to.
func SARIFRun(findings []redflags.Finding, opts Options) map[string]any {
	rules, results, index := []object{}, []object{}, map[string]int{}
	for _, f := range findings {
		if _, ok := index[f.Rule]; !ok {
			index[f.Rule] = len(rules)
			rules = append(rules, sarifRule(f.Rule))
		}
		if !opts.Snippets {
			f.Snippet = nil
		}
		results = append(results, sarifResult(f, index[f.Rule]))
	}
	return object{"tool": object{"driver": object{"name": "trustwarden", "version": home.Version(), "rules": rules}}, "results": results}
}

func sarifRule(id string) object {
	rule, ok := redflags.Lookup(id)
	if !ok {
		return object{"id": id}
	}
	// Code scanning sorts by this score, in the bands of CVSS.
	score := [...]string{"2.0", "5.0", "8.0", "9.5"}[rule.Risk.Rank()]
	return object{
		"id":                   id,
		"shortDescription":     sarifMessage(rule.Summary),
		"fullDescription":      sarifMessage(rule.Why),
		"help":                 sarifMessage(strings.Join(distinct([]string{rule.Why, rule.Clears, rule.Term}, asIs), " ")),
		"defaultConfiguration": object{"level": sarifLevel(rule.Severity)},
		"properties":           object{"tags": []string{"security"}, "security-severity": score},
	}
}

func sarifResult(f redflags.Finding, ruleIndex int) object {
	result := object{
		"ruleId":    f.Rule,
		"ruleIndex": ruleIndex,
		"level":     sarifLevel(f.Severity),
		"message":   sarifMessage(f.Message),
		"locations": []object{sarifLocation(f.File, f.Line, f.Snippet)},
		// The id leaves the line out, so an alert survives unrelated edits.
		"partialFingerprints": object{"trustwardenFinding/v1": f.ID},
		"properties":          object{"severity": f.Severity, "risk": f.Risk},
	}
	var flow []object
	for _, at := range steps(f) {
		flow = append(flow, object{"location": sarifLocation(at.File, at.Line, nil)})
	}
	if flow != nil {
		result["codeFlows"] = []object{{"threadFlows": []object{{"locations": flow}}}}
	}
	return result
}

func sarifLevel(s redflags.Severity) string {
	return [...]string{"note", "warning", "error", "error"}[s.Rank()]
}

// sarifLocation gives a finding about the whole candidate its root, since code scanning needs a location.
func sarifLocation(file string, line int, snippet *redflags.Snippet) object {
	uri := "."
	if file != "" {
		uri = (&url.URL{Path: file}).String()
	}
	place := object{"artifactLocation": object{"uri": uri}}
	if line > 0 {
		region := object{"startLine": line}
		if snippet != nil {
			region["snippet"] = object{"text": snippet.Text, "properties": object{"untrusted": true}}
		}
		place["region"] = region
	}
	return object{"physicalLocation": place}
}

// sarifMessage escapes what a viewer would take for a link or a placeholder.
func sarifMessage(text string) object {
	var b strings.Builder
	for _, r := range inert.Terminal(text) {
		switch r {
		case '\\', '[', ']':
			b.WriteByte('\\')
		case '{', '}':
			b.WriteRune(r)
		}
		b.WriteRune(r)
	}
	return object{"text": b.String()}
}
