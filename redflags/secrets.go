package redflags

import "trustwarden/internal/engine/evidence"

var secretInCandidate = &Rule{
	ID: "secret-in-candidate", Severity: Conditional, Risk: High, weighing: ignoresRole,
	Summary: "a credential is written in a file",
	Why: "Whatever uses it acts in somebody else's account, where they can read what it sends, and anyone with a copy can do the same. " +
		"Placeholders, references to variables, digests and public keys do not count. The value is never shown.",
	Term: "Do not use the credentials that come with it. If one is yours, revoke it and hand it to shieldwarden, a separate tool for leaked secrets.",
}

var secretsFamily = family{
	rules: []*Rule{secretInCandidate},
	check: func(e *evidence.Evidence, raise raiser) {
		for _, hit := range e.Secrets {
			raise(secretInCandidate, flag{file: hit.File, line: hit.Line, subject: hit.Kind, message: "a credential is written here: " + hit.Kind})
		}
	},
}
