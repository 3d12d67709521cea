package engine

import (
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files/secret"
	"trustwarden/internal/policy"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/scanners"
	"trustwarden/terms"
)

// Schema is the version of the JSON that a Report marshals to. Within one
// version, keys are added but never removed or changed.
const Schema = 1

// A Report is the whole answer about one candidate. Its lists are never nil,
// and no secret of the candidate's is in it.
type Report struct {
	Schema  int            `json:"schema"`
	Mode    string         `json:"mode"` // "vet"
	Verdict policy.Verdict `json:"verdict"`
	Reasons []string       `json:"reasons"` // the weightiest first
	Kind    string         `json:"kind"`    // skill, plugin, marketplace, mcp or action
	Name    string         `json:"name"`
	Source  string         `json:"source"`
	SHA     string         `json:"sha"` // the commit, or an archive's "sha256:<hex>"
	Tree    string         `json:"tree"`
	Policy  string         `json:"policy"`
	// Questions says that the policy was named, and so its four questions were asked.
	Questions bool   `json:"questions"`
	Version   string `json:"version"` // of trustwarden
	Licence   string `json:"licence"` // an SPDX id where it is known
	// Understood says in one line what a pasted command, link or block was taken for.
	Understood string `json:"understood,omitempty"`
	// Description is what the candidate says of itself, or nil.
	Description *redflags.Snippet `json:"description,omitempty"`
	// Origin is what the pin recipe is made from.
	Origin terms.Origin `json:"origin"`
	// Provenance is nil where it was not looked up; Unchecked then says why.
	Provenance *Provenance `json:"provenance,omitempty"`
	// Release is nil unless the candidate came from a registry.
	Release *Release `json:"release,omitempty"`

	Findings     []redflags.Finding `json:"findings"` // the weightiest first
	EntryPoints  []EntryPoint       `json:"entry_points"`
	Capabilities []Capability       `json:"capabilities"`
	Items        []Item             `json:"items"`
	Followed     []Followed         `json:"followed"`
	Tools        []Tool             `json:"tools,omitempty"`
	Coverage     []ledger.Row       `json:"coverage"`
	Scanners     []scanners.Result  `json:"scanners"`
	Readings     []policy.Reading   `json:"readings"`
	Terms        []terms.Term       `json:"terms"`
	Install      []terms.Install    `json:"install"`
	Gatewarden   []terms.Control    `json:"gatewarden"`
	Unchecked    []string           `json:"unchecked"`

	evidence  *evidence.Evidence
	mentioned []*secret.Redactor // of the paste and the other candidates that it speaks of
	unshown   *Report
}

// EvidenceOf returns what a report was made from, or nil for one that was read from
// JSON. It is no method, so that it stays out of the API of package vet.
func EvidenceOf(r *Report) *evidence.Evidence { return r.evidence }

// An EntryPoint is a place where something of the candidate's starts to run.
type EntryPoint struct {
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	When    string   `json:"when"` // in our words: "on every prompt"
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Reaches []string `json:"reaches"` // files of the candidate
	// Project says that it starts only if somebody opens the copy as a project.
	Project bool `json:"project,omitempty"`
}

// A Capability is something that the candidate can do once installed.
type Capability struct {
	Kind    string              `json:"kind"` // network, listen, credential, exec, write, permission, unpinned or opaque
	Subject string              `json:"subject"`
	File    string              `json:"file"`
	Line    int                 `json:"line"`
	Chain   []redflags.Location `json:"chain"`
}
