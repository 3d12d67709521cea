package reviewer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
)

const (
	anthropicAPI   = "https://api.anthropic.com"
	openAIAPI      = "https://api.openai.com/v1"
	oauthBeta      = "oauth-2025-04-20"
	federationBeta = "oidc-federation-2026-04-01"
)

func (m *Model) endpoint() string {
	if m.Backend == policy.OpenAI {
		return cmp.Or(m.Endpoint, openAIAPI)
	}
	return cmp.Or(m.Endpoint, anthropicAPI)
}

func (m *Model) askAnthropic(ctx context.Context, q Question) (string, error) {
	var reply struct {
		Content    []struct{ Type, Text string }
		StopReason string `json:"stop_reason"`
		Usage      struct {
			Input   int `json:"input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
			Cached  int `json:"cache_read_input_tokens"`
		}
	}
	err := m.asAnthropicUser(ctx, func(headers map[string]string) error {
		headers["Anthropic-Version"] = "2023-06-01"
		return m.exchange(ctx, m.endpoint()+"/v1/messages", headers, object{
			"model": m.Model, "max_tokens": m.MaxTokens, "system": q.System,
			"messages":      []object{{"role": "user", "content": q.Text}},
			"output_config": object{"format": object{"type": "json_schema", "schema": json.RawMessage(q.Schema)}},
		}, &reply)
	})
	if err != nil {
		return "", err
	}
	if err := checkWhole(q, reply.Usage.Input+reply.Usage.Written+reply.Usage.Cached); err != nil {
		return "", err
	}
	switch reply.StopReason {
	case "end_turn":
	case "refusal":
		return "", errRefused
	case "max_tokens", "model_context_window_exceeded":
		return "", errCutOff
	default:
		return "", fmt.Errorf("%w: it stopped with %q", errGarbled, m.quote(reply.StopReason))
	}
	var answer strings.Builder
	for _, block := range reply.Content {
		if block.Type == "text" {
			answer.WriteString(block.Text)
		}
	}
	return answer.String(), nil
}

// asAnthropicUser calls send with the headers that sign a request in: with a
// federated token if federation is set up, and else with a key.
func (m *Model) asAnthropicUser(ctx context.Context, send func(headers map[string]string) error) error {
	if m.KeyEnv != "" || os.Getenv("ANTHROPIC_FEDERATION_RULE_ID") == "" {
		name := cmp.Or(m.KeyEnv, "ANTHROPIC_API_KEY")
		key := m.hide(strings.TrimSpace(os.Getenv(name)))
		if key == "" {
			return missingKey(name)
		}
		return send(map[string]string{"X-Api-Key": key})
	}
	rejected := ""
	for {
		token, err := m.federatedToken(ctx, rejected)
		if err != nil {
			return err
		}
		err = send(map[string]string{"Authorization": "Bearer " + token, "Anthropic-Beta": oauthBeta})
		// A token can run out between two tries of one request.
		if refusal, ok := errors.AsType[*statusError](err); !ok || refusal.status != http.StatusUnauthorized || rejected != "" {
			return err
		}
		rejected = token
	}
}

// federatedToken trades the workflow's identity for a token that lasts minutes.
func (m *Model) federatedToken(ctx context.Context, rejected string) (string, error) {
	m.signIn.Lock()
	defer m.signIn.Unlock()
	if m.token != rejected && time.Now().Before(m.renewAt) {
		return m.token, nil
	}
	identity, err := m.workflowIdentity(ctx)
	if err != nil {
		return "", err
	}
	request := object{"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion": identity}
	for _, key := range []string{"federation_rule_id", "organization_id", "service_account_id", "workspace_id"} {
		if value := os.Getenv("ANTHROPIC_" + strings.ToUpper(key)); value != "" {
			request[key] = value
		}
	}
	var reply struct {
		Token   string `json:"access_token"`
		Seconds int32  `json:"expires_in"`
	}
	err = m.exchange(ctx, m.endpoint()+"/v1/oauth/token", map[string]string{"Anthropic-Beta": oauthBeta + "," + federationBeta}, request, &reply)
	if err != nil || reply.Token == "" {
		return "", problem.New(problem.Unfinished, "the reviewer has no credential: the workflow's identity was not accepted: %w", cmp.Or(err, errGarbled)).
			WithHint("check the federation rule, and the ANTHROPIC_ variables that name it")
	}
	m.token, m.renewAt = m.hide(reply.Token), time.Now().Add(time.Duration(reply.Seconds)*time.Second*3/4)
	return m.token, nil
}

// workflowIdentity asks the runner for a new OIDC token each time, since one lasts only minutes.
func (m *Model) workflowIdentity(ctx context.Context) (string, error) {
	address, err := url.Parse(os.Getenv("ACTIONS_ID_TOKEN_REQUEST_URL"))
	bearer := m.hide(os.Getenv("ACTIONS_ID_TOKEN_REQUEST_TOKEN"))
	if err != nil || address.Host == "" || bearer == "" {
		return "", problem.New(problem.Unfinished, "the reviewer has no credential: this job has no OIDC identity").
			WithHint("give the job the permission id-token: write; a pull request from a fork never has it")
	}
	query := address.Query()
	query.Set("audience", anthropicAPI)
	address.RawQuery = query.Encode()
	var reply struct{ Value string }
	if err := m.exchange(ctx, address.String(), map[string]string{"Authorization": "Bearer " + bearer}, nil, &reply); err != nil {
		return "", fmt.Errorf("the reviewer has no credential: %w", err)
	}
	return m.hide(reply.Value), nil
}
