package record

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/report/inert"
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
	isNew := len(f.Entries) == 0 && !home.Exists(path)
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
// diffs can be reviewed and merged.
func (f *File) Bytes() []byte {
	sorted := File{Version: f.needs(), Entries: slices.SortedFunc(slices.Values(f.Entries), func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Source, b.Source), strings.Compare(a.Path, b.Path))
	})}
	for i := range sorted.Entries {
		e := &sorted.Entries[i]
		e.Capabilities = append(lines{}, slices.Compact(slices.Sorted(slices.Values(e.Capabilities)))...)
		e.Readings = slices.SortedFunc(slices.Values(e.Readings), func(a, b Reading) int {
			return cmp.Or(strings.Compare(a.Finding, b.Finding), strings.Compare(a.Evidence, b.Evidence))
		})
	}
	// Spelt as in records already committed, whose other entries should not show in a diff.
	text := strings.NewReplacer(`\\`, `\\`, `\n`, `\u000a`, "\n[extension.files]", "\n\n[extension.files]").Replace(data.WriteTOML(sorted))
	return []byte("# What trustwarden vetted. Commit this file; comments in it are not kept.\n" + inert.TOML(text))
}

// lines is a list that is written with one item to a line.
type lines []string

func (l lines) MarshalTOML() ([]byte, error) {
	text := []byte("[\n")
	for _, item := range l {
		text = fmt.Appendf(text, "  %s,\n", data.WriteTOML(item))
	}
	return append(text, ']'), nil
}
