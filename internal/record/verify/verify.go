// Package verify compares what the hosts have installed with the record. It reads the
// installed files themselves, since a label proves nothing. Only adopting uses the network.
package verify

import (
	"context"
	"slices"

	"trustwarden/internal/engine"
	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/record"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/tree"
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
	Refused     State = "refused"     // the record has it as HOLD or FAIL, or no longer vouches for it
	NeverVetted State = "never-vetted"
	Unreadable  State = "unreadable"
)

// A Report is all that is installed.
type Report struct {
	Schema  int    `json:"schema"`
	Mode    string `json:"mode"`
	Matches bool   `json:"matches"`          // everything is Matching, and nothing is Unchecked
	Record  string `json:"record"`           // its path, or "" if it is absent or empty
	Policy  string `json:"policy,omitempty"` // the name of the one in force
	Items   []Item `json:"items"`
	// Absent names what is recorded and was not found.
	Absent    []string `json:"not_installed"`
	Unchecked []string `json:"unchecked"`
}

// An Item is one installed extension.
type Item struct {
	Name   string   `json:"name"`
	Kind   string   `json:"kind"`             // plugin, skill or mcp
	Host   string   `json:"host"`             // in whose place it lies
	Hosts  []string `json:"hosts"`            // all that load it
	Scope  string   `json:"scope"`            // user, project, local or managed
	Path   string   `json:"path"`             // its folder, or the file that it is or that declares it
	Source string   `json:"source,omitempty"` // where it came from, by the installer's word
	SHA    string   `json:"sha,omitempty"`    // the digest of its files or its declaration
	States []State  `json:"states"`
	Notes  []string `json:"notes"` // what lies behind them

	Installed  string `json:"installed,omitempty"` // the commit or version, by the host's word
	Recorded   string `json:"recorded,omitempty"`
	Unreviewed bool   `json:"unreviewed,omitempty"` // its entry was adopted, and nobody has read its report
	Files      []File `json:"files"`                // those that differ from the record

	// Verdict is the record's if the files match it. Otherwise it is a quick
	// one, of the files as they lie: no second reader, and nothing about the pin.
	Verdict vet.Verdict `json:"verdict,omitempty"`
	Reasons []string    `json:"reasons"`

	entries []*record.Entry // that it is a copy of, the likest first
}

// A File is a path that is "added", "modified" or "missing".
type File struct {
	File   string `json:"file"`
	Change string `json:"change"`
}

// Options says where to look, and what against.
type Options struct {
	Machine host.Machine
	Host    string // "" for every one
	Record  string // the path of the record, which need not exist
	Policy  *policy.Policy
	Imports record.Imports
}

type verifier struct {
	Options
	recorded func(path string) string
	record   *record.File
	views    []view
}

func newVerifier(opts Options) (*verifier, error) {
	f, err := record.Load(opts.Record)
	if err != nil {
		return nil, err
	}
	return &verifier{Options: opts, record: f, views: viewsOf(f), recorded: f.Paths()}, nil
}

// Run lists what is installed. What cannot be read costs only its own item.
func Run(ctx context.Context, opts Options) (*Report, error) {
	v, err := newVerifier(opts)
	if err != nil {
		return nil, err
	}
	copies, gaps := opts.Machine.Installed(opts.Host)
	r := &Report{Schema: vet.Schema, Mode: "verify", Absent: []string{}, Unchecked: engine.Conceal(nil, append([]string{}, gaps...))}
	r.Items = append([]Item{}, tree.Parallel(copies, func(c host.Copy) Item { return v.item(ctx, c) })...)
	if opts.Policy != nil {
		r.Policy = opts.Policy.Name
	}
	for i := range v.record.Entries {
		e := &v.record.Entries[i]
		r.Record = opts.Record
		if e.Kind != "action" && opts.Host == "" && !slices.ContainsFunc(r.Items, func(it Item) bool { return slices.Contains(it.entries, e) }) {
			r.Absent = append(r.Absent, e.Name)
		}
	}
	r.Matches = len(r.Unchecked) == 0 && !slices.ContainsFunc(r.Items, func(it Item) bool { return it.States[0] != Matching })
	return r, ctx.Err()
}

func (v *verifier) item(ctx context.Context, c host.Copy) Item {
	it, in := v.match(ctx, c)
	var r *vet.Report
	if in != nil {
		r = v.judge(ctx, &it, in)
	}
	if c.Updates != "" {
		it.is(AutoUpdate, c.Updates)
	}
	if len(it.States) == 0 {
		it.is(Matching, "")
	}
	it = engine.Conceal(r, it)
	it.Notes, it.Files, it.Reasons = append([]string{}, it.Notes...), append([]File{}, it.Files...), append([]string{}, it.Reasons...)
	return it
}

// match ties a copy to the record. It also returns what was read of it, or nil if that could not be done.
func (v *verifier) match(ctx context.Context, c host.Copy) (Item, *engine.Installed) {
	it := Item{Name: c.Name, Kind: string(c.Kind), Host: c.Hosts[0], Hosts: c.Hosts, Scope: c.Scope, Path: c.Path, Installed: c.Origin.Commit}
	in := v.read(ctx, &it, c)
	switch {
	case in == nil:
	case c.IsDeclared():
		in = v.declaration(ctx, &it, in)
	default:
		it.Source = dial.Shown(in.Origin.Address())
		v.folder(&it, in)
	}
	if in != nil {
		it.SHA = in.SHA
	}
	return it, in
}

func (it *Item) is(state State, note string) {
	if !slices.Contains(it.States, state) {
		it.States = append(it.States, state)
	}
	if note != "" {
		it.Notes = append(it.Notes, note)
	}
}
