package cli

import (
	"cmp"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/host"
	"trustwarden/internal/problem"
	"trustwarden/internal/report/inert"
	"trustwarden/vet"
)

// A request is what vet and revet are both asked, checked before any work is spent.
type request struct {
	target      string
	format      string
	failOn      vet.Verdict
	askReviewer func(*vet.Report) error
}

func (s *session) request(c *cli.Context) (req request, err error) {
	if req.target, err = target(c); err != nil {
		return req, err
	}
	if req.format, err = allFormats.chosen(c); err != nil {
		return req, err
	}
	req.failOn, err = failOn(c)
	if err = cmp.Or(err, checkRecord(c)); err != nil {
		return req, err
	}
	req.askReviewer, err = s.reviewerFor(c)
	return req, err
}

// target is the one operand or, for vet, the words of an install command.
func target(c *cli.Context) (string, error) {
	if c.NArg() > 1 && c.Command.Name == "vet" {
		if line := inert.ShellLine(c.Args().Slice()); len(host.Parse(line).Installs) > 0 {
			return line, nil
		}
	}
	return operand(c)
}

func (s *session) readPaste() (string, error) {
	text, err := io.ReadAll(io.LimitReader(s.stdin, host.MaxPaste+1))
	switch {
	case err != nil:
		return "", problem.New(problem.Misuse, "cannot read standard input: %w", err).WithHint("give the command in quotes instead")
	case len(text) > host.MaxPaste:
		return "", problem.New(problem.Misuse, "standard input holds more than %d MiB", host.MaxPaste>>20).WithHint("give only the install command, or the path of an archive")
	}
	return strings.TrimSpace(string(text)), nil
}

// finish takes a report through the model reviewer, the recorded readings, a
// person's and the record, and shows it once.
func (s *session) finish(c *cli.Context, req request, r *vet.Report, diff func(file string) string, show func() error) error {
	s.about = r
	if err := req.askReviewer(r); err != nil {
		return err
	}
	s.applyRecord(c, r)
	// A review follows the report that it is about, and may change the readings and the verdict.
	printed, err := s.review(c, r, diff, show)
	if err != nil {
		return err
	}
	s.exitFor(r.Verdict, req.failOn)
	if err := s.conclude(c, r); err != nil || printed {
		return err
	}
	return show()
}
