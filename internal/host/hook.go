package host

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/files/data"
	"trustwarden/internal/files/match"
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
	return compact(h.settings(command, timeout))
}

// Deny returns the JSON that stops the call, when the hook prints it and exits 0.
func (h *Hook) Deny(reason string) string { return compact(h.deny(reason)) }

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

// MarshalJSON keeps the order of an object that stands in a list.
func (o object) MarshalJSON() ([]byte, error) { return []byte(compact(o)), nil }

// Spelt returns a function that is [Machine.PlaceOf] by the spelling of a clean path alone: it does not look at the disk.
func (m Machine) Spelt() func(path string) (Place, bool) {
	m.Project = m.Home // or its repository would be looked for
	places := m.written("")
	slices.SortStableFunc(places, func(a, b Place) int { return strings.Compare(b.Scope, a.Scope) })
	return func(path string) (Place, bool) {
		folded := strings.ToLower(path)
		for _, p := range places {
			if !strings.Contains(folded, strings.ToLower(filepath.Base(p.Path))) {
				continue
			}
			if found, rest, ok := cutPattern(path, p.Path); ok && (rest == 0 || p.Holds != OfServers) {
				p.Path = found
				return p, true
			}
		}
		return Place{}, false
	}
}

// ServersIn returns an install for each server that the text of a host's file declares, at any depth.
func ServersIn(file, text string) ([]Install, error) {
	format := data.JSON
	if strings.EqualFold(filepath.Ext(file), ".toml") {
		format = data.TOML
	}
	if text = data.Decode(text); strings.TrimSpace(text) == "" {
		return nil, nil
	}
	doc, err := data.Parse(format, text)
	var installs []Install
	var walk func(n *data.Node, holds bool)
	walk = func(n *data.Node, holds bool) {
		for _, f := range n.Fields() {
			if holds && isServer(f.Value) {
				in := declare(readServer(f.Key, f.Value))
				in.Installer = "a block of config"
				installs = append(installs, in)
			} else {
				walk(f.Value, match.Among(f.Key, "mcpServers servers mcp mcp_servers"))
			}
		}
	}
	walk(doc.Root, strings.HasSuffix(strings.ToLower(file), "mcp.json")) // that may leave the wrapper out
	return installs, err
}

var claudeHook = Hook{
	File:  "~/.claude/settings.json",
	sends: func(event *data.Node) bool { return isEvent(event, "PreToolUse") },
	settings: func(command string, timeout time.Duration) object {
		return matched("PreToolUse", "Bash|PowerShell|Monitor|Write|Edit|MultiEdit", command, seconds(timeout))
	},
	deny: deniedBeforeUse,
}

var codexHook = Hook{
	File:  "~/.codex/hooks.json",
	Then:  "trust the hook with /hooks in Codex, which skips it without a word until you do",
	sends: func(event *data.Node) bool { return isEvent(event, "PreToolUse") },
	settings: func(command string, timeout time.Duration) object {
		return matched("PreToolUse", "Bash", command, seconds(timeout))
	},
	deny: deniedBeforeUse,
}

// With failClosed, Cursor takes silence for a failure, and only "allow" would let a command run.
var cursorHook = Hook{
	File: "~/.cursor/hooks.json",
	sends: func(event *data.Node) bool {
		return isEvent(event, "beforeShellExecution") || isEvent(event, "preToolUse")
	},
	settings: func(command string, timeout time.Duration) object {
		return object{{"version", 1}, {"hooks", object{{"beforeShellExecution", []object{{{"command", command}, {"timeout", seconds(timeout)}}}}}}}
	},
	// Some releases give the model the user's message, and not its own.
	deny: func(reason string) object {
		return object{{"permission", "deny"}, {"user_message", reason}, {"agent_message", reason}}
	},
}

var geminiHook = Hook{
	File:  "~/.gemini/settings.json",
	sends: func(event *data.Node) bool { return isEvent(event, "BeforeTool") },
	settings: func(command string, timeout time.Duration) object {
		return matched("BeforeTool", "^(run_shell_command|write_file|replace)$", command, timeout.Milliseconds())
	},
	deny: func(reason string) object { return object{{"decision", "deny"}, {"reason", reason}} },
}

var copilotHook = Hook{
	File:  "~/.copilot/hooks/trustwarden.json",
	sends: func(event *data.Node) bool { return event.Get("toolName") != nil && event.Get("toolResult") == nil },
	settings: func(command string, timeout time.Duration) object {
		handler := object{{"type", "command"}, {"command", command}, {"timeoutSec", seconds(timeout)}}
		return object{{"version", 1}, {"hooks", object{{"preToolUse", []object{handler}}}}}
	},
	deny: decided,
}
