package record

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
)

// Update changes the record at path in one step. Another process that does so
// waits its turn, and a record that cannot be read is never overwritten.
func Update(ctx context.Context, path string, change func(*File) error) error {
	release, err := exclude(ctx, path)
	if err != nil {
		return err
	}
	defer release()
	f, err := Load(path)
	if err != nil {
		return err
	}
	isNew := len(f.Entries) == 0 && !exists(path)
	if err := change(f); err != nil {
		return err
	}
	content := f.Bytes()
	if _, err := Parse("the new record", content); err != nil {
		return problem.New(problem.Unfinished, "nothing was written to %s, since %w", path, err).WithHint("vet a smaller folder with --path")
	}
	removeLeftovers(path)
	if err := home.Write(path, content); err != nil || !isNew {
		return err
	}
	return os.Chmod(path, 0o644) // a team shares it, and it holds no secret
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// exclude locks the record's folder, since the file itself is replaced on each
// write. Where a folder cannot be locked, a file beside the record stands in.
// The system lets go of either when the process dies.
func exclude(ctx context.Context, path string) (release func(), err error) {
	const patience, pause = 30 * time.Second, 10 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	for _, l := range []*flock.Flock{flock.New(filepath.Dir(path), flock.SetFlag(os.O_RDONLY)), flock.New(path + ".busy")} {
		if _, err = l.TryLockContext(ctx, pause); err == nil {
			return func() { l.Close() }, nil
		}
	}
	return nil, problem.New(problem.Unfinished, "cannot lock %s: %w", path, err).
		WithHint("check that its folder exists and can be written to, and that no other trustwarden is stuck")
}

// removeLeftovers clears away the temporary files of writers that were killed.
func removeLeftovers(path string) {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if number, ok := strings.CutPrefix(e.Name(), "."+filepath.Base(path)+"."); ok && len(number) > 5 && strings.Trim(number, "0123456789") == "" {
			os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}

// Bytes writes the record, sorted and with one fact to a line, so that its
// diffs can be reviewed and merged. The library would put a whole list on one.
func (f *File) Bytes() []byte {
	var w writer
	fmt.Fprintf(&w, "# What trustwarden vetted. Commit this file; comments in it are not kept.\nversion = %d\n", version)
	for _, e := range slices.SortedFunc(slices.Values(f.Entries), func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Source, b.Source), strings.Compare(a.Path, b.Path))
	}) {
		w.entry(e)
	}
	return []byte(w.String())
}

type writer struct{ strings.Builder }

func (w *writer) entry(e Entry) {
	w.table("[[extension]]", "name", e.Name, "kind", e.Kind, "source", e.Source, "path", e.Path, "clone", e.Clone, "package", e.Package,
		"listing", e.Listing, "declares", e.Declares, "commit", e.Commit, "tree", e.Tree, "verdict", string(e.Verdict),
		"policy", e.Policy, "licence", e.Licence, "host_licence", e.HostLicence, "date", e.Date)
	w.WriteString("capabilities = [\n")
	for _, c := range slices.Compact(slices.Sorted(slices.Values(e.Capabilities))) {
		w.WriteString("  " + quote(c) + ",\n")
	}
	w.WriteString("]\n")
	for _, r := range slices.SortedFunc(slices.Values(e.Readings), func(a, b Reading) int {
		return cmp.Or(strings.Compare(a.Finding, b.Finding), strings.Compare(a.Evidence, b.Evidence))
	}) {
		w.table("[[extension.reading]]", "finding", r.Finding, "file", r.File, "role", string(r.Role),
			"evidence", r.Evidence, "reason", r.Reason, "date", r.Date)
	}
	w.table("[extension.files]")
	for _, file := range slices.Sorted(maps.Keys(e.Files)) {
		w.WriteString(quote(file) + " = " + quote(e.Files[file]) + "\n")
	}
}

// table writes a header, and then each key and value whose value is set.
func (w *writer) table(header string, pairs ...string) {
	w.WriteString("\n" + header + "\n")
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			w.WriteString(pair[0] + " = " + quote(pair[1]) + "\n")
		}
	}
}

// quote writes a TOML string in which every character can be seen, since people read the record's diffs.
func quote(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	return `"` + b.String() + `"`
}
