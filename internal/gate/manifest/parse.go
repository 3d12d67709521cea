package manifest

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"trustwarden/internal/files/data"
	"trustwarden/internal/record"
)

// KindOf returns the kind of manifest that a path holds, or "". Case does not
// count, since it does not on macOS or Windows.
func KindOf(file string) Kind {
	if isSkillPage(file) {
		return Skill
	}
	file = strings.ToLower(file)
	dir, base := path.Dir(file), path.Base(file)
	isYAML := data.FormatOf(file) == data.YAML
	switch {
	case file == record.Name:
		return Record
	case dir == ".github/workflows" && isYAML:
		return Action
	case base == "action.yml" || base == "action.yaml":
		return Action
	case base == "marketplace.json":
		return Plugin
	case base == "skills-lock.json":
		return Skill
	}
	if slices.Contains(strings.Fields(".mcp.json mcp.json mcp_config.json claude_desktop_config.json opencode.json opencode.jsonc"), base) ||
		slices.Contains([]string{".gemini/settings.json", ".codex/config.toml"}, path.Base(dir)+"/"+base) {
		return Server
	}
	return ""
}

// isSample reports whether a manifest lies where no host looks by itself.
func isSample(file string) bool {
	folders := strings.Split(strings.ToLower(path.Dir(file)), "/")
	if at := slices.Index(folders, "skills"); at >= 0 && isSkillPage(file) { // a skill may have any name
		folders = folders[:at]
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		return folder == "testdata" || folder == "fixtures" || folder == "__fixtures__" || folder == "node_modules"
	})
}

// formatOf returns the syntax of a manifest.
func formatOf(file string) data.Format {
	if KindOf(file) == Record {
		return data.TOML
	}
	return data.FormatOf(file)
}

// Parse returns the entries of a manifest, or else the one that says it is broken.
func Parse(file, text string) []Entry {
	if isSkillPage(file) {
		return []Entry{skillFolder(file)}
	}
	doc, err := data.Parse(formatOf(file), text)
	switch {
	case err != nil:
		return broken(file, err)
	case !utf8.ValidString(text): // two entries that differ only there would compare as one
		return broken(file, errors.New("is not UTF-8"))
	case len(doc.Duplicates) > 0: // what a person reads in the diff may not be what a host takes
		return broken(file, &data.Error{Line: doc.Duplicates[0].Line, Reason: "gives a key twice"})
	case len(doc.More) > 0:
		return broken(file, errors.New("holds more than one document"))
	case KindOf(file) == Record:
		if _, err := record.Parse(file, []byte(text)); err != nil {
			return []Entry{{Kind: Broken, Name: file, File: file, Fault: err.Error()}}
		}
	}
	return read(file, doc.Root, text)
}

// Restore returns the entry whose Whole is given.
func Restore(file, whole string) (Entry, error) {
	if isSkillPage(file) {
		return skillFolder(file), nil
	}
	doc, err := data.Parse(data.JSON, whole)
	if err != nil {
		return Entry{}, err
	}
	entries := read(file, doc.Root, whole)
	if len(entries) != 1 || entries[0].Kind == Broken {
		return Entry{}, errors.New("is not one entry of that manifest")
	}
	return entries[0], nil
}

func read(file string, root *data.Node, text string) []Entry {
	kind := KindOf(file)
	if root != nil && root.Kind() != data.Map {
		return broken(file, errors.New("is not a map"))
	}
	var entries []Entry
	var err error
	switch kind {
	case Plugin:
		entries, err = plugins(file, root, text)
	case Server:
		entries = servers(root)
	case Skill:
		entries, err = skills(file, root)
	case Record:
		entries = records(root)
	case Action:
		entries = actions(root)
	}
	if err != nil {
		return broken(file, err)
	}
	count := map[string]int{}
	for _, e := range entries {
		count[e.Name]++
	}
	for i := range entries {
		e := &entries[i]
		if e.Kind, e.File = kind, file; count[e.Name] > 1 && (kind == Plugin || kind == Server) {
			e.Fault = "the manifest lists that name more than once"
		}
	}
	return entries
}

func broken(file string, err error) []Entry {
	e := Entry{Kind: Broken, Name: file, File: file, Fault: fmt.Sprintf("the manifest %v", err)}
	if at, ok := errors.AsType[*data.Error](err); ok {
		e.Line = at.Line
	}
	return []Entry{e}
}
