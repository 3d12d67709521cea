package redflags

// A Rule is one kind of thing that trustwarden looks for. Each has a variable in
// this package, which callers must not change.
type Rule struct {
	ID       string   `json:"id"`
	Nature   Nature   `json:"nature"`
	Severity Severity `json:"severity"` // of an exact finding in a loaded file, under the strict policy
	Risk     Risk     `json:"risk"`     // unless a finding says otherwise
	Summary  string   `json:"summary"`  // a lowercase phrase: what it sees
	Why      string   `json:"why"`      // the threat, and what does not count
	// Clears says what settles a finding that holds. Every hold and fail rule
	// has it, since a fail rule holds where it weighs less.
	Clears string `json:"clears,omitempty"`
	// Term is what the user agrees to when a finding is conditional.
	Term string `json:"term,omitempty"`

	// anywhere says that it is about the candidate as a whole, whichever file shows it.
	anywhere bool
	// askedOnce says that its subject names the whole fact, so that files which repeat it add no question.
	askedOnce bool
	// check is nil if the rule needs more than one candidate's evidence. It is a pointer so that rules can be compared.
	check *check
}

// A Nature says whether there can be an honest reason for what a rule sees.
type Nature string

// The natures.
const (
	Attack   Nature = "attack"   // there is none
	Practice Nature = "practice" // honest makers do it too, and the policy decides
	Gap      Nature = "gap"      // nobody could read it
)

// At returns a finding of r, at its own severity and risk. It serves the rules
// that have no check: those about two commits, a policy's questions and the gate.
func (r *Rule) At(at Location, subject, message string) Finding {
	return Flag{Rule: r, File: at.File, Line: at.Line, Subject: subject, Message: message}.Finding(r.Severity)
}

// Raise is [Rule.At] for the rule with the given id. A finding of an unknown rule fails.
func Raise(id string, at Location, subject, message string) Finding {
	rule, ok := Lookup(id)
	if !ok {
		rule = Rule{ID: id, Nature: Gap, Severity: Fail, Risk: High}
	}
	return rule.At(at, subject, message)
}
