package lint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
)

// Serve serves until in ends or ctx is done.
func Serve(ctx context.Context, linter *Linter, in io.Reader, out io.Writer) error {
	p := plugin{linter}
	server := mcp.NewServer(&mcp.Implementation{Name: "trustwarden-lint", Version: home.Version()}, nil)
	addTool(server, "get_plugin_configs", "List the plugins that this server offers.", p.configs)
	addTool(server, "get_plugin_config", "Describe one plugin.", p.config, "name:string")
	addTool(server, "invoke_hook", "Check a tool's result for unsafe code.", p.invoke,
		"hook_type:string", "plugin_name:string", "payload:object", "context:object")
	addTool(server, "get_metrics", "Count decisions by action, and findings by rule and action.", func(struct{}) any { return linter.Counters() })

	// A message over the transport's limit ends the session, so that must lie well beyond ours, which gives a reason.
	err := server.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}, MaxLineLength: 4 * tree.MaxRead})
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return nil
	}
	return problem.New(problem.Unfinished, "the MCP connection broke: %w", err).WithHint("--serve is for a gateway to start; to lint a file or text, leave it out")
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// addTool offers a tool that answers with JSON in a text, which is all that the
// gateway reads. The SDK's typed form would decode a whole result just to validate it.
func addTool[In any](server *mcp.Server, name, description string, answer func(In) any, params ...string) {
	properties := map[string]any{}
	for _, param := range params {
		key, kind, _ := strings.Cut(param, ":")
		properties[key] = map[string]string{"type": kind}
	}
	tool := &mcp.Tool{Name: name, Description: description, InputSchema: map[string]any{"type": "object", "properties": properties}}
	server.AddTool(tool, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var (
			in    In
			reply any
		)
		if args := req.Params.Arguments; len(args) > 0 && json.Unmarshal(args, &in) != nil {
			reply = failure("", fmt.Errorf("the arguments of %s are not of the types in its schema", name))
		} else {
			reply = answer(in)
		}
		doc, err := json.Marshal(reply)
		_, failed := reply.(failed)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(doc)}}, IsError: failed}, err
	})
}
