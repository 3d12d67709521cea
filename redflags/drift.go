package redflags

// The rules that need two commits, which package revet raises.
var (
	UnreadChange = &Rule{
		ID: "unread-change", Nature: Gap, Severity: Hold, Risk: Medium,
		Summary: "a file changed since the pin, and nobody has read the change",
		Why: "Code, config or text that the model reads can do new harm with nothing that a rule would notice. " +
			"Documents that nothing loads do not count, and nor does a removed file that nothing used.",
		Clears: "Read the change, which --diff shows, then accept it.",
		Term:   "Move the pin only to the commit whose changes you read.",
	}

	HistoryRewritten = &Rule{
		ID: "history-rewritten", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "the new commit does not descend from the pinned one",
		Why:     "It is older, from another branch or a fork, or follows a forced push. A takeover of the repository looks the same.",
		Term:    "Make sure that the maintainer meant this commit to replace the pinned one.",
	}

	LicenceChanged = &Rule{
		ID: "licence-changed", Nature: Practice, Severity: Conditional, Risk: Low,
		Summary: "the licence changed or went since the pin",
		Why:     "What you were allowed to do with the pinned files may not be allowed with these. Both the tree and the host's record count.",
		Term:    "Check that the licence still allows your use.",
	}
)
