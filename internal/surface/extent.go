package surface

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/flow/known"
)

// An Extent is what a grant puts within the agent's reach.
type Extent uint8

// The extents. Their order means nothing.
const (
	NothingWide  Extent = iota // a named command, path, host or tool
	PromptsOff                 // everything, without a prompt
	SandboxOff                 // everything, outside the sandbox
	EveryCommand               // and so whatever a shell can do
	WholeDisk                  // or the whole home folder
	AnyCode                    // by way of an interpreter
	AnyHost                    // or any local socket
	Credentials                // or the agent's own settings
	OtherFolders               // far above the project
	EveryServer                // and each of its tools
	SafeguardOff               // one check of the user's, short of the prompts themselves
	Edits                      // of the project's files
	OneMore                    // one more server, plugin, task or exception to a limit
)

// modeExtent returns the extent of a permission, approval or sandbox mode of any host, and what it does.
func modeExtent(mode string) (Extent, string) {
	switch strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(mode, "_", ""), "-", "")) {
	case "bypasspermissions", "yolo":
		return PromptsOff, "turns off the permission prompts"
	case "dangerfullaccess":
		return SandboxOff, "turns off the sandbox"
	case "auto":
		return SafeguardOff, "lets a classifier approve calls in the user's place"
	case "acceptedits", "autoedit":
		return Edits, "accepts file edits without asking"
	}
	return NothingWide, ""
}

// RuleExtent returns the extent of one allow rule, such as Bash(git *), and what it does.
func RuleExtent(rule string) (Extent, string) {
	tool, spec := splitRule(rule)
	switch strings.ToLower(tool) {
	case "*":
		return EveryCommand, "allows every tool"
	case "bash", "powershell":
		return commandExtent(spec, false)
	case "shell", "run_shell_command", "shelltool":
		return commandExtent(spec, true)
	case "read", "edit", "write", "multiedit", "notebookedit":
		if spec == "" {
			return WholeDisk, "covers every file on the machine"
		}
		return pathExtent(spec)
	case "webfetch":
		if isWildcard(strings.TrimPrefix(spec, "domain:")) {
			return AnyHost, "allows requests to any host"
		}
	case "mcp__*", "mcp__*__*":
		return EveryServer, "allows every tool of every server"
	}
	return NothingWide, ""
}

// directoryExtent is that of a folder that is added to the agent's workspace.
func directoryExtent(dir string) (Extent, string) { return pathExtent(dir + "/**") }

func splitRule(rule string) (tool, spec string) {
	tool, spec, _ = strings.Cut(strings.TrimSpace(rule), "(")
	return strings.TrimSpace(tool), strings.TrimSpace(strings.TrimSuffix(spec, ")"))
}

func isWildcard(spec string) bool { return strings.Trim(spec, "*: ") == "" }

// commandExtent is that of the command of a shell rule. In some dialects that is a
// prefix even without a star.
func commandExtent(spec string, prefix bool) (Extent, string) {
	if isWildcard(spec) {
		return EveryCommand, "allows every shell command"
	}
	words := strings.Fields(strings.TrimRight(spec, "*: "))
	// Flags alone leave the program's operands to the agent.
	open := (prefix || strings.HasSuffix(spec, "*")) && len(words) > 0 && !slices.ContainsFunc(words[1:], func(word string) bool {
		return !strings.HasPrefix(word, "-") || oneOf(word, "--version", "--help", "-v", "-V", "-n", "--check")
	})
	if open {
		switch strings.TrimRight(strings.TrimSuffix(path.Base(words[0]), ".exe"), "0123456789.") {
		case "sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell", "cmd", "eval", "exec", "sudo", "env", "xargs":
			return EveryCommand, "allows every shell command, by way of a program that runs others"
		case "python", "node", "deno", "bun", "ruby", "perl", "php", "npx", "bunx", "uvx", "osascript":
			return AnyCode, "allows any code, by way of an interpreter or package runner"
		case "curl", "wget", "nc", "ncat", "socat", "ssh", "scp", "rsync":
			return AnyHost, "allows sending anything to any host"
		}
	}
	if slices.ContainsFunc(words, isSensitive) {
		return Credentials, "reaches credentials or the agent's own settings"
	}
	return NothingWide, ""
}

func pathExtent(spec string) (Extent, string) {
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
		return WholeDisk, "covers the whole disk"
	case anchored && (len(names) <= 2 && oneOf(names[0], "home", "users") || len(names) == 1 && names[0] == "root"):
		return WholeDisk, "covers the whole home folder"
	case isSensitive(spec):
		return Credentials, "reaches credentials or the agent's own settings"
	case glob >= 0 && len(names) > 1 && names[len(names)-1] == "..":
		return OtherFolders, "covers folders far above the project"
	}
	return NothingWide, ""
}

var withoutMarks = strings.NewReplacer("*", "", `"`, "", "'", "")

// isSensitive reports whether a path or glob takes in a store of credentials,
// or a file that decides what runs later.
func isSensitive(spec string) bool {
	spec = strings.TrimRight(strings.ToLower(spec), "*/")
	place := known.PlaceNamed(withoutMarks.Replace(spec))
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
