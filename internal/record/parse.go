package record

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
)

// Load reads the record at path. One that is not there is empty.
func Load(path string) (*File, error) {
	f := &File{Version: firstVersion}
	switch text, err := home.ReadRegular(path, tree.MaxParsed); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, problem.New(problem.Unfinished, "cannot read the record: %w", err).WithHint("check the file, or name another with --lock")
	default:
		if f, err = Parse(path, []byte(text)); err != nil {
			return nil, err
		}
	}
	dir, err := folderOf(path)
	f.dir = dir
	return f, err
}

// folderOf returns the folder that holds path, absolute and without links.
func folderOf(path string) (string, error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return dir, err
}

// Parse reads a record, which errors call name. It refuses one that is damaged or newer.
func Parse(name string, content []byte) (*File, error) {
	damaged := func(why error) error {
		return problem.New(problem.Unfinished, "%s is damaged: it %w", name, why).
			WithHint("it was left as it is; mend it, restore it from git, or move it away and record again")
	}
	text := data.Decode(string(content))
	doc, err := data.Parse(data.TOML, text) // bounds the work that the library would do
	if err != nil {
		return nil, damaged(fmt.Errorf("%w: %s", err, data.SyntaxHint(text)))
	}
	f := File{stored: true}
	meta, err := toml.Decode(text, &f)
	stated := doc.Root.Get("version")
	switch unknown := meta.Undecoded(); {
	case stated.Kind() == data.Number && strings.Trim(stated.Text(), "0123456789") == "" && (len(stated.Text()) > 1 || stated.Text() > fmt.Sprint(lastVersion)):
		return nil, problem.New(problem.Unfinished, "%s is of version %s, and this trustwarden knows version %d", name, stated.Text(), lastVersion).
			WithHint("it was left as it is; upgrade trustwarden")
	case err != nil:
		var line int
		fmt.Sscanf(err.Error(), "toml: line %d", &line) //nolint:errcheck // without a line, the message gives none
		return nil, damaged(&data.Error{Line: line, Reason: "has a value of the wrong type"})
	case f.Version < firstVersion || f.Version > lastVersion:
		return nil, damaged(errors.New("does not start with its version"))
	case len(unknown) > 0: // writing it again would lose the key
		return nil, damaged(fmt.Errorf("has the unknown key %.60q", unknown[0].String()))
	}
	if err := f.check(); err != nil {
		return nil, damaged(err)
	}
	return &f, nil
}

func (f *File) check() error {
	seen := map[[2]string]bool{}
	for _, e := range f.Entries {
		key := [2]string{canonical(e.Source), e.Path}
		if fault := e.fault(); fault != "" {
			return fmt.Errorf("gives %.60q %s", e.Name, fault)
		} else if seen[key] {
			return fmt.Errorf("lists the source of %.60q twice", e.Name)
		}
		seen[key] = true
	}
	return nil
}

func (e *Entry) fault() string {
	switch {
	case e.Name == "" || e.Source == "":
		return "no name or no source"
	case !tree.IsHash(tree.Hex(e.Commit)):
		return "no whole commit"
	case !e.Verdict.Known():
		return "no known verdict"
	case len(e.Files) == 0:
		return "no files"
	case slices.ContainsFunc(e.Readings, func(r Reading) bool {
		return r.Finding == "" || r.Evidence == "" || strings.TrimSpace(r.Reason) == ""
	}):
		return "a reading without its finding, evidence or reason"
	case slices.ContainsFunc(e.Readings, func(r Reading) bool {
		_, err := time.Parse(time.DateOnly, r.Expires)
		return r.Expires != "" && err != nil
	}):
		return "a reading whose expiry is not a day written as YYYY-MM-DD"
	}
	for _, digest := range e.Files {
		if _, hash, _ := strings.Cut(digest, ":"); !tree.IsHash(hash) && digest != NoDigest {
			return "a file without a digest"
		}
	}
	return ""
}
