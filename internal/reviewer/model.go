package reviewer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"trustwarden/internal/files/secret"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
)

// A Question is all that the model gets.
type Question struct {
	System string
	Schema string // JSON Schema
	Text   string
}

// The ways in which a model can reply without answering.
var (
	errRefused = errors.New("the reviewer refused to answer")
	errCutOff  = errors.New("the reviewer's answer was cut off")
	errGarbled = errors.New("the reviewer's answer cannot be parsed")
)

// A Model is safe for concurrent use.
type Model struct {
	policy.Reviewer
	checkout string // no program is taken from here

	signIn  sync.Mutex
	token   string // from federation
	renewAt time.Time

	hiding  sync.Mutex
	secrets []string
}

// NewModel returns the model that a policy names. It asks nothing yet, so that a run
// with nothing to review needs no credential. checkout is a folder that a
// stranger can write to, or "".
func NewModel(r policy.Reviewer, checkout string) *Model {
	return &Model{Reviewer: r, checkout: checkout}
}

// String says where the questions go.
func (m *Model) String() string {
	switch m.Backend {
	case policy.Command:
		return "the command " + m.Command[0]
	case policy.Claude:
		return "claude -p"
	}
	return m.Model + " at " + m.endpoint()
}

// Destination says who gets the text, which for claude depends on the user's settings.
func (m *Model) Destination() string {
	if m.Backend == policy.Claude {
		return claudeService(claudeSettings()) + ", through " + m.String()
	}
	return m.String()
}

// Ask returns the answer. Neither that nor an error holds a credential of ours.
func (m *Model) Ask(ctx context.Context, q Question) (string, error) {
	ask := map[string]func(context.Context, Question) (string, error){
		policy.Anthropic: m.askAnthropic, policy.OpenAI: m.askOpenAI, policy.Claude: m.askClaude, policy.Command: m.askCommand,
	}[m.Backend]
	answer, err := ask(ctx, q)
	if err != nil {
		_, hint := problem.Describe(err)
		return "", problem.New(problem.Unfinished, "%s", m.redact(err.Error())).WithHint("%s", hint)
	}
	return m.withoutKeys(answer), nil
}

// hide notes a credential, so that nothing that echoes it is passed on.
func (m *Model) hide(value string) string {
	m.hiding.Lock()
	defer m.hiding.Unlock()
	const shortest = 4 // anything less would blank ordinary words
	if len(value) >= shortest && !slices.Contains(m.secrets, value) {
		m.secrets = append(m.secrets, value)
	}
	return value
}

func (m *Model) withoutKeys(text string) string {
	m.hiding.Lock()
	defer m.hiding.Unlock()
	for _, value := range m.secrets {
		text = strings.ReplaceAll(text, value, secret.Blank)
	}
	return text
}

func (m *Model) redact(text string) string { return secret.ByFormat(m.withoutKeys(text)) }

// quote cuts what a server or program said, after redacting, so that no half of a key is left.
func (m *Model) quote(said string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(m.redact(said)), " "))
}

func (m *Model) patience() time.Duration { return time.Duration(m.Timeout) * time.Second }

func missingKey(name string) error {
	return problem.New(problem.Unfinished, "the reviewer has no credential: %s is not set", name).
		WithHint("set it, or name another reviewer")
}
