package record

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/host"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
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
	return kind + tree.Hex(tree.Digest(content))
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
	date := day(today)
	e := f.Find(r.Origin)
	refused := !r.Verdict.Acceptable()
	if e == nil && refused && r.Mode != "vet" {
		return nil, nil
	}
	if e == nil {
		// What was adopted by its digest alone gives way to an entry that says where those files are from.
		read := f.entryFor(r, date)
		f.Entries = append(slices.DeleteFunc(f.Entries, func(loose Entry) bool {
			return loose.Unreviewed && !loose.HasUpstream() && read.HasUpstream() && loose.hasFilesOf(read)
		}), Entry{})
		e = &f.Entries[len(f.Entries)-1]
	}
	old := *e
	if old.Commit == "" || !refused || old.Commit == r.SHA || !old.Verdict.Acceptable() && r.Mode == "vet" {
		*e = f.entryFor(r, date)
		e.HostLicence = cmp.Or(e.HostLicence, old.HostLicence)
		if e.Declares != "" {
			e.Listing = cmp.Or(e.Listing, old.Listing)
		}
	}
	e.Readings = readingsOf(engine.Shown(r), old.Readings, e.Commit == old.Commit, date, f.Signature)
	e.sign(r)
	return e, nil
}

// Adopt is Record for what was installed before anybody looked at it. An entry that is there stays as it is.
func (f *File) Adopt(r *vet.Report, today time.Time) (*Entry, error) {
	if e := f.Find(r.Origin); e != nil {
		return e, nil
	}
	e, err := f.Record(r, today)
	if e != nil {
		e.Unreviewed = true
	}
	return e, err
}

func (f *File) entryFor(r *vet.Report, date string) Entry {
	o, read := r.Origin, engine.EvidenceOf(r)
	e := Entry{
		Name: cmp.Or(r.Name, r.Kind), Kind: r.Kind, Path: o.Path, Package: packageOf(o), Declares: o.Entry, Commit: r.SHA, Tree: r.Tree,
		Verdict: r.Verdict, Policy: r.Policy, Licence: r.Licence, Date: date,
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
	e.Capabilities = engine.Conceal(r, e.Capabilities)
	paths := make([]string, len(read.Tree))
	for i, file := range read.Tree {
		paths[i] = file.Path
	}
	recorded := map[string]string{}
	for i, path := range recordedPaths(r, paths) {
		recorded[paths[i]] = path
	}
	e.SetFiles(read.Tree, read.Listing, func(path string) string { return recorded[path] })
	return e
}

// SetFiles enters each of files but a marketplace's entry, under the path that recorded gives it.
func (e *Entry) SetFiles(files tree.Tree, listing string, recorded func(path string) string) {
	e.Files = make(map[string]string, len(files))
	for _, f := range files {
		if f.Path == listing {
			continue
		}
		e.Files[recorded(f.Path)] = Digest(f)
		if path.Base(f.Path) == host.SkillFile {
			e.Capabilities = append(e.Capabilities, pageLine(Digest(f), f.Data))
		}
	}
}

// pageLine is a digest of what a skill's page says, however its front matter is laid out, tied
// to that of its bytes. It is listed among the capabilities, since release 0.1 refuses a new key.
func pageLine(digest, page string) string {
	text, _ := host.Unstamped(page)
	return "page " + tree.Digest(digest+cmp.Or(text, page))
}

// SaysTheSame reports whether a page is the recorded one of that digest, but for what gh skill does to it.
func (e *Entry) SaysTheSame(digest, page string) bool {
	return slices.Contains(e.Capabilities, pageLine(digest, page))
}
