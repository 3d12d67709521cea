package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/gate"
	"trustwarden/internal/problem"
	"trustwarden/internal/report"
	"trustwarden/internal/source/git"
)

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
