package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/engine"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/internal/report"
	"trustwarden/internal/source/tree"
	"trustwarden/revet"
	"trustwarden/vet"
)

func (s *session) revetCommand() *cli.Command {
	const commits = "What to compare"
	return &cli.Command{
		Name:      "revet",
		Usage:     "say what changed since the pin, and whether it may move",
		ArgsUsage: "TARGET",
		Description: "TARGET is as for vet, but in git, or the name of an extension or package in the record. " +
			"It leads with what the new commit gained, and holds the pin until changed code, config and instructions are read.\n" +
			"--accept unread-change=REASON accepts every changed file. The exit codes are vet's.",
		UsageText: "trustwarden revet my-skill --diff\n" +
			"trustwarden revet --all --record\n" +
			"trustwarden revet OWNER/REPO --from v1.2.0 --to v1.3.0",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Category: commits, Name: "from", Usage: "the pinned `REV`, by default the recorded one"},
			&cli.StringFlag{Category: commits, Name: "to", Usage: "the new `REV`, by default the head"},
			&cli.BoolFlag{Category: commits, Name: "all", Usage: "check every recorded pin; --record moves those that need nobody"},
			&cli.BoolFlag{Category: outputCategory, Name: "diff", Usage: "show the changed lines, redacted"},
		}, s.vetCommand().Flags),
		Action: s.revet,
	}
}

func (s *session) revet(c *cli.Context) error {
	if c.Bool("all") {
		return s.revetAll(c)
	}
	if err := checkRevisions(c); err != nil {
		return err
	}
	req, err := s.request(c)
	if err != nil {
		return err
	}
	var r *revet.Report
	err = s.withVetOptions(c, func(options vet.Options) error {
		opts := revet.Options{Options: options, From: c.String("from"), Diff: c.Bool("diff")}
		opts.Ref = cmp.Or(c.String("to"), opts.Ref)
		target, err := fromRecord(c, req.target, &opts)
		if err == nil {
			r, err = revet.Run(c.Context, target, opts)
		}
		return err
	})
	if err != nil {
		return err
	}
	r.Report = engine.Unshown(r.Report)
	return s.finish(c, req, r.Report, r.Diff, func() error { return s.printRevet(c, req.format, *r) })
}

func checkRevisions(c *cli.Context) error {
	if err := notEmpty(c, "from", "to"); err != nil {
		return err
	}
	if c.IsSet("to") && c.IsSet("ref") && c.String("to") != c.String("ref") {
		return problem.New(problem.Misuse, "--to and --ref name different revisions").WithHint("give only --to")
	}
	return nil
}

// fromRecord fills in what the record knows of name, and returns the target to fetch.
func fromRecord(c *cli.Context, name string, opts *revet.Options) (string, error) {
	record, err := record.Load(lockPath(c))
	if err != nil && opts.From != "" {
		return name, nil // the flags say enough, and applyRecord tells of the fault
	} else if err != nil {
		return "", err
	}
	e, err := record.Named(name, opts.Path)
	if plugin, _, listed := strings.Cut(name, "@"); listed && e == nil && opts.From == "" {
		if e := record.InCatalogue(plugin); e != nil { // the gate of 0.1 did not note the marketplace
			opts.From = e.Commit
			return name, distrustEntry(c, record, e)
		}
	}
	switch {
	case opts.From != "" && (e == nil || e.Name != name || exists(name)):
		return name, nil
	case err != nil:
		return "", err
	case e != nil && strings.HasPrefix(e.Source, "pasted:"):
		return "", problem.New(problem.Misuse, "%s was recorded from a pasted declaration, of which the record keeps only a digest", e.Name).
			WithHint("paste it to vet --record again; the readings that still hold are applied")
	case e != nil && !e.HasUpstream():
		return "", problem.New(problem.Misuse, "%s was recorded as it was installed, and nothing says where it came from", e.Name).
			WithHint("verify tells if it has changed; to follow it, vet its repository with --record")
	case e != nil && tree.IsDigest(e.Commit) && e.Package+e.Listing == "":
		return "", problem.New(problem.Misuse, "%s was recorded from an archive, which has no commits to compare", e.Name).
			WithHint("vet the new version with --record; the readings that still hold are applied")
	case e != nil && e.IsManifests() && e.Listing == "":
		return "", problem.New(problem.Misuse, "a manifest pins %s, and the record only has its readings", e.Name).
			WithHint("give a plugin as NAME@MARKETPLACE; or move the pin there and run %s gate, which shows the drift", program)
	case e == nil && opts.Path != "":
		return "", problem.New(problem.Misuse, "no earlier vet of %q with the path %s is in %s", name, opts.Path, lockPath(c)).
			WithHint("leave --path out, or give the pinned commit with --from")
	case e == nil:
		return "", problem.New(problem.Misuse, "no earlier vet of %q is in %s", name, lockPath(c)).
			WithHint("give the pinned commit with --from, or run %s vet TARGET --record first", program)
	}
	if why := distrustEntry(c, record, e); why != nil && opts.From != "" {
		return name, nil
	} else if why != nil {
		return "", why
	}
	path := opts.Path
	if target := record.StartFrom(e, opts); e.Name == name || e.Listing == name {
		return target, nil
	}
	opts.Path = path
	// The user said where to read it: in the repository, or in the extension's own folder.
	if abs, _ := filepath.Abs(name); !strings.HasSuffix(filepath.ToSlash(abs), "/"+e.Path) || !exists(name) {
		opts.Path = e.Path
	}
	return name, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s *session) printRevet(c *cli.Context, format string, compared revet.Report) error {
	opts, r := s.reportOptions(c), &compared
	r.Report = engine.Shown(r.Report)
	switch {
	case c.Bool("brief"):
		return report.RevetBrief(s.stdout, r, opts)
	case format == formatJSON:
		shown := *r
		if !opts.Snippets {
			shown.Report = report.Unquoted(r.Report)
		}
		return report.JSON(s.stdout, shown)
	case format == formatSARIF:
		return report.RevetSARIF(s.stdout, r, opts)
	case format == formatMarkdown:
		return report.RevetMarkdown(s.stdout, r, opts)
	}
	opts.Rerun = s.rerun(c)
	return report.RevetText(s.stdout, r, opts)
}
