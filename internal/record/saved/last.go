// Package saved keeps the last report, and reads one back from a file or from
// whatever text it was pasted into. What it reads is anybody's word: it takes
// the findings, checks the verdict against them, and derives the terms again.
package saved

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// MaxBytes bounds the text that a report is read from.
const MaxBytes = 128 << 20

const lastName = "last-report.json"

// Keep saves r as the last report, under the report's own schema. Every vet
// pays for this, so it leaves out the ledger and does not wait for the disk.
func Keep(r *vet.Report) error {
	path, err := home.State(lastName)
	if err != nil {
		return err
	}
	// If the write fails, an older candidate's terms must not pass for this one's.
	if err := os.Remove(path); errors.Is(err, fs.ErrPermission) {
		_ = os.Truncate(path, 0)
	}
	brief := *r
	brief.Coverage, brief.EntryPoints, brief.Capabilities = []ledger.Row{}, []vet.EntryPoint{}, []vet.Capability{}
	brief.Tools, brief.Description = nil, nil
	brief.Findings = make([]redflags.Finding, len(r.Findings))
	for i, f := range r.Findings {
		f.Snippet = nil
		brief.Findings[i] = f
	}
	r = engine.Shown(&brief)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), "."+lastName+".*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := cmp.Or(json.NewEncoder(f).Encode(r), f.Close()); err != nil {
		return err
	}
	// A pasted report may be older than the last. Without this copy it is only refused.
	if earlier, err := home.State(slot(Identity(r))); err == nil {
		os.Remove(earlier)
		prune(filepath.Dir(earlier))
		_ = cmp.Or(os.MkdirAll(filepath.Dir(earlier), 0o700), os.Link(f.Name(), earlier))
	}
	return home.Rename(f.Name(), path)
}

// Last returns the report of the last vet. In a folder that cannot be written, a later
// vet could neither replace nor remove the one that is there, so it is refused.
func Last() (*Report, error) {
	r, err := load(lastName)
	if err != nil {
		return nil, err
	}
	path, _ := home.State(lastName) // load has found it
	probe, err := os.CreateTemp(filepath.Dir(path), "."+lastName+".*")
	if err != nil {
		return nil, problem.New(problem.Unfinished, "%s cannot be written, so its report, of %.80s, may not be that of your last vet", filepath.Dir(path), r.Name).
			WithHint("give the report: trustwarden vet TARGET --json | trustwarden terms -")
	}
	return r, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func load(name string) (*Report, error) {
	path, err := home.State(name)
	if err != nil {
		return nil, err
	}
	text, err := home.ReadRegular(path, MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.New(problem.Misuse, "there is no earlier vet").WithHint("run trustwarden vet TARGET, or give a saved report")
	}
	var r *Report
	if err == nil {
		r, err = Parse([]byte(text))
	}
	if err != nil {
		return nil, problem.New(problem.Unfinished, "cannot use %s: %w", path, err).WithHint("vet again")
	}
	return r, nil
}

// OrLast returns the kept report if r is the text of it, since that has every
// finding. Otherwise it returns r, if r says enough to install from.
func (r *Report) OrLast() (*Report, error) {
	if r.identity != "" {
		return r.whole()
	}
	last, err := load(lastName)
	switch {
	case err == nil && r.isTextOf(last):
		return last, nil
	case r.vague:
		return nil, problem.New(problem.Misuse, "the text does not say enough to pin the install").
			WithHint("give a report made with --json, or vet again")
	}
	return r, nil
}

func (r *Report) isTextOf(whole *Report) bool {
	ids := func(r *Report) (list []string) {
		for _, term := range r.Terms {
			list = append(list, term.ID)
		}
		return slices.Sorted(slices.Values(list))
	}
	// The header leaves out a folder that its source names.
	sameFolder := whole.Origin.Path == r.Origin.Path || r.Origin.Path == "" && strings.HasSuffix(filepath.ToSlash(filepath.Clean(r.Source)), whole.Origin.Path)
	sameInstall := whole.Origin.Host == r.Origin.Host && (whole.Understood == "") == (r.Understood == "")
	return whole.Verdict == r.Verdict && whole.SHA == r.SHA && whole.Name == r.Name && whole.Source == r.Source &&
		sameFolder && sameInstall && slices.Equal(ids(whole), ids(r))
}
