package reviewer

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

func (m *Model) askOpenAI(ctx context.Context, q Question) (string, error) {
	// Another endpoint gets a key only if the policy names one: OpenAI's is not its own.
	headers, keyEnv := map[string]string{}, m.KeyEnv
	if keyEnv == "" && m.endpoint() == openAIAPI {
		keyEnv = "OPENAI_API_KEY"
	}
	if keyEnv != "" {
		key := m.hide(strings.TrimSpace(os.Getenv(keyEnv)))
		if key == "" {
			return "", missingKey(keyEnv)
		}
		headers["Authorization"] = "Bearer " + key
	}
	var reply struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
		Usage struct {
			Prompt int `json:"prompt_tokens"`
		}
	}
	err := m.exchange(ctx, m.endpoint()+"/chat/completions", headers, object{
		"model": m.Model, "max_completion_tokens": m.MaxTokens,
		"messages":        []object{{"role": "system", "content": q.System}, {"role": "user", "content": q.Text}},
		"response_format": object{"type": "json_schema", "json_schema": object{"name": "review", "strict": true, "schema": json.RawMessage(q.Schema)}},
	}, &reply)
	if err != nil {
		return "", err
	}
	if err := checkWhole(q, reply.Usage.Prompt); err != nil {
		return "", err
	}
	if len(reply.Choices) != 1 {
		return "", errGarbled
	}
	switch choice := reply.Choices[0]; {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		return "", errRefused
	case choice.FinishReason == "length":
		return "", errCutOff
	case choice.FinishReason != "stop":
		return "", fmt.Errorf("%w: it stopped with %q", errGarbled, m.quote(choice.FinishReason))
	default:
		return choice.Message.Content, nil
	}
}
