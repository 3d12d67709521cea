package source

import (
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

func isLicence(name string) bool {
	name = strings.ToUpper(name)
	for _, stem := range []string{"LICENSE", "LICENCE", "COPYING", "UNLICENSE", "MIT-LICENSE"} {
		if strings.HasPrefix(name, stem) {
			return true
		}
	}
	return false
}
