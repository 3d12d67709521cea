package reviewer_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"trustwarden/internal/policy"
	"trustwarden/internal/reviewer"
)

const key = "key-for-tests"

var question = reviewer.Question{System: "Judge.", Schema: `{"type":"object"}`, Text: "The files."}

func serve(t *testing.T, backend, keyEnv string, handler http.HandlerFunc) *reviewer.Model {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	for _, name := range []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "MODEL_KEY"} {
		t.Setenv(name, key)
	}
	t.Setenv("ANTHROPIC_FEDERATION_RULE_ID", "")
	return reviewer.NewModel(policy.Reviewer{Backend: backend, Model: "small", Endpoint: server.URL, KeyEnv: keyEnv, MaxTokens: 50, Timeout: 30}, "")
}

func message(stop string) string {
	return `{"stop_reason": "` + stop + `", "content": [{"type": "thinking", "text": "no"}, {"type": "text", "text": "{}"}]}`
}

func completion(finish, more string) string {
	return `{"choices": [{"finish_reason": "` + finish + `", "message": {"content": "{}"` + more + `}}]}`
}

func TestRequests(t *testing.T) {
	const chat = `{"max_completion_tokens":50,"messages":[{"content":"Judge.","role":"system"},{"content":"The files.","role":"user"}],"model":"small",` +
		`"response_format":{"json_schema":{"name":"review","schema":{"type":"object"},"strict":true},"type":"json_schema"}}`
	for _, c := range []struct{ backend, keyEnv, reply, want string }{
		{"anthropic", "", message("end_turn"), "/v1/messages|" + key + "||2023-06-01|" + `{"max_tokens":50,"messages":[{"content":"The files.","role":"user"}],` +
			`"model":"small","output_config":{"format":{"schema":{"type":"object"},"type":"json_schema"}},"system":"Judge."}`},
		{"openai", "MODEL_KEY", completion("stop", `, "refusal": null`), "/chat/completions||Bearer " + key + "||" + chat},
		{"openai", "", completion("stop", ""), "/chat/completions||||" + chat}, // OpenAI's key is not another's
	} {
		m := serve(t, c.backend, c.keyEnv, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got := strings.Join([]string{r.URL.Path, r.Header.Get("X-Api-Key"), r.Header.Get("Authorization"), r.Header.Get("Anthropic-Version"), string(body)}, "|")
			if got != c.want+"\n" {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			fmt.Fprint(w, c.reply)
		})
		if got, err := m.Ask(t.Context(), question); got != "{}" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestErrorsAndRetries(t *testing.T) {
	const soon = "Retry-After: 0"
	for _, c := range []struct {
		backend       string
		status        int
		header, reply string
		tries         int32
		says          string
	}{
		{"anthropic", 529, soon, `{"error": {"type": "overloaded_error", "message": "Overloaded"}}`, 4, "529: Overloaded"},
		{"anthropic", 429, "Retry-After-Ms: 1", "", 4, "429"},
		{"anthropic", 408, "Retry-After: Mon, 02 Jan 2006 15:04:05 GMT", "", 4, "408"},
		{"anthropic", 429, "Retry-After: 3600", "", 1, "429"},
		{"anthropic", 500, "X-Should-Retry: false", "", 1, "500"},
		{"anthropic", 401, soon, `{"error": {"message": "` + key + ` is not valid"}}`, 1, "401: [redacted] is not valid"},
		{"anthropic", 413, soon, "<html>", 1, "413"},
		{"anthropic", 307, "Location: /elsewhere", "", 1, "307"},
		{"anthropic", 200, soon, "<html>", 1, "cannot be parsed"},
		{"anthropic", 200, soon, message("model_context_window_exceeded"), 1, "cut off"},
		{"anthropic", 200, soon, message("tool_use"), 1, "tool_use"},
		{"openai", 429, soon, `{"error": {"code": "insufficient_quota"}}`, 1, "429"},
		{"openai", 503, soon, "", 4, "503"},
		{"openai", 200, soon, completion("length", ""), 1, "cut off"},
		{"openai", 200, soon, completion("content_filter", ""), 1, "refused"},
		{"openai", 200, soon, completion("stop", `, "refusal": "No."`), 1, "refused"},
		{"openai", 200, soon, `{"choices": []}`, 1, "cannot be parsed"},
	} {
		var tries atomic.Int32
		m := serve(t, c.backend, "MODEL_KEY", func(w http.ResponseWriter, _ *http.Request) {
			tries.Add(1)
			name, value, _ := strings.Cut(c.header, ": ")
			w.Header().Set(name, value)
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.reply)
		})
		if _, err := m.Ask(t.Context(), question); err == nil || !strings.Contains(err.Error(), c.says) || tries.Load() != c.tries {
			t.Errorf("%+v gives %v after %d tries", c, err, tries.Load())
		}
	}
}

func TestADroppedConnectionIsTriedAgain(t *testing.T) {
	var tries atomic.Int32
	m := serve(t, "anthropic", "", func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, message("end_turn"))
	})
	if _, err := m.Ask(t.Context(), question); err != nil {
		t.Error(err)
	}
}

