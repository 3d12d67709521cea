// Package evidence is all that is known about a candidate, gathered so that the
// rules can be pure functions of it.
package evidence

import (
	"time"

	"trustwarden/internal/files"
	"trustwarden/internal/files/licence"
	"trustwarden/internal/files/secret"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/prose"
	"trustwarden/internal/source"
	"trustwarden/internal/source/github"
	"trustwarden/internal/source/osv"
	"trustwarden/internal/source/registry"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface"
	"trustwarden/internal/surface/deps"
)

// Evidence is what the rules read. The roles in Files are final.
type Evidence struct {
	Kind        string
	Name        string
	Description string // what the user reads before installing
	SHA         string
	Committed   time.Time // by the commit's own account, or zero
	Addresses   []string  // where it came from: its URL and its place on this machine, each with its folder
	Dirty       []source.Change
	Tree        tree.Tree // the files as they were fetched
	Listing     string    // the path among them of a marketplace's entry, or ""
	Files       *files.Set
	Surfaces    *surface.Set
	Deps        *deps.Set
	Reach       *reach.Map
	Licence     licence.Info
	Prose       []prose.Hit
	Secrets     []secret.Hit
	Redactor    *secret.Redactor
	Opinions    []Opinion          // of the second readers
	Provenance  *github.Provenance // nil if it was not looked up
	Release     *registry.Release  // nil unless it came from a registry
	Advisories  []osv.Advisory
	Now         time.Time // when those were looked up

	named   map[string][]fact.Place // for AsksFor
	kept    map[string]bool         // for Keeps
	listens *bool                   // for Listens
}
