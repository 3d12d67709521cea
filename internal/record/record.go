package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/revet"
	"trustwarden/vet"
)

// NoDigest stands for the digest of a file whose bytes could not be had.
const NoDigest = "unread"

// Digest returns what the record holds for a file. Git may change the line
// endings of text on the way to a disk, so those do not count.
func Digest(f tree.File) string {
	kind, content := "sha256:", f.Data
	switch {
	case f.Mode == tree.Submodule:
		return "submodule:" + f.Object
	case f.Gap != "" && content == "":
		return NoDigest
	case f.Mode == tree.Link:
		kind = "link:"
	case !strings.Contains(content, "\x00"):
		content = strings.ReplaceAll(content, "\r\n", "\n")
	}
	sum := sha256.Sum256([]byte(content))
	return kind + hex.EncodeToString(sum[:])
}

// Apply lowers each hold of r that has a recorded reading with the same
// evidence, and settles r. It returns the readings that have lapsed.
func (f *File) Apply(r *vet.Report) (lapsed []Reading) {
	made, lapsed := f.Find(r.Origin).Lower(r.Findings, r.Coverage, r.SHA, r.Origin.Entry)
	r.Readings = append(r.Readings, made...)
	r.Settle()
	return lapsed
}

// Lower applies the readings of e, which may be nil, to the findings at a pin, which a
// marketplace's entry may declare. rows give the roles of their files.
func (e *Entry) Lower(findings []redflags.Finding, rows []ledger.Row, pin, declares string) (made []policy.Reading, lapsed []Reading) {
	if e == nil {
		return nil, nil
	}
	// What was harmless in a test may not be once a hook runs it. But where nothing
	// has moved, a heavier role is only a later release's view of the same bytes.
	moved := pin == "" || pin != e.Commit || declares != e.Declares
	recorded := map[string][]Reading{}
	for _, reading := range e.Readings {
		recorded[reading.Finding] = append(recorded[reading.Finding], reading)
	}
	for i := range findings {
		f := &findings[i]
		if !policy.Readable(*f) {
			continue
		}
		at := slices.IndexFunc(recorded[f.ID], func(r Reading) bool {
			return r.Evidence == f.Evidence && (!moved || !policy.RoleIn(rows, f.File).Outweighs(r.Role)) && strings.TrimSpace(r.Reason) != ""
		})
		if at < 0 {
			lapsed = append(lapsed, recorded[f.ID]...)
		} else {
			made = append(made, policy.Lower(f, rows, recorded[f.ID][at].Reason, "record"))
		}
	}
	return made, lapsed
}

func byID(findings []redflags.Finding) map[string]redflags.Finding {
	index := make(map[string]redflags.Finding, len(findings))
	for _, f := range findings {
		index[f.ID] = f
	}
	return index
}

// Record enters r, which must come from package vet and not from JSON, and
// returns its entry. A HOLD or FAIL moves no pin: it only adds its readings, so
// that the next revet still starts from the commit that was last accepted. Where
// a revet that holds or fails has no entry to add them to, the entry is nil.
func (f *File) Record(r *vet.Report, today time.Time) (*Entry, error) {
	if r.SHA == "" || len(engine.EvidenceOf(r).Dirty) > 0 {
		return nil, problem.New(problem.Misuse, "no commit vouches for the files of %s, so they cannot be recorded", r.Source).
			WithHint("commit them, or vet the commit itself with --ref HEAD")
	}
	date := today.UTC().Format(time.DateOnly)
	e := f.Find(r.Origin)
	refused := r.Verdict.Rank() > vet.Conditional.Rank()
	if e == nil && refused && r.Mode != "vet" {
		return nil, nil
	}
	if e == nil {
		f.Entries = append(f.Entries, Entry{})
		e = &f.Entries[len(f.Entries)-1]
	}
	old := *e
	if old.Commit == "" || !refused || old.Commit == r.SHA || old.Verdict.Rank() > vet.Conditional.Rank() && r.Mode == "vet" {
		*e = f.entryFor(r, date)
		e.HostLicence = cmp.Or(e.HostLicence, old.HostLicence)
	}
	e.Readings = readingsOf(r, old.Readings, e.Commit == old.Commit, date)
	return e, nil
}

func (f *File) entryFor(r *vet.Report, date string) Entry {
	o, read := r.Origin, engine.EvidenceOf(r)
	e := Entry{
		Name: cmp.Or(r.Name, r.Kind), Kind: r.Kind, Path: o.Path, Package: o.NPM, Declares: o.Entry, Commit: r.SHA, Tree: r.Tree,
		Verdict: r.Verdict, Policy: r.Policy, Licence: r.Licence, Date: date, Files: map[string]string{},
	}
	e.Source, e.Clone = f.sourceOf(o)
	e.Followed = revet.Pins(r)
	if r.Provenance != nil {
		e.HostLicence = r.Provenance.Licence
	}
	if o.Marketplace != "" {
		e.Listing = o.Plugin + "@" + o.Marketplace
	}
	for _, c := range r.Capabilities {
		e.Capabilities = append(e.Capabilities, c.Kind+" "+c.Subject)
	}
	for _, p := range r.EntryPoints {
		e.Capabilities = append(e.Capabilities, "entry "+p.Kind+" "+p.Name)
	}
	for _, file := range read.Tree {
		if file.Path != read.Listing {
			e.Files[file.Path] = Digest(file)
		}
	}
	return e
}

// readingsOf returns the readings that a person made in r, under the date on
// which each was first recorded. If the pin stays, so do the older ones.
func readingsOf(r *vet.Report, older []Reading, pinStays bool, date string) []Reading {
	type key struct{ finding, evidence string }
	before := map[key]Reading{}
	for _, old := range older {
		before[key{old.Finding, old.Evidence}] = old
	}
	var list []Reading
	findings := byID(r.Findings)
	for _, made := range r.Readings {
		k := key{made.Finding, findings[made.Finding].Evidence}
		if made.By == "trustwarden" || k.evidence == "" {
			continue
		}
		reading := Reading{Finding: k.finding, File: made.File, Role: made.Role, Evidence: k.evidence, Reason: made.Reason, Date: date}
		if before[k].Reason == made.Reason {
			reading.Date = before[k].Date
		}
		delete(before, k)
		list = append(list, reading)
	}
	return append(list, slices.DeleteFunc(slices.Clone(older), func(old Reading) bool {
		_, unused := before[key{old.Finding, old.Evidence}]
		return !pinStays || !unused
	})...)
}
