package cli

import (
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/files/data"
	"trustwarden/internal/lint"
	"trustwarden/internal/problem"
	"trustwarden/internal/report"
)

func (s *session) lintCommand() *cli.Command {
	return &cli.Command{
		Name:      "lint",
		Usage:     "stop unsafe code in a tool's output",
		ArgsUsage: "[FILE]",
		Description: "FILE holds text, Markdown or JSON. Without one, or with -, standard input is read. Nothing in it is run.\n" +
			"Exits 0 on allow, log or warn; 1 on block; 2 on misuse; 4 if it could not finish.",
		UsageText: "trustwarden lint answer.md\n" +
			"trustwarden lint --config lint.yaml --tool generate --json - <result.json\n" +
			"trustwarden lint --hook",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "config", Usage: "read the configuration from `FILE`, in YAML or TOML", TakesFile: true},
			&cli.StringFlag{Name: "tool", Usage: "the `NAME` of the tool that the output is from"},
			&cli.StringFlag{Name: "server", Usage: "the `ID` of that tool's server"},
			&cli.BoolFlag{Name: "hook", Usage: "run as a hook of Claude Code, after each tool call"},
			&cli.BoolFlag{Name: "serve", Usage: "run as a plugin of the ContextForge gateway, over MCP on stdio"},
		}, plainFormats.flags(), []cli.Flag{verboseFlag()}),
		Action: s.lint,
	}
}

func (s *session) lint(c *cli.Context) error {
	file, err := operand(c)
	if err != nil {
		return err
	}
	switch hooked, served := c.Bool("hook"), c.Bool("serve"); {
	case hooked && served:
		return problem.New(problem.Misuse, "--hook and --serve disagree").WithHint("leave one of them out")
	case !hooked && !served:
		return s.lintFile(c, file)
	case file != "" && file != "-" || c.IsSet("tool") || c.IsSet("server"):
		return problem.New(problem.Misuse, "--hook and --serve take no FILE, --tool or --server").WithHint("the host supplies them with each call")
	case hooked:
		if answer := lint.RunHook(s.stdin, func() (*lint.Linter, error) { return s.linter(c) }); answer != nil {
			return report.JSON(s.stdout, answer)
		}
		return nil
	}
	linter, err := s.linter(c)
	if err != nil {
		return err
	}
	return lint.Serve(c.Context, linter, s.stdin, s.stdout)
}

func (s *session) linter(c *cli.Context) (linter *lint.Linter, err error) {
	cfg := lint.DefaultConfig()
	if c.IsSet("config") {
		if cfg, err = lint.LoadConfig(c.String("config")); err != nil {
			return nil, err
		}
	}
	return lint.New(cfg, lint.Options{Stderr: s.stderr, Resident: c.Bool("serve")})
}

func (s *session) lintFile(c *cli.Context, file string) error {
	format, err := plainFormats.chosen(c)
	if err != nil {
		return err
	}
	linter, err := s.linter(c)
	if err != nil {
		return err
	}
	output, err := s.readOutput(file, linter.Config.MaxBytes)
	if err != nil {
		return err
	}
	r, err := linter.Check(lint.Call{Tool: c.String("tool"), Server: c.String("server"), Output: output})
	if err != nil {
		return err
	}
	if r.Action == lint.Block {
		s.exit = exitFindings
	}
	if format == formatJSON {
		return report.JSON(s.stdout, r)
	}
	return report.Lint(s.stdout, r, s.reportOptions(c))
}

// readOutput reads one byte past the limit, which is enough to know that it is passed.
func (s *session) readOutput(file string, most int) (string, error) {
	in := s.stdin
	if file == "" && isTerminal(in) {
		return "", problem.New(problem.Misuse, "lint needs a FILE, or an output on standard input").WithHint("for example: trustwarden lint answer.md")
	}
	if file != "" && file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return "", problem.New(problem.Misuse, "%w", err).WithHint("give the path of a file, or - for standard input")
		}
		defer opened.Close()
		in = opened
	}
	output, err := io.ReadAll(io.LimitReader(data.Decoding(in), int64(most)+1))
	if err != nil {
		return "", problem.New(problem.Misuse, "%w", err).WithHint("lint reads one file; to read an extension's folder, use vet")
	}
	return string(output), nil
}
