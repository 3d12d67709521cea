package lint_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/lint"
	"trustwarden/internal/testutil"
)

func open() (*lint.Linter, error) {
	cfg, err := lint.ParseConfig("lint.yaml", "allowlist: {contexts: [{server_ids: [lab], severity_override: {high: warn}}]}")
	if err != nil {
		return nil, err
	}
	return lint.New(cfg, lint.Options{Stderr: io.Discard})
}

func event(tool, response string) io.Reader {
	return strings.NewReader(`{"hook_event_name": "PostToolUse", "tool_name": "` + tool + `", "tool_input": {"a": "eval(x)"}, "tool_response": ` + response + "}")
}

func TestABlockWithholdsTheOutputInItsShape(t *testing.T) {
	const gone = `"[withheld by trustwarden lint]"`
	for response, want := range map[string]string{
		`"eval(x)"`: gone,
		`{"stdout": "eval(x)", "stderr": "", "interrupted": false, "n": 12345678901234567890}`:     `{"interrupted":false,"n":12345678901234567890,"stderr":"","stdout":` + gone + "}",
		`[{"type": "text", "text": "word"}, {"type": "eval(x)", "data": "aGk=", "eval(y)": true}]`: `[{"text":` + gone + `,"type":"text"},{"data":"aGk=","type":` + gone + "}]",
	} {
		a := lint.RunHook(event("Bash", response), open)
		if got, _ := json.Marshal(a.Specific.Output); a.Decision != "block" || !strings.Contains(a.Reason, "text is run as code") || string(got) != want {
			t.Errorf("%s: got %+v with %s", response, a, got)
		}
	}
}

func TestAWarningLeavesTheOutput(t *testing.T) {
	a := lint.RunHook(event("mcp__lab__make", `"eval(x)"`), open)
	if a.Decision != "" || a.Specific.Output != nil || a.Specific.Event != "PostToolUse" || !strings.Contains(a.Specific.Context, "(eval, $ line 1)") {
		t.Errorf("got %+v", a)
	}
}

func TestSafeOutputGetsNoAnswer(t *testing.T) {
	if a := lint.RunHook(event("Bash", `{"stdout": "model.eval()"}`), open); a != nil {
		t.Errorf("got %+v", a)
	}
}

func TestAToolsErrorIsRead(t *testing.T) {
	const failure = `{"hook_event_name": "PostToolUseFailure", "tool_name": "mcp__a__b", "error": "%s"}`
	a := lint.RunHook(strings.NewReader(fmt.Sprintf(failure, "eval(x)")), open)
	if a.Decision != "block" || a.Specific.Event != "PostToolUseFailure" || a.Specific.Output != nil || !strings.Contains(a.SystemMessage, "all the same") {
		t.Errorf("got %+v", a)
	}
	if a := lint.RunHook(strings.NewReader(fmt.Sprintf(failure, "no such page")), open); a != nil {
		t.Errorf("got %+v", a)
	}
}

func TestAResultThatTheHostSavedIsRead(t *testing.T) {
	dir := t.TempDir()
	testutil.WriteFiles(t, dir, map[string]string{
		"s/tool-results/bad.txt": "Words.\neval(x)\n", "s/tool-results/fine.txt": "Words.\n", "other/tool-results/secret.txt": "eval(x)\n",
	})
	for file, blocks := range map[string]bool{"s/tool-results/bad.txt": true, "s/tool-results/fine.txt": false, "other/tool-results/secret.txt": false} {
		text, _ := json.Marshal(map[string]string{
			"hook_event_name": "PostToolUse", "transcript_path": filepath.Join(dir, "s.jsonl"), "tool_response": "Output has been saved to " + filepath.Join(dir, file) + ".",
		})
		a := lint.RunHook(strings.NewReader(string(text)), open)
		if (a != nil) != blocks || blocks && (a.Specific.Output != "[withheld by trustwarden lint]" || !strings.Contains(a.Reason, "$.saved[0] line 2")) {
			t.Errorf("%s: got %+v", file, a)
		}
	}
}

func TestEveryErrorBlocks(t *testing.T) {
	broken := func() (*lint.Linter, error) { return nil, errors.New("no such file") }
	for want, a := range map[string]*lint.HookAnswer{
		"not a hook's event": lint.RunHook(strings.NewReader(`{"tool_resp`), open),
		"no tool output":     lint.RunHook(strings.NewReader(`{"hook_event_name": "PreToolUse"}`), open),
		"no such file":       lint.RunHook(event("Bash", `"hello"`), broken),
	} {
		if a.Decision != "block" || !strings.Contains(a.Reason, want) {
			t.Errorf("%s: got %+v", want, a)
		}
	}
}
