package manifest

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/host"
)

// isSkillPage reports whether a file makes its folder a skill. Spelt otherwise, it is
// still one on macOS and Windows, but outside a folder of skills it is just a page about them.
func isSkillPage(file string) bool {
	return path.Base(file) == "SKILL.md" || strings.EqualFold(path.Base(file), "SKILL.md") && amongSkills(file)
}

func amongSkills(file string) bool { return strings.Contains(strings.ToLower("/"+file), "/skills/") }

// skillFolder is the entry of a skill that is kept in the repository, and so needs no manifest.
func skillFolder(file string) Entry {
	dir := path.Dir(file)
	e := Entry{
		Kind: Skill, Name: path.Base(dir), File: file, Line: 1, As: "skill",
		Whole: data.WriteJSON(object{"skill": dir}), Source: host.Source{Type: host.Relative, Path: dir},
	}
	if dir == "." {
		e.Name = file
	}
	return e
}

// withoutTwins drops the folder of a skill that another entry reads too: one in
// skills-lock.json, the plugin at the root, or the same folder without a link.
func (s *Snapshot) withoutTwins(entries []Entry) []Entry {
	read, rootPlugin := map[string]string{}, false // by folder, the file of the entry that reads it
	for _, e := range entries {
		if !e.InRepository() || e.Fault != "" {
			continue
		}
		rootPlugin = rootPlugin || e.Kind == Plugin && e.Source.Path == "."
		if dir, _ := s.resolve(e.Source.Path); e.Kind == Skill && dir == e.Source.Path && (read[dir] == "" || !isSkillPage(e.File)) {
			read[dir] = e.File
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool {
		if !isSkillPage(e.File) {
			return false
		}
		dir, _ := s.resolve(e.Source.Path)
		return read[dir] != "" && read[dir] != e.File || rootPlugin && (e.File == "SKILL.md" || strings.HasPrefix(e.File, "skills/"))
	})
}
