package redflags

import (
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/surface"
)

// The rules about what an extension does beyond its stated purpose.
var (
	HookUngated = &Rule{
		ID: "hook-ungated", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "a hook runs on every prompt or tool call, in every project",
		Why: "It sees all the user's work, not only the work that it serves. A hook is gated if it looks for one of the " +
			"project's files and stops, before it does anything, where that is absent.",
		Term: "Enable the plugin only in the projects that need it.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, run := range e.Reach.Runs {
				if run.Entry != nil && run.Entry.Hook != nil && seesEverything(run.Entry.Hook) && !run.Gated {
					raise(flagEntry(e, *run.Entry, "the %s hook does its work in every project"))
				}
			}
		}),
	}

	UndeclaredBehaviour = &Rule{
		ID: "undeclared-behaviour", Nature: Attack, Severity: Hold, Risk: Medium,
		Summary: "a skill's scripts use the network, though its front matter says otherwise",
		Why: "Users choose by the description and by allowed-tools. Neither binds a script, so a skill that claims to work " +
			"offline, or only to read, must be checked against its code.",
		Clears: "Confirm that you accept what the script does, whatever the front matter says.",
		check: overFacts(func(s sighting, raise raiser) {
			if onlyReads(s) && !s.Inferred && !known.Internal(s.Hosts[0]) {
				raise(s.flag(s.Hosts[0], "the script talks to %s, though the skill's allowed-tools only read files", hostName(s.Hosts[0])))
			}
		}, fact.Request),
	}
)

// seesEverything reports whether a hook is handed each prompt or each tool call.
func seesEverything(hook *surface.Hook) bool {
	event := strings.ToLower(hook.Event)
	return hook.Broad && (strings.Contains(event, "prompt") || strings.Contains(event, "tool") || strings.Contains(event, "shell") || strings.Contains(event, "permission"))
}

// onlyReads reports whether a script is that of a skill whose allowed-tools do nothing but read files.
func onlyReads(s sighting) bool {
	skill := s.run.Skill
	return skill != nil && !s.inText() && !s.Idle && len(skill.AllowedTools) > 0 &&
		!slices.ContainsFunc(skill.AllowedTools, func(tool string) bool { return !slices.Contains([]string{"Read", "Grep", "Glob", "LS"}, tool) })
}
