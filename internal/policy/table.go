package policy

import (
	"cmp"

	"trustwarden/internal/engine/evidence"
	"trustwarden/redflags"
)

// weigh is the weighing table: what a flag counts for, from its rule's nature, its
// confidence and its circumstances. It returns "" for one that is not worth reporting,
// and for a hold that falls by itself, the reason.
func weigh(f redflags.Flag) (severity redflags.Severity, reading string) {
	rule, exact := f.Rule, f.Confidence == "" || f.Confidence == redflags.Exact
	if f.Scope == evidence.Whole {
		return rule.Severity, f.Reading
	}
	excused := f.Shown() || f.Sample && rule.Nature == redflags.Practice
	if rule.Severity == redflags.Conditional && (excused || f.Scope >= evidence.Shipped) {
		return "", "" // a term is about what the install does
	}

	// What it is: a mere quotation, a small thing or a named tool's installer.
	severity = rule.Severity
	switch {
	case excused || f.Narrow:
		severity = atMost(severity, redflags.Conditional)
	case f.Installer:
		severity = atMost(severity, redflags.Hold)
	}
	grave := severity == redflags.Fail || rule.Nature == redflags.Attack && exact || f.Risk == redflags.Critical

	// How sure we are. What has been lowered already is not lowered twice.
	switch {
	case exact || rule.Nature == redflags.Gap:
	case rule.Nature == redflags.Attack:
		severity = atMost(severity, redflags.Hold)
	case !excused && !f.Narrow:
		severity = lighter(severity)
	}

	// Where it is.
	switch {
	case f.Scope == evidence.Loaded:
		return severity, f.Reading
	case f.Scope == evidence.Document:
		return redflags.Note, ""
	case f.Scope == evidence.Project && grave, rule.Nature == redflags.Attack && exact:
		return atMost(severity, redflags.Hold), f.Reading
	case f.Scope == evidence.Shipped && rule.Nature == redflags.Gap:
		return severity, cmp.Or(f.Reading, "nothing that the install runs or loads reaches it")
	}
	return atMost(severity, redflags.Conditional), ""
}

func atMost(severity, limit redflags.Severity) redflags.Severity {
	if severity.Rank() > limit.Rank() {
		return limit
	}
	return severity
}

func lighter(severity redflags.Severity) redflags.Severity {
	return [...]redflags.Severity{redflags.Note, redflags.Note, redflags.Conditional, redflags.Hold}[severity.Rank()]
}
