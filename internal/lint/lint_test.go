package lint_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"trustwarden/internal/lint"
	"trustwarden/internal/lint/detect"
)

const (
	critical = "os.system(line)"
	high     = "eval(line)"
	medium   = "box.innerHTML = row;"
)

// A rig is a linter whose files lie in a folder of their own.
type rig struct {
	*lint.Linter
	t      testing.TB
	dir    string
	stderr bytes.Buffer
}

func newRig(t testing.TB, yaml string, opts lint.Options) *rig {
	t.Helper()
	r := &rig{t: t, dir: t.TempDir()}
	cfg, err := lint.ParseConfig(filepath.Join(r.dir, "lint.yaml"), yaml)
	if err != nil {
		t.Fatal(err)
	}
	opts.Stderr = &r.stderr
	if r.Linter, err = lint.New(cfg, opts); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) check(output string) *lint.Result {
	r.t.Helper()
	result, err := r.Check(lint.Call{Output: output})
	if err != nil {
		r.t.Fatal(err)
	}
	return result
}

func (r *rig) file(name string) string {
	r.t.Helper()
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(text)
}

func quote(text string) string {
	doc, _ := json.Marshal(text)
	return string(doc)
}

func TestPolicy(t *testing.T) {
	const trust = "allowlist: {contexts: [{tool_names: [run], allow_all_patterns: true}, " +
		"{server_ids: ['dev*'], tool_names: [make], severity_override: {high: log}}]}"
	const only = "conditions: [{tool_names: [gen], server_ids: [main]}]"
	for _, c := range []struct {
		yaml string
		call lint.Call
		want lint.Action
	}{
		{"", lint.Call{Output: critical}, lint.Block},
		{"", lint.Call{Output: high}, lint.Block},
		{"", lint.Call{Output: medium}, lint.Warn},
		{"", lint.Call{Output: ""}, lint.Allow},
		{"blocked_patterns: [{pattern: todo, severity: low}]", lint.Call{Output: "todo"}, lint.Log},
		{"severity_actions: {medium: block}", lint.Call{Output: medium}, lint.Block},
		{"severity_actions: {high: allow}", lint.Call{Output: strings.Repeat("```text\n", 20)}, lint.Block},
		{"mode: permissive", lint.Call{Output: critical}, lint.Warn},
		{"mode: disabled", lint.Call{Output: critical}, lint.Allow},
		{"ast_analysis: {check_function_calls: false}", lint.Call{Output: critical}, lint.Allow},
		{"ast_analysis: {check_function_calls: false}", lint.Call{Output: high}, lint.Block},
		{`allowlist: {patterns: ['eval\(line\)']}`, lint.Call{Output: high}, lint.Allow},
		{only, lint.Call{Tool: "gen", Server: "main", Output: high}, lint.Block},
		{only, lint.Call{Tool: "mcp__main__gen", Server: "main", Output: high}, lint.Block},
		{only, lint.Call{Output: high}, lint.Block},
		{only, lint.Call{Tool: "other", Output: high}, lint.Allow},
		{only, lint.Call{Tool: "gen", Server: "other", Output: high}, lint.Allow},
		{trust, lint.Call{Tool: "run", Output: critical}, lint.Allow},
		{trust, lint.Call{Tool: "mcp__stranger__run", Server: "stranger", Output: critical}, lint.Block},
		{trust, lint.Call{Tool: "mcp__dev1__make", Server: "dev1", Output: high}, lint.Log},
		{trust, lint.Call{Tool: "make", Server: "dev1", Output: critical}, lint.Block},
		{trust, lint.Call{Tool: "make", Output: high}, lint.Block},
		{"limits: {max_bytes: 5}", lint.Call{Output: "hello"}, lint.Allow},
		{"limits: {max_bytes: 5}\nseverity_actions: {high: log}", lint.Call{Output: "hello!"}, lint.Block},
		{"limits: {max_bytes: 5}\nmode: permissive", lint.Call{Output: "hello!"}, lint.Warn},
	} {
		r, err := newRig(t, c.yaml, lint.Options{}).Check(c.call)
		if err != nil || r.Action != c.want {
			t.Errorf("%s, %+v: got %+v, %v; want %s", c.yaml, c.call, r, err, c.want)
		}
	}
}

