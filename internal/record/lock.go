// Package record reads and writes trustwarden.lock, the record of what was vetted
// and of the readings that a person made. It never decides whose a lock is:
// one that came with a candidate is only data, which [Trust] tells.
package record

import (
	"errors"
	"slices"

	"trustwarden/vet"
)

// Name is what the record is called, unless the user names another.
const Name = "trustwarden.lock"

// Version 2 adds who gave a reading and its expiry, what launchers fetched, and the mark
// of an entry that nobody reviewed. It changes nothing else, so version 1 is read as it is.
const firstVersion, lastVersion = 1, 2

// A File is one record.
type File struct {
	Version int     `toml:"version"`
	Entries []Entry `toml:"extension"`

	// Signature goes on each new reading that [File.Record] enters.
	Signature Signature `toml:"-"`

	dir      string // that relative paths start from
	stored   bool   // it was read from a file
	imported string // the name under which a policy imports it, or ""
}

// needs returns the oldest version that can hold all of f. That is the one written,
// so that a team can upgrade one machine at a time.
func (f *File) needs() int {
	for _, e := range f.Entries {
		if e.Unreviewed || len(e.Followed) > 0 || slices.ContainsFunc(e.Readings, func(r Reading) bool { return r.Signature != Signature{} }) {
			return lastVersion
		}
	}
	return firstVersion
}

// Outgrown warns, of a record that was read as version 1, that it no longer fits that. Otherwise it returns nil.
func (f *File) Outgrown() error {
	if !f.stored || f.needs() <= f.Version {
		return nil
	}
	return errors.New("the record is now of version 2, which trustwarden 0.1 cannot read; docs/lock.md says how to stay at 1")
}

// An Entry is one extension at the commit that was vetted.
type Entry struct {
	Name string `toml:"name"`
	Kind string `toml:"kind,omitempty"`
	// Source is a URL, npm:NAME, pypi:NAME, or a path: relative to the record if it lies below it.
	Source string `toml:"source"`
	Path   string `toml:"path,omitempty"`  // the folder inside Source
	Clone  string `toml:"clone,omitempty"` // the local copy of Source that was read
	// Package is NAME@VERSION, for a package.
	Package string `toml:"package,omitempty"`
	// Listing is the plugin@marketplace that it was found through, and Declares that entry's JSON.
	Listing  string `toml:"listing,omitempty"`
	Declares string `toml:"declares,omitempty"`

	Commit      string      `toml:"commit"` // or an archive's "sha256:<hex>"
	Tree        string      `toml:"tree,omitempty"`
	Verdict     vet.Verdict `toml:"verdict"`
	Policy      string      `toml:"policy,omitempty"`
	Licence     string      `toml:"licence,omitempty"`
	HostLicence string      `toml:"host_licence,omitempty"` // as the host's API gave it
	Date        string      `toml:"date,omitempty"`
	// Unreviewed says that it was adopted as it was installed, and nobody has read its report.
	Unreviewed bool `toml:"unreviewed,omitempty"`

	Capabilities lines             `toml:"capabilities"`
	Readings     []Reading         `toml:"reading"`
	Followed     map[string]string `toml:"followed,omitempty"` // what each launcher fetched
	Files        map[string]string `toml:"files"`              // digests, by path
}
