package revet

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/source/tree"
)

// A version is one file of one commit.
type version struct {
	tree.File
	read *files.File
	in   *evidence.Evidence
}

// An edit is a change together with the file on either side of it.
type edit struct {
	Change
	before, after *version // nil where there is no file
	starts        []int    // the lines of after at which it differs
	gains         bool     // a gain's chain passes through it
	// promoted says that it was a document, which nobody had to read, and is now run or loaded.
	promoted bool
}

// editsBetween returns the files that differ, sorted by path.
func editsBetween(from, to *evidence.Evidence) []*edit {
	var edits []*edit
	var removed, added []*version
	for _, f := range from.Tree {
		if _, kept := to.Tree.Find(f.Path); !kept {
			removed = append(removed, versionOf(from, f))
		}
	}
	for i, f := range to.Tree {
		switch old, existed := from.Tree.Find(f.Path); {
		case i > 0 && to.Tree[i-1].Path == f.Path: // its row is UNREAD, which holds
		case !existed:
			added = append(added, versionOf(to, f))
		case sameContent(old, f) && old.Mode == f.Mode && !promoted(versionOf(from, old), versionOf(to, f)):
		case f.Path == to.Listing && declarations(old.Data) == declarations(f.Data):
		case f.Path == to.Listing && declarations(old.Data) == declarations(to.Redactor.Redact(f.Data)): // the record keeps no secret
		default:
			edits = append(edits, &edit{before: versionOf(from, old), after: versionOf(to, f)})
		}
	}
	edits = tree.Parallel(append(edits, pair(removed, added)...), (*edit).described)
	slices.SortStableFunc(edits, func(a, b *edit) int { return strings.Compare(a.File, b.File) })
	return edits
}

func versionOf(e *evidence.Evidence, f tree.File) *version {
	return &version{File: f, read: cmp.Or(e.Files.Get(f.Path), &files.File{}), in: e}
}

// promoted closes a way round the reading: ship the text as a document, and point to it later.
func promoted(before, after *version) bool {
	return before != nil && after != nil && after.read.Loaded() && !before.read.Loaded() &&
		before.isDocument()
}

// sameContent takes the object's word only for a file whose bytes were not read.
func sameContent(a, b tree.File) bool {
	if a.Gap != "" || b.Gap != "" || a.Mode == tree.Submodule {
		return a.Object != "" && a.Object == b.Object
	}
	return a.Data == b.Data
}

// declarations is a marketplace's entry without what every bump of its pin changes.
func declarations(entry string) string {
	var fields map[string]any
	if json.Unmarshal([]byte(entry), &fields) != nil {
		return entry
	}
	delete(fields, "version")
	if source, ok := fields["source"].(map[string]any); ok {
		delete(source, "sha")
		delete(source, "ref")
	}
	return fmt.Sprintf("%#v", fields)
}

var modeNames = [...]string{
	tree.Regular: "file", tree.Executable: "executable", tree.Link: "link", tree.Submodule: "submodule", tree.Special: "special",
}

// described fills in the Change.
func (e *edit) described() *edit {
	before, after := e.before, e.after
	latest := cmp.Or(after, before)
	e.File, e.Role, e.promoted = latest.Path, latest.read.Role, promoted(before, after)
	switch {
	case after == nil:
		e.Change.Change = "removed"
	case after.Mode == tree.Link:
		e.Change.Change = "link"
	case before == nil:
		e.Change.Change = "added"
	case before.Path != after.Path:
		e.Change.Change = "renamed"
	case sameContent(before.File, after.File) && before.Mode == after.Mode:
		e.Change.Change = "loaded"
	case sameContent(before.File, after.File):
		e.Change.Change = "mode"
	default:
		e.Change.Change = "modified"
	}
	if before != nil && after != nil {
		if before.Path != after.Path {
			e.Was = before.Path
		}
		if before.Mode != after.Mode {
			e.Mode = modeNames[before.Mode] + " -> " + modeNames[after.Mode]
		}
		if before.read.Role.Outweighs(e.Role) {
			e.Role = before.read.Role
		}
	}
	e.countLines()
	return e
}

// summary completes "FILE: ...".
func (e *edit) summary() string {
	var parts []string
	switch {
	case e.after == nil:
		return "the file was removed"
	case e.Change.Change == "link":
		return "the link is new, or leads somewhere new"
	case e.promoted:
		return "the file was only a document, and is now run or loaded"
	case e.before == nil:
		parts = append(parts, "the file is new")
	case e.Was != "":
		parts = append(parts, "the file was "+e.Was)
	}
	if e.Mode != "" {
		parts = append(parts, "its mode changed ("+e.Mode+")")
	}
	if e.Added+e.Removed > 0 {
		parts = append(parts, fmt.Sprintf("lines changed: +%d -%d", e.Added, e.Removed))
	}
	return cmp.Or(strings.Join(parts, "; "), "its bytes changed, and there are no lines to show for it")
}

// digest covers both sides: to have read one change to a file is not to have read another.
func (e *edit) digest() string {
	h := sha256.New()
	for _, v := range []*version{e.before, e.after} {
		if v == nil {
			v = &version{}
		}
		content := v.Data
		if content == "" {
			content = v.Object
		}
		fmt.Fprintf(h, "%q %s %d\n%s", v.Path, modeNames[v.Mode], len(content), content)
	}
	return "sha256:" + hex.EncodeToString(h.Sum(nil))
}
