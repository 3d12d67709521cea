// Package source turns what a user would give an installer into a tree of
// files and the pin that vouches for them. Nothing is checked out or run.
package source

import (
	"strings"
	"time"

	"trustwarden/internal/source/registry"
	"trustwarden/internal/source/tree"
)

// Options says which part and revision of a target to read.
type Options struct {
	Ref     string // branch, tag or commit; a local target is then read from objects
	Path    string // subfolder; "" and "." mean the whole
	Offline bool   // refuse any target that needs the network
	Keep    bool   // leave scratch in place; Candidate.Scratch names it
	// PublicOnly refuses file paths, and loopback or private addresses at the
	// moment of dialling. It is for targets that a stranger wrote.
	PublicOnly bool
	Limits     tree.Limits
	Progress   func(stage string) // may be nil
}

// A Candidate is what was fetched.
type Candidate struct {
	Files tree.Tree
	// Above holds the licence files of the repository's folders above Path,
	// which govern a subfolder without being part of it.
	Above tree.Tree
	// Around holds all the repository's files, if Path has an Action that names a path outside itself,
	// and AroundTree is their hash. Whole says that they have taken the place of Files: see [Candidate.Widened].
	Around     tree.Tree
	AroundTree string
	Whole      bool

	Name string // of the folder, repository or package, for when no manifest gives one

	Source string // where it came from, for people; holds no credential
	URL    string // what an installer clones or downloads: the remote, a checkout's origin, or ""
	Local  string // the absolute root of the repository, folder or archive, if it is on this machine
	Path   string // the candidate's folder inside the repository; "" at its root
	Claims string // where the installer of a copy says that it came from

	SHA    string   // the commit, or an archive's "sha256:<hex>"; "" if nothing pins the files
	Tree   string   // the git tree hash of Path at SHA
	Dirty  []Change // how the files differ from SHA
	NPM    string   // NAME@VERSION, for a package from the registry
	Listed *Listing // set for plugin@marketplace

	Committed time.Time // the date that the commit gives itself, or zero

	Release *registry.Release // what its registry says, if it came from one
	Tags    []string          // that name SHA on the remote
	Open    bool              // the remote serves it without a login

	Wrapper string // the one folder round an archive's files, which their paths leave out
	Program string // the one file, if the target is a release binary or compiled installer
	Scratch string // the scratch folder, if Options.Keep left one

	Memo *tree.Memo // shared with another revision that is read too, or nil
}

// Addresses returns its remote and its place on this machine, each with its folder, as far as it has them.
func (c *Candidate) Addresses() (list []string) {
	for _, root := range []string{c.URL, c.Local, c.Claims} {
		if root != "" {
			list = append(list, strings.TrimSuffix(root+"/"+c.Path, "/"))
		}
	}
	return list
}

// A Change is a path whose bytes the commit does not vouch for.
type Change struct {
	Path string
	How  string // "untracked", "modified" or "missing"
}

// A Listing is the marketplace entry that a plugin was resolved through. The
// entry can declare hooks and servers that the plugin's folder does not show.
type Listing struct {
	Marketplace string
	Plugin      string
	// File is the path in Candidate.Files under which the entry's own JSON
	// object is filed, so that it has a ledger row and findings can cite it.
	File string
	// Relative says that the plugin lives inside the marketplace's repository.
	Relative bool
}
