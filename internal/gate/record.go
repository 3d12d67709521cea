package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/home"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
	"trustwarden/terms"
	"trustwarden/vet"
)

// Override adds a person's verdict on an entry to the calibration file in the
// checkout, whose path it returns. It counts once it is on the base branch.
func Override(ctx context.Context, opts Options, name, verdict, reason string) (string, error) {
	w, err := open(ctx, opts)
	if err != nil {
		return "", err
	}
	defer w.repo.Close()
	e, err := w.entry(name)
	if err != nil {
		return "", err
	}
	if e.InRepository() && w.commit.Pin(e).Pin != e.Pin {
		return "", problem.New(problem.Misuse, "the files of %q have uncommitted changes, and a case names a commit", name).WithHint("commit them first")
	}
	file := w.localCasesFile()
	text, err := readCases(file)
	if err = cmp.Or(err, w.checkWritable(file)); err == nil {
		text, err = AppendCase(file, text, NewCase(e, w.head.SHA, verdict, reason))
	}
	if err == nil {
		err = home.Write(file, []byte(text))
	}
	if err != nil {
		return "", err
	}
	return file, os.Chmod(file, 0o644) // a team shares it
}

// Accept adds readings of an entry's holds, as reasons by finding id, to the record
// in the checkout, and returns the verdict that they leave. They count once they
// are on the base branch.
func Accept(ctx context.Context, opts Options, name string, reasons map[string]string) (vet.Verdict, error) {
	w, err := open(ctx, opts)
	if err != nil {
		return "", err
	}
	defer w.repo.Close()
	e, err := w.entry(name)
	p, policyErr := w.localPolicy()
	if err := cmp.Or(err, policyErr, w.checkWritable(w.onDisk(record.Name))); err != nil {
		return "", err
	}
	s := w.newScanner(p)
	r, err := s.examine(ctx, s.subject(ctx, w.head, e), p)
	if err != nil {
		return "", err
	}
	r.Origin = w.filedAs(e, r.Origin)
	imports := record.Imports(w.withImports(ctx, nil, p, nil)[1:])
	err = record.Update(ctx, w.onDisk(record.Name), func(f *record.File) error {
		f.Signature = w.Signature
		for _, id := range slices.Sorted(maps.Keys(reasons)) {
			if err := r.Accept(id, reasons[id], policy.ByUser); err != nil {
				return err
			}
		}
		older, _ := f.Lower(f.Find(manifestOrigin(w.repo.Root, e)), r.Findings, r.Coverage, r.SHA, r.Origin.Entry)
		r.Readings = append(r.Readings, older...)
		f.Apply(r)
		imports.Apply(r)
		_, err := f.Record(r, time.Now())
		w.warn(f.Outgrown())
		return err
	})
	return r.Verdict, err
}

// ownOrigin is where an entry's files come from, as vet has it. root stands for this repository.
func (w *workspace) ownOrigin(root string, e manifest.Entry, fetched terms.Origin) terms.Origin {
	if e.InRepository() {
		fetched.Local, fetched.URL, fetched.Path = root, w.origin, ""
		if e.Source.Path != "." {
			fetched.Path = e.Source.Path
		}
	}
	return fetched
}

// manifestOrigin stands for an entry by its place in a manifest.
func manifestOrigin(root string, e manifest.Entry) terms.Origin {
	if e.Kind == manifest.Action { // one reading serves every workflow
		return terms.Origin{Local: root, Path: ".github#" + e.Name}
	}
	return terms.Origin{Local: root, Path: e.File + "#" + e.Name}
}

// filedAs returns the origin under which the record is to have an entry. It is the one that vet,
// revet and verify know, unless the entry is more than those files or shares them with another.
func (w *workspace) filedAs(e manifest.Entry, fetched terms.Origin) terms.Origin {
	shared := slices.ContainsFunc(w.listed(), func(other manifest.Entry) bool {
		return other.Kind == e.Kind && other.Name != e.Name && other.Source.URL == e.Source.URL && other.Source.Path == e.Source.Path && other.Source.Package == e.Source.Package
	})
	if e.Kind == manifest.Server || e.Kind == manifest.Action || shared {
		o := manifestOrigin(w.repo.Root, e)
		o.Plugin, o.Marketplace, o.Entry = fetched.Plugin, fetched.Marketplace, fetched.Entry
		return o
	}
	o := w.ownOrigin(w.repo.Root, e, fetched)
	if e.InRepository() {
		o.URL = "" // or the record would pin a commit of the change, which a squash leaves behind
	}
	return o
}

// toRecord returns the report of a passing entry with the gate's own findings, or nil if the record is no place for it.
func (s *scanner) toRecord(ctx context.Context, sub *subject, result Result, p *policy.Policy) *vet.Report {
	if sub.Kind != manifest.Plugin && sub.Kind != manifest.Skill {
		return nil
	}
	if sub.InRepository() && s.commit.Pin(sub.Entry).Pin != sub.Pin {
		s.warn(fmt.Errorf("%s was not recorded: its files have uncommitted changes", result.Name))
		return nil
	}
	if sub.last == nil { // the cache keeps no files
		if _, err := s.examine(ctx, sub, p); err != nil {
			s.warn(fmt.Errorf("%s was not recorded: %w", result.Name, err))
			return nil
		}
	}
	r := *sub.last
	r.Findings, r.Readings, r.Verdict, r.Origin = result.Findings, result.Readings, result.Verdict, s.filedAs(sub.Entry, r.Origin)
	return &r
}

// recordPassing enters what passed in the checkout's record, so that verify knows it, and returns the names.
func (w *workspace) recordPassing(ctx context.Context, results []Result) ([]string, error) {
	names := []string{}
	results = slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.report == nil })
	if err := w.checkWritable(w.onDisk(record.Name)); err != nil || len(results) == 0 {
		return names, err
	}
	err := record.Update(ctx, w.onDisk(record.Name), func(f *record.File) error {
		for _, r := range results {
			if _, err := f.Record(r.report, time.Now()); err != nil {
				return err
			}
			names = append(names, r.Name)
		}
		w.warn(f.Outgrown())
		return nil
	})
	return names, err
}
