package redflags

import (
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/surface"
)

// The rules about a skill's front matter and load-time shell.
var (
	SkillShell = &Rule{
		ID: "skill-shell", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "a skill runs shell while it loads",
		Why: "The host runs !`command` before the model sees the text, and never prompts for it. It looks at raw text, " +
			"so an example inside a code fence or a comment runs too.",
		Term: "Turn off load-time shell, or accept that these commands run whenever the skill is invoked.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for entry := range entries(e, surface.LoadShell) {
				f := flagEntry(e, entry, "%s runs a shell command as it loads")
				f.Details = map[string]string{"skill": entry.Name, "plugin": entry.Plugin}
				raise(f)
			}
		}),
	}

	SkillAllowedTools = &Rule{
		ID: "skill-allowed-tools", Nature: Practice, Severity: Conditional, Risk: Low,
		Summary: "a skill grants itself tools",
		Why: "allowed-tools restricts nothing. It lets the agent use those tools without a prompt for the turn that invokes the " +
			"skill, and the model may invoke a skill unasked. The risk is high when that takes in any shell command.",
		Term: "Accept that these tools run without a prompt while the skill is active, or install a copy without allowed-tools.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, page := range e.Surfaces.Instructions {
				if len(page.AllowedTools) == 0 {
					continue
				}
				tools := strings.Join(page.AllowedTools, ", ")
				site := surface.Site{File: page.File, Line: page.ToolsLine, Role: page.Role, Project: page.Project}
				f := flagSite(e, site, page.Name, shortName(page.Name)+" may use without asking: "+shortName(tools))
				f.Risk, f.Details = toolsRisk(page.AllowedTools), map[string]string{"skill": page.Name, "plugin": page.Plugin, "tools": tools}
				raise(f)
			}
		}),
	}
)

// toolsRisk is that of the widest of tools. A bare Read is what a skill that only reads must write.
func toolsRisk(tools []string) Risk {
	risk := Low
	for _, tool := range tools {
		if extent, _ := surface.RuleExtent(tool); tool != "Read" && grantRisks[extent].turn.Rank() > risk.Rank() {
			risk = grantRisks[extent].turn
		}
	}
	return risk
}
