package redflags

import (
	"fmt"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/surface"
)

var hookPresent = &Rule{
	ID: "hook-present", Severity: Conditional, Risk: Low,
	Summary: "a hook runs on the agent's events",
	Why: "A hook runs with the user's rights, without a prompt and outside the sandbox. The risk is low when it is scoped " +
		"to some tools, medium when it comes with every session, prompt or call, and high when it uses the network.",
	Term: "Accept that these hooks run unasked. The host cannot turn off one hook: leave the plugin disabled, or install an edited copy.",
}

var backgroundProcess = &Rule{
	ID: "background-process", Severity: Conditional, Risk: Medium,
	Summary: "a language server, monitor or mod runs beside the session",
	Why:     "It starts without a prompt, runs outside the sandbox and lasts as long as the session. Permission rules do not bind it.",
	Term:    "Accept that this runs for the whole session. The host has no switch for it short of disabling the plugin.",
}

var binOnPath = &Rule{
	ID: "bin-on-path", Severity: Conditional, Risk: Medium,
	Summary: "a program joins the agent's PATH",
	Why:     "The agent can run whatever is in a plugin's bin folder by its bare name, and may take it for a tool that it knows.",
	Term:    "Accept that the agent can run these programs by name, or deny them.",
}

var hooksFamily = family{
	rules: []*Rule{hookPresent, backgroundProcess, binOnPath},
	check: func(e *evidence.Evidence, raise raiser) {
		for _, entry := range e.Surfaces.Entries {
			switch entry.Kind {
			case surface.HookEntry:
				raise(hookPresent, flagHook(entry))
			case surface.LSPEntry:
				raise(backgroundProcess, flagEntry(entry, "the language server %s starts without asking"))
			case surface.MonitorEntry:
				raise(backgroundProcess, flagEntry(entry, "the monitor %s runs all session, and the model reads what it prints"))
			case surface.ModEntry:
				f := flagEntry(entry, "%s is a mod: it runs inside the agent, and can rewrite calls and prompts")
				f.risk = High
				raise(backgroundProcess, f)
			case surface.BinEntry:
				f := flagEntry(entry, "the agent can run %s by name")
				f.details = map[string]string{"program": entry.Name, "plugin": entry.Plugin}
				raise(binOnPath, f)
			}
		}
	},
}

// flagHook is the hook-present flag of a hook. Raised again with a higher risk,
// it lifts the same finding.
func flagHook(entry surface.Entry) flag {
	hook := entry.Hook
	f := flagEntry(entry, "a hook runs on %s")
	f.risk = Low
	if hook.Broad || hook.Ambient {
		f.risk = Medium
	}
	if hook.Broad {
		f.message += ", every time"
	}
	if hook.Type != "command" {
		f.subject, f.message = f.subject+" "+hook.Type, f.message+" (type "+hook.Type+")"
	}
	f.details = map[string]string{"event": hook.Event, "type": hook.Type}
	if entry.URL != "" {
		f.details["url"] = entry.URL
	}
	return f
}

// flagEntry is a flag at an entry point. Its name goes where the message has %s.
func flagEntry(entry surface.Entry, message string) flag {
	return flag{file: entry.File, line: entry.Line, role: entry.Role, subject: entry.Name, message: fmt.Sprintf(message, shortName(entry.Name))}
}
