package redflags

import (
	"fmt"

	"trustwarden/internal/engine/evidence"
)

var noSHA = &Rule{
	ID: "no-sha", Severity: Hold, Risk: Medium, weighing: ignoresRole,
	Summary: "nothing pins these files",
	Why:     "Without a commit or a digest, what gets installed need not be what was read. No reading clears this.",
	Clears:  "Vet the repository that the files came from, or commit them and vet again.",
}

var dirtyTree = &Rule{
	ID: "dirty-tree", Severity: Hold, Risk: Medium, weighing: ignoresRole,
	Summary: "files differ from the commit",
	Why: "A commit vouches only for bytes that equal it, line endings aside. Ignored files count, " +
		"since a copy of the folder takes them along. No reading clears this.",
	Clears: "Commit or remove the changes, or vet the commit itself with --ref HEAD.",
}

var pinFamily = family{
	rules: []*Rule{noSHA, dirtyTree},
	check: func(e *evidence.Evidence, raise raiser) {
		if e.SHA == "" {
			raise(noSHA, flag{message: "the files are in no commit, so an install cannot be pinned to them"})
			return
		}
		// A build folder can hold thousands of files, and one question covers them.
		const listed = 20
		for i, change := range e.Dirty {
			if i == listed {
				raise(dirtyTree, flag{file: change.Path, subject: "more",
					message: fmt.Sprintf("this and %d more files differ from the commit", len(e.Dirty)-i-1)})
				break
			}
			raise(dirtyTree, flag{file: change.Path, subject: change.How, message: "the file is " + change.How})
		}
	},
}
