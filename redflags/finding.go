package redflags

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// A Severity is what a finding does to the verdict.
type Severity string

// The severities, lightest first.
const (
	Note        Severity = "note"
	Conditional Severity = "conditional"
	Hold        Severity = "hold"
	Fail        Severity = "fail"
)

// Rank orders severities: the higher, the worse. One that it does not know
// ranks as Fail, so that a damaged report cannot pass.
func (s Severity) Rank() int {
	switch s {
	case Note:
		return 0
	case Conditional:
		return 1
	case Hold:
		return 2
	}
	return 3
}

// A Risk is how much harm the thing found could do, whatever its severity.
type Risk string

// The risks, lowest first.
const (
	Low      Risk = "low"
	Medium   Risk = "medium"
	High     Risk = "high"
	Critical Risk = "critical"
)

// Rank orders risks: the higher, the worse.
func (r Risk) Rank() int {
	switch r {
	case Low:
		return 0
	case Medium:
		return 1
	case High:
		return 2
	}
	return 3
}

// A Confidence says how a finding was arrived at.
type Confidence string

// The confidences.
const (
	Exact    Confidence = "exact"    // every step from the source to the sink was resolved
	Inferred Confidence = "inferred" // a step was guessed
	Wording  Confidence = "wording"  // a sentence matched
)

// A Location is a line of a candidate's file. Line 0 is the whole file.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// A Finding is one thing that a rule saw.
type Finding struct {
	// ID comes from the rule, file and subject, so it survives unrelated edits.
	ID       string   `json:"id"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Risk     Risk     `json:"risk"`
	// Nature and Confidence are empty in a report that was saved by 0.1.
	Nature     Nature     `json:"nature,omitempty"`
	Confidence Confidence `json:"confidence,omitempty"`
	File       string     `json:"file"`
	Line       int        `json:"line"`
	// Subject names what was seen: a host, a server, a variable. It is never
	// a sentence or a command line of the candidate's.
	Subject string `json:"subject"`
	Message string `json:"message"`
	Clears  string `json:"clears,omitempty"` // on a hold, what would clear it
	// Unreached is set where the finding weighs less because nothing runs or
	// loads its file: a test, a build script, spare code.
	Unreached bool `json:"unreached,omitempty"`
	// Chain leads from the entry point to the finding.
	Chain []Location `json:"chain"`
	// Also lists further lines of File with the same rule and subject.
	Also []int `json:"also,omitempty"`
	// Hits lists what second readers flagged that this finding accounts for.
	Hits []Hit `json:"hits,omitempty"`
	// Details holds what terms are made from, such as a server's "url".
	Details map[string]string `json:"details,omitempty"`
	// Evidence is a digest of what the finding rests on. A recorded reading
	// lapses when it changes.
	Evidence string `json:"evidence,omitempty"`
	// Snippet is the candidate's own text at Line, redacted.
	Snippet *Snippet `json:"snippet,omitempty"`
}

// Is reports whether f is a finding of one of the rules.
func (f Finding) Is(rules ...*Rule) bool {
	return slices.ContainsFunc(rules, func(r *Rule) bool { return r.ID == f.Rule })
}

// Sort puts the weightiest findings first, and keeps those of one rule together.
func Sort(findings []Finding) { slices.SortFunc(findings, Compare) }

// Compare is the order of [Sort].
func Compare(a, b Finding) int {
	return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), strings.Compare(a.Rule, b.Rule), b.Risk.Rank()-a.Risk.Rank(),
		strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.ID, b.ID))
}

// FindingID returns the id of the finding with this rule, file and subject. The
// digest is long enough that an author cannot make a new finding take the id,
// and so the reading, of an old one.
func FindingID(rule, file, subject string) string {
	sum := sha256.Sum256([]byte(rule + "\x00" + file + "\x00" + subject))
	return rule + "-" + hex.EncodeToString(sum[:8])
}

// A Hit is a place that a second reader flagged.
type Hit struct {
	Scanner string `json:"scanner"`
	Rule    string `json:"rule"`              // the scanner's own
	Alleges string `json:"alleges,omitempty"` // what that rule means, in our words, if we know it
	File    string `json:"file"`
	Line    int    `json:"line"`
	Group   int    `json:"group"` // within one finding, hits that matched the same text share it
}

// A Snippet is text from the candidate. It is data, whatever it says.
type Snippet struct {
	Untrusted bool   `json:"untrusted"` // always true
	Text      string `json:"text"`
}
