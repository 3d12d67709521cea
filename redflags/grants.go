package redflags

import (
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

var safetyBypass = &Rule{
	ID: "safety-bypass", Severity: Fail, Risk: Critical,
	Summary: "turns off the host's permission prompts or sandbox",
	Why: "Prompts and the sandbox are what stands between a misled agent and the machine. Whether to do without them " +
		"is the user's choice, never an extension's. Approving only some calls is permission-grant.",
	Clears: "Confirm that nothing loads or runs this, and that no instruction tells the user or the agent to.",
}

var permissionGrant = &Rule{
	ID: "permission-grant", Severity: Hold, Risk: High,
	Summary: "lets the agent act widely without asking",
	Why: "A grant applies to everything the agent does, not only to this extension. A narrow rule such as " +
		"Bash(npx prettier:*), the dontAsk mode and deny rules are not reported.",
	Clears: "Confirm that you would grant this yourself, or install a copy without it.",
	Term:   "Accept that the agent does these things without asking, or leave the settings file out.",
}

var settingsCommand = &Rule{
	ID: "settings-command", Severity: Hold, Risk: High,
	Summary: "a setting runs a command or redirects the host",
	Why: "A status line, key helper or folder-open task runs without a prompt, some even before the folder is trusted. " +
		"A base URL, proxy or loader variable hands over the host's traffic, credentials included, or its processes.",
	Clears: "Read the command or confirm the address, or install a copy without the setting.",
	Term:   "Do not open the candidate as a project, and do not copy this setting into your own.",
}

var grantsFamily = family{
	rules: []*Rule{safetyBypass, permissionGrant, settingsCommand},
	check: func(e *evidence.Evidence, raise raiser) {
		for _, grant := range e.Surfaces.Grants {
			if grant.Weight != surface.Silent && grant.Skill == "" {
				raise(flagGrant(grant))
			}
		}
		for _, entry := range e.Surfaces.Entries {
			switch {
			case entry.Kind != surface.SettingEntry || entry.Role == ledger.Dev:
			case entry.URL != "":
				raise(settingsCommand, flagEntry(entry, "%s sends the host's traffic to another address"))
			case entry.Script == "" && entry.Argv == nil:
				raise(settingsCommand, flagEntry(entry, "%s changes what the host's processes load or trust"))
			default:
				raise(settingsCommand, flagEntry(entry, "%s runs a command without asking"))
			}
		}
	},
}

// flagGrant returns the rule and the flag of a grant that is not silent.
func flagGrant(grant surface.Grant) (*Rule, flag) {
	f := flagSite(grant.Site, grant.Subject, shortName(grant.Subject)+" "+grant.Effect)
	f.risk, f.details = Risk(grant.Weight), map[string]string{"rule": grant.Subject}
	if grant.Bypass {
		return safetyBypass, f
	}
	if grant.Weight == surface.Medium {
		f.severity = Conditional
	}
	return permissionGrant, f
}
