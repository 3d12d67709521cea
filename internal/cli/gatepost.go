package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/gate"
	"trustwarden/internal/gate/show"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/report/plural"
	"trustwarden/internal/source/github"
	"trustwarden/internal/source/tree"
)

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
