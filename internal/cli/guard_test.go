package cli_test

import (
	"encoding/json"
	"strings"
	"testing"

	"trustwarden/internal/cli"
)

// guardSays returns all that guard prints about a shell command, which it must deny.
func guardSays(t *testing.T, command string) string {
	t.Helper()
	event, _ := json.Marshal(map[string]any{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": map[string]any{"command": command}})
	var out strings.Builder
	if code := cli.Run(t.Context(), []string{"guard", "--scanners", "none"}, strings.NewReader(string(event)), &out, &out); code != 0 || !strings.Contains(out.String(), `"deny"`) {
		t.Errorf("guard exits %d: %s", code, &out)
	}
	return out.String()
}
