package host

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/problem"
)

// A Source says where a plugin or a marketplace comes from.
type Source struct {
	// Type is Claude Code's word for it (github, url, git-subdir, npm, archive,
	// command, git, file, directory), or [Relative].
	Type string
	URL  string // a git or download address, or owner/repo
	Path string
	Ref  string
	SHA  string // a commit, or an archive's SHA-256

	Package, Version, Registry string
}

// Relative is the Type of a plugin that lives inside its marketplace.
const Relative = "relative"

func readSource(n *data.Node) Source {
	if n.Kind() == data.String {
		return Source{Type: Relative, Path: n.Text()}
	}
	text := func(key string) string { return n.Get(key).Text() }
	s := Source{
		Type: text("source"), URL: text("url"), Path: text("path"), Ref: text("ref"), SHA: text("sha"),
		Package: text("package"), Version: text("version"), Registry: text("registry"),
	}
	// Only the fields that the type reads count, or a decoy would be vetted.
	switch s.Type {
	case "github":
		s.URL = text("repo")
	case "archive":
		s.SHA = text("sha256")
	case "npm":
		s.URL = ""
	case "local": // Codex's word
		s = Source{Type: Relative, Path: s.Path}
	}
	return s
}

// An Entry is one plugin in a catalogue.
type Entry struct {
	Name   string
	Source Source
	JSON   string // the entry's own object, as written
}

// Entries returns those of a catalogue, given as text and as it was parsed. Claude
// Code takes only strict JSON with a list of plugins, and so ok is false for any other.
func Entries(text string, catalog *data.Node) (entries []Entry, ok bool) {
	var fields map[string]json.RawMessage // a map, unlike a struct, matches keys in their exact case
	var written []json.RawMessage
	items := catalog.Get("plugins").Items()
	if json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &fields) != nil ||
		json.Unmarshal(fields["plugins"], &written) != nil || len(written) != len(items) {
		return nil, false
	}
	for i, n := range items {
		entries = append(entries, Entry{Name: n.Get("name").Text(), Source: EntrySource(catalog, n), JSON: string(written[i]) + "\n"})
	}
	return entries, true
}

// FindEntry returns the entry for plugin in the text of a marketplace's
// catalogue, following renames.
func FindEntry(catalog, marketplace, plugin string) (Entry, error) {
	doc, err := data.Parse(data.JSON, catalog)
	entries, ok := Entries(catalog, doc.Root)
	if err != nil || !ok {
		return Entry{}, problem.New(problem.Unfinished, "the catalogue of %s is not valid JSON with a list of plugins", marketplace).
			WithHint("run claude plugin marketplace update %s", marketplace)
	}
	const maxRenames = 16
	name := plugin
	for range maxRenames {
		found := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Name != name })
		if len(found) > 1 {
			return Entry{}, problem.New(problem.Unfinished, "%s lists %s more than once", marketplace, name).WithHint("vet the marketplace's repository")
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if name = doc.Root.Get("renames", name).Text(); name == "" {
			break
		}
	}
	return Entry{}, problem.New(problem.Misuse, "%s has no plugin called %s", marketplace, plugin).WithHint("%s", suggest(entries, marketplace, plugin))
}

// EntrySource returns where an entry of a catalogue comes from, as Claude Code reads it.
func EntrySource(catalog, entry *data.Node) Source {
	s := readSource(entry.Get("source"))
	switch {
	case s.Type == Relative && !strings.HasPrefix(s.Path, "./") && s.Path != ".":
		s.Path = path.Join(catalog.Get("metadata", "pluginRoot").Text(), s.Path)
	case s.Type == "url" || s.Type == "github":
		s.Path = "" // Claude Code ignores it, and installs the whole repository
	}
	return s
}

func suggest(entries []Entry, marketplace, plugin string) string {
	plugin = strings.ToLower(plugin)
	for _, e := range entries {
		if lower := strings.ToLower(e.Name); lower != "" && (strings.Contains(lower, plugin) || strings.Contains(plugin, lower)) {
			return "did you mean " + e.Name + "@" + marketplace + "?"
		}
	}
	return "check the name, or run claude plugin marketplace update " + marketplace
}
