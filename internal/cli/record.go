package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/files/data"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/internal/record/saved"
	"trustwarden/internal/report/plural"
	"trustwarden/internal/source/git"
	"trustwarden/internal/source/tree"
	"trustwarden/terms"
	"trustwarden/vet"
)

const recordCategory = "The record"

func lockFlag() cli.Flag {
	return &cli.StringFlag{Category: recordCategory, Name: "lock", Usage: "use the record `FILE`, not ./" + record.Name}
}

func recordFlags() []cli.Flag {
	return append([]cli.Flag{&cli.BoolFlag{Category: recordCategory, Name: "record", Usage: "enter the commit and your readings in the record"}, lockFlag()}, signatureFlags()...)
}

func signatureFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: recordCategory, Name: "by", Usage: "record new readings as `NAME`'s, by default your name in git; or none"},
		&cli.StringFlag{Category: recordCategory, Name: "expires", Usage: "let new readings count until `WHEN`: a day as YYYY-MM-DD, or a time such as 90d"},
	}
}

// signature is what --by and --expires say.
func signature(c *cli.Context) (signed record.Signature, err error) {
	if signed.By = strings.TrimSpace(c.String("by")); signed.By == "" {
		signed.By = cmp.Or(git.UserName(), os.Getenv("GITHUB_ACTOR"), os.Getenv("USER"), os.Getenv("USERNAME"))
	} else if signed.By == "none" {
		signed.By = ""
	}
	if !c.IsSet("expires") {
		return signed, nil
	}
	last, err := time.Parse(time.DateOnly, c.String("expires"))
	if age, ok := data.ParseAge(c.String("expires")); ok {
		last, err = time.Now().UTC().Add(age), nil
	}
	if signed.Expires = last.Format(time.DateOnly); err != nil || signed.Expired(time.Now()) {
		return signed, problem.New(problem.Misuse, "--expires cannot be %q", c.String("expires")).WithHint("give a day still to come, as YYYY-MM-DD, or a time such as 90d")
	}
	return signed, nil
}

func lockPath(c *cli.Context) string { return cmp.Or(c.String("lock"), record.Name) }

// checkRecord finds fault with a record that the flags name, before any work is spent.
func checkRecord(c *cli.Context) error {
	if c.IsSet("by") || c.IsSet("expires") {
		if !c.Bool("record") {
			return problem.New(problem.Misuse, "--by and --expires are about readings that are recorded").WithHint("add --record, or leave them out")
		}
		if _, err := signature(c); err != nil {
			return err
		}
	}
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

// distrustEntry is distrust for what an entry is of. A record that came with the candidate could name the new commit as the pin.
func distrustEntry(c *cli.Context, f *record.File, e *record.Entry) error {
	if why := distrust(c, f.Origin(e)); why != nil {
		return why
	}
	return nil
}

// applyRecord lowers the holds that were read before, by us and then by the teams
// that the policy imports. Most vets have none, and never open a record.
func (s *session) applyRecord(c *cli.Context, r *vet.Report) {
	holds := func() bool { return slices.ContainsFunc(r.Findings, policy.Readable) }
	var lapsed []record.Reading
	if holds() {
		lapsed = s.applyOwn(c, r)
	}
	if holds() {
		lapsed = append(lapsed, s.imports(c).Apply(r)...)
	}
	for _, reading := range lapsed {
		s.tell("%s", reading.Lapse())
	}
}

func (s *session) applyOwn(c *cli.Context, r *vet.Report) (lapsed []record.Reading) {
	f, err := record.Load(lockPath(c))
	if err != nil {
		s.tell("no recorded reading was applied: %v", err)
		return nil
	}
	if e := f.For(r); e == nil || len(e.Readings) == 0 {
		return nil
	}
	if why := distrust(c, r.Origin); why != nil {
		s.tell("no recorded reading was applied: %v; %s", why, why.Hint)
		return nil
	}
	return f.Apply(r)
}

// imports returns the records that the policy in force imports, and tells of any that cannot be had.
func (s *session) imports(c *cli.Context) record.Imports {
	p, _ := policy.InForce(c.String("policy")) // the vet has already stopped on a bad one
	all, faults := record.Import(c.Context, p, c.Bool("offline"), nil)
	for _, fault := range faults {
		s.tell("%v", fault)
	}
	return all
}

// updateRecord changes the record, and says so if older releases can then no longer read it.
func (s *session) updateRecord(c *cli.Context, change func(*record.File) error) error {
	signed, err := signature(c)
	if err != nil {
		return err
	}
	var outgrown error
	// A review that was interrupted still has answers to keep.
	err = record.Update(context.WithoutCancel(c.Context), lockPath(c), func(f *record.File) error {
		f.Signature = signed
		err := change(f)
		outgrown = f.Outgrown()
		return err
	})
	if err == nil && outgrown != nil {
		s.tell("%v", outgrown)
	}
	return err
}

// conclude does what follows a verdict: it records it if asked, and keeps it for the terms command.
func (s *session) conclude(c *cli.Context, r *vet.Report) error {
	if err := saved.Keep(r); err != nil && (!s.json || c.Bool("verbose")) {
		s.tell("the report was not kept for %s terms: %v", program, err)
	}
	if !c.Bool("record") {
		return nil
	}
	if why := distrust(c, r.Origin); why != nil {
		return why
	}
	var entry *record.Entry
	err := s.updateRecord(c, func(f *record.File) (err error) {
		entry, err = f.Record(r, time.Now())
		return err
	})
	switch {
	case err != nil:
		return err
	case entry == nil:
		s.tell("nothing was recorded: a %s moves no pin", r.Verdict)
	case entry.Commit != r.SHA:
		s.tell("a %s moves no pin: %s keeps %s at %.12s, with %s", r.Verdict, lockPath(c), entry.Name, tree.Hex(entry.Commit), plural.Count(len(entry.Readings), "reading"))
	default:
		s.tell("recorded %s at %.12s as %s in %s", entry.Name, tree.Hex(entry.Commit), entry.Verdict, lockPath(c))
	}
	return nil
}
