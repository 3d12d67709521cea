package manifest

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/host"
)

func servers(root *data.Node) []Entry {
	var entries []Entry
	for _, keys := range [][]string{{"mcpServers"}, {"servers"}, {"mcp_servers"}, {"mcp"}, {"mcp", "servers"}, {}} {
		for _, f := range root.Get(keys...).Fields() {
			if slices.ContainsFunc([]string{"command", "url", "httpUrl", "serverUrl"}, func(key string) bool { return len(f.Value.Get(key).Strings()) > 0 }) {
				entries = append(entries, server(f, append(slices.Clone(keys), f.Key)))
			}
		}
	}
	return entries
}

// server reads one. A package or repository that it runs is its source; with any
// other the entry is all there is, and vetting that says what else it would fetch.
func server(f data.Field, keys []string) Entry {
	e := Entry{Name: f.Key, Line: f.Line, Keys: keys, As: "mcp", Whole: data.WriteJSON(object{"mcpServers": object{f.Key: plain(f.Value)}})}
	e.Declares, e.Pin = e.Whole+"\n", digest(e.Whole)
	e.words = slices.Concat(f.Value.Get("command").Strings(), f.Value.Get("args").Strings())
	// A setting could point the runner at another registry than the one we would read.
	for _, key := range []string{"env", "environment"} {
		for name := range f.Value.Get(key).StringMap() {
			if name = strings.ToLower(name); strings.Contains(name, "registry") || strings.HasPrefix(name, "npm_") {
				return e
			}
		}
	}
	runner, spec := packageRun(e.words)
	address, commit := cutLast(spec, "#")
	if runner == "uvx" {
		address, commit = cutLast(spec, "@")
	}
	switch {
	case strings.HasPrefix(spec, "git+") || strings.HasPrefix(spec, "github:"):
		e.Source = host.Source{Type: "url", URL: strings.TrimPrefix(strings.TrimPrefix(address, "git+"), "github:"), SHA: commit}
		e.pinCommit()
	case runner == "npx" && spec != "" && !strings.ContainsAny(spec[:1], "./$~") && !strings.Contains(spec, ":"):
		e.Source = host.Source{Type: "npm", Package: spec}
		e.pinPackage()
	default:
		return e
	}
	e.words = nil
	return e
}

// packageRun returns what a plain npx or uvx command line runs, or "" for any other.
func packageRun(words []string) (runner, spec string) {
	if len(words) > 2 && strings.EqualFold(words[0], "cmd") && strings.EqualFold(words[1], "/c") {
		words = words[2:]
	}
	if len(words) < 2 {
		return "", ""
	}
	switch runner = strings.TrimSuffix(path.Base(words[0]), ".cmd"); runner {
	case "npx", "bunx":
		runner = "npx"
	case "uvx":
	default:
		return "", ""
	}
	for i, word := range words[1:] {
		// After --from and its value, a flag is still the runner's, and could add a package.
		if rest := words[i+2:]; words[i] == "--from" && len(rest) > 0 && strings.HasPrefix(rest[0], "-") {
			break
		}
		if !strings.HasPrefix(word, "-") {
			return runner, word
		}
		if !slices.Contains([]string{"-y", "--yes", "-q", "--quiet", "--from"}, word) {
			break
		}
	}
	return "", ""
}

func cutLast(text, mark string) (before, after string) {
	if at := strings.LastIndex(text, mark); at >= 0 {
		return text[:at], text[at+len(mark):]
	}
	return text, ""
}
