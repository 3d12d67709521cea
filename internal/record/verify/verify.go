// Package verify compares what Claude Code has installed with the record. It
// reads the installed files themselves, since a label proves nothing, and uses no network.
package verify

import (
	"context"
	"slices"

	"trustwarden/internal/engine"
	"trustwarden/internal/host"
	"trustwarden/internal/record"
	"trustwarden/internal/source"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// A State is one thing that is so of an installed extension.
type State string

// The states. Matching stands alone.
const (
	Matching    State = "matching"
	Modified    State = "modified"
	Moved       State = "moved"       // the host says that it is at another commit or version
	AutoUpdate  State = "auto-update" // it can change without anybody being asked
	Refused     State = "refused"     // the record has it as HOLD or FAIL
	NeverVetted State = "never-vetted"
	Unreadable  State = "unreadable"
)

// A Report is all that is installed.
type Report struct {
	Schema  int    `json:"schema"`
	Mode    string `json:"mode"`
	Matches bool   `json:"matches"` // everything is Matching, and nothing is Unchecked
	Record  string `json:"record"`  // its path, or "" if it is absent or empty
	Items   []Item `json:"items"`
	// Absent names what is recorded and was not found.
	Absent    []string `json:"not_installed"`
	Unchecked []string `json:"unchecked"`
}

// An Item is one installed extension.
type Item struct {
	Name   string   `json:"name"`
	Kind   string   `json:"kind"`  // plugin, skill or mcp
	Scope  string   `json:"scope"` // user, project, local or managed
	Path   string   `json:"path"`  // its folder, or the file that declares a server
	States []State  `json:"states"`
	Notes  []string `json:"notes"` // what lies behind them

	Installed string `json:"installed,omitempty"` // the commit or version, by the host's word
	Recorded  string `json:"recorded,omitempty"`
	Files     []File `json:"files"` // those that differ from the record

	// Verdict is the record's if the files match it. Otherwise it is a quick
	// one, of the files as they lie: no second reader, and nothing about the pin.
	Verdict vet.Verdict `json:"verdict,omitempty"`
	Reasons []string    `json:"reasons"`

	entry *record.Entry
}

// A File is a path that is "added", "modified" or "missing".
type File struct {
	File   string `json:"file"`
	Change string `json:"change"`
}

// Options says where to look.
type Options struct {
	Host    host.State
	Project string // the absolute folder whose skills and servers count too
	Record  string // the path of the record, which need not exist
}

type verifier struct {
	Options
	recorded func(path string) string
	record   *record.File
	views    []view
	report   *Report
}

// Run lists what is installed. What cannot be read costs only its own item.
func Run(ctx context.Context, opts Options) (*Report, error) {
	record, err := record.Load(opts.Record)
	if err != nil {
		return nil, err
	}
	r := &Report{Schema: vet.Schema, Mode: "verify", Items: []Item{}, Absent: []string{}, Unchecked: []string{}}
	v := &verifier{Options: opts, record: record, views: viewsOf(record), recorded: record.Paths(), report: r}
	v.plugins(ctx)
	v.skills(ctx)
	v.servers(ctx)
	for i := range record.Entries {
		e := &record.Entries[i]
		r.Record = opts.Record
		if e.Kind != "action" && !slices.ContainsFunc(r.Items, func(it Item) bool { return it.entry == e }) {
			r.Absent = append(r.Absent, e.Name)
		}
	}
	r.Matches = len(r.Unchecked) == 0 && !slices.ContainsFunc(r.Items, func(it Item) bool { return it.States[0] != Matching })
	return r, ctx.Err()
}

func (it *Item) is(state State, note string) {
	if !slices.Contains(it.States, state) {
		it.States = append(it.States, state)
	}
	if note != "" {
		it.Notes = append(it.Notes, note)
	}
}

func (v *verifier) gap(err error) {
	if err != nil {
		v.report.Unchecked = append(v.report.Unchecked, "what else is installed: "+err.Error())
	}
}

// add finishes an item, which is Matching if nothing else was found to be so.
func (v *verifier) add(it Item) {
	if it.entry != nil && it.entry.Verdict.Rank() > vet.Conditional.Rank() {
		it.is(Refused, "the record has it as "+string(it.entry.Verdict))
	}
	if len(it.States) == 0 {
		it.is(Matching, "")
	}
	it = engine.Conceal(nil, it)
	it.Notes, it.Files, it.Reasons = append([]string{}, it.Notes...), append([]File{}, it.Files...), append([]string{}, it.Reasons...)
	v.report.Items = append(v.report.Items, it)
}

// quickVet gives an item the verdict of its files alone, and returns the report if there is one.
func (it *Item) quickVet(ctx context.Context, c *source.Candidate) *vet.Report {
	c.Dirty = nil
	r, err := engine.Examine(ctx, c, nil, engine.Alone(""))
	if err != nil {
		it.is(Unreadable, err.Error())
		return nil
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f redflags.Finding) bool { return f.Is(redflags.NoSHA) })
	r.Settle()
	it.Verdict, it.Reasons = r.Verdict, r.Reasons
	*it = engine.Conceal(r, *it)
	return r
}
