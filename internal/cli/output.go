package cli

import (
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"trustwarden/internal/problem"
	"trustwarden/internal/report"
	"trustwarden/vet"
)

// The formats that a command may offer. The first two are always among them.
const (
	formatText      = "text"
	formatJSON      = "json"
	formatSARIF     = "sarif"
	formatMarkdown  = "markdown"
	formatCycloneDX = "cyclonedx"
)

const outputCategory = "Output"

// A formats is the list of formats that one command offers.
type formats []string

var (
	plainFormats    = formats{formatText, formatJSON}
	documentFormats = formats{formatText, formatJSON, formatMarkdown}
	verifyFormats   = formats{formatText, formatJSON, formatMarkdown, formatCycloneDX}
	allFormats      = formats{formatText, formatJSON, formatSARIF, formatMarkdown}
)

// flags are --format and --json.
func (f formats) flags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: outputCategory, Name: "format", Usage: "print as `FORMAT`: " + strings.Join(f, ", ")},
		&cli.BoolFlag{Category: outputCategory, Name: "json", Usage: "short for --format json"},
	}
}

// chosen returns the format that the user asked for.
func (f formats) chosen(c *cli.Context) (string, error) {
	format := formatText
	if c.IsSet("format") {
		format = c.String("format")
	}
	if err := oneOf("format", format, f...); err != nil {
		return "", err
	}
	for _, flag := range []string{"json", "brief"} {
		if !c.Bool(flag) {
			continue
		}
		if c.IsSet("format") && format != formatJSON {
			return "", problem.New(problem.Misuse, "--%s and --format %s disagree", flag, format).WithHint("leave one of them out")
		}
		format = formatJSON
	}
	return format, nil
}

// detailFlags are the flags that [session.reportOptions] reads.
func detailFlags() []cli.Flag {
	return []cli.Flag{
		verboseFlag(),
		&cli.BoolFlag{Category: outputCategory, Name: "snippets", Usage: "quote the candidate's text, redacted, in JSON, SARIF and Markdown"},
	}
}

func verboseFlag() cli.Flag {
	return &cli.BoolFlag{Category: outputCategory, Name: "verbose", Aliases: []string{"v"}, Usage: "show every file and finding"}
}

func (s *session) reportOptions(c *cli.Context) report.Options {
	opts := report.Options{Verbose: c.Bool("verbose"), Snippets: c.Bool("snippets")}
	if columns, ok := terminalWidth(s.stdout); ok {
		const longestLine = 100 // that is still easy to read
		opts.Width = min(columns, longestLine)
	}
	return opts
}

func isTerminal(in io.Reader) bool {
	file, ok := in.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// terminalWidth reports whether w is a terminal, and its width if that is known.
func terminalWidth(w io.Writer) (columns int, ok bool) {
	file, ok := w.(*os.File)
	if !ok {
		return 0, false
	}
	columns, _, err := term.GetSize(int(file.Fd()))
	return columns, err == nil
}

func failOnFlag() cli.Flag {
	return &cli.StringFlag{
		Category: outputCategory, Name: "fail-on", Value: "conditional",
		Usage: "exit 1 on `VERDICT` or worse, by default the first of: conditional, hold, fail",
	}
}

// failOn returns the best verdict that exits 1.
func failOn(c *cli.Context) (vet.Verdict, error) {
	value := strings.ToLower(c.String("fail-on"))
	return vet.Verdict(strings.ToUpper(value)), oneOf("fail-on", value, "conditional", "hold", "fail")
}

// exitFor sets the exit code for a verdict, given the line that --fail-on drew.
func (s *session) exitFor(verdict, line vet.Verdict) {
	if verdict.Rank() >= line.Rank() {
		s.exit = exitFindings
	}
}
