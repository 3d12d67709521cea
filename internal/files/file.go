// Package files opens every file of a tree: it finds the class from the
// content, decodes text, looks inside archives and resolves links. What it
// cannot open gets a row that says why.
package files

import (
	"slices"
	"strings"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A File is a ledger row together with what was read. Row.Role starts as what
// the path alone suggests (dormant, dev, doc or asset); reach raises it.
//
// An UNREAD file has Text too where some could be had from among its binary
// bytes, so ask for Text, not for Status, to learn whether there is any to read.
type File struct {
	ledger.Row
	Text string      // as UTF-8 without a byte order mark, CRLF as LF; for a link, its target's
	Lang syntax.Lang // from the shebang, else the name; empty if it is not code
	Exec bool        // has the executable bit
	Raw  string      // the bytes as stored; for a link, the target as written

	// Inert says that an UNREAD file's bytes confirm a format that is shown or
	// ignored, not run: a picture, a font, a file manager's leavings. Where
	// the bytes cannot be had, its name says so.
	Inert bool
	// Whole says of an archive that its members account for all its bytes, and
	// of a link to a folder that every file there appears under the link too.
	Whole bool

	// Reference says that an instruction only points to it, for the model to look things up in.
	Reference bool
	// Project says that it is loaded only where the candidate is opened as a project:
	// it belongs to the repository's own agent settings, beside an extension.
	Project bool

	// Layout is the Markdown blocks of an instruction, from the stage that follows its commands for the one that reads its sentences.
	Layout []*markdown.Block

	Target *File // the file that a link resolves to inside the candidate
	Parent *File // the archive that holds this member
	Via    *File // the link to a folder through which this file appears under a second path
}

// A Set is the files of one candidate.
type Set struct {
	Files []*File    // sorted by path
	Memo  *tree.Memo // for whoever works on a file's text alone; may be nil
}

// Get returns the file at path, or nil.
func (s *Set) Get(path string) *File {
	if i, ok := s.search(path); ok {
		return s.Files[i]
	}
	return nil
}

// Under returns the files below the folder dir, at any depth. The root is "" or ".".
func (s *Set) Under(dir string) []*File {
	if dir == "" || dir == "." {
		return s.Files
	}
	from, _ := s.search(dir + "/")
	to, _ := s.search(dir + "0") // the byte after the slash
	return s.Files[from:to]
}

func (s *Set) search(path string) (int, bool) {
	return slices.BinarySearchFunc(s.Files, path, func(f *File, p string) int { return strings.Compare(f.File, p) })
}

// Loaded reports whether an install runs f or shows it to the model.
func (f *File) Loaded() bool { return f.Role.Outweighs(ledger.Dormant) }

// Promote gives f the role if that is heavier than the one it has.
func (f *File) Promote(role ledger.Role) { f.PromoteFor(role, false) }

// PromoteFor is Promote on behalf of the extension or, if project is set, of the
// repository's own agent settings. What both load is the extension's.
func (f *File) PromoteFor(role ledger.Role, project bool) {
	if role.Outweighs(ledger.Dormant) {
		f.Project = project && (f.Project || !f.Loaded())
	}
	if role.Outweighs(f.Role) {
		f.Role = role
	}
}
