package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"trustwarden/internal/home"
	"trustwarden/internal/policy"
	"trustwarden/internal/testutil"
)

// ownReviewer names a model on loopback in the user's config.toml, and returns what it was sent.
// The model raises works_against_user at each line of SKILL.md that has the given word.
func ownReviewer(t *testing.T, word, settings string) *[]string {
	sent := new([]string)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content string } }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			t.Error(err)
		}
		text := request.Messages[1].Content
		*sent = append(*sent, text)
		var reasons []string
		for _, line := range regexp.MustCompile(`(?m)^(\d+): .*`+word).FindAllStringSubmatch(text, -1) {
			reasons = append(reasons, `{"file": "SKILL.md", "line": `+line[1]+`, "hook": "", "says": "It misleads."}`)
		}
		const lowered = `": {"raised": false, "reasons": []}`
		fields := fmt.Sprintf(`"verdict": "pass", %q: {"raised": %t, "reasons": [%s]}, "%s`,
			policy.AgainstUser, reasons != nil, strings.Join(reasons, ","), strings.Join(policy.Flags(), lowered+`, "`)+lowered)
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"content": %q}}]}`, "{"+fields+"}")
	}))
	t.Cleanup(model.Close)
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	config, _ := home.Config()
	testutil.WriteFiles(t, config, map[string]string{
		"config.toml": fmt.Sprintf("version = 1\n[reviewer]\nbackend = 'openai'\nmodel = 'small'\nendpoint = %q\n%s", model.URL, settings),
	})
	return sent
}
