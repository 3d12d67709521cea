package lint_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"trustwarden/internal/lint"
)

func connect(t *testing.T) *mcp.ClientSession {
	t.Helper()
	cfg, err := lint.LoadConfig("../../integrations/contextforge/lint.yaml")
	if err != nil {
		t.Fatal(err)
	}
	linter, err := lint.New(cfg, lint.Options{Stderr: io.Discard, Resident: true})
	if err != nil {
		t.Fatal(err)
	}
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	done := make(chan error)
	go func() { done <- lint.Serve(t.Context(), linter, in, out) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "gateway"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		session.Close()
		if err := <-done; err != nil {
			t.Errorf("the server ended with %v", err)
		}
	})
	return session
}

func invocation(server, result string) string {
	return `{"hook_type": "tool_post_invoke", "plugin_name": "CodeSafetyLinter", "payload": {"name": "make", "result": ` + result +
		`}, "context": {"state": {}, "global_context": {"request_id": "1", "server_id": ` + server + `}}}`
}

func TestTools(t *testing.T) {
	const unsafe = `{"content": [{"type": "text", "text": "eval(x)"}], "isError": false}`
	session := connect(t)
	for _, c := range []struct{ tool, args, want string }{
		{"get_plugin_configs", `{}`, `"name":"CodeSafetyLinter","priority":15`},
		{"get_plugin_config", `{"name": "codesafetylinter"}`, `"hooks":["tool_post_invoke"]`},
		{"get_plugin_config", `{"name": "Other"}`, `{}`},
		{"invoke_hook", invocation("null", "null"), `"continue_processing":true`},
		{"invoke_hook", invocation("null", unsafe), `"continue_processing":false`},
		{"invoke_hook", invocation("null", unsafe), `"violation":{"code":"CODE_SAFETY","description":"text is run as code (eval, $.content[0].text line 1)"`},
		{"invoke_hook", invocation(`"sandbox"`, unsafe), `"text":"eval(x)"},{"text":"trustwarden lint warns`},
		{"invoke_hook", invocation(`"sandbox"`, `"eval(x)"`), `"action":"warn"`},
		{"invoke_hook", invocation("null", `"`+strings.Repeat("a", 17<<20)+`"`), "over the limit of 16777216 bytes"},
		{"invoke_hook", `{"plugin_name": "Other"}`, `"error":{"message":"this server offers only`},
		{"invoke_hook", `{"plugin_name": "CodeSafetyLinter", "hook_type": "tool_pre_invoke"}`, `"error":{"message":"this plugin has only`},
		{"invoke_hook", `{"plugin_name": "CodeSafetyLinter", "hook_type": "tool_post_invoke"}`, `"error":{"message":"the payload has no result`},
		{"invoke_hook", `{"payload": 4}`, `"error":{"message":"the arguments`},
		{"get_metrics", `{}`, `"eval":{"block":2,"warn":2}`},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.args)})
		if err != nil {
			t.Fatal(err)
		}
		if got := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(got, c.want) || result.IsError != strings.Contains(c.want, `"error"`) {
			t.Errorf("%s %.200s: got %s, want %s", c.tool, c.args, got, c.want)
		}
	}
}
