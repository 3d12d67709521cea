package show

import (
	"cmp"
	"fmt"
	"slices"

	"trustwarden/internal/gate"
	"trustwarden/internal/policy"
	"trustwarden/internal/report"
	"trustwarden/internal/report/plural"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
)

func placeOf(f redflags.Finding) string {
	if f.File == "" {
		return ""
	}
	return "(" + report.Place(f.File, f.Line) + ")"
}

func entries(n int) string {
	if n == 1 {
		return "1 entry"
	}
	return fmt.Sprintf("%d entries", n)
}

func headline(r *gate.Report) string {
	failing, open := 0, 0
	for _, e := range r.Entries {
		if !e.Passes {
			failing++
		} else if e.NeedsReview {
			open++
		}
	}
	switch {
	case r.Sent == 0 && r.Shard.Of > 1:
		return fmt.Sprintf("Nothing to scan in shard %d of %d.", r.Shard.Index, r.Shard.Of)
	case r.Sent == 0:
		return "Nothing to scan: no extension was added or changed."
	case r.Sent == r.Decided && !r.Passes:
		return fmt.Sprintf("%s scanned: %d failing.", entries(r.Sent), failing)
	case !r.Passes:
		return fmt.Sprintf("%s scanned: %d failing, %d of them without a verdict.", entries(r.Sent), failing, r.Sent-r.Decided)
	case open > 0:
		return fmt.Sprintf("%s scanned: none failing, %d for a person to review.", entries(r.Sent), open)
	}
	return entries(r.Sent) + " scanned: none failing."
}

// setting says what the report compares. quote makes foreign text safe.
func setting(r *gate.Report, quote func(string) string) string {
	head := quote(short(r.Head))
	if len(r.Uncommitted) > 0 {
		head += " with uncommitted changes"
	}
	text := fmt.Sprintf("%s against %s, under the policy %s", head, quote(short(r.MergeBase)), quote(r.Policy))
	if r.PolicyChanged {
		text += " and the proposed change to it"
	}
	if r.Shard.Of > 1 {
		text += fmt.Sprintf("; shard %d of %d", r.Shard.Index, r.Shard.Of)
	}
	return text + "."
}

func short(pin string) string { return fmt.Sprintf("%.12s", tree.Hex(pin)) }

// attention is how much of it an entry needs: 0 for none.
func attention(e gate.Result) int {
	switch {
	case !e.Passes:
		return 2
	case e.NeedsReview:
		return 1
	}
	return 0
}

func worstFirst(results []gate.Result) []gate.Result {
	return slices.SortedStableFunc(slices.Values(results), func(a, b gate.Result) int {
		return cmp.Or(attention(b)-attention(a), b.Verdict.Rank()-a.Verdict.Rank())
	})
}

// verdictWord is one of our own words, whatever a saved report holds.
func verdictWord(e gate.Result) string {
	if e.Verdict.Known() {
		return string(e.Verdict)
	}
	return "NO VERDICT"
}

// deciding returns the findings that block an entry or wait for a person.
func deciding(e gate.Result) []redflags.Finding {
	return slices.DeleteFunc(slices.Clone(e.Findings), func(f redflags.Finding) bool { return !blocks(f) && (!waits(f) || !e.NeedsReview) })
}

func blocks(f redflags.Finding) bool { return f.Severity.Rank() >= redflags.Hold.Rank() }

func waits(f redflags.Finding) bool {
	return f.Severity == redflags.Conditional && (policy.IsOpen(f) || f.Is(redflags.ReviewerFlag))
}

func driftLine(d *gate.Drift, quote func(string) string) string {
	from := "an entry without a pin"
	if d.From != "" {
		from = quote(short(d.From))
	}
	if d.Class == "" {
		return "not known since " + from + ": " + quote(d.Unknown)
	}
	return fmt.Sprintf("%s since %s, in %s", quote(string(d.Class)), from, plural.Count(d.Files, "file"))
}

func nextStep(e gate.Result) string {
	has := func(rule *redflags.Rule) bool {
		return slices.ContainsFunc(e.Findings, func(f redflags.Finding) bool { return f.Is(rule) })
	}
	switch {
	case has(redflags.NoVerdict):
		return "Mend the cause and run the gate again. No verdict is not a pass."
	case has(redflags.PolicyFlip):
		return "A person confirms the new verdict with trustwarden gate override, in a pull request that is merged first."
	case e.Verdict == policy.Hold:
		return "Read each hold, and record why it is safe with trustwarden gate accept, in a pull request that is merged first."
	}
	return "Drop the pin or put the old one back. It can return at a commit that passes."
}
