package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/engine"
	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/record"
	"trustwarden/internal/record/verify"
	"trustwarden/internal/report"
	"trustwarden/internal/report/plural"
)

func (s *session) verifyCommand() *cli.Command {
	return &cli.Command{
		Name:  "verify",
		Usage: "list what is installed, against what was recorded",
		Description: "It reads each host's plugins, extensions, skills and MCP servers, yours and this project's, and gives a quick verdict " +
			"on each that was never vetted. It needs no record, runs nothing, and uses the network only for --record and a policy's imports.\n" +
			"Exits 0 if all that is installed matches the record, and otherwise 1.",
		UsageText: "trustwarden verify\ntrustwarden verify --record\ntrustwarden verify --lock ~/team/trustwarden.lock --format cyclonedx",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Category: whatCategory, Name: "host", Usage: "list only what `HOST` loads: " + strings.Join(host.Names(), ", ")},
			&cli.StringFlag{Category: whatCategory, Name: "policy", Usage: "judge under `POLICY`: strict, marketplace or a file"},
			&cli.BoolFlag{Category: whatCategory, Name: "offline", Usage: "use no network"},
			&cli.BoolFlag{Category: recordCategory, Name: "record", Usage: "enter what was never vetted in the record, marked as not reviewed"},
			lockFlag(),
		}, verifyFormats.flags(), []cli.Flag{
			&cli.BoolFlag{Category: outputCategory, Name: "verbose", Aliases: []string{"v"}, Usage: "show every file and reason"},
		}),
		Action: s.verify,
	}
}

func (s *session) verify(c *cli.Context) error {
	format, err := verifyFormats.chosen(c)
	if err = cmp.Or(err, noOperand(c), checkVetFlags(c), checkRecord(c)); err != nil {
		return err
	}
	opts := verify.Options{Host: c.String("host"), Record: lockPath(c)}
	if opts.Policy, err = policy.InForce(c.String("policy")); err != nil {
		return err
	}
	if opts.Machine, err = host.Here("."); err != nil {
		return err
	}
	if opts.Imports = s.imports(c); c.Bool("record") {
		if err := s.adopt(c, opts); err != nil {
			return err
		}
	}
	_, done := s.progress()
	r, err := verify.Run(c.Context, opts)
	if done(); err != nil {
		return err
	}
	if !r.Matches {
		s.exit = exitFindings
	}
	switch format {
	case formatJSON:
		return report.JSON(s.stdout, r)
	case formatMarkdown:
		return report.VerifyMarkdown(s.stdout, r, s.reportOptions(c))
	case formatCycloneDX:
		return report.VerifyCycloneDX(s.stdout, r)
	}
	return report.Verify(s.stdout, r, s.reportOptions(c))
}

func (s *session) adopt(c *cli.Context, opts verify.Options) error {
	_, done := s.progress()
	adoptions, err := verify.Adoptions(c.Context, opts, c.Bool("offline"))
	if done(); err != nil || len(adoptions) == 0 {
		return err
	}
	added := 0
	err = s.updateRecord(c, func(f *record.File) error {
		for _, a := range adoptions {
			if isNew, err := a.Enter(f, time.Now()); err != nil {
				return err
			} else if isNew {
				added++
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, a := range adoptions {
		if a.Loose != nil {
			s.tell("%s", engine.Conceal(a.Report, a.Report.Name+" is recorded by its digest alone, so revet cannot follow it: "+a.Loose.Error()))
		}
	}
	s.tell("recorded %s in %s, marked as not reviewed", plural.Count(added, "extension"), lockPath(c))
	return nil
}
