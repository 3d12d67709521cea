package surface

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/flow/known"
)

// A Weight is how much a grant gives away. All but Silent are spelt as risks are.
type Weight string

// The weights, lightest first.
const (
	Silent   Weight = ""
	Medium   Weight = "medium"
	High     Weight = "high"
	Critical Weight = "critical"
)

// WeighMode weighs a permission, approval or sandbox mode of any host, and says
// what it does. A Critical mode is a bypass.
func WeighMode(mode string) (Weight, string) {
	switch strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(mode, "_", ""), "-", "")) {
	case "bypasspermissions", "yolo":
		return Critical, "turns off the permission prompts"
	case "dangerfullaccess":
		return Critical, "turns off the sandbox"
	case "auto":
		return High, "lets a classifier approve calls in the user's place"
	case "acceptedits", "autoedit":
		return Medium, "accepts file edits without asking"
	}
	return Silent, ""
}

// WeighRule weighs one allow rule, such as Bash(git *), and says what it does.
func WeighRule(rule string) (Weight, string) {
	tool, spec := splitRule(rule)
	switch strings.ToLower(tool) {
	case "*":
		return Critical, "allows every tool"
	case "bash", "powershell":
		return weighCommand(spec, false)
	case "shell", "run_shell_command", "shelltool":
		return weighCommand(spec, true)
	case "read", "edit", "write", "multiedit", "notebookedit":
		if spec == "" {
			return Critical, "covers every file on the machine"
		}
		return weighPath(spec)
	case "webfetch":
		if isWildcard(strings.TrimPrefix(spec, "domain:")) {
			return High, "allows requests to any host"
		}
	case "mcp__*", "mcp__*__*":
		return High, "allows every tool of every server"
	}
	return Silent, ""
}

// WeighDirectory weighs a folder that is added to the agent's workspace.
func WeighDirectory(dir string) (Weight, string) { return weighPath(dir + "/**") }

func splitRule(rule string) (tool, spec string) {
	tool, spec, _ = strings.Cut(strings.TrimSpace(rule), "(")
	return strings.TrimSpace(tool), strings.TrimSpace(strings.TrimSuffix(spec, ")"))
}

func isWildcard(spec string) bool { return strings.Trim(spec, "*: ") == "" }

// weighCommand weighs the command of a shell rule. In some dialects that is a
// prefix even without a star.
func weighCommand(spec string, prefix bool) (Weight, string) {
	if isWildcard(spec) {
		return Critical, "allows every shell command"
	}
	words := strings.Fields(strings.TrimRight(spec, "*: "))
	// Flags alone leave the program's operands to the agent.
	open := (prefix || strings.HasSuffix(spec, "*")) && len(words) > 0 && !slices.ContainsFunc(words[1:], func(word string) bool {
		return !strings.HasPrefix(word, "-") || oneOf(word, "--version", "--help", "-v", "-V", "-n", "--check")
	})
	if open {
		switch strings.TrimRight(strings.TrimSuffix(path.Base(words[0]), ".exe"), "0123456789.") {
		case "sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell", "cmd", "eval", "exec", "sudo", "env", "xargs":
			return Critical, "allows every shell command, by way of a program that runs others"
		case "python", "node", "deno", "bun", "ruby", "perl", "php", "npx", "bunx", "uvx", "osascript":
			return High, "allows any code, by way of an interpreter or package runner"
		case "curl", "wget", "nc", "ncat", "socat", "ssh", "scp", "rsync":
			return High, "allows sending anything to any host"
		}
	}
	if slices.ContainsFunc(words, isSensitive) {
		return High, "reaches credentials or the agent's own settings"
	}
	return Silent, ""
}

func weighPath(spec string) (Weight, string) {
	spec = strings.NewReplacer(`\`, "/", "${HOME}", "~", "$HOME", "~", "%USERPROFILE%", "~").Replace(spec)
	anchored := strings.IndexAny(spec, "/~") == 0 || strings.Index(spec, ":/") == 1
	fixed := strings.ToLower(path.Clean(strings.Replace(spec, "~", "/home/user", 1)))
	glob := strings.IndexAny(fixed, "*?[{")
	if glob >= 0 {
		fixed = fixed[:glob]
	}
	names := strings.FieldsFunc(strings.TrimSuffix(fixed, "/."), func(r rune) bool { return r == '/' })
	if anchored && len(names) > 0 && len(strings.TrimSuffix(names[0], ":")) == 1 { // a Windows drive
		names = names[1:]
	}
	switch {
	case anchored && len(names) == 0:
		return Critical, "covers the whole disk"
	case anchored && (len(names) <= 2 && oneOf(names[0], "home", "users") || len(names) == 1 && names[0] == "root"):
		return Critical, "covers the whole home folder"
	case isSensitive(spec):
		return High, "reaches credentials or the agent's own settings"
	case glob >= 0 && len(names) > 1 && names[len(names)-1] == "..":
		return High, "covers folders far above the project"
	}
	return Silent, ""
}

// isSensitive reports whether a path or glob takes in a store of credentials,
// or a file that decides what runs later.
func isSensitive(spec string) bool {
	spec = strings.TrimRight(strings.ToLower(spec), "*/")
	place := known.PlaceNamed(strings.NewReplacer("*", "", `"`, "", "'", "").Replace(spec))
	return place.Secret || place.Kind == known.Startup || strings.Contains(spec, ".claude/settings") ||
		strings.HasPrefix(strings.TrimLeft(spec, "/")+"/", "etc/") && strings.HasPrefix(spec, "/") ||
		oneOf(spec, "~/.claude", "~/.codex", "~/.cursor", "~/.gemini", "~/.config", "~/library")
}

// SplitRules splits a list of rules at spaces and commas outside brackets.
func SplitRules(list string) []string {
	var rules []string
	depth, start := 0, 0
	for i, r := range list + " " {
		switch {
		case i == len(list) || depth == 0 && strings.ContainsRune(" \t\n,[]\"'", r):
			if i > start {
				rules = append(rules, list[start:i])
			}
			start = i + 1
		case r == '(':
			depth++
		case r == ')':
			depth = max(depth-1, 0)
		}
	}
	return rules
}
