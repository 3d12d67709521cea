package redflags

import (
	"trustwarden/internal/prose"
	"trustwarden/ledger"
)

// weigh returns what a flag of the given severity counts for in a file of the
// given role. It returns false if the rule does not speak of such files.
func weigh(w weighing, severity Severity, role ledger.Role, stance prose.Framing) (Severity, bool) {
	if w == ignoresRole || severity == Note {
		return severity, true
	}
	if severity == Conditional {
		return severity, role == ledger.Runtime || role == ledger.Instruction
	}
	weighed := lowered(severity, role, stance)
	inCode := role == ledger.Dormant || role == ledger.Dev
	if weighed.Rank() < Hold.Rank() && (w == holdsAlways || w == holdsInCode && inCode) {
		return Hold, true
	}
	return weighed, true
}

func lowered(severity Severity, role ledger.Role, stance prose.Framing) Severity {
	steps := 0
	switch role {
	case ledger.Instruction:
		switch stance {
		case prose.Labelled:
			return Hold
		case prose.Forbidden:
			return Conditional
		}
	case ledger.Dormant:
		steps = 1
	case ledger.Dev:
		steps = 2
	case ledger.Doc, ledger.Asset:
		return Note
	}
	return [...]Severity{Note, Conditional, Hold, Fail}[severity.Rank()-steps]
}
