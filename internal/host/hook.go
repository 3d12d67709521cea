package host

import (
	"time"

	"trustwarden/internal/files/data"
)

// A Hook is how a host asks a program about a tool call, before it makes it.
type Hook struct {
	File string // the user's file that takes its settings
	Then string // what else the user must do before it runs, or ""

	sends    func(event *data.Node) bool
	settings func(command string, timeout time.Duration) object
	deny     func(reason string) object
}

// Settings returns the JSON that has the host run command before each call of interest.
func (h *Hook) Settings(command string, timeout time.Duration) string {
	return data.WriteJSON(h.settings(command, timeout))
}

// Deny returns the JSON that stops the call, when the hook prints it and exits 0.
func (h *Hook) Deny(reason string) string { return data.WriteJSON(h.deny(reason)) }

// Hooked lists the hosts that have a [Hook].
func Hooked() (names []string) {
	for _, h := range all() {
		if h.Hook != nil {
			names = append(names, h.Name)
		}
	}
	return names
}

// Sender returns the host whose protocol an event is in, or nil.
func Sender(event *data.Node) *Host {
	for _, h := range all() {
		if h.Hook != nil && h.Hook.sends(event) {
			return h
		}
	}
	return nil
}

func isEvent(event *data.Node, name string) bool { return event.Get("hook_event_name").Text() == name }

// matched is the layout of Claude Code's settings, which Codex and Gemini CLI took over.
func matched(event, tools, command string, timeout int64) object {
	handler := object{{"type", "command"}, {"command", command}, {"timeout", timeout}}
	return object{{"hooks", object{{event, []object{{{"matcher", tools}, {"hooks", []object{handler}}}}}}}}
}

func seconds(d time.Duration) int64 { return int64(d / time.Second) }

func decided(reason string) object {
	return object{{"permissionDecision", "deny"}, {"permissionDecisionReason", reason}}
}

func deniedBeforeUse(reason string) object {
	return object{{"hookSpecificOutput", append(object{{"hookEventName", "PreToolUse"}}, decided(reason)...)}}
}
