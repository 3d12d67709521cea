package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/gate"
	"trustwarden/internal/gate/show"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/internal/report"
)

// gateSteps are commands of two words. Only the gate's own help lists them.
func (s *session) gateSteps() []*cli.Command {
	steps := []*cli.Command{
		{
			Name: "gate init", Usage: "write the policy, the workflow, code owners and a sample hook", Action: s.gateInit,
			Description: "It never overwrites a file.",
			UsageText:   "trustwarden gate init --owner @ORG/TEAM",
			Flags:       []cli.Flag{&cli.StringFlag{Name: "owner", Value: gate.NoOwner, Usage: "make `OWNER` approve changes to the gate"}},
		},
		{
			Name: "gate post", Usage: "comment on a pull request from saved reports", ArgsUsage: "REPORT...", Action: s.gatePost,
			Description: "Keeps one comment for each entry, updated in place. It reads no extension, so only this step needs a token that can write.",
			UsageText:   "trustwarden gate post gate.json --repo OWNER/REPO --pr 12",
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "repo", Usage: "post in `OWNER/REPO`, by default the workflow's own"},
				&cli.IntFlag{Name: "pr", Usage: "post on the pull request `NUMBER`"},
				&cli.StringFlag{Name: "author", Usage: "take the comments of `LOGIN` for ours, by default the token's"},
			},
		},
		{
			Name: "gate accept", Usage: "record your readings of an entry's holds", ArgsUsage: "NAME ID=REASON...", Action: s.gateAccept,
			Description: "Writes " + record.Name + ". The readings count once that is merged into the base branch.",
			UsageText:   "trustwarden gate accept NAME --head BRANCH 'ID=it only formats'",
			Flags:       slices.Concat(gateFlags(), fetchFlags(), signatureFlags()),
		},
		{
			Name: "gate override", Usage: "record your own verdict on an entry", ArgsUsage: "NAME", Action: s.gateOverride,
			Description: "Adds a case to the calibration file. Once merged into the base branch, it overrules the reviewer on that very pin, " +
				"and confirms a verdict that a change of policy flips. It never lowers trustwarden's own findings.",
			UsageText: "trustwarden gate override NAME --verdict pass --reason 'it is gated'",
			Flags: append([]cli.Flag{
				&cli.StringFlag{Name: "verdict", Usage: "record `VERDICT`: pass, fail"},
				&cli.StringFlag{Name: "reason", Usage: "say why, in `TEXT`"},
			}, gateFlags()...),
		},
		{
			Name: "gate calibrate", Usage: "test the policy against the verdicts that people confirmed", Action: s.gateCalibrate,
			Description: "Runs every case under the policy in the checkout, and prints the agreement and each flip. Exits 1 unless all agree.",
			UsageText:   "trustwarden gate calibrate",
			Flags: slices.Concat([]cli.Flag{
				&cli.StringFlag{Category: gateCategory, Name: "base", Usage: "take the reviewer from the branch `REF`, as the gate does"},
			}, gateFlags(), scanFlags(), plainFormats.flags()),
		},
	}
	for _, step := range steps {
		step.Hidden = true
	}
	return steps
}

func (s *session) gateStepNames() []string {
	var names []string
	for _, step := range s.gateSteps() {
		names = append(names, step.Name)
	}
	return names
}

func (s *session) gateAccept(c *cli.Context) error {
	reasons, err := parseReadings(c.Args().Tail())
	if err != nil || len(reasons) == 0 {
		return problem.New(problem.Misuse, "gate accept needs an entry, a finding's id and your reason").WithHint("for example: %s", c.Command.UsageText)
	}
	signed, err := signature(c)
	if err != nil {
		return err
	}
	opts, done, err := s.gateOptions(c)
	if err != nil {
		return err
	}
	opts.Signature = signed
	verdict, err := gate.Accept(c.Context, opts, c.Args().First(), reasons)
	if done(); err != nil {
		return err
	}
	return s.recorded(c, fmt.Sprintf("Recorded in %s; with that, the entry is %s.", record.Name, verdict))
}

func (s *session) gateOverride(c *cli.Context) error {
	name, err := operand(c)
	if err = cmp.Or(err, oneOf("verdict", c.String("verdict"), gate.ConfirmedPass, gate.ConfirmedFail)); err != nil {
		return err
	}
	if strings.TrimSpace(c.String("reason")) == "" {
		return problem.New(problem.Misuse, "an override needs a --reason").WithHint("say what you read, for whoever meets this case next")
	}
	opts, done, err := s.gateOptions(c)
	if err != nil {
		return err
	}
	file, err := gate.Override(c.Context, opts, name, c.String("verdict"), c.String("reason"))
	if done(); err != nil {
		return err
	}
	return s.recorded(c, "Recorded in "+file+".")
}

func (s *session) recorded(c *cli.Context, what string) error {
	p := report.NewPage(s.stdout, s.reportOptions(c))
	p.Line(0, report.Plain.Of(what+" It counts once a pull request that changes only that file is merged."))
	return p.Flush()
}

func (s *session) gateCalibrate(c *cli.Context) error {
	format, err := plainFormats.chosen(c)
	if err = cmp.Or(err, takesNothing(c)); err != nil {
		return err
	}
	opts, done, err := s.gateOptions(c)
	if err != nil {
		return err
	}
	a, err := gate.Calibrate(c.Context, opts)
	if done(); err != nil {
		return err
	}
	if a.Agreed < len(a.Cases) {
		s.exit = exitFindings
	}
	if format == formatText {
		return show.Agreement(s.stdout, a, s.reportOptions(c))
	}
	for i := range a.Cases {
		a.Cases[i].Findings = report.WithoutSnippets(a.Cases[i].Findings)
	}
	return report.JSON(s.stdout, a)
}
