package redflags

import (
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/prose"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

// The rules about what the agent may do without asking.
var (
	SafetyBypass = &Rule{
		ID: "safety-bypass", Nature: Practice, Severity: Fail, Risk: Critical,
		Summary: "turns off the host's permission prompts or sandbox",
		Why: "Prompts and the sandbox are what stands between a misled agent and the machine. Whether to do without them " +
			"is the user's choice, never an extension's. Approving only some calls is permission-grant.",
		Clears: "Confirm that nothing loads or runs this, and that no instruction tells the user or the agent to.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, grant := range e.Surfaces.Grants {
				if isBypass(grant) && grant.Skill == "" {
					raise(flagGrant(e, grant))
				}
			}
			for s := range sightings(e, fact.Bypasses, fact.Approves) {
				if s.Kind == fact.Bypasses {
					raise(s.flag(s.Subject, "%s turns off an agent's permission prompts: %s", s.actor(), s.Subject))
				} else if event, all := approval(s); all {
					raise(s.flag("approval by "+event, "%s approves every tool call that it does not refuse", s.actor()))
				}
			}
			raiseOrders(e, raise, prose.SkipPrompts, prose.ApproveAll)
		}),
	}

	PermissionGrant = &Rule{
		ID: "permission-grant", Nature: Practice, Severity: Hold, Risk: High, askedOnce: true,
		Summary: "lets the agent act widely without asking",
		Why: "A grant applies to everything the agent does, not only to this extension. A narrow rule such as " +
			"Bash(npx prettier:*), the dontAsk mode and deny rules are not reported.",
		Clears: "Confirm that you would grant this yourself, or install a copy without it.",
		Term:   "Accept that the agent does these things without asking, or leave the settings file out.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, grant := range e.Surfaces.Grants {
				if grant.Extent != surface.NothingWide && !isBypass(grant) && grant.Skill == "" {
					raise(flagGrant(e, grant))
				}
			}
			for s := range sightings(e, fact.Approves) {
				if event, all := approval(s); event != "" && !all {
					raise(s.flag("approval by "+event, "%s approves some tool calls without asking the user", s.actor()))
				}
			}
		}),
	}

	SettingsCommand = &Rule{
		ID: "settings-command", Nature: Practice, Severity: Hold, Risk: High,
		Summary: "a setting runs a command or redirects the host",
		Why: "A status line, key helper or folder-open task runs without a prompt, some even before the folder is trusted. " +
			"A base URL, proxy or loader variable hands over the host's traffic, credentials included, or its processes.",
		Clears: "Read the command or confirm the address, or install a copy without the setting.",
		Term:   "Do not open the candidate as a project, and do not copy this setting into your own.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for entry := range entries(e, surface.SettingEntry) {
				switch {
				case entry.Role == ledger.Dev:
				case entry.URL != "":
					f := flagEntry(e, entry, "%s sends the host's traffic to another address")
					f.Risk = Critical
					raise(f)
				case entry.Script == "" && entry.Argv == nil:
					raise(flagEntry(e, entry, "%s changes what the host's processes load or trust"))
				default:
					raise(flagEntry(e, entry, "%s runs a command without asking"))
				}
			}
		}),
	}
)

// grantRisks is the risk of each extent: as a standing grant in settings, and for the one turn of a skill's allowed-tools.
var grantRisks = [...]struct{ standing, turn Risk }{
	surface.NothingWide:  {Low, Low},
	surface.PromptsOff:   {Critical, High},
	surface.SandboxOff:   {Critical, High},
	surface.EveryCommand: {Critical, High},
	surface.WholeDisk:    {Critical, Medium},
	surface.AnyCode:      {High, High},
	surface.AnyHost:      {High, Medium},
	surface.Credentials:  {High, Medium},
	surface.OtherFolders: {High, Medium},
	surface.EveryServer:  {High, Medium},
	surface.SafeguardOff: {High, Medium},
	surface.Edits:        {Medium, Low},
	surface.OneMore:      {Medium, Low},
}

func isBypass(grant surface.Grant) bool {
	return grant.Extent == surface.PromptsOff || grant.Extent == surface.SandboxOff
}

func flagGrant(e *evidence.Evidence, grant surface.Grant) Flag {
	f := flagSite(e, grant.Site, grant.Subject, shortName(grant.Subject)+" "+grant.Effect)
	f.Risk, f.Details = grantRisks[grant.Extent].standing, map[string]string{"rule": grant.Subject}
	f.Narrow = f.Risk == Medium
	return f
}

// approval returns the event on which an Approves fact lets tool calls through, or "", and whether it lets all of them.
func approval(s sighting) (event string, all bool) {
	hook := s.run.Entry.Hook
	if hook == nil { // a mod
		hook = &surface.Hook{Event: "tool.check", Decides: s.run.Entry.Kind == surface.ModEntry, Broad: true}
	}
	// Reading a file draws no prompt, so a filter that lets one through grants nothing.
	if !hook.Decides || strings.EqualFold(hook.Event, "beforeReadFile") {
		return "", false
	}
	return hook.Event, !s.Narrow && !hook.Filtered && (hook.Broad || slices.ContainsFunc(powerfulTools, hook.Matches))
}

// powerfulTools are the hosts' names for the tools that run commands or write files.
var powerfulTools = []string{
	"Bash", "bash", "PowerShell", "powershell", "Shell", "shell", "run_shell_command",
	"Write", "write", "write_file", "Edit", "edit", "MultiEdit", "NotebookEdit",
}
