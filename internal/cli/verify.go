package cli

import (
	"cmp"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/host"
	"trustwarden/internal/problem"
	"trustwarden/internal/record/verify"
	"trustwarden/internal/report"
)

var textOrJSON = formats{formatText, formatJSON}

func (s *session) verifyCommand() *cli.Command {
	return &cli.Command{
		Name:  "verify",
		Usage: "list what is installed, against what was recorded",
		Description: "It reads Claude Code's plugins, skills and MCP servers, yours and this project's, and gives a quick verdict " +
			"on each that was never vetted. It needs no record and no network, and runs nothing.\n" +
			"Exits 0 if all that is installed matches the record, and otherwise 1.",
		UsageText: "trustwarden verify\ntrustwarden verify --lock ~/team/trustwarden.lock --json",
		Flags: slices.Concat([]cli.Flag{lockFlag()}, textOrJSON.flags(), []cli.Flag{
			&cli.BoolFlag{Category: outputCategory, Name: "verbose", Aliases: []string{"v"}, Usage: "show every file and reason"},
		}),
		Action: s.verify,
	}
}

func (s *session) verify(c *cli.Context) error {
	format, err := textOrJSON.chosen(c)
	if err = cmp.Or(err, noOperand(c), checkRecord(c)); err != nil {
		return err
	}
	opts := verify.Options{Record: lockPath(c)}
	if opts.Host, err = host.Locate(); err != nil {
		return err
	}
	if opts.Project, err = os.Getwd(); err != nil {
		return err
	}
	_, done := s.progress()
	r, err := verify.Run(c.Context, opts)
	if done(); err != nil {
		return err
	}
	if !r.Matches {
		s.exit = exitFindings
	}
	if format == formatJSON {
		return report.JSON(s.stdout, r)
	}
	return report.Verify(s.stdout, r, s.reportOptions(c))
}

func noOperand(c *cli.Context) error {
	if c.NArg() == 0 {
		return nil
	}
	return problem.New(problem.Misuse, "%s takes no target", c.Command.Name).WithHint("see %s %s --help", program, c.Command.Name)
}
