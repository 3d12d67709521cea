package source

import (
	"slices"
	"strings"

	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
)

// licencesAbove returns the licence files in the folders above dir in a commit.
func licencesAbove(r *git.Repo, sha, dir string) tree.Tree {
	const most = 16
	count := 0
	wanted := func(name string) bool {
		if !isLicence(name) {
			return false
		}
		count++
		return count <= most
	}
	var files []tree.File
	for dir != "" {
		dir = tree.Parent(dir)
		found, _ := r.Beside(sha, dir, wanted) // these folders were just read on the way down
		files = append(files, found...)
	}
	return tree.New(files)
}

// hasActionThatClimbs reports whether a folder's Action starts a file by a path that leads up.
// One that does so in a way that is not seen here holds, for the file that was not read.
func hasActionThatClimbs(files tree.Tree) bool {
	for _, name := range []string{"action.yml", "action.yaml"} {
		manifest, _ := files.Find(name)
		for line := range strings.Lines(manifest.Data) {
			key, _, _ := strings.Cut(strings.TrimSpace(line), ":")
			before, _, climbs := strings.Cut(line, "..")
			if climbs && (slices.Contains([]string{"pre", "main", "post", "image"}, key) || strings.Contains(strings.ToLower(before), "action_path")) {
				return true
			}
		}
	}
	return false
}

// Widened returns what a runner fetches for the Action at Path, which is its whole repository.
func (c *Candidate) Widened() *Candidate {
	whole := *c
	whole.Files, whole.Tree, whole.Whole, whole.Above = c.Around, c.AroundTree, true, nil
	return &whole
}

func isLicence(name string) bool {
	name = strings.ToUpper(name)
	for _, stem := range []string{"LICENSE", "LICENCE", "COPYING", "UNLICENSE", "MIT-LICENSE"} {
		if strings.HasPrefix(name, stem) {
			return true
		}
	}
	return false
}
