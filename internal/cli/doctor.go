package cli

import (
	"errors"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/problem"
	"trustwarden/internal/report"
	"trustwarden/internal/reviewer"
	"trustwarden/references"
	"trustwarden/scanners"
	"trustwarden/vet"
)

func (s *session) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "show which scanners are installed, and the age of the references",
		Description: "It asks each scanner for its version, checks your config.toml, and installs nothing.\n" +
			"With --score it sends the model behind vet --review a labelled set of small samples instead, one request each.",
		UsageText: "trustwarden doctor\ntrustwarden doctor --score",
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "score", Usage: "score your reviewer on the labelled set"},
			&cli.StringFlag{Name: "policy", Usage: "take the reviewer and its prompt from `POLICY`"},
		}, plainFormats.flags()),
		Action: s.doctor,
	}
}

type doctorDocument struct {
	Schema     int              `json:"schema"`
	Mode       string           `json:"mode"`
	Scanners   []scanners.Tool  `json:"scanners"`
	References []references.Age `json:"references"`
	Reviewer   string           `json:"reviewer"` // where vet --review would send text, or ""
}

func (s *session) doctor(c *cli.Context) error {
	if c.Args().Present() {
		return problem.New(problem.Misuse, "doctor takes no target").WithHint("to vet one, run: %s vet TARGET", program)
	}
	format, err := plainFormats.chosen(c)
	if err != nil {
		return err
	}
	if c.Bool("score") {
		return s.score(c, format)
	}
	var where string
	if p, err := reviewPolicy(c); err == nil {
		where = reviewer.NewModel(*p.Reviewer, "").Destination()
	} else if !errors.Is(err, errNoReviewer) {
		return err
	}
	tools, err := scanners.Survey(c.Context)
	if err != nil {
		return err
	}
	ages := references.Ages(time.Now())
	if format == formatJSON {
		return report.JSON(s.stdout, doctorDocument{Schema: vet.Schema, Mode: "doctor", Scanners: tools, References: ages, Reviewer: where})
	}
	if err := report.Doctor(s.stdout, tools, ages, s.reportOptions(c)); err != nil || where == "" {
		return err
	}
	page := report.NewPage(s.stdout, s.reportOptions(c))
	page.Blank()
	page.Hanging(0, report.Plain.Of("vet --review would ask "+where+". To score it:"), report.Code.Of(program+" doctor --score"))
	return page.Flush()
}
