package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/cli/review"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/reviewer"
	"trustwarden/vet"
)

func reviewFlag() cli.Flag {
	return &cli.BoolFlag{Category: "Second readers and readings", Name: "review", Usage: "send its text to the reviewer that --policy names, after a yes"}
}

// reviewerFor returns the step that has the policy's reviewer read a candidate,
// once the user has agreed to that. Without --review, the step does nothing.
func (s *session) reviewerFor(c *cli.Context) (func(*vet.Report) error, error) {
	if !c.Bool("review") {
		return func(*vet.Report) error { return nil }, nil
	}
	p, err := policy.Load(cmp.Or(c.String("policy"), policy.Strict))
	switch {
	case err != nil:
		return nil, err
	case p.Reviewer == nil:
		return nil, problem.New(problem.Misuse, "the policy %s names no reviewer", p.Name).WithHint("give --policy a file that has a [reviewer] table")
	case c.Bool("offline"):
		return nil, problem.New(problem.Misuse, "--review and --offline disagree").WithHint("leave one of them out")
	}
	where := reviewer.NewModel(*p.Reviewer, "").String()
	agreed := c.Bool("send-content")
	if !agreed && s.canAsk(c) {
		if agreed, err = review.Confirm(c.Context, s.stdin, s.stdout, "Send this candidate's text to "+inert.Terminal(where)+"?", false); err != nil {
			return nil, err
		}
	}
	if !agreed {
		return nil, problem.New(problem.Misuse, "--review sends the candidate's text to %s, and needs your yes", where).WithHint("add --send-content, or leave --review out")
	}
	return func(r *vet.Report) error {
		stage, done := s.progress()
		defer done()
		stage("waiting for the reviewer")
		_, err := reviewer.Review(c.Context, reviewer.NewModel(*p.Reviewer, r.Origin.Local), p, r)
		return err
	}, nil
}
