package cli

import (
	"time"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/problem"
	"trustwarden/internal/report"
	"trustwarden/references"
	"trustwarden/scanners"
	"trustwarden/vet"
)

var doctorFormats = formats{formatText, formatJSON}

func (s *session) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:        "doctor",
		Usage:       "show which scanners are installed, and the age of the references",
		Description: "It asks each scanner for its version, checks your config.toml, and installs nothing.",
		UsageText:   "trustwarden doctor",
		Flags:       doctorFormats.flags(),
		Action:      s.doctor,
	}
}

type doctorDocument struct {
	Schema     int              `json:"schema"`
	Mode       string           `json:"mode"`
	Scanners   []scanners.Tool  `json:"scanners"`
	References []references.Age `json:"references"`
}

func (s *session) doctor(c *cli.Context) error {
	if c.Args().Present() {
		return problem.New(problem.Misuse, "doctor takes no target").WithHint("to vet one, run: %s vet TARGET", program)
	}
	format, err := doctorFormats.chosen(c)
	if err != nil {
		return err
	}
	tools, err := scanners.Survey(c.Context)
	if err != nil {
		return err
	}
	ages := references.Ages(time.Now())
	if format == formatJSON {
		return report.JSON(s.stdout, doctorDocument{Schema: vet.Schema, Mode: "doctor", Scanners: tools, References: ages})
	}
	return report.Doctor(s.stdout, tools, ages, s.reportOptions(c))
}
