package cli

import (
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/internal/record/upstream"
	"trustwarden/internal/report"
	"trustwarden/internal/report/inert"
)

// checkRevetAll refuses the flags that are about one candidate: a reading, or a yes to sending content, is never given for all.
func checkRevetAll(c *cli.Context) error {
	if c.NArg() > 0 {
		return problem.New(problem.Misuse, "revet --all takes no target").WithHint("leave out either --all or the target")
	}
	for _, name := range []string{
		"from", "to", "ref", "sha", "path", "kind", "skill", "plugin", "diff", "brief", "keep", "out-dir",
		"accept", "by", "expires", "reader", "review", "send-content",
	} {
		if c.IsSet(name) {
			return problem.New(problem.Misuse, "--%s is about one extension, and --all about every one", name).WithHint("run %s revet NAME for that one", program)
		}
	}
	return checkRecord(c)
}

func (s *session) revetAll(c *cli.Context) error {
	format, err := documentFormats.chosen(c)
	if err != nil {
		return err
	}
	line, err := failOn(c)
	if err != nil {
		return err
	}
	r, err := s.checkPins(c)
	if err != nil {
		return err
	}
	if c.Bool("record") && slices.ContainsFunc(r.Items, func(it upstream.Item) bool { return it.Movable }) {
		if err := s.updateRecord(c, func(f *record.File) error { return r.Move(f, time.Now()) }); err != nil {
			return err
		}
	}
	if s.exitFor(r.Verdict, line); slices.ContainsFunc(r.Items, func(it upstream.Item) bool { return it.Verdict == policy.NoVerdict }) {
		s.exit = exitUnfinished
	}
	switch format {
	case formatJSON:
		return report.JSON(s.stdout, r)
	case formatMarkdown:
		return report.PinsMarkdown(s.stdout, r, s.reportOptions(c))
	}
	again := []string{program, "revet"}
	for _, name := range []string{"lock", "policy", "scanners"} {
		if c.IsSet(name) {
			again = append(again, "--"+name+"="+c.String(name))
		}
	}
	if c.Bool("offline") {
		again = append(again, "--offline")
	}
	return report.PinsText(s.stdout, r, s.reportOptions(c), inert.ShellLine(again))
}

func (s *session) checkPins(c *cli.Context) (*upstream.Report, error) {
	if err := checkRevetAll(c); err != nil {
		return nil, err
	}
	f, err := record.Load(lockPath(c))
	if err != nil {
		return nil, err
	}
	if len(f.Entries) == 0 {
		return nil, problem.New(problem.Misuse, "no pin is recorded in %s", lockPath(c)).WithHint("run %s vet TARGET --record first, or name a record with --lock", program)
	}
	opts := upstream.Options{Distrust: func(e *record.Entry) error { return distrustEntry(c, f, e) }}
	if opts.Options, err = vetOptions(c); err != nil {
		return nil, err
	}
	if _, err := policy.InForce(opts.Policy); err != nil { // once, and not in every row
		return nil, err
	}
	opts.Imports = s.imports(c)
	var done func()
	opts.Progress, done = s.progress()
	defer done()
	return upstream.Check(c.Context, f, opts), c.Err()
}
