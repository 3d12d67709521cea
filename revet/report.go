package revet

import (
	"trustwarden/internal/policy"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// A Report is a full vet of the newer commit, with the mode "revet" and the
// findings about the drift among its own, followed by what changed.
type Report struct {
	*vet.Report

	From     string `json:"from"`
	To       string `json:"to"`
	TreeFrom string `json:"tree_from"`
	TreeTo   string `json:"tree_to"`
	Drift    Drift  `json:"drift"`

	Gained  []Ability `json:"gained"`
	Lost    []Ability `json:"lost"` // their places are in the older commit
	Changes []Change  `json:"changes"`

	edits  []*edit        // one for each of Changes
	policy *policy.Policy // nil for the default
}

// A Drift is the class of the weightiest difference between two commits.
type Drift string

// The classes, lightest first.
const (
	Identical  Drift = "identical"  // the shipped files are the same
	Docs       Drift = "docs"       // only what nothing runs or loads has changed
	Content    Drift = "content"    // code, config or something that the model reads
	Capability Drift = "capability" // something new can happen
)

// An Ability is something that only one of the two commits can do.
type Ability struct {
	// Kind is that of a [vet.Capability], or "entry" for an entry point,
	// "reach" for a file that one runs, or "unread" for a file that nobody read.
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
	// Entry names the entry point that gained or lost it, where the candidate
	// as a whole did not.
	Entry string              `json:"entry,omitempty"`
	File  string              `json:"file"`
	Line  int                 `json:"line"`
	Chain []redflags.Location `json:"chain"`
}

// A Change is one file that differs.
type Change struct {
	File string `json:"file"`
	// Change is "added", "removed", "modified", "renamed", "mode" where only
	// that differs, "link" for a link that is new or leads somewhere new, or
	// "loaded" for an unchanged document that is now run or given to the model.
	Change    string      `json:"change"`
	Was       string      `json:"was,omitempty"`  // the path before a rename
	Mode      string      `json:"mode,omitempty"` // "file -> executable", where it differs
	Role      ledger.Role `json:"role"`           // the heavier of the two
	NeedsRead bool        `json:"needs_read"`
	Added     int         `json:"added"` // lines
	Removed   int         `json:"removed"`
	// Diff is the candidate's own text as unified hunks, redacted.
	Diff *redflags.Snippet `json:"diff,omitempty"`
}
