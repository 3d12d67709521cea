// Package review walks a person through the questions of a HOLD, at a terminal.
package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"trustwarden/internal/policy"
	"trustwarden/internal/report"
	"trustwarden/internal/report/plural"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// Options says where and how to ask.
type Options struct {
	In   io.Reader // both ends of a terminal
	Out  io.Writer
	Page report.Options // its Rerun, if set, starts the command that repeats the answers
	// Diff, if set, gives the redacted hunks of a file that changed since the pin.
	Diff func(file string) string
}

// Offered reports whether r is a HOLD that answers could clear. Without a pin,
// an answer would not say which bytes it was about.
func Offered(r *vet.Report) bool {
	unpinned := slices.ContainsFunc(r.Findings, func(f redflags.Finding) bool { return f.Severity == redflags.Hold && !vet.Readable(f) })
	return r.Verdict == vet.Hold && !unpinned
}

type walk struct {
	Options
	r        *vet.Report
	excerpts excerpts
	earlier  int // readings that r came with
}

// errOver ends a walk early: the user declined, rejected or interrupted.
var errOver = errors.New("the review is over")

// Walk offers to go through r's holds, the most serious first. Each answer goes
// into r at once, and r is settled however the walk ends: an interrupt is no error.
// A rejected finding becomes a fail.
func Walk(ctx context.Context, r *vet.Report, opts Options) error {
	w := &walk{Options: opts, r: r, excerpts: newExcerpts(r), earlier: len(r.Readings)}
	err := w.all(ctx)
	if errors.Is(err, errOver) {
		err = nil
	}
	r.Settle()
	if len(r.Readings) == w.earlier && r.Verdict == vet.Hold {
		return err
	}
	return errors.Join(err, w.conclude())
}

func (w *walk) all(ctx context.Context) error {
	groups := questions(w.r.Findings)
	offer := fmt.Sprintf("Go through %s now?", plural.Count(len(groups), "question"))
	fmt.Fprintln(w.Out)
	yes, err := Confirm(ctx, w.In, w.Out, offer, true)
	for i := 0; yes && err == nil && i < len(groups); i++ {
		err = w.ask(ctx, fmt.Sprintf("Question %d of %d", i+1, len(groups)), groups[i])
	}
	return err
}

// questions groups the holds by rule. Findings come with each rule's riskiest first.
func questions(findings []redflags.Finding) [][]redflags.Finding {
	held := slices.DeleteFunc(slices.Clone(findings), func(f redflags.Finding) bool { return !vet.Readable(f) })
	redflags.Sort(held)
	var groups [][]redflags.Finding
	for i, f := range held {
		if i == 0 || held[i-1].Rule != f.Rule {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], f)
	}
	slices.SortStableFunc(groups, func(a, b []redflags.Finding) int { return b[0].Risk.Rank() - a[0].Risk.Rank() })
	return groups
}

// ask shows every finding of a group, so that nobody accepts what they have not seen.
func (w *walk) ask(ctx context.Context, title string, group []redflags.Finding) error {
	if err := w.show(title, group); err != nil {
		return err
	}
	answer, err := w.choose(ctx, len(group))
	if err != nil {
		return err
	}
	switch answer {
	case accept:
		return w.accept(ctx, group)
	case reject:
		w.reject(group)
		return errOver
	case oneByOne:
		for i := 0; err == nil && i < len(group); i++ {
			err = w.ask(ctx, fmt.Sprintf("%s, part %d of %d", title, i+1, len(group)), group[i:i+1])
		}
	}
	return err
}

func (w *walk) accept(ctx context.Context, group []redflags.Finding) error {
	reason, err := w.reason(ctx)
	for i := 0; err == nil && i < len(group); i++ {
		err = w.r.Accept(group[i].ID, reason, policy.ByUser)
	}
	return err
}

func (w *walk) reject(group []redflags.Finding) {
	for i := range w.r.Findings {
		if f := &w.r.Findings[i]; slices.ContainsFunc(group, func(g redflags.Finding) bool { return g.ID == f.ID }) {
			policy.Reject(f)
		}
	}
}
