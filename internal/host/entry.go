package host

import (
	"cmp"
	"encoding/json"
	"path"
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

// FindEntry returns the entry for plugin in the text of a marketplace's
// catalogue, following renames.
func FindEntry(catalog, marketplace, plugin string) (Entry, error) {
	catalog = strings.TrimPrefix(catalog, "\ufeff")
	doc, err := data.Parse(data.JSON, catalog)
	// A map, unlike a struct, matches keys in their exact case.
	var fields map[string]json.RawMessage
	var written []json.RawMessage
	if err == nil {
		err = cmp.Or(json.Unmarshal([]byte(catalog), &fields), json.Unmarshal(fields["plugins"], &written))
	}
	items := doc.Root.Get("plugins").Items()
	if err != nil || len(items) != len(written) {
		return Entry{}, problem.New(problem.Unfinished, "the catalogue of %s is not valid JSON with a list of plugins", marketplace).
			WithHint("run claude plugin marketplace update %s", marketplace)
	}
	const maxRenames = 16
	name := plugin
	for range maxRenames {
		var found []Entry
		for i, n := range items {
			if n.Get("name").Text() == name {
				found = append(found, Entry{Name: name, Source: EntrySource(doc.Root, n), JSON: string(written[i]) + "\n"})
			}
		}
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
	return Entry{}, problem.New(problem.Misuse, "%s has no plugin called %s", marketplace, plugin).WithHint("%s", suggest(items, marketplace, plugin))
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

func suggest(items []*data.Node, marketplace, plugin string) string {
	plugin = strings.ToLower(plugin)
	for _, n := range items {
		name := n.Get("name").Text()
		if lower := strings.ToLower(name); name != "" && (strings.Contains(lower, plugin) || strings.Contains(plugin, lower)) {
			return "did you mean " + name + "@" + marketplace + "?"
		}
	}
	return "check the name, or run claude plugin marketplace update " + marketplace
}
