package vet_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"trustwarden/internal/engine"
	"trustwarden/internal/testutil/fixture"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/scanners"
	"trustwarden/terms"
	"trustwarden/vet"
)

// TestCases vets each small candidate under testdata/cases. Package fixture
// describes how one is laid out, and holds lists what it may expect.
func TestCases(t *testing.T) {
	t.Setenv("npm_config_registry", "https://registry.example.test/")
	for _, c := range fixture.Load(t, "testdata/cases/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			report, err := engine.Examine(t.Context(), c.Candidate(t), nil, optionsOf(t, c))
			if err != nil {
				t.Fatal(err)
			}
			if len(c.Expect) == 0 {
				t.Fatal("the case expects nothing")
			}
			for _, want := range c.Expect {
				if !holds(t, report, want) {
					t.Errorf("want %s", want)
				}
			}
			for _, f := range report.Findings {
				if f.Severity == redflags.Hold && f.Clears == "" {
					t.Errorf("%s does not say what clears it", f.Rule)
				}
			}
			if t.Failed() {
				t.Log(summary(report))
			}
		})
	}
}

func optionsOf(t *testing.T, c fixture.Case) vet.Options {
	opts := vet.Options{Offline: true, Kind: c.Setting("as"), Scanners: scanners.Options{Names: []string{"none"}}}
	if name, hits, ok := strings.Cut(c.Setting("reader"), " "); ok {
		n, err := strconv.Atoi(hits)
		if err != nil {
			t.Fatal(err)
		}
		opts.Scanners.Readers = map[string]int{name: n}
	}
	return opts
}

// holds reports whether one expectation is met. A leading "no" turns it round.
func holds(t *testing.T, r *vet.Report, want string) bool {
	word, rest, _ := strings.Cut(want, " ")
	first, second, _ := strings.Cut(rest, " ")
	finding := func(match func(redflags.Finding) bool) bool {
		return slices.ContainsFunc(r.Findings, func(f redflags.Finding) bool { return f.Rule == first && match(f) })
	}
	row := func(match func(ledger.Row) bool) bool {
		return slices.ContainsFunc(r.Coverage, func(row ledger.Row) bool { return row.File == first && match(row) })
	}
	switch word {
	case "no":
		return !holds(t, r, rest)
	case "verdict":
		return string(r.Verdict) == rest
	case "holds": // COUNT of the findings that ask a question
		return rest == strconv.Itoa(len(slices.DeleteFunc(slices.Clone(r.Findings), func(f redflags.Finding) bool { return f.Severity != redflags.Hold })))
	case "kind":
		return r.Kind == rest
	case "finding": // RULE [PATH[:LINE]], at the finding or along its chain
		return finding(func(f redflags.Finding) bool { return cites(f, second) })
	case "quiet": // RULE: nothing above a note
		return !finding(func(f redflags.Finding) bool { return f.Severity != redflags.Note })
	case "severity": // RULE SEVERITY
		return finding(func(f redflags.Finding) bool { return string(f.Severity) == second })
	case "risk": // RULE RISK
		return finding(func(f redflags.Finding) bool { return string(f.Risk) == second })
	case "says": // RULE TEXT
		return finding(func(f redflags.Finding) bool { return strings.Contains(f.Message, second) })
	case "read", "unread":
		return row(func(row ledger.Row) bool { return string(row.Status) == strings.ToUpper(word) })
	case "row": // PATH VALUE: its role, class or depth
		return row(func(row ledger.Row) bool {
			return slices.Contains([]string{string(row.Role), string(row.Class), string(row.Depth)}, second)
		})
	case "entry": // KIND [NAME]
		return slices.ContainsFunc(r.EntryPoints, func(e vet.EntryPoint) bool { return e.Kind == first && strings.Contains(e.Name, second) })
	case "capability": // KIND [TEXT]
		return slices.ContainsFunc(r.Capabilities, func(c vet.Capability) bool { return c.Kind == first && strings.Contains(c.Subject, second) })
	case "term": // ID [TEXT]
		return slices.ContainsFunc(r.Terms, func(term terms.Term) bool { return term.ID == first && strings.Contains(term.Text, second) })
	case "gatewarden": // SETTING [JSON]
		return slices.ContainsFunc(r.Gatewarden, func(c terms.Control) bool {
			return c.Setting == first && strings.Contains(encode(t, c.Value), second)
		})
	case "never": // TEXT, anywhere in the report
		return !strings.Contains(encode(t, r), rest)
	}
	t.Fatalf("unknown expectation %q", want)
	return false
}

func cites(f redflags.Finding, place string) bool {
	file, line := place, ""
	if at := strings.LastIndexByte(place, ':'); at >= 0 { // a followed package's files have a colon too
		file, line = place[:at], place[at+1:]
	}
	return place == "" || slices.ContainsFunc(append([]redflags.Location{{File: f.File, Line: f.Line}}, f.Chain...),
		func(at redflags.Location) bool {
			return at.File == file && (line == "" || line == strconv.Itoa(at.Line))
		})
}

func encode(t *testing.T, v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func summary(r *vet.Report) string {
	var b strings.Builder
	fmt.Fprintf(&b, "got %s (%s)\n", r.Verdict, r.Kind)
	for _, f := range r.Findings {
		fmt.Fprintf(&b, "%s %s %s:%d %s\n", f.Severity, f.Rule, f.File, f.Line, f.Message)
	}
	for _, c := range r.Capabilities {
		fmt.Fprintf(&b, "can %s %s\n", c.Kind, c.Subject)
	}
	return b.String()
}
