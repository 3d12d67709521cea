package report

import (
	"io"
	"strings"

	"trustwarden/redflags"
)

func bySeverity(rules []redflags.Rule) [][]redflags.Rule {
	return groupBy(rules, func(r redflags.Rule) string { return string(r.Severity) })
}

func consequence(s redflags.Severity) string {
	return [...]string{
		"reported, and the verdict does not change",
		"install only on a term",
		"somebody must look first",
		"do not install",
	}[s.Rank()]
}

// RuleList writes a line for each rule.
func RuleList(w io.Writer, rules []redflags.Rule, opts Options) error {
	p := NewPage(w, opts)
	column := 0
	for _, rule := range rules {
		column = max(column, len(rule.ID)+2)
	}
	for _, group := range bySeverity(rules) {
		severity := group[0].Severity
		p.Item(0, severityTone(severity).Of(string(severity)), len(severity)+2, Faint.Of(consequence(severity)))
		for _, rule := range group {
			p.Item(2, Strong.Of(rule.ID), column, Plain.Of(rule.Summary))
		}
		p.Blank()
	}
	p.Line(0, Faint.Of(`A finding weighs less in a file that nothing runs. "trustwarden rules ID" explains a rule.`))
	return p.Flush()
}

// Rule explains one rule.
func Rule(w io.Writer, rule redflags.Rule, opts Options) error {
	p := NewPage(w, opts)
	p.Banner(severityTone(rule.Severity).Of(rule.ID), rule.Summary)
	p.Blank()
	for _, field := range [][2]string{
		{"severity", string(rule.Severity) + ": " + consequence(rule.Severity)},
		{"nature", string(rule.Nature)}, {"risk", string(rule.Risk)}, {"why", rule.Why}, {"to clear", rule.Clears}, {"term", rule.Term},
	} {
		if field[1] != "" {
			p.Item(2, Faint.Of(field[0]), len("severity  "), Plain.Of(field[1]))
		}
	}
	return p.Flush()
}

const rulesPreface = `# Rules

Written by ` + "`trustwarden rules --format markdown`" + `. A rule's severity is what an exact finding gives in a file
that the install loads, and [its nature](verdicts.md#weighing) weighs the rest. After each id are its nature and its risk.
` + "`trustwarden rules ID`" + ` adds what clears a hold, and the term.`

// RuleManual writes the page of the manual that explains every rule.
func RuleManual(w io.Writer, rules []redflags.Rule) error {
	var d Document
	d.Block("%s", rulesPreface)
	for _, group := range bySeverity(rules) {
		d.Block("## %s: %s", group[0].Severity, consequence(group[0].Severity))
		for _, r := range group {
			d.Block("**%s** (%s, %s): %s. %s", r.ID, r.Nature, r.Risk, ourText(r.Summary), ourText(r.Why))
		}
	}
	return d.Flush(w)
}

// RuleMarkdown explains one rule in Markdown.
func RuleMarkdown(w io.Writer, r redflags.Rule) error {
	var d Document
	d.Block("## %s", r.ID)
	d.Block("Severity %s, nature %s, risk %s: %s.", r.Severity, r.Nature, r.Risk, ourText(r.Summary))
	d.Block("%s", ourText(r.Why))
	if r.Clears != "" {
		d.Block("**To clear a hold.** %s", ourText(r.Clears))
	}
	if r.Term != "" {
		d.Block("**Term.** %s", ourText(r.Term))
	}
	return d.Flush(w)
}

// ourText escapes only what would be lost, so that the manual also reads well unrendered.
func ourText(s string) string {
	return strings.NewReplacer("*", `\*`, "<", `\<`, "|", `\|`, "`", "\\`", "$", `\$`, "__", `\_\_`, "~", `\~`).Replace(s)
}
