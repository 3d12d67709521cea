package revet

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
)

// markReading decides which edits somebody must read before the pin moves.
func markReading(edits []*edit, gained []Ability, to *evidence.Evidence) {
	onChain := map[string]bool{}
	for _, a := range gained {
		for _, step := range a.Chain {
			onChain[step.File] = true
		}
	}
	var named map[string]bool // made only if a document changed
	for _, e := range edits {
		e.gains = onChain[e.File]
		e.NeedsRead = e.gains || e.Role.Outweighs(ledger.Dormant) || e.after != nil && !e.after.isDocument()
		if e.NeedsRead || e.after == nil || isBoilerplate(e.File) {
			continue
		}
		if named == nil {
			named = namesIn(to)
		}
		e.NeedsRead = named[lastWord(e.File)] || named[lastWord(path.Dir(e.File))+"/"] || inSkill(to, e.File)
	}
	// A removal can bring a gain about from afar, by uncovering another file or a default.
	if len(gained) > 0 && !slices.ContainsFunc(edits, func(e *edit) bool { return e.NeedsRead }) {
		for _, e := range edits {
			e.NeedsRead = true
		}
	}
}

// isDocument reports whether a file is prose or a picture, rather than code, config or data.
func (v *version) isDocument() bool {
	if v.Mode == tree.Link || v.read.Lang != "" || v.read.Role == ledger.Dormant {
		return false
	}
	if v.read.Class != ledger.Text {
		return v.read.Inert
	}
	prose := slices.Contains([]string{".md", ".markdown", ".rst", ".adoc"}, strings.ToLower(path.Ext(v.Path)))
	return prose || isBoilerplate(v.Path) || v.read.Role == ledger.Doc && !strings.Contains(v.Path, "requirements") && !strings.Contains(v.Path, "constraints")
}

// isBoilerplate reports whether every project has a file of this name, so that
// to name it is seldom to mean this one.
func isBoilerplate(file string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(file)), ".")
	stem, _, _ = strings.Cut(stem, "-")
	return slices.Contains([]string{"readme", "changelog", "license", "licence", "copying", "notice", "authors", "contributing"}, stem)
}

// inSkill reports whether a file lies where the model may open it unbidden: in
// the folder of a skill below the root. A skill at the root shares that with a
// project's own pages, so only the folders in which skills keep their material count.
func inSkill(e *evidence.Evidence, file string) bool {
	hasSkill := func(dir string) bool {
		skill := e.Files.Get(path.Join(dir, "SKILL.md"))
		return skill != nil && skill.Loaded()
	}
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if hasSkill(dir) {
			return true
		}
	}
	top, _, _ := strings.Cut(file, "/")
	return hasSkill(".") && slices.Contains([]string{"references", "reference", "resources", "rules", "prompts", "templates", "scripts"}, top)
}

// namesIn returns the last part of each path that live code or instructions
// write, with a slash after that of a folder. Reach promotes only the files
// that it is sure are loaded; for a changed file, being named is doubt enough.
func namesIn(e *evidence.Evidence) map[string]bool {
	names := map[string]bool{}
	for _, f := range e.Files.Files {
		if !f.Loaded() {
			continue
		}
		for word := range strings.FieldsFuncSeq(f.Text, endsPath) {
			if word = strings.TrimRight(word, "."); strings.HasPrefix(word, "//") || !strings.ContainsAny(word, "./") {
				continue
			}
			if folder, isFolder := strings.CutSuffix(word, "/"); !isFolder {
				names[path.Base(word)] = true
			} else if f.Lang != "" || f.File == "SKILL.md" { // other pages mostly speak of the user's folders
				names[path.Base(folder)+"/"] = true
			}
		}
	}
	delete(names, "./")
	return names
}

func endsPath(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`()[]{}<>*$,;:|=#\\", r) }

// lastWord is the name of a file as namesIn would see it.
func lastWord(file string) string {
	base := path.Base(file)
	return base[strings.LastIndexFunc(base, endsPath)+1:]
}
