package surface

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A fileText is a string in a manifest.
type fileText struct {
	file *files.File
	text string
}

// understand records that these strings of a manifest have become an entry point.
func (f *finder) understand(s scope, texts ...string) {
	for _, text := range texts {
		f.understood[fileText{s.file, text}] = true
	}
}

// unknownKeys looks through the manifests that a host loads for commands that no reader
// here took. Hosts add keys faster than we learn them, so each is followed and named.
func (f *finder) unknownKeys() {
	for _, s := range f.opened {
		if s.role == ledger.Runtime && !isActionFile(path.Base(s.file.File)) {
			s.stray = true
			f.commandsIn(s, "", f.peek(s.file), nil)
		}
	}
}

// commandsIn is given the "args" beside n, which belong to it if it names a program.
func (f *finder) commandsIn(s scope, key string, n, args *data.Node) {
	if n.Kind() < data.String || holdsNoCommand(key) || hasReader(s.file.File, key) || n.Kind() >= data.List && !f.first(s, n, "unknown keys") {
		return
	}
	for _, field := range n.Fields() {
		f.commandsIn(s, field.Key, field.Value, n.Get("args"))
	}
	for _, item := range n.Items() {
		if item.Kind() >= data.List {
			f.commandsIn(s, key, item, nil)
		}
	}
	words := n.Strings()
	if len(words) == 0 || n.Kind() != data.String && n.Kind() != data.List || f.understood[fileText{s.file, words[0]}] ||
		!namesCommand(key) && !isCommandLine(strings.Join(words, " ")) && !slices.ContainsFunc(words, isCommandLine) &&
			(!strings.HasSuffix(strings.ToLower(key), "commands") || !slices.ContainsFunc(words, hasArguments)) {
		return
	}
	if namesCommand(key) {
		words = slices.Concat(words, args.Strings())
	}
	f.spawn(s, Entry{Kind: UnknownEntry, Name: key, Line: n.Line()}, words)
	keep(f, s, &f.set.Faults, Fault{
		Site: s.at(n.Line()), Subject: "unknown key " + key, Minor: true,
		Reason: "a key that we know of no host to read holds a command, which was followed as if it ran",
	})
}

// holdsNoCommand knows the keys whose values are words for a reader, patterns, or the parts of a known command.
func holdsNoCommand(key string) bool {
	return oneOf(strings.ToLower(strings.Trim(key, "_$/#")), "description", "comment", "name", "title", "keywords", "tags", "prompt", "template", "content",
		"statusmessage", "matcher", "if", "args", "env", "environment", "permissions", "permission", "excludedcommands", "userconfig", "user_config",
		"interface")
}

// hasReader knows the lists whose commands are put together from parts, so that no string of theirs is one.
func hasReader(file, key string) bool {
	return key == "tasks" && (path.Base(file) == "tasks.json" || path.Ext(file) == ".code-workspace") || key == "packages" && path.Base(file) == "server.json"
}

func namesCommand(key string) bool {
	key = strings.ToLower(key)
	return oneOf(key, "run", "exec", "program", "script", "cmd") || strings.HasSuffix(key, "command") || strings.HasSuffix(key, "helper")
}

// hasArguments tells a command for a shell from one for the model, which is a name or the path of a page.
func hasArguments(text string) bool {
	return strings.Contains(text, " ") && strings.IndexAny(text, "/.") != 0 && text[0] >= 'a'
}

// isCommandLine reports whether a text starts an interpreter, a download or a file of the plugin's, or is written in shell.
func isCommandLine(text string) bool {
	first, rest, _ := strings.Cut(strings.TrimLeft(text, "! "), " ")
	if strings.Contains(text, "$(") || containsAny(text, "| sh", "| bash", "|sh", "|bash") || strings.Contains(rest, " && ") && strings.Contains(" "+rest, " -") {
		return true
	}
	starts := oneOf(first, "curl", "wget", "npx", "uvx", "bunx", "docker") || syntax.Named(path.Base(first)) != "" && first == strings.ToLower(first)
	next, _, _ := strings.Cut(rest, " ")
	isOwnFile := strings.HasPrefix(first, "./") || strings.Contains(first, "PLUGIN_ROOT}")
	return isOwnFile && strings.HasPrefix(next, "-") || starts && strings.ContainsAny(next, "-./@")
}
