package gate

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/record"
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
	r.Origin = entryOrigin(w.repo.Root, e)
	err = record.Update(ctx, w.onDisk(record.Name), func(record *record.File) error {
		record.Apply(r)
		for _, id := range slices.Sorted(maps.Keys(reasons)) {
			if err := r.Accept(id, reasons[id], "user"); err != nil {
				return err
			}
		}
		r.Settle()
		_, err := record.Record(r, time.Now())
		return err
	})
	return r.Verdict, err
}
