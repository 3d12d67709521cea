package redflags

import (
	"fmt"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/report/plural"
)

// The rules about who is behind a repository.
var (
	LookAlike = &Rule{
		ID: "look-alike", Nature: Attack, Severity: Hold, Risk: High, anywhere: true,
		Summary: "a young repository has the name of an older, better-known one",
		Why: "Copying a known project is the cheapest way to be installed by mistake. It counts when the repository is under " +
			"180 days old and another owner's has at least 100 stars and ten times as many. A common name such as skills is not enough alone.",
		Clears: "Vet the older repository instead. If this is the one that you meant, accept the finding.",
		Term:   "Install from this exact owner and name, and do not take it for the better-known project.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			if p := e.Provenance; p != nil && p.Resembles != nil {
				o := p.Resembles
				raise(Flag{Subject: o.Repository, Confidence: Inferred, Message: fmt.Sprintf(
					"%s (created %s, %s) resembles %s (created %s, %s), by %s on %s",
					p.Repository, p.Created, plural.Count(p.Stars, "star"), o.Repository, o.Created, plural.Count(o.Stars, "star"), o.From, p.Read)})
			}
		}),
	}

	ForeignCommit = &Rule{
		ID: "foreign-commit", Nature: Attack, Severity: Hold, Risk: High, anywhere: true,
		Summary: "the commit is on none of the repository's branches",
		Why: "GitHub serves the commits of every fork under the parent's name, so anybody can make an address that " +
			"looks like the owner's. A commit of a pull request or a deleted branch looks the same.",
		Clears: "Vet a commit from one of the repository's own branches or tags. If you know who wrote this one, accept the finding.",
		Term:   "Treat this commit as a stranger's, whatever the repository's name.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			if p := e.Provenance; p != nil && p.Foreign {
				raise(Flag{Subject: e.SHA, Message: fmt.Sprintf(
					"no branch of %s holds this commit and no tag names it, so it may be a fork's", p.Repository)})
			}
		}),
	}
)
