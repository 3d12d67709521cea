package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/engine"
	"trustwarden/internal/report"
	"trustwarden/vet"
)

func (s *session) vetCommand() *cli.Command {
	return &cli.Command{
		Name:      "vet",
		Usage:     "say what it will run, and whether to install it",
		ArgsUsage: "TARGET",
		Description: "TARGET is what you would give the installer: a folder, a git URL, OWNER/REPO, a GitHub link to a subfolder, " +
			"PLUGIN@MARKETPLACE, an archive, npm:NAME, pypi:NAME or oci:IMAGE. Or it is what a README gives: an install command, a link or a block of config, " +
			"in quotes, after --, in a file, or - for standard input. Nothing in it is installed or run.\n" +
			"Exits 0 on PASS; 1 on CONDITIONAL, HOLD or FAIL; 2 on misuse; 3 if there are no files; 4 if it could not finish.",
		UsageText: "trustwarden vet ./my-skill\n" +
			"trustwarden vet 'npx skills add OWNER/REPO --skill notes'\n" +
			"trustwarden vet OWNER/REPO --ref v1.2.0 --path plugins/format\n" +
			"trustwarden vet PLUGIN@MARKETPLACE --json --fail-on hold",
		Flags: slices.Concat(vetFlags(), choiceFlags(), recordFlags(), []cli.Flag{reviewFlag()}, allFormats.flags(), detailFlags(), []cli.Flag{
			&cli.BoolFlag{Category: outputCategory, Name: "brief", Usage: "print only the verdict and the next step, as JSON of under 4 KB; --snippets adds the held lines"},
			failOnFlag(),
		}),
		Action: s.vet,
	}
}

func (s *session) vet(c *cli.Context) error {
	req, err := s.request(c)
	if err == nil && req.target == "-" {
		req.target, err = s.readPaste()
	}
	if err != nil {
		return err
	}
	var r *vet.Report
	err = s.withVetOptions(c, func(opts vet.Options) (err error) {
		opts.Skill, opts.Plugin, opts.Host = c.String("skill"), c.String("plugin"), c.String("host")
		if !c.Bool("record") { // a record vouches to every host
			opts.OnlyHost = opts.Host
		}
		r, err = engine.Vet(c.Context, req.target, opts)
		return err
	})
	if err != nil {
		return err
	}
	return s.finish(c, req, r, nil, func() error { return s.printVet(c, req.format, r) })
}

func (s *session) printVet(c *cli.Context, format string, r *vet.Report) error {
	opts := s.reportOptions(c)
	r = engine.Shown(r)
	switch {
	case c.Bool("brief"):
		return report.Brief(s.stdout, r, opts)
	case format == formatJSON && opts.Snippets:
		return report.JSON(s.stdout, r)
	case format == formatJSON:
		return report.JSON(s.stdout, report.Unquoted(r))
	case format == formatSARIF:
		return report.SARIF(s.stdout, r, opts)
	case format == formatMarkdown:
		return report.Markdown(s.stdout, r, opts)
	}
	if r.Verdict == vet.Hold {
		opts.Rerun = s.rerun(c)
	}
	return report.Text(s.stdout, r, opts)
}
