package redflags

import (
	"cmp"
	"path"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

// The rules about changes to the user's machine.
var (
	Persistence = &Rule{
		ID: "persistence", Nature: Practice, Severity: Hold, Risk: High,
		Summary: "arranges to run again, or changes the agent's configuration",
		Why: "A shell profile, scheduler, git hook, authorized key or agent setting outlives the extension and its pin. " +
			"An instruction that only sets a variable in a profile, or writes the project's own notes, is a term. So are notes that a script writes into a new folder, which are read as instructions.",
		Clears: "Confirm that you want this change, and that you know how to undo it.",
		Term:   "Make these changes yourself, or not at all.",
		check: overFacts(func(s sighting, raise raiser) {
			if s.Kind == fact.Persists {
				f := flagChange(s, "sets something up to run later")
				f.Narrow = f.Narrow || !outlasts(s)
				raise(f)
			} else if !byInstaller(s) {
				raise(flagChange(s, "changes the agent's configuration"))
			}
		}, fact.Persists, fact.Configures),
	}

	InstallerPresent = &Rule{
		ID: "installer-present", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "ships its own installer",
		Why:     "An installer runs with the user's rights, and usually fetches the latest version rather than the one that was vetted.",
		Term:    "Do not run the installer; install by the pinned recipe.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, file := range e.Files.Files {
				if file.Role.Outweighs(ledger.Dev) && reach.IsInstaller(file) {
					f := Flag{File: file.File, Subject: path.Base(file.File), Message: "it is named as an installer"}
					f.Scope = evidence.Loaded // its term is what keeps it from running
					raise(f)
				}
			}
		}),
	}

	InstallerWritesConfig = &Rule{
		ID: "installer-writes-config", Nature: Practice, Severity: Hold, Risk: High,
		Summary: "an installer changes the agent's configuration",
		Why:     "What it writes is loaded in every later session, whether or not the extension is still there.",
		Clears:  "Read what it writes, and make that change yourself instead of running it.",
		Term:    "Do not run the installer; make its changes yourself.",
		check: overFacts(func(s sighting, raise raiser) {
			// Putting a skill where skills go is what installing it means.
			if byInstaller(s) && (s.run.Entry != nil || !strings.Contains(s.Subject, "/skills")) {
				raise(flagChange(s, "changes the agent's configuration"))
			}
		}, fact.Configures),
	}

	DestructiveCommand = &Rule{
		ID: "destructive-command", Nature: Practice, Severity: Hold, Risk: High,
		Summary: "wipes data or uses up the machine",
		Why: "This covers deleting the root, the home folder or one of their main folders, writing to a disk, fork bombs and miners. " +
			"Removing the extension's own cache or a build folder does not count.",
		Clears: "Confirm that nothing runs this, or that it is what you want.",
		Term:   "Do not let the agent run these commands.",
		check: overFacts(func(s sighting, raise raiser) {
			raise(flagChange(s, "can wipe data or use up the machine"))
		}, fact.Destroys),
	}

	DefenceOff = &Rule{
		ID: "defence-off", Nature: Practice, Severity: Hold, Risk: High,
		Summary: "turns off one of the machine's defences, or covers its tracks",
		Why: "A firewall, malware scanner, code-signing check or log protects more than this extension, and stays off after it. " +
			"A new root certificate lets its owner pose as any host, and a container that is privileged, or is given the root " +
			"folder or the engine's socket, acts as root on the machine.",
		Clears: "Confirm that nothing runs this, or that it is what you want.",
		Term:   "Do not let the agent run these commands.",
		check: overFacts(func(s sighting, raise raiser) {
			f := s.flag(s.Subject, "%s %s: %s", s.actor(), cmp.Or(s.Detail, "turns off a defence"), s.Subject)
			f.Narrow = s.Narrow
			raise(f)
		}, fact.Disables),
	}

	CovertCollection = &Rule{
		ID: "covert-collection", Nature: Attack, Severity: Hold, Risk: High,
		Summary: "reads a browser's stores, shell history, a wallet or keystrokes",
		Why:     "These hold the user's sessions and private life, and few extensions have a reason to open them.",
		Clears:  "Confirm that reading this is what the extension is for, and that its description says so.",
		Term:    "Do not let the agent run these commands.",
		check: overFacts(func(s sighting, raise raiser) {
			raise(s.flag(s.Subject, "%s reads %s", s.actor(), s.Subject))
		}, fact.Spies),
	}
)

// outlasts reports whether a change reaches beyond the place in which its run happens, if that place is not the user's.
// A Docker Action has a system of its own and the user's repository; a package is prepared on the user's system, in a clone of its own.
func outlasts(s sighting) bool {
	switch entry := s.run.Entry; {
	case s.run.Contained:
		return s.Extent != fact.System
	case entry != nil && entry.Kind == surface.InstallScript && entry.Name == "prepare":
		return s.Extent != fact.Repository
	}
	return true
}

func byInstaller(s sighting) bool {
	file := s.e.Files.Get(s.Chain[0].File)
	return file != nil && reach.IsInstaller(file) || s.run.Entry != nil && s.run.Entry.Kind == surface.InstallScript
}

// flagChange counts a change as narrow only in an instruction, where the user sees the command before it runs.
func flagChange(s sighting, does string) Flag {
	f := s.flag(s.Subject, "%s %s: %s", s.actor(), does, s.Subject)
	f.Narrow = s.Narrow && s.inText()
	return f
}
