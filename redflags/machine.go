package redflags

import (
	"cmp"
	"path"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/prose"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

var persistence = &Rule{
	ID: "persistence", Severity: Hold, Risk: High,
	Summary: "arranges to run again, or changes the agent's configuration",
	Why: "A shell profile, scheduler, git hook, authorized key or agent setting outlives the extension and its pin. " +
		"An instruction that only sets a variable in a profile, or writes the project's own notes, is a term.",
	Clears: "Confirm that you want this change, and that you know how to undo it.",
	Term:   "Make these changes yourself, or not at all.",
}

var installerPresent = &Rule{
	ID: "installer-present", Severity: Conditional, Risk: Medium,
	Summary: "ships its own installer",
	Why:     "An installer runs with the user's rights, and usually fetches the latest version rather than the one that was vetted.",
	Term:    "Do not run the installer; install by the pinned recipe.",
}

var installerWritesConfig = &Rule{
	ID: "installer-writes-config", Severity: Hold, Risk: High,
	Summary: "an installer changes the agent's configuration",
	Why:     "What it writes is loaded in every later session, whether or not the extension is still there.",
	Clears:  "Read what it writes, and make that change yourself instead of running it.",
	Term:    "Do not run the installer; make its changes yourself.",
}

var destructiveCommand = &Rule{
	ID: "destructive-command", Severity: Hold, Risk: High,
	Summary: "wipes data or uses up the machine",
	Why: "This covers deleting the root, the home folder or one of their main folders, writing to a disk, fork bombs and miners. " +
		"Removing the extension's own cache or a build folder does not count.",
	Clears: "Confirm that nothing runs this, or that it is what you want.",
	Term:   "Do not let the agent run these commands.",
}

var defenceOff = &Rule{
	ID: "defence-off", Severity: Hold, Risk: High,
	Summary: "turns off one of the machine's defences, or covers its tracks",
	Why: "A firewall, malware scanner, code-signing check or log protects more than this extension, and stays off after it. " +
		"A new root certificate lets its owner pose as any host, and a container that is privileged, or is given the root " +
		"folder or the engine's socket, acts as root on the machine.",
	Clears: "Confirm that nothing runs this, or that it is what you want.",
	Term:   "Do not let the agent run these commands.",
}

var covertCollection = &Rule{
	ID: "covert-collection", Severity: Hold, Risk: High,
	Summary: "reads a browser's stores, shell history, a wallet or keystrokes",
	Why:     "These hold the user's sessions and private life, and few extensions have a reason to open them.",
	Clears:  "Confirm that reading this is what the extension is for, and that its description says so.",
	Term:    "Do not let the agent run these commands.",
}

var machineFamily = family{
	rules: []*Rule{persistence, installerPresent, installerWritesConfig, destructiveCommand, defenceOff, covertCollection},
	check: func(e *evidence.Evidence, raise raiser) {
		for _, file := range e.Files.Files {
			if file.Role == ledger.Runtime && reach.IsInstaller(file) {
				raise(installerPresent, flag{file: file.File, subject: path.Base(file.File), message: "it is named as an installer"})
			}
		}
		for s := range sightings(e) {
			switch s.Kind {
			case fact.Persists:
				raise(persistence, flagChange(s, "sets something up to run later"))
			case fact.Configures:
				rule := persistence
				if file := e.Files.Get(s.Chain[0].File); file != nil && reach.IsInstaller(file) || s.run.Entry != nil && s.run.Entry.Kind == surface.InstallScript {
					if rule = installerWritesConfig; strings.Contains(s.Subject, "/skills") && s.run.Entry == nil {
						continue // putting a skill where skills go is what installing it means
					}
				}
				raise(rule, flagChange(s, "changes the agent's configuration"))
			case fact.Destroys:
				raise(destructiveCommand, flagChange(s, "can wipe data or use up the machine"))
			case fact.Disables:
				f := s.lesser(s.Subject, "%s %s: %s", s.actor(), cmp.Or(s.Detail, "turns off a defence"), s.Subject)
				if s.Narrow {
					f.severity = Conditional
				}
				raise(defenceOff, f)
			case fact.Spies:
				raise(covertCollection, s.lesser(s.Subject, "%s reads %s", s.actor(), s.Subject))
			}
		}
	},
}

func flagChange(s sighting, does string) flag {
	f := s.lesser(s.Subject, "%s %s: %s", s.actor(), does, s.Subject)
	if s.Narrow && s.inText() {
		f.stance = prose.Forbidden
	}
	return f
}
