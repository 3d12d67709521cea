package cli

import (
	"cmp"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/cli/refresh"
	"trustwarden/internal/report"
)

func (s *session) refreshCommand() *cli.Command {
	return &cli.Command{
		Name:  "refresh",
		Usage: "check the host's controls and the scanners' versions again",
		Description: "It reads each documentation page and release feed that references/ cites, and writes the result to your config folder, " +
			"where later vets find it. A page that cannot be read changes nothing.\n" +
			"Exits 0 if every page was read; 1 if --check finds a change; 4 if a page was not read.",
		UsageText: "trustwarden refresh --check\ntrustwarden refresh --out references",
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "check", Usage: "write nothing"},
			&cli.StringFlag{Name: "out", Usage: "refresh the references in `DIR`, or write them there"},
		}, plainFormats.flags()),
		Action: s.refresh,
	}
}

func (s *session) refresh(c *cli.Context) error {
	format, err := plainFormats.chosen(c)
	if err = cmp.Or(err, noOperand(c)); err != nil {
		return err
	}
	_, done := s.progress()
	r, err := refresh.Run(c.Context, refresh.Options{Out: c.String("out"), Check: c.Bool("check"), Today: time.Now()})
	if done(); err != nil {
		return err
	}
	switch {
	case r.Unread > 0:
		s.exit = exitUnfinished
	case r.Changed > 0 && c.Bool("check"):
		s.exit = exitFindings
	}
	if format == formatJSON {
		return report.JSON(s.stdout, r)
	}
	return report.Refresh(s.stdout, r, s.reportOptions(c))
}
