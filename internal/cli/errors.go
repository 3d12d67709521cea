package cli

import (
	"fmt"

	"trustwarden/internal/engine"
	"trustwarden/internal/problem"
	"trustwarden/internal/report"
	"trustwarden/internal/report/inert"
	"trustwarden/vet"
)

// Exit codes, the same in every format. Success is 0.
const (
	exitFindings   = 1
	exitMisuse     = 2
	exitEmpty      = 3
	exitUnfinished = 4
)

type errorDocument struct {
	Schema int `json:"schema"`
	Error  struct {
		Code    problem.Kind `json:"code"`
		Message string       `json:"message"`
		Hint    string       `json:"hint"`
	} `json:"error"`
}

// fail prints err as one line and a hint, or as JSON, and returns its exit code.
func (s *session) fail(err error) int {
	kind, hint := problem.Describe(err)
	doc := errorDocument{Schema: vet.Schema}
	doc.Error.Code, doc.Error.Message, doc.Error.Hint = kind, err.Error(), hint
	doc = engine.Conceal(s.about, doc)

	if !s.json || report.JSON(s.stdout, doc) != nil {
		s.tell("%s", doc.Error.Message)
		if hint != "" {
			fmt.Fprintln(s.stderr, inert.Log("hint: "+inert.Terminal(doc.Error.Hint)))
		}
	}
	switch kind {
	case problem.Misuse:
		return exitMisuse
	case problem.Empty:
		return exitEmpty
	}
	return exitUnfinished
}

// tell writes one line to stderr.
func (s *session) tell(format string, args ...any) {
	fmt.Fprintln(s.stderr, inert.Log(program+": "+inert.Terminal(engine.Conceal(s.about, fmt.Sprintf(format, args...)))))
}
