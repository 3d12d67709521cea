package source

import (
	"path"
	"slices"

	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// Narrowed returns what --path would have fetched, without a second download.
func (c *Candidate) Narrowed(folder string) *Candidate {
	if folder == "" || folder == "." {
		return c
	}
	part := *c
	part.Files, part.Name, part.Path, part.Dirty = c.Files.Below(folder), path.Base(folder), path.Join(c.Path, folder), nil
	part.Above, part.Around = slices.Clone(c.Above), nil
	for _, f := range c.Files {
		if isLicenceOf(f.Path, folder) {
			f.Path = path.Join(c.Path, f.Path)
			part.Above = append(part.Above, f)
		}
	}
	for _, change := range c.Dirty {
		if tree.Within(change.Path, folder) {
			part.Dirty = append(part.Dirty, Change{Path: change.Path[len(folder)+1:], How: change.How})
		}
	}
	part.Above, part.Tree = tree.New(part.Above), ""
	if c.Tree != "" && len(part.Dirty) == 0 && !slices.ContainsFunc(part.Files, func(f tree.File) bool { return f.Object == "" }) {
		part.Tree = git.TreeID(part.Files, "")
	}
	return &part
}

// KeepingOnly leaves out all that is outside the folders, but for the licence.
func (c *Candidate) KeepingOnly(folders []string) *Candidate {
	part, kept := *c, map[string]bool{}
	for _, folder := range folders {
		kept[folder] = true
	}
	outside := func(file string) bool {
		for dir := tree.Parent(file); !kept[dir]; dir = tree.Parent(dir) {
			if dir == "" {
				return true
			}
		}
		return false
	}
	part.Files = slices.DeleteFunc(slices.Clone(part.Files), func(f tree.File) bool { return outside(f.Path) && !isLicenceOf(f.Path, folders[0]) })
	part.Dirty = slices.DeleteFunc(slices.Clone(part.Dirty), func(change Change) bool { return outside(change.Path) })
	if len(part.Files) < len(c.Files) {
		part.Tree = ""
	}
	return &part
}

// isLicenceOf reports whether a file may give the terms of a folder below its own.
func isLicenceOf(file, folder string) bool {
	return tree.Within(folder, tree.Parent(file)) && isLicence(path.Base(file))
}