func TestFederation(t *testing.T) {
	var minted, valid atomic.Int32
	m := serve(t, "anthropic", "", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		login, beta := r.Header.Get("Authorization"), r.Header.Get("Anthropic-Beta")
		switch {
		case r.URL.String() == "/identity?audience=https%3A%2F%2Fapi.anthropic.com&v=2" && login == "Bearer runner-token":
			fmt.Fprintf(w, `{"value": "identity-%d"}`, minted.Add(1))
		case r.URL.Path == "/v1/oauth/token" && strings.Contains(beta, "oidc-federation") && string(body) == fmt.Sprintf(`{"assertion":"identity-%d",`+
			`"federation_rule_id":"rule","grant_type":"urn:ietf:params:oauth:grant-type:jwt-bearer","organization_id":"org"}`+"\n", minted.Load()):
			valid.Store(minted.Load())
			fmt.Fprintf(w, `{"access_token": "access-%d", "expires_in": 600}`, minted.Load())
		case login == fmt.Sprint("Bearer access-", valid.Load()) && r.Header.Get("X-Api-Key") == "" && strings.HasPrefix(beta, "oauth"):
			fmt.Fprint(w, message("end_turn"))
		default:
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"error": {"message": %q}}`, body)
		}
	})
	for name, value := range map[string]string{
		"ANTHROPIC_FEDERATION_RULE_ID": "rule", "ANTHROPIC_ORGANIZATION_ID": "org", "ANTHROPIC_SERVICE_ACCOUNT_ID": "", "ANTHROPIC_WORKSPACE_ID": "",
		"ACTIONS_ID_TOKEN_REQUEST_URL": m.Endpoint + "/identity?v=2", "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "",
	} {
		t.Setenv(name, value)
	}
	ask := func(wantMinted int32, says string) {
		t.Helper()
		if _, err := m.Ask(t.Context(), question); !strings.Contains(fmt.Sprint(err), says) || minted.Load() != wantMinted {
			t.Errorf("got %v, with %d tokens made", err, minted.Load())
		}
	}
	ask(0, "no OIDC identity")
	t.Setenv("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "runner-token")
	ask(1, "<nil>")
	ask(1, "<nil>")
	valid.Store(0) // it runs out
	ask(2, "<nil>")
	valid.Store(0)
	t.Setenv("ANTHROPIC_ORGANIZATION_ID", "another")
	ask(3, `"assertion":"[redacted]"`)
}

func TestAPromptThatTheServerCutIsNoAnswer(t *testing.T) {
	code := strings.Repeat("12: if (notes.length > 0) { sort(notes); }\n", 500) // some 7,000 tokens
	rule := strings.Repeat("12: |"+strings.Repeat("-", 200)+strings.Repeat(" ", 200)+"|\n", 100)
	for _, c := range []struct {
		backend, text, usage string
		cut                  bool
	}{
		{"openai", code, `"prompt_tokens": 4096`, true},
		{"openai", code, `"prompt_tokens": 7000`, false},
		{"openai", rule, `"prompt_tokens": 1200`, false},
		{"anthropic", code, `"input_tokens": 4096`, true},
		{"anthropic", code, `"input_tokens": 10, "cache_read_input_tokens": 7000`, false},
	} {
		m := serve(t, c.backend, "", func(w http.ResponseWriter, _ *http.Request) {
			reply := map[string]string{"openai": completion("stop", ""), "anthropic": message("end_turn")}[c.backend]
			fmt.Fprintf(w, `{"usage": {%s}, %s`, c.usage, reply[1:])
		})
		if _, err := m.Ask(t.Context(), reviewer.Question{Schema: "{}", Text: c.text}); (err != nil) != c.cut || c.cut && !strings.Contains(err.Error(), "cut the prompt") {
			t.Errorf("%s with %s: got %v", c.backend, c.usage, err)
		}
	}
}
