//go:build unix

package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"trustwarden/internal/policy"
	"trustwarden/internal/testutil"
)

// withReviewer returns the arguments that have a skill reviewed by a model on loopback, and how often that was asked.
func withReviewer(t *testing.T) ([]string, *atomic.Int32) {
	fields := []string{`"verdict": "fail"`}
	for _, flag := range policy.Flags() {
		fields = append(fields, fmt.Sprintf(`%q: {"raised": false, "reasons": []}`, flag))
	}
	answer, _ := json.Marshal("{" + strings.Join(fields, ",") + "}")
	asked := new(atomic.Int32)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"content": %s}}]}`, answer)
	}))
	t.Cleanup(model.Close)
	skill, file := t.TempDir(), filepath.Join(t.TempDir(), "policy.toml")
	for name, text := range map[string]string{
		filepath.Join(skill, "SKILL.md"): "---\nname: notes\ndescription: Sorts notes.\n---\nSort them by date.\n",
		file:                             fmt.Sprintf("version = 1\n[reviewer]\nbackend = 'openai'\nmodel = 'small'\ncalibrated = true\nendpoint = %q\n", model.URL),
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return []string{"vet", skill, "--scanners=none", "--policy", file, "--review"}, asked
}

func TestTheReviewerIsSentNothingWithoutAYes(t *testing.T) {
	for name, c := range map[string]struct {
		keys  string
		code  int
		says  string
		asked int32
	}{
		"yes":         {"y", 1, "reviewer-flag", 1},
		"no":          {"n", 2, "needs your yes", 0},
		"the default": {keyEnter, 2, "needs your yes", 0},
		"interrupt":   {keyInterrupt, 2, "needs your yes", 0},
	} {
		t.Run(name, func(t *testing.T) {
			args, asked := withReviewer(t)
			p := sitDown(t, nil, args...)
			p.answer("text to small at http://127.0.0.1:", c.keys)
			if p.leave(c.code, c.says); asked.Load() != c.asked {
				t.Errorf("the model was asked %d times", asked.Load())
			}
		})
	}
}

func TestATerminalInCIIsNotAskedAboutTheReviewer(t *testing.T) {
	args, asked := withReviewer(t)
	if sitDown(t, []string{"CI=true"}, args...).leave(2, "--send-content"); asked.Load() > 0 {
		t.Error("the model was asked")
	}
}

func TestARevetAsksTheReviewerToo(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	args, asked := withReviewer(t)
	repo := testutil.NewRepo(t)
	repo.Commit(map[string]string{"SKILL.md": "---\nname: notes\ndescription: Sorts notes.\n---\nSort them by date.\n"})
	args[0], args[1] = "revet", repo.Dir
	if out, code := run(append(args, "--from=HEAD", "--send-content", "--json")...); code != 1 || asked.Load() != 1 || !strings.Contains(out, "reviewer-flag") {
		t.Errorf("exit code %d, and the model was asked %d times:\n%s", code, asked.Load(), out)
	}
}