func TestEveryStringOfJSONIsRead(t *testing.T) {
	nested := high
	for range 18 {
		nested = `["` + strings.NewReplacer(`\`, `\u005c`, `"`, `\u0022`).Replace(nested) + `"]`
	}
	for output, want := range map[string]string{
		`{"a": [1e3, null, {"b": "ok", "c": "x = 1\neval(x)"}]}`: "eval $.a[2].c line 2",
		`{"text": ` + quote(`{"run": "eval(x)"}`) + `}`:          "eval $.text.run line 1",
		`{"a": "eval(x)", "a": "ok"}`:                            "eval $.a line 1",
		`{"eval(x)": true}`:                                      "eval $.* line 1",
		`"\u0065val(x)"`:                                         "eval $ line 1",
		"{\"a\": 1}\n{\"b\": \"eval(x)\"}":                       "eval $.b line 1",
		`{"cut": "a = 1\/2\neval(x)\n\u00`:                       "eval $.cut line 2",
		`["a", eval(x)]`:                                         "eval line 1",
		"\"a\n\"\neval(x)":                                       "eval line 3",
		strings.Repeat("[", 9999) + `"eval(x)"`:                  "eval $" + strings.Repeat("[0]", 12) + " line 1",
		nested:                                                   "unread ",
	} {
		r := newRig(t, "", lint.Options{}).check(output)
		if r.Action != lint.Block || r.Findings[0].Rule+" "+r.Findings[0].Place() != want {
			t.Errorf("%.60s: got %+v, want %s", output, r.Findings, want)
		}
	}
	got := newRig(t, "", lint.Options{}).check(`["some words", "x = 1"]`).Inspected
	if want := (lint.Inspected{Bytes: 23, Strings: 2, Blocks: 1, CodeBytes: 5}); got != want {
		t.Errorf("inspected %+v, want %+v", got, want)
	}
}

func TestAFloodOfWarningsHidesNoBlock(t *testing.T) {
	rig := newRig(t, "", lint.Options{})
	r := rig.check(strings.Repeat(medium+"\n", 500) + critical)
	if r.Findings[0].Rule != "shell-call" || len(r.Findings) != 100 || r.Omitted != 401 || !strings.HasSuffix(r.Summary(), "and 498 more") {
		t.Errorf("got %d findings, %d omitted: %s", len(r.Findings), r.Omitted, r.Summary())
	}
	if n := rig.Counters().Rules["inner-html"][lint.Warn]; n != 500 {
		t.Errorf("counted %d", n)
	}
}

func TestAuditLog(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3xY9", 6)
	padding := strings.Repeat("# the rest is private\n", 20)
	rig := newRig(t, "reporting: {audit_log: logs/audit.jsonl}", lint.Options{})
	for _, output := range []string{"hello", high, padding + `os.system("login ` + token + ` " + user)`} {
		rig.check(output)
	}
	log := rig.file("logs/audit.jsonl")
	lines := strings.Split(strings.TrimSpace(log), "\n")
	if len(lines) != 3 || !strings.Contains(lines[0], `"schema":1`) || !strings.Contains(lines[0], `"action":"allow"`) || !strings.Contains(lines[2], "login [redacted]") {
		t.Errorf("the log is:\n%s", log)
	}
	for _, private := range []string{token[:12], high, "private"} {
		if strings.Contains(log, private) {
			t.Errorf("the log holds %q", private)
		}
	}
	if alerts := rig.stderr.String(); strings.Count(alerts, "ALERT critical rule=shell-call action=block") != 1 {
		t.Errorf("the alerts are: %q", alerts)
	}
}

func TestTheLogKnowsTheSecretsOfADecodedText(t *testing.T) {
	key := strings.Repeat("w7Qz4", 5)
	rig := newRig(t, "reporting: {audit_log: audit.jsonl}", lint.Options{})
	rig.check(`{"text": "import os\nAPI_KEY\t= '` + key + `'\nos.system('login ` + key + ` ' + user)\n` + strings.Repeat(`# more\n`, 40) + `"}`)
	if log := rig.file("audit.jsonl"); !strings.Contains(log, "login [redacted]") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestReportingSwitches(t *testing.T) {
	for key, mark := range map[string]string{"log_detections": `"rule"`, "include_context": `"context"`, "alert_on_critical": "ALERT"} {
		for _, on := range []bool{true, false} {
			rig := newRig(t, fmt.Sprintf("reporting: {%s: %t, metrics_enabled: %[2]t}", key, on), lint.Options{Resident: true})
			rig.check(critical)
			if log := rig.stderr.String(); strings.Contains(log, mark) != on || !strings.Contains(log, `"count":1`) || (len(rig.Counters().Rules) > 0) != on {
				t.Errorf("%s: %t gave %s", key, on, log)
			}
		}
	}
}

func TestRateLimit(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	for _, resident := range []bool{true, false} {
		now := time.Unix(1e9, 0)
		opts := lint.Options{Resident: resident, Now: func() time.Time { return now }}
		rig := newRig(t, "limits: {calls_per_minute: 2}", opts)
		var got []string
		for _, wait := range []time.Duration{0, 0, 0, 29 * time.Second, 2 * time.Second, 0} {
			if now = now.Add(wait); !resident { // as a hook is
				rig = newRig(t, "limits: {calls_per_minute: 2}", opts)
			}
			r := rig.check("hello")
			if got = append(got, string(r.Action)); r.Action == lint.Block && !strings.Contains(r.Summary(), "more than 2 calls in a minute") {
				t.Errorf("the reason is %q", r.Summary())
			}
		}
		if got := strings.Join(got, " "); got != "allow allow block block allow block" {
			t.Errorf("resident %t: %s", resident, got)
		}
	}
}

func TestTimeLimit(t *testing.T) {
	now := time.Unix(1e9, 0)
	rig := newRig(t, "limits: {max_seconds: 5}", lint.Options{Now: func() time.Time {
		now = now.Add(time.Second)
		return now
	}})
	r := rig.check("[" + strings.Repeat(`"x = 1",`, 100) + "0]")
	if r.Action != lint.Block || r.Findings[0].Rule != "time-limit" || r.Inspected.Strings > 10 {
		t.Errorf("got %+v", r)
	}
}

func TestParallelCalls(t *testing.T) {
	const calls = 40
	first := newRig(t, "reporting: {audit_log: audit.jsonl, metrics_file: counters.json, alert_on_critical: false}", lint.Options{})
	second, err := lint.New(first.Config, lint.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	for i := range calls {
		wg.Go(func() {
			if _, err := []*lint.Linter{first.Linter, second}[i%2].Check(lint.Call{Output: []string{high, medium}[i/2%2]}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	lines := strings.Split(strings.TrimSpace(first.file("audit.jsonl")), "\n")
	for _, line := range lines {
		if len(lines) != calls || !json.Valid([]byte(line)) {
			t.Fatalf("of %d lines, one is %s", len(lines), line)
		}
	}
	var got lint.Counters
	want := lint.Counters{
		Schema: 1, Decisions: map[lint.Action]int{lint.Block: 20, lint.Warn: 20},
		Rules: map[string]map[lint.Action]int{"eval": {lint.Block: 20}, "inner-html": {lint.Warn: 20}},
	}
	if err := json.Unmarshal([]byte(first.file("counters.json")), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestNothingPassesUnrecorded(t *testing.T) {
	rig := newRig(t, "reporting: {audit_log: audit.jsonl}", lint.Options{})
	if err := os.Remove(rig.Config.AuditLog); err != nil || os.Mkdir(rig.Config.AuditLog, 0o700) != nil {
		t.Fatal("cannot put a folder in the log's place")
	}
	if r, err := rig.Check(lint.Call{}); r != nil || err == nil {
		t.Errorf("got %v, %v", r, err)
	}
	if _, err := lint.New(rig.Config, lint.Options{}); err == nil {
		t.Error("a linter started without its log")
	}
}

func TestAFaultIsAnError(t *testing.T) {
	rig := newRig(t, "", lint.Options{})
	rig.Config.Detect.Patterns = []*detect.Pattern{nil}
	if r, err := rig.Check(lint.Call{Output: "hello"}); r != nil || err == nil {
		t.Errorf("got %v, %v", r, err)
	}
}

func TestCountersOfAnotherVersionAreKept(t *testing.T) {
	const later = `{"schema": 2}`
	rig := newRig(t, "reporting: {metrics_file: counters.json}", lint.Options{})
	if err := os.WriteFile(rig.Config.MetricsFile, []byte(later), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := rig.Check(lint.Call{}); err == nil || !strings.Contains(err.Error(), "schema 1") || rig.file("counters.json") != later {
		t.Errorf("got %v", err)
	}
}

func TestAKeyThatIsASecretStaysOutOfThePath(t *testing.T) {
	key := "AK" + "IA" + "Q7RM4TXW2ZLP5NVC"
	linter, err := lint.New(lint.DefaultConfig(), lint.Options{Stderr: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	r, err := linter.Check(lint.Call{Output: `{"runs": {"` + key + `": "eval(text)"}}`})
	if err != nil || !strings.Contains(r.Summary(), "$.runs.") || strings.Contains(r.Summary(), key) {
		t.Errorf("got %+v, %v", r, err)
	}
}
