package redflags

import (
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/prose"
	"trustwarden/ledger"
)

// A Rule is one kind of thing that trustwarden looks for.
type Rule struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"` // in a runtime file, under the strict policy
	Risk     Risk     `json:"risk"`     // unless a finding says otherwise
	Summary  string   `json:"summary"`  // a lowercase phrase: what it sees
	Why      string   `json:"why"`      // the threat, and what does not count
	// Clears says what settles a finding that holds. Every hold and fail rule
	// has it, since a fail rule holds in a lighter role.
	Clears string `json:"clears,omitempty"`
	// Term is what the user agrees to when a finding is conditional.
	Term string `json:"term,omitempty"`

	weighing weighing
}

// A weighing is how a file's role bears on a rule.
type weighing uint8

const (
	byRole      weighing = iota
	ignoresRole          // the ledger, the pin, readers, secrets, the licence
	holdsInCode          // never less than a hold in any code
	holdsAlways          // never less than a hold anywhere
)

// A family is some related rules and the check that raises them.
type family struct {
	rules []*Rule
	check func(*evidence.Evidence, raiser)
}

// A raiser takes what a check saw. Flags with the same rule, file and subject
// become one finding.
type raiser func(*Rule, flag)

// A flag is a finding before it is weighed.
type flag struct {
	file    string
	line    int
	subject string
	message string // in our words; it may name the subject

	// The rest is optional.
	risk     Risk          // if not the rule's
	severity Severity      // if not the rule's, before the role is weighed
	role     ledger.Role   // if not the file's
	stance   prose.Framing // in an instruction
	clears   string        // if there is something more exact to say than the rule's
	chain    []Location
	details  map[string]string
	// reading, if set, is why a hold falls without anybody being asked.
	reading string
}
