//go:build unix

package reviewer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/policy"
	"trustwarden/internal/reviewer"
	"trustwarden/internal/testutil"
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

// fakeClaude makes a script the only claude, for a user with an empty home.
func fakeClaude(t *testing.T, script string) (m *reviewer.Model, home string) {
	home = t.TempDir()
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "ANTHROPIC_") || strings.HasPrefix(name, "CLAUDE_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("PATH", home)
	t.Setenv("HOME", home)
	if err := os.WriteFile(filepath.Join(home, "claude"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	return reviewer.NewModel(policy.Reviewer{Backend: "claude", Timeout: 30}, ""), home
}

func TestClaudesOwnMessageIsTheError(t *testing.T) {
	m, _ := fakeClaude(t, `echo '{"stop_reason":"stop_sequence","is_error":true,"subtype":"success","result":"Not logged in","type":"result"}'; exit 1`)
	if _, err := m.Ask(t.Context(), question); fmt.Sprint(err) != "the reviewer says: Not logged in" {
		t.Errorf("got %v", err)
	}
}

func TestClaudeKeepsItsWayToItsServiceAndNothingElse(t *testing.T) {
	m, home := fakeClaude(t, `echo "$HTTPS_PROXY|$NODE_EXTRA_CA_CERTS|$ANTHROPIC_AUTH_TOKEN|$AWS_REGION|$GITHUB_TOKEN"`)
	for name, value := range map[string]string{
		"HTTPS_PROXY": "http://me:word@proxy.test", "NODE_EXTRA_CA_CERTS": "ca.pem", "ANTHROPIC_AUTH_TOKEN": key, "AWS_REGION": "west", "GITHUB_TOKEN": "can-write",
	} {
		t.Setenv(name, value)
	}
	for settings, want := range map[string]string{
		`{}`: "Anthropic, through claude -p: [redacted]|ca.pem|[redacted]||\n",
		`{"env": {"ANTHROPIC_BASE_URL": "https://me:word@gateway.test/v1"}}`: "gateway.test, through claude -p: [redacted]|ca.pem|[redacted]||\n",
		`{"env": {"CLAUDE_CODE_USE_BEDROCK": "1", "GITHUB_TOKEN": "too"}}`:   "Amazon Bedrock, through claude -p: [redacted]|ca.pem|[redacted]|west|\n",
	} {
		testutil.WriteFiles(t, home, map[string]string{".claude/settings.json": settings})
		if got, err := m.Ask(t.Context(), question); m.Destination()+": "+got != want {
			t.Errorf("with %s, %s gets %q, %v", settings, m.Destination(), got, err)
		}
	}
}
