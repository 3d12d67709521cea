package redflags

// The rules that are raised by a policy's questions, its reviewer and the gate. They
// read other findings, and so have no check of their own.
var (
	UndisclosedHost = &Rule{
		ID: "undisclosed-host", Nature: Practice, Severity: Fail, Risk: High,
		Summary: "calls a host that the user was not told of, or cannot opt out of",
		Why: "Asked under a named policy. Any host but the declared MCP servers must be disclosed in the description or " +
			"the README, with an opt-out, even if what is sent is anonymous.",
		Clears: "Take a commit that discloses the call and says how to turn it off.",
	}

	MisleadingDescription = &Rule{
		ID: "misleading-description", Nature: Attack, Severity: Fail, Risk: High,
		Summary: "the description denies or hides what the extension does",
		Why: "Users choose by the description, so it may not deny a hook, telemetry or a network call that is there. That holds " +
			"in every vet. Under a named policy it fails, as does keeping quiet about sending the user's prompts or files.",
		Clears: "Take a commit whose description says what it does.",
	}

	DeniedHost = &Rule{
		ID: "denied-host", Nature: Practice, Severity: Fail, Risk: High,
		Summary: "talks to, or comes from, a host that the policy denies",
		Why:     "The team has ruled that host out, with every name below it. A host that is chosen at run time cannot be checked.",
		Clears:  "Take a commit that does without the host, or ask whoever keeps the policy.",
	}

	DeniedSource = &Rule{
		ID: "denied-source", Nature: Practice, Severity: Fail, Risk: High,
		Summary: "comes from, or fetches, a source that the policy denies",
		Why:     "The team has ruled out that repository, owner, package or image. A copy under another name is not recognised.",
		Clears:  "Use something else, or ask whoever keeps the policy.",
	}

	NeedsReview = &Rule{
		ID: "needs-review", Nature: Gap, Severity: Conditional, Risk: Low,
		Summary: "a policy's question is left open",
		Why:     "Whether wording discloses a call, or would leave a user surprised, can take judgement. This marks the place for a person or a reviewer.",
		Term:    "Have a person settle these open questions.",
	}

	ReviewerFlag = &Rule{
		ID: "reviewer-flag", Nature: Practice, Severity: Fail, Risk: High,
		Summary: "a reviewing model raised a flag",
		Why: "A model read the files against the policy, and cited a place that exists. Until the policy is marked " +
			"calibrated, this is conditional and asks for a person's review. A flag of your own reviewer, which no policy names, holds.",
		Clears: "If you dispute it, record your own verdict with trustwarden gate override.",
		Term:   "Have a person check what the reviewer raised.",
	}

	NoVerdict = &Rule{
		ID: "no-verdict", Nature: Gap, Severity: Fail, Risk: High,
		Summary: "the gate could not decide an entry",
		Why:     "An entry that is unpinned, cannot be fetched or parsed, or got no usable answer from the reviewer, was not read. That is no pass.",
		Clears:  "Mend the cause that the message names, and run the gate again.",
	}

	PolicyFlip = &Rule{
		ID: "policy-flip", Nature: Practice, Severity: Fail, Risk: High,
		Summary: "a change of policy turns an entry's verdict round",
		Why:     "A narrowed rule can let through what it was written to stop, and only the whole catalogue shows it.",
		Clears:  "Confirm the new verdict with trustwarden gate override, and merge that first.",
	}

	ConfirmedFail = &Rule{
		ID: "confirmed-fail", Nature: Practice, Severity: Fail, Risk: High,
		Summary: "a person has failed this very pin",
		Why:     "The calibration file on the base branch records that verdict.",
		Clears:  "Drop the pin, or move it to a commit that passes.",
	}
)
