package reach

import (
	"path"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// loadSkills loads what is in a skill's folder, whether or not its text points there:
// the agent is told where the folder is, and looks through it. Only a README and its kin, and
// the folder docs, are taken to be for people until something points to them.
func (m *mapper) loadSkills() {
	skills := map[string]*surface.Instruction{}
	for i := range m.surfaces.Instructions {
		if in := &m.surfaces.Instructions[i]; in.Kind == "skill" && in.Role == ledger.Instruction && !m.isProject(in.Project) {
			skills[in.Dir] = in
		}
	}
	if len(skills) == 0 {
		return
	}
	own := mainsFirst(m.files.Files)
	for _, file := range own {
		if skill := skillOf(skills, file); skill != nil && isMarkdown(file) && !isForPeople(file) && !strings.HasPrefix(file.File, path.Join(skill.Dir, "docs")+"/") {
			m.refer(file, skill)
		}
	}
	m.readPages()
	for _, file := range own {
		if skill := skillOf(skills, file); skill != nil && canRun(file) {
			m.followFile(file, skill)
		}
	}
}

// skillOf returns the innermost skill of which a file is a part. Tests and evals are
// none, and neither are installed packages and the folders of hosts and other tools.
func skillOf(skills map[string]*surface.Instruction, file *files.File) *surface.Instruction {
	for dir := file.File; dir != ""; {
		dir = tree.Parent(dir)
		skill := skills[dir]
		if skill == nil {
			continue
		}
		below := strings.TrimPrefix(file.File, dir+"/")
		if file.ForDevelopment(dir) || tree.InNodeModules(below) && file.Status == ledger.Read || surface.InHostFolder(below) {
			return nil
		}
		return skill
	}
	return nil
}

// canRun reports whether a file is a script or a program, or may be for all that we know.
// A recipe for a build is neither, until something is said to run it.
func canRun(file *files.File) bool {
	return file.Lang != "" && file.Lang != syntax.Dockerfile && file.Lang != syntax.Make || isOpaque(file) ||
		file.Exec && file.Parent == nil && file.Class == ledger.Text && path.Ext(file.File) == "" && !isForPeople(file)
}

// isOpaque reports whether nobody could read a file, and its bytes do not show it to be data.
func isOpaque(file *files.File) bool {
	return file.Status == ledger.Unread && !file.Inert && !syntax.IsBunLock(file.File, file.Raw)
}

func isMarkdown(file *files.File) bool {
	return isPage(file) && strings.HasPrefix(strings.ToLower(path.Ext(file.File)), ".m")
}

// isForPeople knows the names under which a repository speaks to its visitors and contributors.
func isForPeople(file *files.File) bool {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(file.File)), ".")
	switch stem, _, _ = strings.Cut(strings.ReplaceAll(stem, "_", "-"), "-"); stem {
	case "readme", "changelog", "contributing", "license", "licence", "copying", "notice":
		return true
	}
	return file.Project
}
