package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/problem"
	"trustwarden/internal/record/saved"
	"trustwarden/internal/report"
	"trustwarden/terms"
	"trustwarden/vet"
)

func (s *session) termsCommand() *cli.Command {
	return &cli.Command{
		Name:      "terms",
		Usage:     "print the terms of the last vet, or of a report",
		ArgsUsage: "[REPORT]",
		Description: "REPORT is a file, or - for standard input. It holds a report as JSON or as text, with whatever chat or Markdown round it. " +
			"The terms are derived again from its findings.\n" +
			"Exits 0 if there are terms; 1 on HOLD or FAIL, which have none; 2 if the report is refused.",
		UsageText: "trustwarden terms\ntrustwarden terms report.json --settings\npbpaste | trustwarden terms -",
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Category: outputCategory, Name: "settings", Usage: "print only the fragment of settings.json"},
			&cli.BoolFlag{Category: outputCategory, Name: "marketplace", Usage: "print only a marketplace.json that pins the plugin"},
		}, documentFormats.flags()),
		Action: s.terms,
	}
}

func (s *session) terms(c *cli.Context) error {
	file, err := operand(c)
	if err != nil {
		return err
	}
	format, err := documentFormats.chosen(c)
	if err != nil {
		return err
	}
	if c.Bool("settings") && c.Bool("marketplace") {
		return problem.New(problem.Misuse, "--settings and --marketplace print different files").WithHint("give one at a time")
	}
	r, err := s.readReport(file)
	if err != nil {
		return err
	}
	s.exitFor(r.Verdict, vet.Hold)
	switch {
	case c.Bool("settings") || c.Bool("marketplace"):
		return s.printFragment(c, r)
	case format == formatJSON:
		return report.JSON(s.stdout, termsDocument{
			vet.Schema, "terms", r.Verdict, r.Reasons, r.Kind, r.Name, r.Source, r.SHA, r.Terms, r.Gatewarden, terms.Settings(r.Gatewarden), r.Unchecked,
		})
	case format == formatMarkdown:
		return report.TermsMarkdown(s.stdout, r.Report)
	}
	return report.TermsText(s.stdout, r.Report, s.reportOptions(c))
}

type termsDocument struct {
	Schema     int             `json:"schema"`
	Mode       string          `json:"mode"`
	Verdict    vet.Verdict     `json:"verdict"`
	Reasons    []string        `json:"reasons"`
	Kind       string          `json:"kind"`
	Name       string          `json:"name"`
	Source     string          `json:"source"`
	SHA        string          `json:"sha"`
	Terms      []terms.Term    `json:"terms"`
	Gatewarden []terms.Control `json:"gatewarden"`
	Settings   map[string]any  `json:"settings"`
	Unchecked  []string        `json:"unchecked"`
}

// readReport reads the report in file, or else the last one. Its Unchecked is what it cannot vouch for.
func (s *session) readReport(file string) (*saved.Report, error) {
	if file == "" {
		if isRedirected(s.stdin) {
			s.tell("standard input is not read without -, so this is about the last vet")
		}
		r, err := saved.Last()
		if err == nil {
			r.Unchecked = []string{}
		}
		return r, err
	}
	content, err := s.readInput(file)
	if err != nil {
		return nil, err
	}
	r, err := saved.Parse(content)
	if err != nil {
		return nil, err
	}
	if r.FromText {
		if r, err = r.OrLast(); err != nil {
			return nil, err
		}
	}
	r.Unchecked = []string{"that the findings and the source are true: they are the word of whoever wrote the report"}
	if r.Partial {
		r.Unchecked = append(r.Unchecked, "the rules for gatewarden that the text left out: a report made with --json has them all")
	}
	return r, nil
}

// isRedirected reports whether in is a pipe or a file. To read it unasked could wait for ever.
func isRedirected(in io.Reader) bool {
	file, ok := in.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&fs.ModeNamedPipe != 0)
}

// readInput takes a pipe too, since the user names it.
func (s *session) readInput(file string) ([]byte, error) {
	input := s.stdin
	if file != "-" {
		f, err := os.Open(file)
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, problem.New(problem.Misuse, "cannot open %s: %w", file, e.Err).WithHint("give a saved report, or - to paste one")
		}
		defer f.Close()
		input = f
	}
	content, err := io.ReadAll(io.LimitReader(input, saved.MaxBytes))
	if err != nil {
		return nil, problem.New(problem.Misuse, "cannot read the report: %w", err).WithHint("give a saved report, or - to paste one")
	}
	return content, nil
}

// printFragment prints nothing for a HOLD or FAIL, so that no script can take an empty fragment for a yes.
func (s *session) printFragment(c *cli.Context, r *saved.Report) error {
	switch {
	case len(r.Terms) == 0:
		s.tell("%s is a %s, which has no terms", r.Name, r.Verdict)
		return nil
	case c.Bool("settings") && r.Partial:
		return problem.New(problem.Misuse, "the text leaves out some of the rules").WithHint("give a report made with --json")
	case c.Bool("settings"):
		return report.JSON(s.stdout, terms.Settings(r.Gatewarden))
	case r.Kind != "plugin":
		return problem.New(problem.Misuse, "a marketplace lists plugins, and %s is of the kind %s", r.Name, r.Kind).
			WithHint("without --marketplace, pin-sha says how to install it")
	}
	return report.JSON(s.stdout, terms.Marketplace(terms.Input{Kind: r.Kind, Name: r.Name, SHA: r.SHA, Origin: r.Origin, Findings: r.Findings}))
}
