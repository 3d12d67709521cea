package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/cli/review"
	"trustwarden/internal/engine"
	"trustwarden/internal/home/confine"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/report"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/internal/reviewer"
	"trustwarden/vet"
)

func reviewFlag() cli.Flag {
	return &cli.BoolFlag{Category: "Second readers and readings", Name: "review", Usage: "have a model read it for meaning, after a yes: your claude, or the reviewer that you name"}
}

var errNoReviewer = errors.New("the policy names no reviewer, nor does your config.toml, and claude is not installed")

// reviewPolicy returns the policy with the reviewer to ask: its own, or else the user's.
func reviewPolicy(c *cli.Context) (*policy.Policy, error) {
	name, err := policyName(c)
	if err != nil {
		return nil, err
	}
	p, err := policy.Load(cmp.Or(name, policy.Strict))
	if err != nil || p.Reviewer != nil {
		return p, err
	}
	var configured bool
	if p.Reviewer, configured, err = policy.PersonalReviewer(); err != nil || configured {
		return p, err
	}
	if _, err := confine.PathOutside("").Find("claude"); err != nil {
		return nil, problem.New(problem.Misuse, "%w", errNoReviewer).WithHint("add a [reviewer] table to either; docs/reviewer.md has one for a local model")
	}
	return p, nil
}

// reviewerFor returns the step that has a model read a candidate, once the user
// has agreed to that. Without --review, the step does nothing.
func (s *session) reviewerFor(c *cli.Context) (func(*vet.Report) error, error) {
	if !c.Bool("review") {
		return func(*vet.Report) error { return nil }, nil
	}
	p, err := reviewPolicy(c)
	switch {
	case err != nil:
		return nil, err
	case c.Bool("offline"):
		return nil, problem.New(problem.Misuse, "--review and --offline disagree").WithHint("leave one of them out")
	case !c.Bool("send-content") && !s.canAsk(c):
		return nil, needsYes(reviewer.NewModel(*p.Reviewer, ""))
	}
	return func(r *vet.Report) error { return s.askReviewer(c, p, r) }, nil
}

func needsYes(m *reviewer.Model) error {
	return problem.New(problem.Misuse, "--review sends the candidate's text to %s, and needs your yes", m.Destination()).
		WithHint("add --send-content, or leave --review out")
}

func (s *session) askReviewer(c *cli.Context, p *policy.Policy, r *vet.Report) error {
	m := reviewer.NewModel(*p.Reviewer, r.Origin.Local)
	req, err := reviewer.Prepare(m, r)
	if err != nil {
		return err
	}
	if !s.json {
		s.tell("to send to %s: %s of %d with secrets blanked, and what trustwarden found (%d KB in %s)",
			m.Destination(), plural.Count(len(req.Given), "file"), len(r.Coverage), (req.Bytes+999)/1000, plural.Count(req.Parts, "request"))
	}
	if !c.Bool("send-content") {
		if yes, err := review.Confirm(c.Context, s.stdin, s.stdout, "Send this candidate's text to "+inert.Terminal(m.Destination())+"?", false); !yes {
			return cmp.Or(err, needsYes(m))
		}
	}
	stage, done := s.progress()
	defer done()
	stage("waiting for the reviewer")
	if err := req.Send(c.Context, p); err != nil {
		return err
	}
	return acceptFlags(c, r)
}

// acceptFlags applies --accept to the reviewer's flags. A model need not raise one twice, so one that is gone is no error.
func acceptFlags(c *cli.Context, r *vet.Report) error {
	readings, err := parseReadings(c.StringSlice("accept"))
	for _, f := range slices.Clone(r.Findings) {
		if reason, given := readings[f.ID]; given && err == nil && engine.IsReviewers(f.ID) {
			err = r.Accept(f.ID, reason, policy.ByUser)
		}
	}
	r.Settle()
	return err
}

// score measures the reviewer on the labelled set, which holds nothing of the user's.
func (s *session) score(c *cli.Context, format string) error {
	p, err := reviewPolicy(c)
	if err != nil {
		return err
	}
	stage, done := s.progress()
	score, err := reviewer.Measure(c.Context, reviewer.NewModel(*p.Reviewer, ""), p, func(done, of int) {
		stage(fmt.Sprintf("waiting for the reviewer: sample %d of %d", done+1, of))
	})
	if done(); err != nil {
		return err
	}
	if score.Unanswered > 0 {
		s.exit = exitUnfinished
	}
	if format == formatJSON {
		return report.JSON(s.stdout, scoreDocument{Schema: vet.Schema, Mode: "score", Score: score})
	}
	return review.ShowScore(s.stdout, score, s.reportOptions(c))
}

type scoreDocument struct {
	Schema int    `json:"schema"`
	Mode   string `json:"mode"`
	*reviewer.Score
}
