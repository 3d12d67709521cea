package scanners

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"strings"
	"unicode"

	"trustwarden/internal/files"
	"trustwarden/ledger"
)

// stage writes the scanner's copy. It has no links and no executable bits. A
// file that cannot be written is left out, and so is never taken for read.
func (j *job) stage(ctx context.Context) error {
	if j.stages == nil {
		return nil
	}
	if err := os.Mkdir(j.dir(), 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(j.dir())
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range j.e.Files.Files {
		if ctx.Err() == nil && stageable(f) && j.stages(f) && writeNew(root, f.File, j.content(f)) == nil {
			j.staged = append(j.staged, f.File)
		}
	}
	if len(j.staged) == 0 {
		return errors.New("the candidate has no file that it reads")
	}
	return ctx.Err()
}

// stageable leaves out ignore files, which hide others from a scanner, and names that could forge a line of its log.
func stageable(f *files.File) bool {
	name := strings.ToLower(path.Base(f.File))
	switch {
	case f.Parent != nil, strings.ContainsFunc(f.File, unicode.IsControl):
		return false
	case strings.HasPrefix(name, ".") && strings.HasSuffix(name, "ignore"):
		return false
	case f.Class == ledger.Link:
		return f.Target != nil
	}
	return f.Raw != "" || f.Status == ledger.Read
}

// content is text as UTF-8, because one Latin-1 byte makes some scanners skip a
// script. A link becomes a copy of the candidate's file that it leads to.
func (j *job) content(f *files.File) string {
	if f.Status != ledger.Read {
		return cmp.Or(f.Target, f).Raw
	}
	if j.prepare != nil {
		return j.prepare(j, f.Text)
	}
	return f.Text
}

// writeNew fails where two names are one file to this file system.
func writeNew(root *os.Root, name, content string) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}
