package manifest

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/host"
	"trustwarden/internal/record"
	"trustwarden/internal/source/tree"
)

// skills reads skills-lock.json, which seldom names a commit, but holds a hash of each skill's files.
func skills(file string, root *data.Node) ([]Entry, error) {
	if root.Get("skills").Kind() != data.Map {
		return nil, errors.New("has no map of skills")
	}
	var entries []Entry
	for _, f := range root.Get("skills").Fields() {
		text := func(key string) string { return f.Value.Get(key).Text() }
		e := Entry{
			Name: f.Key, Line: f.Line, Keys: []string{"skills", f.Key}, As: "skill",
			Whole:  data.WriteJSON(object{"skills": object{f.Key: plain(f.Value)}}),
			Source: host.Source{Type: "git-subdir", URL: cmp.Or(text("sourceUrl"), text("source")), Path: text("skillPath"), Ref: text("ref")},
		}
		if strings.EqualFold(path.Base(e.Source.Path), "SKILL.md") {
			e.Source.Path = path.Dir(e.Source.Path)
		}
		switch {
		case text("sourceType") == "local":
			e.inFolder(path.Dir(file), text("source"))
		case tree.IsSHA256(text("computedHash")) && !tree.IsSHA1(text("ref")):
			e.ContentHash, e.Pin = text("computedHash"), "sha256:"+text("computedHash")
		default:
			e.Source.SHA = text("ref")
			e.pinCommit()
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// records reads the pins of trustwarden.lock. Readings are no part of a pin.
func records(root *data.Node) []Entry {
	var entries []Entry
	for _, n := range root.Get("extension").Items() {
		text := func(key string) string { return n.Get(key).Text() }
		source := text("source")
		// These pin nothing that could be fetched. They carry readings, for something still held
		// or for what is in this repository, or the digests of what was pasted or adopted as it lay.
		if of := (record.Entry{Source: source}); text("verdict") == "HOLD" && len(n.Get("reading").Items()) > 0 || of.IsOurs() || !of.HasUpstream() {
			continue
		}
		pin := object{}
		for _, key := range []string{"name", "kind", "source", "path", "commit", "package", "declares"} {
			if text(key) != "" {
				pin[key] = text(key)
			}
		}
		e := Entry{
			Name: text("name"), Line: n.Line(), Whole: data.WriteJSON(object{"extension": []any{pin}}),
			Pin: text("commit"), Declares: text("declares"), As: text("kind"),
		}
		_, e.Marketplace = cutLast(text("listing"), "@")
		sum, isArchive := strings.CutPrefix(e.Pin, "sha256:")
		switch name, isPackage := strings.CutPrefix(source, "npm:"); {
		case isPackage:
			_, version := cutLast(text("package"), "@")
			e.Source = host.Source{Type: "npm", Package: name, Version: version}
		case strings.HasPrefix(source, "pypi:"):
			e.Source = host.Source{Type: Python, Package: "pypi:" + text("package")}
		case isArchive:
			e.Source = host.Source{Type: "archive", URL: source, SHA: sum}
		case strings.HasPrefix(source, "."):
			e.Fault = "its source is a path that no commit of this repository holds"
		default:
			e.Source = host.Source{Type: "git-subdir", URL: source, Path: text("path"), SHA: e.Pin}
		}
		entries = append(entries, e)
	}
	return entries
}
