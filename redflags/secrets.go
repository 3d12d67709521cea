package redflags

import "trustwarden/internal/engine/evidence"

// The rules about secrets in the candidate's own files.
var (
	SecretInCandidate = &Rule{
		ID: "secret-in-candidate", Nature: Practice, Severity: Conditional, Risk: High, anywhere: true,
		Summary: "a credential is written in a file",
		Why: "Whatever uses it acts in somebody else's account, where they can read what it sends, and anyone with a copy can do the same. " +
			"Placeholders, references to variables, digests and public keys do not count. The value is never shown.",
		Term: "Do not use the credentials that come with it. If one is yours, revoke it and hand it to shieldwarden, a separate tool for leaked secrets.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, hit := range e.Secrets {
				raise(Flag{File: hit.File, Line: hit.Line, Subject: hit.Kind, Message: "a credential is written here: " + hit.Kind})
			}
		}),
	}
)
