package lint

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"trustwarden/internal/home"
)

const hookType = "tool_post_invoke"

type object = map[string]any

type plugin struct{ *Linter }

// describe leaves the conditions out. We apply them ourselves, so that a call that they skip is in the audit log too.
func (p plugin) describe() object {
	return object{
		"name": p.Config.Name, "kind": "trustwarden.lint", "version": home.Version(), "author": "trustwarden",
		"description": "Stops unsafe code in a tool's output", "hooks": []string{hookType},
		"mode": p.Config.Mode, "priority": p.Config.Priority, "tags": []string{"security"},
	}
}

func (p plugin) configs(struct{}) any { return []object{p.describe()} }

type named struct {
	Name string `json:"name"`
}

// config answers with an empty object for a plugin that we are not, as the client expects.
func (p plugin) config(in named) any {
	if !strings.EqualFold(in.Name, p.Config.Name) {
		return object{}
	}
	return p.describe()
}

type invocation struct {
	Hook    string `json:"hook_type"`
	Plugin  string `json:"plugin_name"`
	Payload struct {
		Name   string          `json:"name"`
		Result json.RawMessage `json:"result"`
	} `json:"payload"`
	Context struct {
		Global struct {
			Request string `json:"request_id"`
			Server  string `json:"server_id"`
		} `json:"global_context"`
	} `json:"context"`
}

func (p plugin) invoke(in invocation) any {
	switch {
	case !strings.EqualFold(in.Plugin, p.Config.Name):
		return failure(in.Plugin, fmt.Errorf("this server offers only the plugin %s", p.Config.Name))
	case in.Hook != hookType:
		return failure(in.Plugin, errors.New("this plugin has only the hook "+hookType))
	case in.Payload.Result == nil:
		return failure(in.Plugin, errors.New("the payload has no result"))
	}
	r, err := p.Check(Call{Tool: in.Payload.Name, Server: in.Context.Global.Server, Request: in.Context.Global.Request, Output: string(in.Payload.Result)})
	if err != nil {
		return failure(in.Plugin, err)
	}
	result := object{"continue_processing": r.Action != Block, "metadata": object{"code_safety": r}}
	switch r.Action {
	case Block:
		result["violation"] = object{"code": "CODE_SAFETY", "reason": "unsafe code in the tool's output", "description": r.Summary(), "details": r}
	case Warn:
		if warned, ok := withWarning(in.Payload.Result, "trustwarden lint warns of this output: "+r.Summary()+"."); ok {
			result["modified_payload"] = object{"name": in.Payload.Name, "result": warned}
		}
	}
	return object{"plugin_name": in.Plugin, "result": result}
}

// withWarning adds a text to a result that has MCP's shape, since the model never sees metadata.
func withWarning(result json.RawMessage, warning string) (object, bool) {
	var (
		members map[string]json.RawMessage
		content []json.RawMessage
	)
	if json.Unmarshal(result, &members) != nil || json.Unmarshal(members["content"], &content) != nil {
		return nil, false
	}
	warned := object{}
	for key, member := range members {
		warned[key] = member
	}
	item, err := json.Marshal(object{"type": "text", "text": warning})
	warned["content"] = append(content, item)
	return warned, err == nil
}

// failed is the answer on which the gateway raises a plugin error.
type failed object

func failure(name string, err error) failed {
	return failed{"plugin_name": name, "error": object{"message": err.Error(), "plugin_name": name}}
}
