package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/gate"
	"trustwarden/internal/gate/show"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/internal/report"
	"trustwarden/internal/report/plural"
	"trustwarden/internal/source/git"
	"trustwarden/internal/source/github"
	"trustwarden/internal/source/tree"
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

func (s *session) gateInit(c *cli.Context) error {
	r, err := git.Open(".")
	if err = cmp.Or(takesNothing(c), err); err != nil {
		return err
	}
	defer r.Close()
	if r.Bare {
		return problem.New(problem.Misuse, "this repository has no checkout to write to").WithHint("run the command in a clone")
	}
	files, err := gate.SetUp(r.Root, c.String("owner"))
	if err != nil {
		return err
	}
	p := report.NewPage(s.stdout, s.reportOptions(c))
	const column = len("wrote  ")
	for _, f := range files {
		if f.Written {
			p.Item(0, report.Good.Of("wrote"), column, report.Plain.Of(f.Path))
			continue
		}
		p.Item(0, report.Caution.Of("kept"), column, report.Plain.Of(f.Path))
		for _, line := range f.Lines {
			p.Line(column, report.Faint.Of("add"), report.Code.Of(line))
		}
	}
	p.Heading("Next", "")
	if !c.IsSet("owner") {
		p.Hanging(2, report.Plain.Of("Put a team in place of "+gate.NoOwner+" in the code-owner lines."))
	}
	p.Hanging(2, report.Plain.Of("Set the repository variables that the top of the workflow lists."))
	p.Hanging(2, report.Plain.Of(`Merge these files, then require the check "extension gate" and the code owners' review.`))
	return p.Flush()
}

func (s *session) gatePost(c *cli.Context) error {
	owner, name, _ := strings.Cut(cmp.Or(c.String("repo"), os.Getenv("GITHUB_REPOSITORY")), "/")
	where, ok := github.ParseRepo("https://github.com/" + owner + "/" + name)
	if c.NArg() == 0 || c.Int("pr") < 1 || !ok {
		return problem.New(problem.Misuse, "gate post needs a report, a repository and a pull request").WithHint("for example: %s", c.Command.UsageText)
	}
	reports := make([]*gate.Report, c.NArg())
	for i, file := range c.Args().Slice() {
		text, err := home.ReadRegular(file, tree.MaxRead)
		if err != nil {
			return problem.New(problem.Misuse, "cannot read the report: %w", err).WithHint("save one with: trustwarden gate --base REF --report FILE")
		}
		if reports[i], err = gate.ReadReport(file, text); err != nil {
			return err
		}
	}
	client, err := github.New(github.Options{})
	if err != nil {
		return err
	}
	if client.Anonymous() {
		return problem.New(problem.Misuse, "there is no GitHub token to comment with").WithHint("set GITHUB_TOKEN, or run gh auth login")
	}
	tally, err := show.Thread{Client: client, Repo: where, Number: c.Int("pr"), Author: c.String("author")}.Post(c.Context, reports)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(s.stdout, "Comments: %d new, %d updated, %d unchanged.\n", tally.Created, tally.Updated, tally.Unchanged)
	if tally.Left > 0 {
		s.tell("GitHub takes no more in an hour, so %s left out; the job's summary has every entry", plural.Count(tally.Left, "comment"))
	}
	return err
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
