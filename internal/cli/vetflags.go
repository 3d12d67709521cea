package cli

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/report"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/surface"
	"trustwarden/vet"
)

const whatCategory = "What to read"

// vetFlags are the flags that [session.withVetOptions] reads.
func vetFlags() []cli.Flag {
	const what, readers, limits = whatCategory, "Second readers and readings", "Limits"
	return []cli.Flag{
		&cli.StringFlag{Category: what, Name: "ref", Usage: "read the branch, tag or commit `REV`"},
		&cli.StringFlag{Category: what, Name: "path", Usage: "read only the folder `SUBDIR`"},
		&cli.StringFlag{Category: what, Name: "kind", Usage: "treat it as `KIND`: " + strings.Join(surface.Kinds(), ", ")},
		&cli.StringFlag{Category: what, Name: "sha", Usage: "stop unless the commit is `SHA`"},
		&cli.StringFlag{Category: what, Name: "policy", Usage: "judge as the gate would under `POLICY`: strict, marketplace or a file"},
		&cli.BoolFlag{Category: what, Name: "offline", Usage: "use no network"},
		&cli.BoolFlag{Category: what, Name: "no-follow", Usage: "do not fetch what it starts or installs"},
		&cli.BoolFlag{Category: what, Name: "allow-local-sources", Usage: "follow it to paths, and loopback or private addresses"},
		&cli.BoolFlag{Category: what, Name: "keep", Usage: "keep a remote's clone, and say how to remove it"},

		&cli.StringFlag{Category: readers, Name: "scanners", Usage: "run the comma-separated `LIST` of scanners, or none"},
		&cli.StringSliceFlag{Category: readers, Name: "reader", Usage: "record a scanner that you ran: `NAME=RESULT`, where RESULT is clean or hits:N"},
		&cli.StringSliceFlag{Category: readers, Name: "accept", Usage: "lower a hold that you have read: `ID=REASON`; needs --sha"},
		&cli.StringFlag{Category: readers, Name: "out-dir", Usage: "save each scanner's own report in `DIR`"},
		&cli.DurationFlag{Category: readers, Name: "scanner-timeout", Usage: "give each scanner `TIME`, such as 5m, in place of 2m"},
		&cli.BoolFlag{Category: readers, Name: "send-content", Usage: "agree to send this candidate's text out, for agent-scan or --review"},
		&cli.BoolFlag{Category: readers, Name: "no-prompt", Usage: "ask nothing, even in a terminal"},

		&cli.IntFlag{Category: limits, Name: "max-files", Usage: "refuse more than `N` files"},
		&cli.StringFlag{Category: limits, Name: "max-bytes", Usage: "refuse files that total more than `SIZE`, such as 4GiB"},
		&cli.StringFlag{Category: limits, Name: "max-download", Usage: "refuse a download of more than `SIZE`"},
	}
}

// choiceFlags are for vet alone.
func choiceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: whatCategory, Name: "skill", Usage: "read only the skill that its installer calls `NAME`"},
		&cli.StringFlag{Category: whatCategory, Name: "plugin", Usage: "read only the plugin that its marketplace calls `NAME`"},
		&cli.StringFlag{Category: whatCategory, Name: "host", Usage: "weigh it, and give the install line, for `HOST`: " + strings.Join(host.Names(), ", ")},
	}
}

// withVetOptions does work with the options from [vetFlags], and shows its progress.
func (s *session) withVetOptions(c *cli.Context, work func(vet.Options) error) error {
	opts, err := vetOptions(c)
	if err != nil {
		return err
	}
	if opts.Scanners.SendContent, err = s.consent(c, opts.Scanners.Names); err != nil {
		return err
	}
	var kept []string
	if c.Bool("keep") {
		opts.KeepScratch = func(dir string) { kept = append(kept, dir) }
	}
	var done func()
	opts.Progress, done = s.progress()
	err = work(opts)
	done()
	if len(kept) > 0 {
		s.tell("kept the clone; remove it with: rm -rf -- %s", inert.ShellLine(kept))
	}
	// Work that was cut short may still have something to return, but it is not a verdict.
	return cmp.Or(err, c.Err())
}

