package policy

import (
	"fmt"
	"slices"
	"time"

	"trustwarden/internal/engine/evidence"
	"trustwarden/redflags"
)

// holdYoung holds a release that is younger than the policy allows, in the place of the
// rule's own term. A registry's date settles that. A commit's is its author's word, so
// it can hold a pin but cannot vouch for one: see [Policy.Unchecked].
func (p *Policy) holdYoung(e *evidence.Evidence, findings []redflags.Finding, now time.Time) []redflags.Finding {
	what, verb, date := fmt.Sprintf("commit %.12s", e.SHA), "is dated", e.Committed
	if r := e.Release; r != nil {
		what, verb, date = r.Name+"@"+r.Version, "was published on", r.Published
	}
	ripe := date.Add(p.MinReleaseAge)
	if p.MinReleaseAge == 0 || date.IsZero() || !ripe.After(now) {
		return findings
	}
	const layout = "2006-01-02 at 15:04 UTC"
	f := redflags.TooNew.At(redflags.Location{}, what, what+" "+verb+" "+date.UTC().Format(layout))
	f.Severity, f.Evidence, f.Clears = redflags.Hold, e.SHA, "Wait, or take an older release. If this one cannot wait, say why."
	cite(&f, p.lines[minReleaseAge], "holds it until "+ripe.UTC().Format(layout))
	return append(slices.DeleteFunc(findings, func(old redflags.Finding) bool { return old.Is(redflags.TooNew) }), f)
}

// Unchecked says where min_release_age has no date that it can trust. GitHub's date
// of the last push is one: no commit of the repository's own arrived after it.
func (p *Policy) Unchecked(e *evidence.Evidence) []string {
	if p.MinReleaseAge == 0 || e.Release != nil && !e.Release.Published.IsZero() || e.SHA == "" {
		return nil
	}
	what := "whether it is as old as " + p.lines[minReleaseAge] + " asks"
	if e.Committed.IsZero() {
		return []string{what + " (nothing gives its date)"}
	}
	if facts := e.Provenance; facts != nil && facts.Ref != "" {
		if pushed, err := time.Parse(time.DateOnly, facts.Pushed); err == nil && time.Since(pushed.AddDate(0, 0, 1)) >= p.MinReleaseAge {
			return nil
		}
	}
	return []string{what + " (a commit's date is its author's word)"}
}
