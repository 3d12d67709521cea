package cli

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/gate"
	"trustwarden/internal/gate/show"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/internal/report"
	"trustwarden/internal/report/plural"
)

func (s *session) gateCommand() *cli.Command {
	const what, saving = "What to scan", "Saving"
	return &cli.Command{
		Name:  "gate",
		Usage: "read every pin that a change adds or moves",
		Description: "Compares this repository's manifests with the merge base of --base, and judges each new or changed entry " +
			"by the policy on that branch. Uncommitted edits count, unless --head is given. It runs nothing of an entry's.\n" +
			"Its other commands are " + strings.Join(s.gateStepNames(), ", ") + ". Each has its own --help.\n" +
			"Exits 0 if every entry passes; 1 if one fails or has no verdict; 2 on misuse; 4 if it could not finish.",
		UsageText: "trustwarden gate --base origin/main\n" +
			"trustwarden gate --base origin/main --all --shard 2/8 --json\n" +
			"trustwarden gate init --owner @ORG/TEAM",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Category: what, Name: "base", Usage: "compare with the branch `REF`, and take the policy from it"},
			&cli.BoolFlag{Category: what, Name: "all", Usage: "scan every entry, changed or not"},
			&cli.StringSliceFlag{Category: what, Name: "entry", Usage: "scan only the entry `NAME`, changed or not"},
			&cli.StringFlag{Category: what, Name: "shard", Usage: "scan one share of the entries, as `I/N`"},
		}, gateFlags(), scanFlags(), []cli.Flag{
			&cli.StringFlag{Category: saving, Name: "report", Usage: "save the report for gate post in `FILE`"},
			&cli.StringFlag{Category: saving, Name: "sarif", Usage: "save SARIF in `FILE`"},
			&cli.StringFlag{Category: saving, Name: "summary", Usage: "add a Markdown summary to `FILE`"},
			&cli.BoolFlag{Category: saving, Name: "record", Usage: "enter the passing plugins and skills in the checkout's record"},
			&cli.BoolFlag{Category: saving, Name: "revert-failed", Usage: "restore or drop the failing pins in the checkout"},
		}, allFormats.flags(), detailFlags()),
		Action: s.gate,
	}
}

const gateCategory = "How to scan"

// gateFlags and scanFlags are the flags that [session.gateOptions] reads.
func gateFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: gateCategory, Name: "head", Usage: "read the commit `REV`, not HEAD with your edits"},
		&cli.StringFlag{Category: gateCategory, Name: "policy", Usage: "judge by `POLICY`: strict, marketplace or a file"},
	}
}

func fetchFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Category: gateCategory, Name: "allow-local-sources", Usage: "fetch from paths, and loopback or private addresses"},
		&cli.BoolFlag{Category: gateCategory, Name: "offline", Usage: "use no network; an entry that needs it has no verdict"},
	}
}

func scanFlags() []cli.Flag {
	return append(fetchFlags(),
		&cli.StringFlag{Category: gateCategory, Name: "cache", Usage: "keep verdicts in `DIR`, outside the repository"},
		&cli.IntFlag{Category: gateCategory, Name: "jobs", Usage: "scan `N` entries at a time, by default 4"},
	)
}

// gateOptions also starts the progress line. Call done before writing anything.
func (s *session) gateOptions(c *cli.Context) (opts gate.Options, done func(), err error) {
	opts = gate.Options{
		Dir: ".", Base: c.String("base"), Head: c.String("head"), Policy: c.String("policy"), Cache: c.String("cache"),
		All: c.Bool("all"), Only: c.StringSlice("entry"), Jobs: c.Int("jobs"),
		AllowLocal: c.Bool("allow-local-sources"), Offline: c.Bool("offline"), Revert: c.Bool("revert-failed"), Record: c.Bool("record"),
	}
	if err := notEmpty(c, "base", "head", "policy", "cache", "shard"); err != nil {
		return opts, nil, err
	}
	if c.IsSet("jobs") && opts.Jobs < 1 {
		return opts, nil, problem.New(problem.Misuse, "--jobs must be at least 1").WithHint("leave the flag out for the default")
	}
	if opts.Shard, err = parseShard(cmp.Or(c.String("shard"), "1/1")); err != nil {
		return opts, nil, err
	}
	if opts.Cache == "" {
		opts.Cache, _ = home.Cache("gate") // without a home, nothing is kept
	}
	var once sync.Once
	var warning error
	opts.Warn = func(err error) { once.Do(func() { warning = err }) }
	stage, stop := s.progress()
	opts.Progress = stage
	return opts, func() {
		if stop(); warning != nil {
			s.tell("%v", warning)
		}
	}, nil
}

func parseShard(text string) (gate.Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(first)
	of, err := strconv.Atoi(second)
	if err != nil || index < 1 || index > of {
		return gate.Shard{}, problem.New(problem.Misuse, "--shard cannot be %q", text).WithHint("write I/N, counting from 1, such as 2/8")
	}
	return gate.Shard{Index: index, Of: of}, nil
}

func (s *session) gate(c *cli.Context) error {
	if c.NArg() > 0 {
		return problem.New(problem.Misuse, "gate has no command named %q", c.Args().First()).
			WithHint("%s", chooseFrom("gate "+c.Args().First(), s.gateStepNames()))
	}
	if !c.IsSet("base") {
		return problem.New(problem.Misuse, "gate needs --base").WithHint("name the branch that this would be merged into: --base origin/main")
	}
	format, err := allFormats.chosen(c)
	if err != nil {
		return err
	}
	opts, done, err := s.gateOptions(c)
	if err != nil {
		return err
	}
	r, err := gate.Run(c.Context, opts)
	if done(); err != nil {
		return err
	}
	if !r.Passes {
		s.exit = exitFindings
	}
	if opts.Record && format == formatText {
		s.tell("recorded %s in %s", plural.Count(len(r.Recorded), "extension"), record.Name)
	}
	if err := saveGate(c, r); err != nil {
		return err
	}
	write := map[string]gateWriter{formatText: show.Text, formatJSON: show.JSON, formatSARIF: show.SARIF, formatMarkdown: show.Summary}[format]
	return write(s.stdout, r, s.reportOptions(c))
}

type gateWriter func(io.Writer, *gate.Report, report.Options) error

func saveGate(c *cli.Context, r *gate.Report) error {
	for _, file := range []struct {
		flag  string
		write gateWriter
		save  func(string, []byte) error
	}{{"report", show.JSON, home.Write}, {"sarif", show.SARIF, home.Write}, {"summary", show.Summary, appendTo}} {
		if !c.IsSet(file.flag) {
			continue
		}
		var text bytes.Buffer
		if err := file.write(&text, r, report.Options{Snippets: true}); err != nil {
			return err
		}
		if err := file.save(c.String(file.flag), text.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// appendTo adds to a file, as the steps of a job do to its summary.
func appendTo(name string, text []byte) error {
	if err := home.Append(name, text, 0o644); err != nil {
		return problem.New(problem.Unfinished, "cannot write the summary: %w", err).WithHint("check the folder and its permissions")
	}
	return nil
}
