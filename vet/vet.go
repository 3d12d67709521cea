// Package vet decides whether, and on what terms, an agent extension gets
// installed. Start with [Run]. Nothing of the candidate is ever run.
package vet

import (
	"context"

	"trustwarden/internal/engine"
	"trustwarden/internal/policy"
	"trustwarden/redflags"
)

// Run fetches target and vets it. A target is what one would give an installer:
// a folder, a git URL, owner/repo, plugin@marketplace, an archive, npm:NAME, pypi:NAME or
// oci:IMAGE; or it is the whole install command, link or block of config, or a file that holds one.
func Run(ctx context.Context, target string, opts Options) (*Report, error) {
	r, err := engine.Vet(ctx, target, opts)
	if err != nil {
		return nil, err
	}
	return engine.Shown(r), nil
}

// Options says how to vet. The zero value reads the target as it stands, with
// every rule at its own severity and whichever second readers are installed.
type Options = engine.Options

// Schema is the version of the JSON that a Report marshals to. Within one
// version, keys are added but never removed or changed.
const Schema = engine.Schema

// A Report is the whole answer about one candidate; docs/output.md describes its
// fields. Accept records a reading in it, and Settle then derives the verdict anew.
type Report = engine.Report

// The parts of a report.
type (
	// An EntryPoint is a place where something of the candidate's starts to run.
	EntryPoint = engine.EntryPoint
	// A Capability is something that the candidate can do once installed.
	Capability = engine.Capability
	// A Followed is something from elsewhere that the candidate starts or installs.
	Followed = engine.Followed
	// A Tool is one that an MCP server offers, with what it can do.
	Tool = engine.Tool
	// An Item is one skill or plugin of a collection.
	Item = engine.Item
	// A Release is what a registry says of a package or image.
	Release = engine.Release
	// A Reading lowers one finding from hold to conditional, and says why.
	Reading = policy.Reading
	// Provenance is what GitHub says of a candidate's repository and commit.
	Provenance = engine.Provenance
)

// A Verdict is the answer to "may I install this?".
type Verdict = policy.Verdict

// The verdicts, best first.
const (
	Pass        = policy.Pass
	Conditional = policy.Conditional // safe on the stated terms
	Hold        = policy.Hold        // not decidable yet
	Fail        = policy.Fail        // do not install
)

// Decide returns the verdict of the worst finding.
func Decide(findings []redflags.Finding) Verdict { return policy.Decide(findings) }

// Readable reports whether a finding is a hold that a reading can lower.
func Readable(f redflags.Finding) bool { return policy.Readable(f) }
