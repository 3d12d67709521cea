package redflags

import (
	"fmt"

	"trustwarden/internal/engine/evidence"
)

// The rules about the pin.
var (
	NoSHA = &Rule{
		ID: "no-sha", Nature: Gap, Severity: Hold, Risk: Medium, anywhere: true,
		Summary: "nothing pins these files",
		Why:     "Without a commit or a digest, what gets installed need not be what was read. No reading clears this.",
		Clears:  "Vet the repository that the files came from, or commit them and vet again.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			if e.SHA == "" {
				raise(Flag{Message: "the files are in no commit, so an install cannot be pinned to them"})
			}
		}),
	}

	DirtyTree = &Rule{
		ID: "dirty-tree", Nature: Gap, Severity: Hold, Risk: Medium, anywhere: true,
		Summary: "files differ from the commit",
		Why: "A commit vouches only for bytes that equal it, line endings aside. Ignored files count, " +
			"since a copy of the folder takes them along. No reading clears this.",
		Clears: "Commit or remove the changes, or vet the commit itself with --ref HEAD.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			if e.SHA == "" {
				return
			}
			// A build folder can hold thousands of files, and one question covers them.
			const listed = 20
			for i, change := range e.Dirty {
				if i == listed {
					raise(Flag{File: change.Path, Subject: "more", Message: fmt.Sprintf("this and %d more files differ from the commit", len(e.Dirty)-i-1)})
					break
				}
				raise(Flag{File: change.Path, Subject: change.How, Message: "the file is " + change.How})
			}
		}),
	}
)
