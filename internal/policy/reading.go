package policy

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/ledger"
	"trustwarden/redflags"
)

// A Reading lowers one finding from hold to conditional, and says why.
type Reading struct {
	Finding string      `json:"finding"` // its id
	Rule    string      `json:"rule"`
	File    string      `json:"file"`
	Role    ledger.Role `json:"role"`
	Reason  string      `json:"reason"`
	By      string      `json:"by"` // one of the constants below
	// Of a recorded reading: who gave it, its last day, and the import that it came from.
	Who     string `json:"who,omitempty"`
	Expires string `json:"expires,omitempty"`
	Import  string `json:"import,omitempty"`
}

// Where a reading comes from.
const (
	Automatic = "trustwarden" // no person gave it
	ByUser    = "user"        // in this run
	ByRecord  = "record"
)

// Giver says for a report whose reading it is.
func (r Reading) Giver() string {
	giver := cmp.Or(r.Who, r.By)
	if r.Import != "" {
		giver += ", imported from " + r.Import
	}
	if r.Expires != "" {
		giver += ", until " + r.Expires
	}
	return giver
}

// Readable reports whether a finding is a hold that a reading can lower.
func Readable(f redflags.Finding) bool {
	return f.Severity == redflags.Hold && !f.Is(redflags.NoSHA, redflags.DirtyTree)
}

// Lower makes a reading of f, which must be readable. rows, in order of path, give its file's role.
func Lower(f *redflags.Finding, rows []ledger.Row, reason, by string) Reading {
	f.Severity, f.Clears = redflags.Conditional, ""
	return Reading{Finding: f.ID, Rule: f.Rule, File: f.File, Role: RoleIn(rows, f.File), Reason: reason, By: by}
}

// Vouch lowers each hold that covered accepts, since a standing record has those very files. The
// record says that they are the ones that were read, so a hold about the pin falls too.
func Vouch(findings []redflags.Finding, covered func(redflags.Finding) bool) {
	for i := range findings {
		if f := &findings[i]; f.Severity == redflags.Hold && covered(*f) {
			Lower(f, nil, "", ByRecord)
		}
	}
}

// RoleIn returns the role of a file among rows, which are in order of path. What has no row counts as running.
func RoleIn(rows []ledger.Row, file string) ledger.Role {
	if at, ok := slices.BinarySearchFunc(rows, file, func(row ledger.Row, file string) int { return strings.Compare(row.File, file) }); ok {
		return rows[at].Role
	}
	return ledger.Runtime
}

// Confirm applies a person's verdict on a pin. It answers the open questions, and
// a pass sets the reviewer aside, but never one of our own findings.
func Confirm(findings []redflags.Finding, pass bool) {
	for i := range findings {
		if f := &findings[i]; f.Is(redflags.ReviewerFlag) && pass {
			f.Severity, f.Message = redflags.Note, "the reviewer raises "+f.Subject+", and a person has overruled it"
		} else if f.Is(redflags.NeedsReview) {
			f.Severity = redflags.Note
		}
	}
}
