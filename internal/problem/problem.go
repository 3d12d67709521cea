// Package problem is how trustwarden says that it cannot go on: one lowercase
// line that names the cause, then a hint aimed at the likely mistake.
package problem

import (
	"errors"
	"fmt"
)

// A Kind sorts errors by whose move it is. It is the "code" of an error in JSON.
type Kind string

// The kinds, each with its own exit code.
const (
	Misuse     Kind = "misuse"         // the user asked for something that is not there or makes no sense
	Empty      Kind = "nothing-to-vet" // the candidate has no files
	Unfinished Kind = "unfinished"     // a refused login, a dropped connection, a limit, an interrupt
)

// An Error is a cause and the next step.
type Error struct {
	Kind Kind
	Hint string
	err  error
}

// New formats a cause as fmt.Errorf does.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, err: fmt.Errorf(format, args...)}
}

// WithHint sets the next step and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string { return e.err.Error() }
func (e *Error) Unwrap() error { return e.err }

// Describe returns the kind and hint of any error. One that nobody classified
// is Unfinished, so that it can never be mistaken for a verdict.
func Describe(err error) (kind Kind, hint string) {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind, e.Hint
	}
	return Unfinished, ""
}

// Survive is to be deferred. It turns a crash into *err, so that it costs only one row of a report.
// What the crash said is left out, since it could quote the candidate. advice may be "".
func Survive(err *error, advice string) {
	if crash := recover(); crash != nil {
		if advice != "" {
			advice = "; " + advice
		}
		*err = fmt.Errorf("trustwarden crashed on it (%T)%s", crash, advice)
	}
}
