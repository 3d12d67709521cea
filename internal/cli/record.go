package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/internal/record/saved"
	"trustwarden/internal/report"
	"trustwarden/terms"
	"trustwarden/vet"
)

const recordCategory = "The record"

func lockFlag() cli.Flag {
	return &cli.StringFlag{Category: recordCategory, Name: "lock", Usage: "use the record `FILE`, not ./" + record.Name}
}

func recordFlags() []cli.Flag {
	return []cli.Flag{&cli.BoolFlag{Category: recordCategory, Name: "record", Usage: "enter the commit and your readings in the record"}, lockFlag()}
}

func lockPath(c *cli.Context) string { return cmp.Or(c.String("lock"), record.Name) }

// checkRecord finds fault with a record that the flags name, before any work is spent.
func checkRecord(c *cli.Context) error {
	if !c.IsSet("lock") && !c.Bool("record") {
		return nil
	}
	if _, err := os.Stat(c.String("lock")); c.IsSet("lock") && err != nil && (!c.Bool("record") || c.String("lock") == "") {
		return problem.New(problem.Misuse, "there is no record at %q", c.String("lock")).WithHint("check the path; vet --record starts one")
	}
	if dir := filepath.Dir(lockPath(c)); !exists(dir) {
		return problem.New(problem.Misuse, "there is no folder %q for the record", dir).WithHint("make it, or check the path after --lock")
	}
	_, err := record.Load(lockPath(c))
	return err
}

// distrust says why the record may be the word of the candidate's author, or returns nil.
func distrust(c *cli.Context, o terms.Origin) *problem.Error {
	switch standing := record.Trust(lockPath(c), o); {
	case standing == record.Inside:
		return problem.New(problem.Misuse, "%s lies inside the candidate, so it is only data", lockPath(c)).
			WithHint("run from another folder, or name a record outside it with --lock")
	case standing == record.Beside && !c.IsSet("lock"):
		return problem.New(problem.Misuse, "%s lies in the candidate's repository, so it is only data", lockPath(c)).
			WithHint("if it is your own, say so with --lock %s", record.Name)
	}
	return nil
}

// applyRecord lowers the holds that were read before. Most vets have none, and never open the record.
func (s *session) applyRecord(c *cli.Context, r *vet.Report) {
	if r.Verdict.Rank() < vet.Hold.Rank() {
		return
	}
	record, err := record.Load(lockPath(c))
	if err != nil {
		s.tell("no recorded reading was applied: %v", err)
		return
	}
	if e := record.Find(r.Origin); e == nil || len(e.Readings) == 0 {
		return
	}
	if why := distrust(c, r.Origin); why != nil {
		s.tell("no recorded reading was applied: %v; %s", why, why.Hint)
		return
	}
	for _, lapsed := range record.Apply(r) {
		s.tell("the reading of %s has lapsed: %s has changed since %s", lapsed.Finding, cmp.Or(lapsed.File, "its evidence"), lapsed.Date)
	}
}

// conclude does what follows a verdict: it records it if asked, and keeps it for the terms command.
func (s *session) conclude(c *cli.Context, r *vet.Report) error {
	if err := saved.Keep(r); err != nil && c.Bool("verbose") {
		s.tell("the report was not kept for %s terms: %v", program, err)
	}
	if !c.Bool("record") {
		return nil
	}
	if why := distrust(c, r.Origin); why != nil {
		return why
	}
	var entry *record.Entry
	// A review that was interrupted still has answers to keep.
	err := record.Update(context.WithoutCancel(c.Context), lockPath(c), func(record *record.File) (err error) {
		entry, err = record.Record(r, time.Now())
		return err
	})
	switch {
	case err != nil:
		return err
	case entry == nil:
		s.tell("nothing was recorded: a %s moves no pin", r.Verdict)
	case entry.Commit != r.SHA:
		s.tell("a %s moves no pin: %s keeps %s at %.12s, with %s", r.Verdict, lockPath(c), entry.Name, bare(entry.Commit), report.Count(len(entry.Readings), "reading"))
	default:
		s.tell("recorded %s at %.12s as %s in %s", entry.Name, bare(entry.Commit), entry.Verdict, lockPath(c))
	}
	return nil
}

// bare is the hash alone of a commit or an archive's digest.
func bare(pin string) string { return strings.TrimPrefix(pin, "sha256:") }
