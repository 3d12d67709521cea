// Package licence tells which licence a candidate is under.
package licence

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/ledger"
)

// Unrecognised is the SPDX word for terms that exist but could not be named.
const Unrecognised = "NOASSERTION"

// A Statement is one place that says what the terms are.
type Statement struct {
	ID   string // an SPDX id where it is known; "" if there is no licence
	File string
	Line int
	// Inherited says that File is in the repository above the candidate's
	// folder, and so has no ledger row.
	Inherited bool
	// Limit says how the terms restrict use, such as "non-commercial". It is
	// empty for open-source terms, copyleft included.
	Limit string
}

// Info is the licence that governs a candidate.
type Info struct {
	Statement
	// Restricted lists the statements with a Limit, also those that govern only
	// a part, such as one skill of many. It has one for each folder.
	Restricted []Statement
}

// Find reads the licence from files, or else from inherited, the licence files
// of the repository above the candidate's folder.
func Find(files, inherited *files.Set) Info {
	r := reader{known: map[string]Statement{}}
	byFolder, folders, skills := r.folders(files)
	var above []Statement
	for _, f := range inherited.Files {
		if s := r.statement(f); s.ID != "" {
			s.Inherited = true
			above = append(above, s)
		}
	}
	slices.SortStableFunc(above, func(a, b Statement) int { return depth(b.File) - depth(a.File) })
	above = slices.DeleteFunc(slices.Clone(above), func(s Statement) bool { return depth(s.File) < depth(above[0].File) })

	var info Info
	if info.Statement = best(byFolder["."]); info.ID == "" || info.ID == Unrecognised && info.Limit == "" {
		info.Statement = best(append(byFolder["."], above...))
	}
	if info.ID == "" {
		info.Statement = cmp.Or(fromReadme(files.Get("README.md")), ofEverySkill(skills, byFolder))
	}
	if info.Limit != "" {
		info.Restricted = []Statement{info.Statement}
	}
	for _, folder := range folders {
		if s := best(byFolder[folder]); s.Limit != "" && s != info.Statement {
			info.Restricted = append(info.Restricted, s)
		}
	}
	return info
}

// folders returns the statements by the folder that they govern, those folders
// in order, and the folders that are skills.
func (r reader) folders(files *files.Set) (byFolder map[string][]Statement, folders, skills []string) {
	byFolder = map[string][]Statement{}
	for _, f := range files.Files {
		if f.Role == ledger.Dev || f.Parent != nil || f.Via != nil || strings.Contains(f.File, "node_modules/") {
			continue
		}
		if path.Base(f.File) == "SKILL.md" {
			skills = append(skills, path.Dir(f.File))
		}
		s := r.statement(f)
		if s.ID == "" {
			continue
		}
		folder := path.Dir(f.File)
		if base := path.Base(folder); strings.HasSuffix(base, "-plugin") && base[0] == '.' || strings.EqualFold(base, "licenses") {
			folder = path.Dir(folder)
		}
		if byFolder[folder] == nil {
			folders = append(folders, folder)
		}
		byFolder[folder] = append(byFolder[folder], s)
	}
	return byFolder, folders, skills
}

// best picks among the statements for one folder: a restriction before a grant,
// a name before none, and the licence's own text before a manifest's word.
func best(statements []Statement) (chosen Statement) {
	rank := func(s Statement) (n int) {
		for _, better := range []bool{s.ID != "", s.Limit != "", s.ID != Unrecognised, isLicenceFile(s.File)} {
			if n *= 2; better {
				n++
			}
		}
		return n
	}
	for _, s := range statements {
		if rank(s) > rank(chosen) {
			chosen = s
		}
	}
	return chosen
}

// ofEverySkill covers a collection that has no licence but in each skill.
func ofEverySkill(skills []string, byFolder map[string][]Statement) Statement {
	var all []Statement
	for _, skill := range skills {
		if byFolder[skill] == nil {
			return Statement{}
		}
		all = append(all, byFolder[skill]...)
	}
	return best(all)
}

func depth(file string) int { return strings.Count(file, "/") }
