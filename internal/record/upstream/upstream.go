// Package upstream checks every recorded pin against where it came from, and moves those that nobody need read.
package upstream

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
	"trustwarden/revet"
	"trustwarden/vet"
)

// A Report has a row for each pin, in the record's order.
type Report struct {
	Schema    int         `json:"schema"`
	Mode      string      `json:"mode"`    // "revet-all"
	Verdict   vet.Verdict `json:"verdict"` // the worst of those that were checked
	Items     []Item      `json:"items"`
	Unchecked []string    `json:"unchecked"`
}

// An Item is one pin, and its upstream as it is now.
type Item struct {
	Name    string      `json:"name"`
	Source  string      `json:"source"`
	Path    string      `json:"path,omitempty"`
	From    string      `json:"from"`
	To      string      `json:"to"`    // "" if it could not be checked
	Drift   revet.Drift `json:"drift"` // likewise
	Verdict vet.Verdict `json:"verdict"`
	Reason  string      `json:"reason"` // what stops it, or ""
	Gained  []string    `json:"gained"`
	Movable bool        `json:"movable"`
	Moved   bool        `json:"moved"`

	report *vet.Report // kept only if it is movable, since it holds the files
}

// Options says how to vet each pin's upstream.
type Options struct {
	vet.Options
	Imports record.Imports
	// Distrust says why the record may be the word of an entry's own author, or returns nil.
	Distrust func(*record.Entry) error
}

// Check compares each pin of f with its upstream. One that cannot be checked costs only its own row.
func Check(ctx context.Context, f *record.File, opts Options) *Report {
	const atOnce = 8 // most of the time goes in waiting for servers
	r := &Report{Schema: vet.Schema, Mode: "revet-all", Verdict: vet.Pass, Unchecked: []string{}}
	var pins []*record.Entry
	for i := range f.Entries {
		switch e := &f.Entries[i]; {
		case e.IsManifests() && e.Listing == "":
			r.Unchecked = append(r.Unchecked, e.Name+" (a manifest pins it, and the record only has its readings)")
		case !e.HasUpstream():
			r.Unchecked = append(r.Unchecked, e.Name+" (the record has its digest and no origin; verify tells if it changes)")
		default:
			pins = append(pins, e)
		}
	}
	r.Items = make([]Item, len(pins))
	progress := opts.Progress
	opts.Progress = nil
	var begun atomic.Int64
	tree.AtOnce(atOnce, pins, func(i int, e *record.Entry) {
		if progress != nil {
			progress(fmt.Sprintf("pin %d of %d", begun.Add(1), len(pins)))
		}
		r.Items[i] = check(ctx, f, e, opts)
	})
	for _, it := range r.Items {
		if it.Verdict != policy.NoVerdict && it.Verdict.Rank() > r.Verdict.Rank() {
			r.Verdict = it.Verdict
		}
	}
	return r
}

func check(ctx context.Context, f *record.File, e *record.Entry, opts Options) Item {
	it := Item{Name: e.Name, Source: e.Source, Path: e.Path, From: e.Commit, Verdict: policy.NoVerdict, Gained: []string{}}
	r, err := compare(ctx, f, e, opts)
	if err != nil {
		_, hint := problem.Describe(err)
		it.Reason = strings.TrimSuffix(err.Error()+"; "+hint, "; ")
		return engine.Conceal(nil, it)
	}
	r.Report = engine.Unshown(r.Report)
	lapsed := append(f.Apply(r.Report), opts.Imports.Apply(r.Report)...)
	it.To, it.Drift, it.Verdict = r.To, r.Drift, r.Verdict
	for _, a := range r.Gained {
		it.Gained = append(it.Gained, a.Kind+" "+a.Subject)
	}
	// These are terms, but new ones: somebody should see them before they are agreed to.
	news := slices.IndexFunc(r.Findings, func(f redflags.Finding) bool { return f.Is(redflags.HistoryRewritten, redflags.LicenceChanged) })
	switch {
	case r.Verdict == vet.Hold && len(lapsed) > 0:
		it.Reason = lapsed[0].Lapse()
	case !r.Verdict.Acceptable():
		it.Reason = r.Reasons[0]
	case news >= 0:
		it.Reason = r.Findings[news].Rule + ": " + r.Findings[news].Message
	case len(r.Gained) == 0 && it.To != it.From:
		it.Movable, it.report = true, r.Report
	}
	return engine.Conceal(r.Report, it)
}

func compare(ctx context.Context, f *record.File, e *record.Entry, opts Options) (_ *revet.Report, err error) {
	defer problem.Survive(&err, "revet it by itself to see where")
	if err := opts.Distrust(e); err != nil {
		return nil, err
	}
	one := revet.Options{Options: opts.Options}
	target := f.StartFrom(e, &one)
	return revet.Run(ctx, target, one)
}

// Move enters each movable pin in f, unless somebody has moved it since the check.
func (r *Report) Move(f *record.File, now time.Time) error {
	for i := range r.Items {
		it := &r.Items[i]
		if !it.Movable {
			continue
		}
		e := cmp.Or(f.Find(it.report.Origin), &record.Entry{})
		if e.Commit != it.From {
			continue
		}
		unreviewed := e.Unreviewed
		e, err := f.Record(it.report, now)
		if err != nil {
			return err
		}
		e.Unreviewed, it.Moved = unreviewed, true // nobody has looked at this one either
	}
	return nil
}
