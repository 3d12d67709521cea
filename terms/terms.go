// Package terms says how to install what was vetted and nothing else, and which
// host settings answer its findings. Start with [Derive]. It writes no file and
// changes no setting: the install is always the user's.
package terms

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
)

// Derive returns the terms of an install and the rules for gatewarden. Both are
// empty, but not nil, while any finding holds or fails or nothing pins the files.
func Derive(in Input) ([]Term, []Control) {
	return derive(in, hostControls())
}

func derive(in Input, h host) ([]Term, []Control) {
	terms, controls := []Term{}, []Control{}
	if !in.installable() {
		return terms, controls
	}
	pinned, _ := pinTerms(in, h)
	terms = append(terms, pinned...)
	for _, group := range conditionalByRule(in.Findings) {
		term := Term{ID: group[0].Rule, Text: instruction(group)}
		// The settings are Claude Code's. Another host has none of them, nor has an Action's runner.
		if answer := answerFor(term.ID); answer != nil && in.Kind != "action" && in.isClaude() {
			answers := h.controls(in, group, answer)
			if len(answers) == 0 {
				term.Text += " The host has no control for this alone."
			}
			controls = append(controls, answers...)
		}
		term.Text += scope(group)
		terms = append(terms, term)
	}
	if slices.ContainsFunc(in.Findings, restrictsReuse) {
		terms = append(terms, Term{ID: "ideas-only",
			Text: "Its licence does not clearly allow reuse. Learn from it, but copy none of its text or code into your own work."})
	}
	return terms, withoutRepeats(controls)
}

// Installs returns the lines that install what was vetted. It is empty, but not nil,
// where [Derive] is, and where the terms leave a step to the user.
func Installs(in Input) []Install {
	installs := []Install{}
	if in.installable() {
		_, lines := pinTerms(in, hostControls())
		installs = append(installs, lines...)
	}
	return installs
}

func (in Input) installable() bool {
	return validPin(in.SHA) && !slices.ContainsFunc(in.Findings, func(f redflags.Finding) bool {
		return f.Severity.Rank() > redflags.Conditional.Rank()
	})
}

// validPin keeps a saved report from putting a branch name, or an option, where the commit belongs.
func validPin(sha string) bool { return tree.IsHash(tree.Hex(sha)) }

func restrictsReuse(f redflags.Finding) bool {
	return f.Is(redflags.LicenceRestricts, redflags.NoLicence)
}

// conditionalByRule groups the conditional findings, in the order that their rules first appear.
func conditionalByRule(findings []redflags.Finding) [][]redflags.Finding {
	var groups [][]redflags.Finding
	index := map[string]int{}
	for _, f := range findings {
		if f.Severity != redflags.Conditional {
			continue
		}
		i, ok := index[f.Rule]
		if !ok {
			i, index[f.Rule] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

// instruction is what the term of a rule's findings asks.
func instruction(group []redflags.Finding) string {
	if !slices.ContainsFunc(group, func(f redflags.Finding) bool { return !f.Unreached }) {
		return "Nothing reaches this once it is installed. Do not run or load it yourself."
	}
	var allowed []string
	for _, f := range group {
		if f.Details["allowed"] != "" {
			allowed = append(allowed, "The policy allows "+f.Details["allowed"]+" ("+f.Details["policy"]+").")
		}
	}
	if len(allowed) < len(group) {
		rule, _ := redflags.Lookup(group[0].Rule) // a saved report may name a rule that is gone
		allowed = append(allowed, cmp.Or(rule.Term, "Accept this as it was read, and let nothing else load, run or follow it."))
	}
	return strings.Join(slices.Compact(allowed), " ")
}
