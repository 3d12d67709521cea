package source

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// Narrowed returns what --path would have fetched, without a second download.
func (c *Candidate) Narrowed(folder string) *Candidate {
	if folder == "" || folder == "." {
		return c
	}
	part := *c
	part.Files, part.Name, part.Path, part.Dirty = c.Files.Below(folder), path.Base(folder), c.origin(folder), nil
	part.Above = slices.Clone(c.Above)
	for _, f := range c.Files {
		if isLicenceOf(f.Path, folder) {
			f.Path = path.Join(c.Path, f.Path)
			part.Above = append(part.Above, f)
		}
	}
	part.Loans = nil
	for _, loan := range c.Loans {
		if tree.Within(loan.Link, folder) {
			part.Loans = append(part.Loans, tree.Loan{Link: loan.Link[len(folder)+1:], From: loan.From})
		}
	}
	sources := []tree.Loan{{From: folder}}
	if files, loans := c.borrow(folder); loans != nil {
		part.Files, sources = files, append(sources, loans...)
		for _, loan := range loans {
			part.Loans = append(part.Loans, tree.Loan{Link: loan.Link, From: c.origin(loan.From)})
		}
	}
	for _, change := range c.Dirty {
		for _, s := range sources {
			if change.Path == s.From && s.Link != "" || tree.Within(change.Path, s.From) {
				part.Dirty = append(part.Dirty, Change{Path: strings.TrimPrefix(s.Link+change.Path[len(s.From):], "/"), How: change.How})
			}
		}
	}
	part.Above, part.Tree = tree.New(part.Above), ""
	if c.Tree != "" && len(part.Dirty) == 0 && !slices.ContainsFunc(part.Files, func(f tree.File) bool { return f.Object == "" }) {
		part.Tree = git.TreeID(part.Files, "")
	}
	return &part
}

// borrow is [tree.Borrow] among c's own files. It follows no link that the commit does not
// vouch for, and none of an archive, whose recipe copies links as they are.
func (c *Candidate) borrow(folder string) (tree.Tree, []tree.Loan) {
	if tree.IsDigest(c.SHA) {
		return nil, nil
	}
	return tree.Borrow(c.Files, folder, func(link tree.File) string {
		if link.Gap != "" || c.SHA != "" && link.Object == "" {
			return ""
		}
		return link.Data
	})
}

// KeepingOnly leaves out all that is outside the folders, but for the licence and what their links lead to.
func (c *Candidate) KeepingOnly(folders []string) *Candidate {
	part, kept := *c, map[string]bool{}
	for _, folder := range folders {
		kept[folder] = true
		_, loans := c.borrow(folder)
		for _, loan := range loans {
			kept[loan.From] = true
		}
	}
	outside := func(file string) bool {
		for dir := file; !kept[dir]; dir = tree.Parent(dir) {
			if dir == "" {
				return true
			}
		}
		return false
	}
	part.Files = slices.DeleteFunc(slices.Clone(part.Files), func(f tree.File) bool {
		isFollowed := f.Mode == tree.Link && c.Loans != nil // the recipe then follows every link
		return outside(f.Path) && !isLicenceOf(f.Path, folders[0]) && !isFollowed
	})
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
