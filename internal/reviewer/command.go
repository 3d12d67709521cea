package reviewer

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/home/confine"
)

// What stands for the system prompt and the schema among a command's arguments.
const (
	promptWord = "{prompt}"
	schemaWord = "{schema}"
)

// askClaude runs claude -p with no tools, settings, hooks, servers or memory.
func (m *Model) askClaude(ctx context.Context, q Question) (string, error) {
	argv := []string{
		"claude", "-p", "--safe-mode", "--restricted", "--tools", "", "--strict-mcp-config", "--disable-slash-commands",
		"--permission-mode", "dontAsk", "--permission-prompts", "none", "--no-session-persistence",
		"--system-prompt", promptWord, "--output-format", "json", "--json-schema", schemaWord,
	}
	if m.Model != "" {
		argv = append(argv, "--model", m.Model)
	}
	// Without this, an @path in the candidate's text would attach a local file.
	env := []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"}
	for _, name := range []string{"HOME", "USERPROFILE", "USER", "CLAUDE_CONFIG_DIR"} { // where its sign-in is kept
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	for _, name := range []string{"ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"} {
		if key := m.hide(os.Getenv(name)); key != "" {
			env = append(env, name+"="+key)
		}
	}
	return m.run(ctx, argv, env, q)
}

func (m *Model) askCommand(ctx context.Context, q Question) (string, error) {
	return m.run(ctx, m.Command, nil, q)
}

// run starts a program in an empty folder, with none of our environment but its one key.
func (m *Model) run(ctx context.Context, argv, env []string, q Question) (string, error) {
	if m.KeyEnv != "" {
		key := m.hide(os.Getenv(m.KeyEnv))
		if key == "" {
			return "", missingKey(m.KeyEnv)
		}
		env = append(env, m.KeyEnv+"="+key)
	}
	command := confine.Command{Env: env, Path: confine.PathOutside(m.checkout), Deadline: m.patience(), Online: true}
	command.Args, command.Input = fill(argv[1:], q)
	var err error
	if command.Program, err = command.Path.Find(argv[0]); err != nil {
		return "", fmt.Errorf("cannot start the reviewer %s: %w", argv[0], err)
	}
	if command.Home, err = home.Scratch(); err != nil {
		return "", err
	}
	defer os.RemoveAll(command.Home)
	out, err := command.Run(ctx)
	if err != nil {
		return "", fmt.Errorf("the reviewer %w", err)
	}
	if out.Ending != "exit status 0" {
		return "", fmt.Errorf("the reviewer ended with %s: %s", out.Ending, m.quote(out.Stderr+" "+out.Stdout))
	}
	return m.unwrap(out.Stdout)
}

// fill puts the prompt and the schema where the arguments ask for them, and otherwise in front of the input.
func fill(args []string, q Question) (filled []string, input string) {
	filled, input = slices.Clone(args), q.Text
	for _, part := range [][2]string{{schemaWord, q.Schema}, {promptWord, q.System}} {
		if at := slices.Index(args, part[0]); at >= 0 {
			filled[at] = part[1]
		} else {
			input = strings.TrimSpace(part[1]) + "\n\n" + input
		}
	}
	return filled, input
}

// unwrap takes the answer out of the envelope that claude -p prints. Any other output is the answer itself.
func (m *Model) unwrap(output string) (string, error) {
	var envelope struct {
		Type, Subtype string
		IsError       bool            `json:"is_error"`
		StopReason    string          `json:"stop_reason"`
		Answer        json.RawMessage `json:"structured_output"`
	}
	switch isEnvelope := json.Unmarshal([]byte(output), &envelope) == nil && envelope.Type == "result"; {
	case !isEnvelope:
		return output, nil
	case envelope.StopReason == "refusal":
		return "", ErrRefused
	case envelope.Subtype != "success" || envelope.IsError || envelope.Answer == nil:
		return "", fmt.Errorf("%w: it ended in %q without one", ErrGarbled, m.quote(envelope.Subtype))
	}
	return string(envelope.Answer), nil
}
