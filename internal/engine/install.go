package engine

import (
	"path"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/host"
	"trustwarden/internal/source"
	"trustwarden/ledger"
	"trustwarden/terms"
)

// installOrigin gathers what the pin recipe needs to know.
func installOrigin(c *source.Candidate, e *evidence.Evidence) terms.Origin {
	o := terms.Origin{URL: e.Redactor.Redact(c.URL), Local: c.Local, Path: c.Path, Whole: c.Whole, NPM: c.NPM, Wrapper: c.Wrapper, Program: c.Program}
	if r := c.Release; r != nil && r.Ecosystem == "pypi" {
		o.PyPI = r.Name + "==" + r.Version
	}
	if e.Kind == "skill" {
		o.Skills = skillFolders(e.Files)
	}
	if e.Kind == "plugin" || e.Kind == "marketplace" {
		if h := host.MadeFor(func(file string) bool { return e.Files.Get(file) != nil }); h != nil && h.Name != host.Default && c.Listed == nil {
			o.Host = h.Name
		}
	}
	if l := c.Listed; l != nil {
		entry, _ := c.Files.Find(l.File)
		o.Plugin, o.Marketplace, o.Entry = l.Plugin, l.Marketplace, e.Redactor.Redact(entry.Data)
	}
	return o
}

// skillFolders returns nil if the candidate is one skill and not a collection.
func skillFolders(files *files.Set) []string {
	var folders []string
	for _, f := range files.Files {
		file := f.File
		if !strings.EqualFold(path.Base(file), "SKILL.md") || strings.Contains(file, "!/") {
			continue
		}
		if path.Dir(file) == "." {
			return nil
		}
		if f.Role.Outweighs(ledger.Dev) {
			folders = append(folders, path.Dir(file))
		}
	}
	return folders
}
