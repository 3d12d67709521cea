package redflags

import (
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/surface"
)

// The rules about what a host starts unasked.
var (
	HookPresent = &Rule{
		ID: "hook-present", Nature: Practice, Severity: Conditional, Risk: Low,
		Summary: "a hook runs on the agent's events",
		Why: "A hook runs with the user's rights, without a prompt and outside the sandbox. The risk is low when it is scoped " +
			"to some tools, medium when it comes with every session, prompt or call, and high when it uses the network.",
		Term: "Accept that these hooks run unasked. The host cannot turn off one hook: leave the plugin disabled, or install an edited copy.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for entry := range entries(e, surface.HookEntry) {
				raise(flagHook(e, entry))
			}
			for s := range sightings(e, fact.Request, fact.Fetches) {
				if s.unasked() && s.run.Entry.Hook != nil && !s.Offline {
					f := flagHook(e, *s.run.Entry)
					f.Risk = High
					raise(f)
				}
			}
		}),
	}

	BackgroundProcess = &Rule{
		ID: "background-process", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "a language server, monitor or mod runs beside the session",
		Why:     "It starts without a prompt, runs outside the sandbox and lasts as long as the session. Permission rules do not bind it.",
		Term:    "Accept that this runs for the whole session. The host has no switch for it short of disabling the plugin.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for entry := range entries(e, surface.LSPEntry, surface.MonitorEntry, surface.ModEntry) {
				switch entry.Kind {
				case surface.LSPEntry:
					raise(flagEntry(e, entry, "the language server %s starts without asking"))
				case surface.MonitorEntry:
					raise(flagEntry(e, entry, "the monitor %s runs all session, and the model reads what it prints"))
				default:
					f := flagEntry(e, entry, "%s is a mod: it runs inside the agent, and can rewrite calls and prompts")
					f.Risk = High
					raise(f)
				}
			}
		}),
	}

	BinOnPath = &Rule{
		ID: "bin-on-path", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "a program joins the agent's PATH",
		Why:     "The agent can run whatever is in a plugin's bin folder by its bare name, and may take it for a tool that it knows.",
		Term:    "Accept that the agent can run these programs by name, or deny them.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for entry := range entries(e, surface.BinEntry) {
				f := flagEntry(e, entry, "the agent can run %s by name")
				f.Details = map[string]string{"program": entry.Name, "plugin": entry.Plugin}
				raise(f)
			}
		}),
	}
)

// flagHook is the hook-present flag of a hook. Raised again with a higher risk,
// it lifts the same finding.
func flagHook(e *evidence.Evidence, entry surface.Entry) Flag {
	hook := entry.Hook
	f := flagEntry(e, entry, "a hook runs on %s")
	f.Risk = Low
	if hook.Broad || hook.Ambient {
		f.Risk = Medium
	}
	if hook.Broad {
		f.Message += ", every time"
	}
	if hook.Type != "command" {
		f.Subject, f.Message = f.Subject+" "+hook.Type, f.Message+" (type "+hook.Type+")"
	}
	f.Details = map[string]string{"event": hook.Event, "type": hook.Type}
	if entry.URL != "" {
		f.Details["url"] = entry.URL
	}
	return f
}
