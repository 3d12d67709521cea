package gate

import (
	"encoding/json"

	"trustwarden/internal/files/data"
	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/reviewer"
	"trustwarden/redflags"
	"trustwarden/revet"
	"trustwarden/vet"
)

// A Report is the gate's answer about one change. No secret is in it.
type Report struct {
	Schema      int    `json:"schema"`
	Mode        string `json:"mode"` // "gate"
	Passes      bool   `json:"passes"`
	NeedsReview bool   `json:"needs_review"`
	Sent        int    `json:"sent"`    // entries
	Decided     int    `json:"decided"` // those of them that have a verdict

	Base          string `json:"base"` // the commit that the policy and the readings come from
	MergeBase     string `json:"merge_base"`
	Head          string `json:"head"`
	Policy        string `json:"policy"`
	PolicyChanged bool   `json:"policy_changed"`
	Version       string `json:"version"`
	Shard         Shard  `json:"shard"`
	Partial       bool   `json:"partial"` // only some entries were asked for
	// Uncommitted lists the paths that were read from the checkout, since they differ from Head.
	Uncommitted []string `json:"uncommitted"`

	Entries  []Result `json:"entries"`
	Reverted []string `json:"reverted"`           // what --revert-failed did, or could not do
	Recorded []string `json:"recorded,omitempty"` // the entries that --record entered
}

// A Shard is one of several runs that divide the entries between them.
type Shard struct {
	Index int `json:"index"` // from 1
	Of    int `json:"of"`
}

// A Result is the answer about one entry.
type Result struct {
	Name        string      `json:"name"`
	SHA         string      `json:"sha"` // the pin: a commit, tree, digest or version
	Passes      bool        `json:"passes"`
	NeedsReview bool        `json:"needs_review"`
	Verdict     vet.Verdict `json:"verdict"`
	Cached      bool        `json:"cached"`

	ID       string        `json:"id"` // the same from one push to the next
	Kind     manifest.Kind `json:"kind"`
	Manifest string        `json:"manifest"`
	Line     int           `json:"line"`
	Source   string        `json:"source"`
	Moved    bool          `json:"moved"` // this change adds or alters it

	Findings  []redflags.Finding `json:"findings"`
	Readings  []vet.Reading      `json:"readings"`
	Drift     *Drift             `json:"drift,omitempty"`
	Review    *reviewer.Record   `json:"review,omitempty"`
	Reproduce []string           `json:"reproduce"` // a command, as words

	change manifest.Change
	report *vet.Report // only of an entry that is to be recorded, since it holds the files
}

// Drift is how an entry differs from the pin that it replaces.
type Drift struct {
	From    string      `json:"from"`
	Class   revet.Drift `json:"class"`             // "" if the old pin could not be read
	Unknown string      `json:"unknown,omitempty"` // why not
	Files   int         `json:"files"`
	Gained  []string    `json:"gained"`
	Lost    []string    `json:"lost"`
}

// total counts the verdicts against the entries sent.
func (r *Report) total() {
	r.Passes = true
	for _, e := range r.Entries {
		if e.Verdict != policy.NoVerdict && e.Verdict != "" {
			r.Decided++
		}
		r.Passes, r.NeedsReview = r.Passes && e.Passes, r.NeedsReview || e.NeedsReview
	}
	r.Passes = r.Passes && r.Decided == r.Sent
}

// ReadReport parses a saved report. Errors call it name.
func ReadReport(name, text string) (*Report, error) {
	var r Report
	err := json.Unmarshal([]byte(data.Decode(text)), &r)
	switch {
	case err != nil || r.Mode != "gate":
		return nil, problem.New(problem.Misuse, "%s is not a report of the gate's", name).WithHint("save one with: trustwarden gate --base REF --report FILE")
	case r.Schema != vet.Schema:
		return nil, problem.New(problem.Misuse, "%s has schema %d, and this release reads %d", name, r.Schema, vet.Schema).WithHint("post it with the release that wrote it")
	}
	return &r, nil
}
