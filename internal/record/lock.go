// Package record reads and writes trustwarden.lock, the record of what was vetted
// and of the readings that a person made. It never decides whose a lock is:
// one that came with a candidate is only data, which [Trust] tells.
package record

import (
	"cmp"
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
	"trustwarden/vet"
)

// Name is what the record is called, unless the user names another.
const Name = "trustwarden.lock"

// Version 2 adds who gave a reading and its expiry, what launchers fetched, and the mark
// of an entry that nobody reviewed. It changes nothing else, so version 1 is read as it is.
const firstVersion, lastVersion = 1, 2

// A File is one record.
type File struct {
	Version int     `toml:"version"`
	Entries []Entry `toml:"extension"`

	// Signature goes on each new reading that [File.Record] enters.
	Signature Signature `toml:"-"`

	dir      string // that relative paths start from
	stored   bool   // it was read from a file
	imported string // the name under which a policy imports it, or ""
}

// needs returns the oldest version that can hold all of f. That is the one written,
// so that a team can upgrade one machine at a time.
func (f *File) needs() int {
	for _, e := range f.Entries {
		if e.Unreviewed || len(e.Followed) > 0 || slices.ContainsFunc(e.Readings, func(r Reading) bool { return r.Signature != Signature{} }) {
			return lastVersion
		}
	}
	return firstVersion
}

// Outgrown warns, of a record that was read as version 1, that it no longer fits that. Otherwise it returns nil.
func (f *File) Outgrown() error {
	if !f.stored || f.needs() <= f.Version {
		return nil
	}
	return errors.New("the record is now of version 2, which trustwarden 0.1 cannot read; docs/lock.md says how to stay at 1")
}

// An Entry is one extension at the commit that was vetted.
type Entry struct {
	Name string `toml:"name"`
	Kind string `toml:"kind,omitempty"`
	// Source is a URL, npm:NAME, pypi:NAME, or a path: relative to the record if it lies below it.
	Source string `toml:"source"`
	Path   string `toml:"path,omitempty"`  // the folder inside Source
	Clone  string `toml:"clone,omitempty"` // the local copy of Source that was read
	// Package is NAME@VERSION, for a package.
	Package string `toml:"package,omitempty"`
	// Listing is the plugin@marketplace that it was found through, and Declares that entry's JSON.
	Listing  string `toml:"listing,omitempty"`
	Declares string `toml:"declares,omitempty"`

	Commit      string      `toml:"commit"` // or an archive's "sha256:<hex>"
	Tree        string      `toml:"tree,omitempty"`
	Verdict     vet.Verdict `toml:"verdict"`
	Policy      string      `toml:"policy,omitempty"`
	Licence     string      `toml:"licence,omitempty"`
	HostLicence string      `toml:"host_licence,omitempty"` // as the host's API gave it
	Date        string      `toml:"date,omitempty"`
	// Unreviewed says that it was adopted as it was installed, and nobody has read its report.
	Unreviewed bool `toml:"unreviewed,omitempty"`

	Capabilities lines             `toml:"capabilities"`
	Readings     []Reading         `toml:"reading"`
	Followed     map[string]string `toml:"followed,omitempty"` // what each launcher fetched
	Files        map[string]string `toml:"files"`              // digests, by path
}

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

// Named returns the entry that the user means by name: its name, its
// plugin@marketplace or its source. It is nil if there is none.
func (f *File) Named(name, path string) (*Entry, error) {
	var found []*Entry
	var others []string
	for i := range f.Entries {
		e := &f.Entries[i]
		if (path == "" || e.Path == filepath.ToSlash(filepath.Clean(path))) && (e.Name == name || e.Listing == name || f.isAt(e, name)) {
			found, others = append(found, e), append(others, strings.TrimSuffix(e.Source+" --path "+e.Path, " --path "))
		}
	}
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(e *Entry) bool { return e.IsManifests() && e.Listing == "" })
	}
	if len(found) > 1 {
		if i := slices.IndexFunc(found, func(e *Entry) bool { return e.Path == "" && f.isAt(e, name) }); i >= 0 {
			return found[i], nil
		}
		return nil, problem.New(problem.Misuse, "the record has %d extensions that %s could mean", len(found), name).
			WithHint("give one of: %s", strings.Join(others, "; "))
	}
	return cmp.Or(found...), nil
}
