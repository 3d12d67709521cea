package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/cli/review"
	"trustwarden/scanners"
	"trustwarden/vet"
)

// canAsk reports whether a person is there to answer. A CI job may have a terminal, but has nobody at it.
func (s *session) canAsk(c *cli.Context) bool {
	_, shows := terminalWidth(s.stdout)
	return isTerminal(s.stdin) && shows && os.Getenv("TERM") != "dumb" && os.Getenv("CI") == "" &&
		!s.json && (!c.IsSet("format") || c.String("format") == formatText) && !c.Bool("no-prompt")
}

// review walks through r's holds, if it has any and somebody is there. It then
// calls show first, ends with the new verdict itself, and returns true.
func (s *session) review(c *cli.Context, r *vet.Report, diff func(file string) string, show func() error) (bool, error) {
	if !review.Offered(r) || !s.canAsk(c) {
		return false, nil
	}
	if err := show(); err != nil {
		return true, err
	}
	page := s.reportOptions(c)
	page.Rerun = s.rerun(c)
	return true, review.Walk(c.Context, r, review.Options{In: s.stdin, Out: s.stdout, Page: page, Diff: diff})
}

// consent warns of a scanner that sends content out, and returns the user's answer.
func (s *session) consent(c *cli.Context, names []string) (bool, error) {
	warning := scanners.Warning(names)
	if warning == "" || c.Bool("offline") {
		return false, nil
	}
	s.tell("%s", warning)
	if c.Bool("send-content") || !s.canAsk(c) {
		return c.Bool("send-content"), nil
	}
	return review.Confirm(c.Context, s.stdin, s.stdout, "Send this candidate's text?", false)
}