// vetOptions checks the flags before any work is done.
func vetOptions(c *cli.Context) (vet.Options, error) {
	opts := vet.Options{
		Ref: c.String("ref"), Path: c.String("path"), Kind: c.String("kind"), SHA: c.String("sha"),
		Offline: c.Bool("offline"), MaxFiles: c.Int("max-files"),
	}
	opts.NoFollow, opts.AllowLocalSources = c.Bool("no-follow"), c.Bool("allow-local-sources")
	opts.Scanners.OutDir, opts.Scanners.Deadline = c.String("out-dir"), c.Duration("scanner-timeout")
	opts.Scanners.Names = scannerNames(c)

	err := checkVetFlags(c)
	if err != nil {
		return opts, err
	}
	if opts.Policy, err = policyName(c); err != nil {
		return opts, err
	}
	if opts.Scanners.Readers, err = parseReaders(c.StringSlice("reader")); err != nil {
		return opts, err
	}
	if opts.Accept, err = parseReadings(c.StringSlice("accept")); err != nil {
		return opts, err
	}
	if opts.MaxBytes, err = sizeFlag(c, "max-bytes"); err != nil {
		return opts, err
	}
	opts.MaxDownload, err = sizeFlag(c, "max-download")
	return opts, err
}

// scannerNames is nil without --scanners, which leaves the choice to the candidate's kind.
func scannerNames(c *cli.Context) []string {
	return slices.Collect(strings.FieldsSeq(strings.ReplaceAll(c.String("scanners"), ",", " ")))
}

// policyName is what --policy says, or else the user's config.
func policyName(c *cli.Context) (string, error) {
	if name := c.String("policy"); name != "" {
		return name, nil
	}
	return policy.Default()
}

func checkVetFlags(c *cli.Context) error {
	if err := notEmpty(c, "ref", "sha", "scanners", "skill", "plugin", "host"); err != nil {
		return err
	}
	if c.IsSet("max-files") && c.Int("max-files") < 1 {
		return problem.New(problem.Misuse, "--max-files must be at least 1").WithHint("leave the flag out for the default")
	}
	if c.IsSet("scanner-timeout") && c.Duration("scanner-timeout") <= 0 {
		return problem.New(problem.Misuse, "--scanner-timeout must be more than zero").WithHint("leave the flag out for the default")
	}
	if c.IsSet("host") {
		if err := oneOf("host", c.String("host"), host.Names()...); err != nil {
			return err
		}
	}
	if c.IsSet("kind") {
		return oneOf("kind", c.String("kind"), surface.Kinds()...)
	}
	return nil
}

func parseReaders(values []string) (map[string]int, error) {
	readers := map[string]int{}
	for _, value := range values {
		name, result, _ := strings.Cut(value, "=")
		if result == "clean" {
			result = "hits:0"
		}
		count, counted := strings.CutPrefix(result, "hits:")
		hits, err := strconv.Atoi(count)
		if name == "" || !counted || err != nil || hits < 0 {
			return nil, problem.New(problem.Misuse, "cannot read --reader %q", value).WithHint("write NAME=clean or NAME=hits:N")
		}
		readers[name] = max(readers[name], hits)
	}
	return readers, nil
}

func parseReadings(values []string) (map[string]string, error) {
	readings := map[string]string{}
	for _, value := range values {
		id, reason, _ := strings.Cut(value, "=")
		if reason = strings.TrimSpace(reason); id == "" || reason == "" || reason == report.ReasonPlaceholder {
			return nil, problem.New(problem.Misuse, "--accept needs a finding's id and your reason").
				WithHint("say what you read and why it is safe: --accept 'ID=it only formats the file'")
		}
		readings[id] = reason
	}
	return readings, nil
}

// sizeFlag reads a size such as 512, 300MB or 1.5GiB. It is 0 if the flag is absent.
func sizeFlag(c *cli.Context, name string) (int64, error) {
	if !c.IsSet(name) {
		return 0, nil
	}
	units := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
	}
	value := strings.ToLower(c.String(name))
	digits := strings.TrimRight(value, "bikmg")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if size := number * units[value[len(digits):]]; err == nil && size >= 1 && size < math.MaxInt64/2 {
		return int64(size), nil
	}
	return 0, problem.New(problem.Misuse, "--%s cannot be %q", name, c.String(name)).WithHint("give a size such as 800MB or 4GiB")
}
