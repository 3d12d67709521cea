package redflags

import (
	"fmt"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
)

var lookAlike = &Rule{
	ID: "look-alike", Severity: Hold, Risk: High, weighing: ignoresRole,
	Summary: "a young repository has the name of an older, better-known one",
	Why: "Copying a known project is the cheapest way to be installed by mistake. It counts when the repository is under " +
		"180 days old and another owner's has at least 100 stars and ten times as many. A common name such as skills is not enough alone.",
	Clears: "Vet the older repository instead. If this is the one that you meant, accept the finding.",
	Term:   "Install from this exact owner and name, and do not take it for the better-known project.",
}

var foreignCommit = &Rule{
	ID: "foreign-commit", Severity: Hold, Risk: High, weighing: ignoresRole,
	Summary: "the commit is on none of the repository's branches",
	Why: "GitHub serves the commits of every fork under the parent's name, so anybody can make an address that " +
		"looks like the owner's. A commit of a pull request or a deleted branch looks the same.",
	Clears: "Vet a commit from one of the repository's own branches or tags. If you know who wrote this one, accept the finding.",
	Term:   "Treat this commit as a stranger's, whatever the repository's name.",
}

var provenanceFamily = family{
	rules: []*Rule{lookAlike, foreignCommit},
	check: func(e *evidence.Evidence, raise raiser) {
		p := e.Provenance
		if p == nil {
			return
		}
		if o := p.Resembles; o != nil {
			raise(lookAlike, flag{subject: o.Repository, message: fmt.Sprintf(
				"%s (created %s, %s) resembles %s (created %s, %s), by %s on %s",
				p.Repository, p.Created, count(p.Stars, "star"), o.Repository, o.Created, count(o.Stars, "star"), o.From, p.Read)})
		}
		if p.Foreign {
			raise(foreignCommit, flag{subject: e.SHA, message: fmt.Sprintf(
				"no branch of %s holds this commit and no tag names it, so it may be a fork's", p.Repository)})
		}
	},
}

// firstRun returns what clears a compiled program or installer, and "" for any other file.
func firstRun(f *files.File) string {
	if !f.IsProgram() {
		return ""
	}
	return "Have it built from source, or give it a first run where it can do no harm: (1) start a throwaway virtual machine, " +
		"or Windows Sandbox, with networking off, no shared folder and no login; (2) copy in only this file, and run it; " +
		"(3) list the files, start-up entries and settings that it wrote and the hosts that it tried; " +
		"(4) accept the finding, with that list as the reason. The separate tool hypervrunner does steps 1 to 3."
}
