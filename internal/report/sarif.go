package report

import (
	"cmp"
	"io"
	"maps"
	"net/url"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/sarif"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// SARIF writes a vet's report as SARIF 2.1.0. Each UNREAD file is a
// notification, so that a viewer cannot take it for clean.
func SARIF(w io.Writer, r *vet.Report, opts Options) error {
	return writeSARIF(w, r, opts, sarif.Properties{})
}

func writeSARIF(w io.Writer, r *vet.Report, opts Options, properties sarif.Properties) error {
	run := SARIFRun(r.Findings, opts)
	notifications := []sarif.Notification{}
	_, unread := tally(r.Coverage)
	for _, row := range unread {
		notifications = append(notifications, sarif.Notification{
			Level: "warning", Message: sarifMessage("UNREAD: " + row.Reason), Locations: []sarif.Location{sarifLocation(row.File, 0, nil)},
		})
	}
	run.Invocations = []sarif.Invocation{{ExecutionSuccessful: new(true), Notifications: notifications}}
	maps.Copy(properties, sarif.Properties{"verdict": r.Verdict, "kind": r.Kind, "source": r.Source, "sha": r.SHA, "policy": r.Policy})
	run.Properties = properties
	return SARIFLog(w, run)
}

// SARIFLog writes a log of one run.
func SARIFLog(w io.Writer, run sarif.Run) error {
	return JSON(w, sarif.Log{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarif.Run{run}})
}

// SARIFRun returns findings, and the rules that they cite, as a run that a caller may add to.
func SARIFRun(findings []redflags.Finding, opts Options) sarif.Run {
	rules, results, index := []sarif.Rule{}, []sarif.Result{}, map[string]int{}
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
	run := sarif.Run{Results: results}
	run.Tool.Driver = sarif.Driver{Name: "trustwarden", Version: home.Version(), Rules: rules}
	return run
}

func sarifRule(id string) sarif.Rule {
	rule, ok := redflags.Lookup(id)
	if !ok {
		return sarif.Rule{ID: id}
	}
	// Code scanning sorts by this score, in the bands of CVSS.
	score := [...]string{"2.0", "5.0", "8.0", "9.5"}[rule.Risk.Rank()]
	described := sarif.Rule{
		ID:               id,
		ShortDescription: sarifMessage(rule.Summary),
		FullDescription:  sarifMessage(rule.Why),
		Help:             sarifMessage(strings.Join(distinct([]string{rule.Why, rule.Clears, rule.Term}, asIs), " ")),
		Properties:       sarif.Properties{"tags": []string{"security"}, "security-severity": score},
	}
	described.DefaultConfiguration.Level = sarifLevel(rule.Severity)
	return described
}

func sarifResult(f redflags.Finding, ruleIndex int) sarif.Result {
	result := sarif.Result{
		RuleID:    f.Rule,
		RuleIndex: ruleIndex,
		Level:     sarifLevel(f.Severity),
		Message:   sarifMessage(f.Message),
		Locations: []sarif.Location{sarifLocation(f.File, f.Line, f.Snippet)},
		// The id leaves the line out, so an alert survives unrelated edits.
		PartialFingerprints: map[string]string{"trustwardenFinding/v1": f.ID},
		Properties:          sarif.Properties{"severity": f.Severity, "risk": f.Risk},
	}
	var flow []sarif.Step
	for _, at := range steps(f) {
		flow = append(flow, sarif.Step{Location: sarifLocation(at.File, at.Line, nil)})
	}
	if flow != nil {
		result.CodeFlows = []sarif.CodeFlow{{ThreadFlows: []sarif.ThreadFlow{{Steps: flow}}}}
	}
	return result
}

func sarifLevel(s redflags.Severity) string {
	return [...]string{"note", "warning", "error", "error"}[s.Rank()]
}

// sarifLocation gives a finding about the whole candidate its root, since code scanning needs a location.
func sarifLocation(file string, line int, snippet *redflags.Snippet) (at sarif.Location) {
	at.Physical.Artifact.URI = (&url.URL{Path: cmp.Or(file, ".")}).String()
	at.Physical.Region.StartLine = max(line, 0)
	if line > 0 && snippet != nil {
		at.Physical.Region.Snippet = sarif.Snippet{Text: snippet.Text, Properties: sarif.Properties{"untrusted": true}}
	}
	return at
}

// sarifMessage escapes what a viewer would take for a link or a placeholder.
func sarifMessage(text string) sarif.Message {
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
	return sarif.Message{Text: b.String()}
}
