//go:build unix

package reviewer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/reviewer"
	"trustwarden/internal/policy"
)

func TestACommandHasOnlyItsInputAndItsKey(t *testing.T) {
	t.Setenv("GITHUB_TOKEN", "can-write")
	t.Setenv("MODEL_KEY", key)
	for script, want := range map[string]string{
		`echo "$0/$GITHUB_TOKEN/$MODEL_KEY/$(ls -A)"; cat`: "Judge.//[redacted]/\n" + question.Schema + "\n\nThe files. <nil>",
		`echo {}; echo "$MODEL_KEY" >&2; exit 3`:           " the reviewer ended with exit status 3: [redacted] {}",
		`sleep 60`:                                         " the reviewer did not finish in 2s",
	} {
		m := reviewer.NewModel(policy.Reviewer{Backend: "command", Command: []string{"sh", "-c", script, "{prompt}"}, KeyEnv: "MODEL_KEY", Timeout: 2}, "")
		if got, err := m.Ask(t.Context(), question); fmt.Sprint(got, " ", err) != want {
			t.Errorf("%s gives %q, %v", script, got, err)
		}
	}
}

func TestClaudeIsLockedDownAndNeverFromTheCheckout(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for envelope, want := range map[string]string{
		`"subtype": "success", "structured_output": {}`: "{} <nil>",
		`"subtype": "success", "result": "{}"`:          "cannot be parsed",
		`"subtype": "error_max_budget_usd"`:             "error_max_budget_usd",
	} {
		script := "#!/bin/sh\ncase \"$CLAUDE_CODE_DISABLE_ATTACHMENTS $*\" in '1 -p --safe-mode --restricted --tools  --strict-mcp-config '*' --system-prompt Judge. '*) ;; *) exit 1;; esac\n" +
			"echo '{\"type\": \"result\", " + envelope + "}'\n"
		if err := os.WriteFile(filepath.Join(dir, "claude"), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		if got, err := reviewer.NewModel(policy.Reviewer{Backend: "claude", Timeout: 30}, "").Ask(t.Context(), question); !strings.Contains(fmt.Sprint(got, " ", err), want) {
			t.Errorf("%s gives %q, %v", envelope, got, err)
		}
	}
	if _, err := reviewer.NewModel(policy.Reviewer{Backend: "claude", Timeout: 30}, dir).Ask(t.Context(), question); !strings.Contains(fmt.Sprint(err), "cannot start") {
		t.Errorf("got %v", err)
	}
}
