package record

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/tree"
	"trustwarden/vet"
)

// Imports are other teams' records, of which only the readings count. A record holds
// no reading that it imported and names no policy, so trust goes one hop and no further.
type Imports []*File

// Import reads the records that p, which may be nil, imports. One that cannot be had, or is not
// what the policy pins, is left out and returned as a fault: what it would have cleared holds.
// read gives the text at a path, and is nil for the disk.
func Import(ctx context.Context, p *policy.Policy, offline bool, read func(path string) (string, error)) (all Imports, faults []error) {
	if p == nil {
		return nil, nil
	}
	if read == nil {
		read = readDisk
	}
	for _, in := range p.Imports {
		f, err := load(ctx, in, offline, read)
		if err != nil {
			faults = append(faults, fmt.Errorf("no reading of %s (%s) was applied: %w", in.Name, in.Line, err))
			continue
		}
		// A path from their record's folder would be taken for one from ours.
		f.Entries = slices.DeleteFunc(f.Entries, func(e Entry) bool { return strings.HasPrefix(e.Source, ".") })
		for i := range f.Entries {
			f.Entries[i].Clone = ""
		}
		f.imported, all = in.Name, append(all, f)
	}
	return all, faults
}

// Apply is [File.Apply] with each record in turn.
func (all Imports) Apply(r *vet.Report) (lapsed []Reading) {
	for _, f := range all {
		lapsed = append(lapsed, f.Apply(r)...)
	}
	return lapsed
}

func readDisk(path string) (string, error) { return home.ReadRegular(path, tree.MaxParsed) }

func load(ctx context.Context, in policy.Import, offline bool, read func(string) (string, error)) (*File, error) {
	var text string
	var err error
	if in.Path != "" {
		text, err = read(in.Path)
	} else {
		text, err = download(ctx, in, offline)
	}
	if err != nil {
		return nil, err
	}
	if !isPinned(text, in) {
		return nil, problem.New(problem.Unfinished, "its digest is now %s, and not the one in the policy", sum(text))
	}
	return Parse(in.Name, []byte(text))
}

// download keeps a copy under its digest, which serves offline and after the address has moved on.
func download(ctx context.Context, in policy.Import, offline bool) (string, error) {
	kept, homeless := home.Cache("imports", in.SHA256)
	if text, err := readDisk(kept); err == nil && isPinned(text, in) {
		return text, nil
	}
	if offline {
		return "", problem.New(problem.Unfinished, "it was never fetched, and --offline forbids that")
	}
	var text strings.Builder
	err := dial.Get(ctx, in.Source, "*/*", dial.Terms{Limit: tree.MaxParsed}, &text)
	if err == nil && homeless == nil && isPinned(text.String(), in) {
		_ = home.Write(kept, []byte(text.String())) // without the copy, it is fetched again
	}
	return text.String(), err
}

// isPinned allows for git changing the line endings of a checkout.
func isPinned(text string, in policy.Import) bool {
	return sum(text) == in.SHA256 || sum(strings.ReplaceAll(text, "\r\n", "\n")) == in.SHA256
}

func sum(text string) string { return tree.Hex(tree.Digest(text)) }
