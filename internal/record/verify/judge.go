package verify

import (
	"context"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// judge gives an item its verdict, and returns the report of its files if it needed one.
func (v *verifier) judge(ctx context.Context, it *Item, in *engine.Installed) (r *vet.Report) {
	if len(it.entries) == 0 {
		if r = v.quickVet(ctx, it, in); r != nil && in.IsDeclared() {
			it.floats(r)
		}
		return r
	}
	e, asRecorded := it.entries[0], !slices.Contains(it.States, Modified) && it.Verdict != ""
	if it.Unreviewed = e.Unreviewed; !asRecorded || v.Policy != nil || in.IsDeclared() {
		r = v.quickVet(ctx, it, in)
	}
	if in.IsDeclared() && !e.HasUpstream() && r != nil {
		it.floats(r)
	}
	// The holds of a vet under this policy have been answered, but it may have come to deny more since.
	stopped := v.Policy != nil && (it.Verdict == vet.Fail || it.Verdict == vet.Hold && e.Policy != v.Policy.Name)
	if asRecorded && !stopped {
		it.Verdict, it.Reasons = e.Standing(time.Now()), nil
	}
	switch {
	case !e.Verdict.Acceptable():
		it.is(Refused, "the record has it as "+string(e.Verdict))
	case !asRecorded:
	case stopped:
		it.is(Refused, "the record has it as "+string(e.Verdict)+", but not under the policy "+v.Policy.Name+" as it is now")
	case !it.Verdict.Acceptable():
		it.is(Refused, "a reading that its verdict rests on has expired")
	}
	return r
}

// quickVet gives an item the verdict of its files alone, and returns the report if there is one.
func (v *verifier) quickVet(ctx context.Context, it *Item, in *engine.Installed) *vet.Report {
	r, err := in.Examine(ctx, v.Policy, engine.Alone(""))
	if err != nil {
		it.is(Unreadable, err.Error())
		return nil
	}
	if len(it.entries) > 0 {
		v.record.Lower(it.entries[0], r.Findings, r.Coverage, "", r.Origin.Entry)
	}
	if claimed := new(*r); in.Origin.Source != "" && !in.Origin.Stated { // it shares r's findings
		claimed.Origin.URL, claimed.Origin.Path = in.Origin.Source, in.Origin.Path
		v.Imports.Apply(claimed)
	}
	v.Imports.Apply(r)
	r.Settle()
	it.Verdict, it.Reasons = r.Verdict, r.Reasons
	if file, _ := in.Declaration(); file != "" {
		for i, reason := range it.Reasons {
			it.Reasons[i] = strings.TrimSuffix(reason, " ("+file+")") // which need not be where it is declared
		}
	}
	return r
}

// floats notes a declaration that does not say which version it starts.
func (it *Item) floats(r *vet.Report) {
	if i := slices.IndexFunc(r.Findings, func(f redflags.Finding) bool { return f.Details["pinned"] != "" || f.Is(redflags.UnpinnedSource) }); i >= 0 {
		it.is(AutoUpdate, "each start may fetch a newer "+r.Findings[i].Subject)
	}
}
