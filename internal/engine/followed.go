package engine

import (
	"trustwarden/internal/policy"
	"trustwarden/internal/report/plural"
	"trustwarden/internal/source/oci"
	"trustwarden/internal/source/registry"
	"trustwarden/redflags"
)

// A Followed is something from elsewhere that the candidate starts or installs:
// a package behind a launcher, a nested Action, a marketplace's remote entry.
type Followed struct {
	Name string `json:"name"`
	// Kind is npm, pypi, oci, git, archive, action or plugin.
	Kind string `json:"kind"`
	// Asked is the word by which the candidate names it: "server@latest", "acme/setup@v2".
	Asked string `json:"asked"`
	// Pinned is what to write in the place of Asked to get what was read: "server@1.2.3",
	// "tool==1.2.3", "image@sha256:…", "git+URL@COMMIT". It is empty if nothing was read.
	Pinned string `json:"pinned"`
	// Source is a target that vet takes: "npm:server@1.2.3", "pypi:tool@1.2.3", "oci:image@sha256:…", a git URL.
	Source string `json:"source"`
	SHA    string `json:"sha"` // a commit or "sha256:<hex>"; empty if nothing was read
	// Verdict is its own. Of what was not read, it is that of the gap, and Reason says why.
	Verdict policy.Verdict `json:"verdict"`
	Reason  string         `json:"reason"`
	// File and Line are where it is named.
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Release *Release `json:"release,omitempty"`

	key string // of its lead
}

// A Release is what a registry says of a package or image. Its fields are the keys of "release" in docs/schema.json.
type Release = registry.Release

// describeRelease copies the release into the report, and lists the ports of an image.
func (r *Report) describeRelease() {
	if r.Release = r.evidence.Release; r.Release == nil {
		return
	}
	if n := r.Release.OtherWheels; n > 0 {
		r.Unchecked = append(r.Unchecked, plural.Count(n, "other wheel")+" of this version, which another machine may be given in its place")
	}
	if r.Release.Start == nil {
		return
	}
	for _, port := range r.Release.Start.Ports {
		at := redflags.Location{File: oci.ConfigFile, Line: 1}
		r.Capabilities = append(r.Capabilities, Capability{Kind: "listen", Subject: port, File: at.File, Line: at.Line, Chain: []redflags.Location{at}})
	}
}
