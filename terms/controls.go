package terms

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/files/secret"
	"trustwarden/redflags"
)

// An answer turns a finding's details into controls. Values use only the types
// that encoding/json decodes to, so that those from a saved report merge alike.
//
// The details are a stranger's words, and a rule goes into the user's settings.
// So a name that could widen a rule, with a "*" or a bracket, gets no rule.
type answer func(in Input, f redflags.Finding) []Control

// answerFor is nil where the host never has a control, as for a hook. The rule's own term says so.
func answerFor(rule string) answer {
	switch rule {
	case redflags.MCPStdio.ID, redflags.MCPRemote.ID, redflags.MCPLocalURL.ID:
		return denyServer
	case redflags.SkillShell.ID:
		return disableSkillShell
	case redflags.SkillAllowedTools.ID:
		return leaveSkillToUser
	case redflags.BinOnPath.ID:
		return denyProgram
	case redflags.PermissionGrant.ID:
		return askAgain
	case redflags.NetworkExternal.ID, redflags.NetworkInternal.ID:
		return denyHost
	}
	return nil
}

// controls answers findings with those settings that the host still has.
func (h host) controls(in Input, findings []redflags.Finding, answer answer) []Control {
	var controls []Control
	for _, f := range findings {
		for _, c := range answer(in, f) {
			if h.has(c.Setting) {
				c.Finding, c.Limits = f.ID, h.byKey.Get(c.Setting).Limits
				controls = append(controls, c)
			}
		}
	}
	return controls
}

func denyServer(in Input, f redflags.Finding) []Control {
	d := f.Details
	var entries, tools []any
	if server := d["server"]; server != "" {
		plugins := pluginNames(in, d)
		for _, plugin := range plugins {
			entries = append(entries, map[string]any{"serverName": "plugin:" + plugin + ":" + server})
			tools = append(tools, "mcp__plugin_"+toolName(plugin)+"_"+toolName(server))
		}
		if len(plugins) == 0 {
			tools = append(tools, "mcp__"+toolName(server))
			// A name outside this set makes the host reject the entry.
			if toolName(server) == server {
				entries = append(entries, map[string]any{"serverName": server})
			}
		}
	}
	if url := d["url"]; url != "" && literal(url) {
		entries = append(entries, map[string]any{"serverUrl": url})
	}
	var argv []any
	if literal(d["command"]) && json.Unmarshal([]byte(d["command"]), &argv) == nil && len(argv) > 0 {
		entries = append(entries, map[string]any{"serverCommand": argv})
	}
	return slices.Concat(listControl("deniedMcpServers", entries...), listControl("permissions.deny", tools...))
}

// pluginNames gives both the manifest's name and the entry's: the host does
// not document which of them names a plugin's parts.
func pluginNames(in Input, d map[string]string) []string {
	if d["plugin"] == "" {
		return nil
	}
	if in.Kind != "plugin" {
		return []string{d["plugin"]}
	}
	return slices.Compact([]string{d["plugin"], in.safeName()})
}

func disableSkillShell(Input, redflags.Finding) []Control {
	return []Control{{Setting: "disableSkillShellExecution", Value: true}}
}

// leaveSkillToUser cannot take the grant away, but keeps the model from bringing it into force.
func leaveSkillToUser(in Input, f redflags.Finding) []Control {
	d := f.Details
	skill := d["skill"]
	if d["plugin"] == "" {
		overrides := map[string]any{}
		for _, name := range in.installedAs(skill, f.File) {
			if plainName(name) {
				overrides[name] = "user-invocable-only"
			}
		}
		if len(overrides) == 0 {
			return nil
		}
		return []Control{{Setting: "skillOverrides", Value: overrides}}
	}
	if !plainName(skill) {
		return nil
	}
	var rules []any
	for _, plugin := range pluginNames(in, d) {
		if plainName(plugin) {
			rules = append(rules, "Skill("+plugin+":"+strings.TrimPrefix(skill, plugin+":")+" *)")
		}
	}
	return listControl("permissions.deny", rules...)
}

func denyProgram(_ Input, f redflags.Finding) []Control {
	d := f.Details
	if !plainName(d["program"]) {
		return nil
	}
	return listControl("permissions.deny", "Bash("+d["program"]+" *)", "PowerShell("+d["program"]+" *)")
}

// askAgain relies on an ask rule beating the same allow rule. A mode or a folder has no such twin.
func askAgain(_ Input, f redflags.Finding) []Control {
	d := f.Details
	rule := d["rule"]
	tool, _, _ := strings.Cut(rule, "(")
	isTool := plainName(tool) && (tool[0] >= 'A' && tool[0] <= 'Z' || strings.HasPrefix(tool, "mcp__"))
	if !isTool || strings.Contains(rule, secret.Blank) {
		return nil
	}
	return listControl("permissions.ask", rule)
}

// denyHost has nothing for a server, which runs outside the sandbox.
func denyHost(in Input, f redflags.Finding) []Control {
	d := f.Details
	if host := d["host"]; in.Kind != "mcp" && plainName(host) && strings.Contains(host, ".") && !strings.Contains(host, ":") {
		return listControl("sandbox.network.deniedDomains", host)
	}
	return nil
}

func listControl(setting string, items ...any) []Control {
	if len(items) == 0 {
		return nil
	}
	return []Control{{Setting: setting, Value: items}}
}

// literal reports whether the host would match s as it stands, and only that.
func literal(s string) bool {
	return !strings.ContainsAny(s, "*$") && !strings.Contains(s, secret.Blank)
}

func plainName(s string) bool { return s != "" && keepOnly(s, "_-.:+", '_') == s }

// toolName spells a name as the host does inside the name of an MCP tool.
func toolName(s string) string { return keepOnly(s, "_-", '_') }

// keepOnly replaces all but ASCII letters, digits and the given punctuation.
func keepOnly(s, punctuation string, replacement rune) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune(punctuation, r) {
			return r
		}
		return replacement
	}, s)
}

// withoutRepeats keeps each rule once, tied to the first finding that it answers.
func withoutRepeats(controls []Control) []Control {
	return distinct(controls, func(c Control) any { return []any{c.Setting, c.Value} })
}

// distinct drops the items whose key, compared by content, came before.
func distinct[T any](items []T, key func(T) any) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		k := fmt.Sprintf("%#v", key(item))
		repeat := seen[k]
		seen[k] = true
		return repeat
	})
}
