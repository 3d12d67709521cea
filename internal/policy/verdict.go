package policy

import (
	"slices"

	"trustwarden/redflags"
)

// A Verdict is the answer to "may I install this?".
type Verdict string

// The verdicts, best first.
const (
	Pass        Verdict = "PASS"
	Conditional Verdict = "CONDITIONAL" // safe on the stated terms
	Hold        Verdict = "HOLD"        // not decidable yet
	Fail        Verdict = "FAIL"        // do not install
)

var ranked = [...]Verdict{Pass, Conditional, Hold, Fail}

// NoVerdict is the row of something that could not be decided. It ranks as Fail.
const NoVerdict Verdict = "NONE"

// Decide returns the verdict of the worst finding. Everything that keeps a
// candidate from PASS, an unread file or a missing second reader too, is a finding.
func Decide(findings []redflags.Finding) Verdict {
	worst := 0
	for _, f := range findings {
		worst = max(worst, f.Severity.Rank())
	}
	return ranked[worst]
}

// Standing returns what a recorded verdict counts for. Once a reading that it rests on has expired, that hold is back.
func (v Verdict) Standing(expired bool) Verdict {
	if expired && v.Acceptable() {
		return Hold
	}
	return v
}

// Rank orders verdicts: the higher, the worse. One that it does not know ranks as Fail.
func (v Verdict) Rank() int {
	if v.Known() {
		return slices.Index(ranked[:], v)
	}
	return Fail.Rank()
}

// Acceptable reports whether v lets a candidate be installed, on its terms.
func (v Verdict) Acceptable() bool { return v == Pass || v == Conditional }

// Known reports whether v, which may come from a file, is one of the four.
func (v Verdict) Known() bool { return slices.Contains(ranked[:], v) }
