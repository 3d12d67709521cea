// Package manifest finds the extensions that a repository pins, and which of
// them a change adds or moves. It reads commits, and over those a checkout's
// edits, and can put an entry of the checkout back as it was.
package manifest

import (
	"encoding/json"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/host"
	"trustwarden/internal/source/tree"
)

// A Kind is a sort of manifest, and of the entries in it.
type Kind string

// The kinds.
const (
	Plugin Kind = "plugin" // marketplace.json
	Server Kind = "mcp"    // a host's MCP configuration
	Skill  Kind = "skill"  // skills-lock.json
	Record Kind = "record" // trustwarden.lock
	Action Kind = "action" // a workflow's uses
	Broken Kind = "manifest"
)

// Python is the type of a recorded source that is a Python package, which no host's manifest has.
const Python = "pypi"

// An Entry is one pinned extension. A manifest that cannot be read is one
// entry too, of the kind Broken, so that it is counted and fails.
type Entry struct {
	Kind Kind
	Name string
	File string
	Line int
	// Keys leads to the entry in a manifest that is a map.
	Keys []string
	// Whole is a manifest that holds all of this entry and no other, as JSON
	// in one fixed layout. [Restore] reads it back.
	Whole string

	// Source is where its files are. Its Type is "" if the entry is all there is.
	Source host.Source
	// Pin is a commit, a digest or a package's version; for a folder of this
	// repository, the hash of its tree.
	Pin string
	// Fault says why it can have no verdict, such as that it is not pinned.
	Fault string

	// Declares is JSON that a host acts on besides the files: the entry itself.
	Declares    string
	Marketplace string
	As          string // the kind to vet it as, or "" to detect that
	ContentHash string // what a skill's files must hash to, where no commit is named
	Start       string // the folder or workflow that an Action starts from, if not its root
	words       []string
	beside      []string // the other folders and files of this repository that a server's command names
}

// InRepository reports whether the entry's files are in the repository under the gate.
func (e Entry) InRepository() bool { return e.Source.Type == host.Relative }

// same reports whether two entries would install the same thing.
func (e Entry) same(other Entry) bool {
	return e.Whole == other.Whole && e.Pin == other.Pin && e.Fault == other.Fault
}

func digest(parts ...string) string { return tree.Digest(strings.Join(parts, "\x00")) }

// pinCommit pins e to its source's commit, if that is a whole one.
func (e *Entry) pinCommit() {
	if e.Pin = e.Source.SHA; !tree.IsSHA1(e.Pin) {
		e.Pin, e.Fault = "", "it is not pinned to a full commit SHA"
	}
}

// pinPackage pins e to its npm package's version, if that is an exact one.
func (e *Entry) pinPackage() {
	s := &e.Source
	if at := strings.LastIndexByte(s.Package, '@'); at > 0 && s.Version == "" {
		s.Package, s.Version = s.Package[:at], s.Package[at+1:]
	}
	if e.Pin = s.Version; !tree.IsExactVersion(s.Version) {
		e.Pin, e.Fault = "", "it is not pinned to an exact version"
	}
}

type object = map[string]any

// plain returns a node as maps, lists and scalars.
func plain(n *data.Node) any {
	switch n.Kind() {
	case data.Map:
		members := object{}
		for _, f := range n.Fields() {
			members[f.Key] = plain(f.Value)
		}
		return members
	case data.List:
		items := []any{}
		for _, item := range n.Items() {
			items = append(items, plain(item))
		}
		return items
	case data.Bool:
		return n.True()
	case data.Absent, data.Null:
		return nil
	}
	if n.Kind() == data.Number && json.Valid([]byte(n.Text())) {
		return json.Number(n.Text())
	}
	return n.Text()
}
