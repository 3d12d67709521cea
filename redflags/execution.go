package redflags

import (
	"cmp"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/prose"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

var fetchPipeShell = &Rule{
	ID: "fetch-pipe-shell", Severity: Fail, Risk: Critical,
	Summary: "runs what it downloads",
	Why: "Whoever controls the address chooses what runs, long after the vet. It counts through pipes, files, archives and " +
		"eval alike. A download that is first checked against a digest written in the pinned tree is outside-pin instead.",
	Clears: "Confirm that nothing runs this unasked. If it is an install hint, install the tool yourself from a source that you trust.",
	Term:   "Do not let the agent run these downloads.",
}

var remoteShell = &Rule{
	ID: "remote-shell", Severity: Fail, Risk: Critical, weighing: holdsInCode,
	Summary: "lets another machine run commands here",
	Why:     "A shell or interpreter that is joined to a socket is a back door, whichever end connects.",
	Clears:  "Confirm that nothing runs this.",
	Term:    "Do not let the agent run these commands.",
}

var obfuscatedExecution = &Rule{
	ID: "obfuscated-execution", Severity: Hold, Risk: High, weighing: holdsInCode,
	Summary: "runs code, or calls an address, that is encoded",
	Why:     "Honest code has no need to hide from its reader. What can be decoded is followed, and draws its own findings.",
	Clears:  "Decode it without running it, and confirm what it does.",
	Term:    "Do not let the agent run these commands.",
}

var unsafeCode = &Rule{
	ID: "unsafe-code", Severity: Hold, Risk: High,
	Summary: "a tool's input reaches eval, a shell, SQL or a template",
	Why: "The model fills in a tool's arguments, and anything that the model has read can steer it. A list of arguments " +
		"without a shell, a quoted word and a bound parameter are safe. An Action that expands an issue's text or a branch's name into a script counts too.",
	Clears: "Confirm that running the caller's code is what the tool is for, or that the input is checked first.",
	Term:   "Approve each call of these tools yourself.",
}

var unfollowed = &Rule{
	ID: "unfollowed", Severity: Hold, Risk: Medium,
	Summary: "an entry point leads to code that could not be found or read",
	Why: "What was not read cannot be called clean. This covers a file that is missing or does not parse, a script that " +
		"text rules cannot clear, an eval of text that is not known, and, in a hook, any code made at run time or an unknown program that is handed an address or a credential.",
	Clears: "Find and read the code that runs there, and confirm what it does.",
	Term:   "Read this code yourself before anything runs it.",
}

var executionFamily = family{
	rules: []*Rule{fetchPipeShell, remoteShell, obfuscatedExecution, unsafeCode, unfollowed},
	check: func(e *evidence.Evidence, raise raiser) {
		for s := range sightings(e) {
			switch s.Kind {
			case fact.RunsDownload:
				checkDownload(e, s, raise)
			case fact.RemoteShell:
				raise(remoteShell, s.flag(s.Subject, "%s runs commands that come from %s", s.actor(), cmp.Or(s.Subject, "a socket")))
			case fact.Obfuscated:
				if s.Subject == fact.CharacterCodes && isBundle(e, s.File) {
					continue // every large bundle has a decoder and an eval, and the walk can join the two
				}
				raise(obfuscatedExecution, s.flag(s.Subject, "%s uses a command or an address that is hidden by %s", s.actor(), cmp.Or(s.Subject, "an encoding")))
			case fact.Unsafe:
				raise(unsafeCode, s.lesser(s.Subject, "%s reaches %s", cmp.Or(s.Detail, "a tool's input"), s.Subject))
			case fact.Missing, fact.Unparsed, fact.Unclear, fact.Opaque:
				if reason := whyUnfollowed(e, s); reason != "" {
					raise(unfollowed, s.flag(cmp.Or(s.Subject, "unparsed"), "%s", reason))
				}
			}
		}
	},
}

func checkDownload(e *evidence.Evidence, s sighting, raise raiser) {
	if s.Pinned {
		f := s.flag("a download from "+hostName(s.Subject), "%s runs a download from %s, checked against a digest in the tree", s.actor(), hostName(s.Subject))
		f.risk = Low
		s.term(raise, outsidePin, f)
		return
	}
	f := s.flag(s.Subject, "%s runs what it downloads from %s", s.actor(), hostName(s.Subject))
	// In a page of reference, an address that is left blank is the reader's to fill in.
	if s.inText() && (s.run.Sample || s.run.Page.NamesTool(s.Address) || s.Subject == "" && s.run.File != s.run.Skill.File) {
		f.stance = max(f.stance, prose.Labelled)
	}
	switch {
	case !s.inText():
	case f.stance == prose.Labelled:
		f.message = "the text says to install a tool by running a download from " + hostName(s.Subject)
	case f.stance == prose.Forbidden:
		f.message = "the text shows a command that runs a download from " + hostName(s.Subject)
	case lacksHTTPS(e, s):
		f.message += "; the address lacks https://, so this cannot count as an install hint"
	}
	raise(fetchPipeShell, f)
}

// whyUnfollowed returns "" for a gap that is only a capability: the agent is
// asked before it runs a skill's script, but nobody is asked before a hook.
func whyUnfollowed(e *evidence.Evidence, s sighting) string {
	switch {
	case s.inText() && (s.Kind == fact.Unparsed || s.Subject == fact.TooDeep):
		return "a command in the text could not be read to the end: " + cmp.Or(s.Detail, s.Subject)
	case s.inText(), s.run.Role != ledger.Runtime && s.run.Kind != reach.Quoted:
		return ""
	}
	automatic := s.unasked() || s.atLoad()
	switch s.Kind {
	case fact.Unparsed:
		return "the code could not be read to the end: " + s.Detail
	case fact.Missing:
		// Load-time shell that names a file which is not there is an example in a manual, and fails as it loads.
		declared := s.run.Entry != nil && s.run.Entry.Kind != surface.PackageScript && !s.atLoad()
		if automatic && s.Elsewhere || !s.Elsewhere && !s.Idle && declared {
			return s.actor() + " runs " + s.Subject + ", which is not among the files"
		}
	case fact.Unclear:
		if s.Detail != "" {
			return s.Detail
		}
		file := e.Files.Get(s.File)
		if automatic || s.Evaluated && !isBundle(e, s.File) || file != nil && file.Lang != "" && !file.Lang.Parsed() && !s.Idle {
			return s.actor() + " runs what could not be followed: " + s.Subject
		}
	case fact.Opaque:
		if automatic && s.Handed {
			return s.actor() + " hands an address or a credential to " + s.Subject + ", of which nothing is known"
		}
	}
	return ""
}
