package redflags

import (
	"slices"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/surface"
	"trustwarden/internal/surface/deps"
)

// The rules about package manifests and lockfiles.
var (
	InstallScripts = &Rule{
		ID: "install-scripts", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "a package runs code when it is installed",
		Why:     "A package manager runs install scripts and build hooks unasked, before anyone has used the extension.",
		Term:    "Install packages with scripts off (npm ci --ignore-scripts), and build a Python package only from the commit that was vetted.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, entry := range e.Deps.Entries {
				if entry.Kind == surface.InstallScript {
					raise(Flag{File: entry.File, Line: entry.Line, Subject: entry.Name, Message: entry.Name + " runs when the package is installed"})
				}
			}
		}),
	}

	NoLockfile = &Rule{
		ID: "no-lockfile", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "dependencies are not locked",
		Why:     "The commit pins the manifest, not what it resolves to. Each install takes the newest match, and the newest of what that needs.",
		Term:    "Resolve the dependencies once, keep the lockfile with your copy, and install only from it.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			raiseIssues(e, raise, deps.NoLockfile)
		}),
	}

	LockfileNoIntegrity = &Rule{
		ID: "lockfile-no-integrity", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "a lockfile entry has no digest",
		Why:     "Without a digest, the package manager takes whatever bytes the server sends for that version.",
		Term:    "Regenerate the lockfile against your own registry, so that every entry has a digest, and install only from that.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			raiseIssues(e, raise, deps.NoIntegrity)
		}),
	}

	LockfileForeignSource = &Rule{
		ID: "lockfile-foreign-source", Nature: Practice, Severity: Hold, Risk: High, askedOnce: true,
		Summary: "a package comes from outside your registry",
		Why: "Git, plain http, a path, a bare tarball or a registry of the candidate's choosing can put any code behind a familiar name. " +
			"A folder of the candidate does not count. Where your registry is not known, the finding is conditional and lists the hosts.",
		Clears: "Vet the package at that source, or confirm that the host is a registry you trust, then accept the finding.",
		Term:   "Install only if the hosts that the package files name are registries you use.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			raiseIssues(e, raise, deps.Foreign, deps.Unconfirmed)
		}),
	}

	UnpinnedRequirement = &Rule{
		ID: "unpinned-requirement", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "a Python requirement has no exact version",
		Why:     "pip and uv take the newest release that fits, which may be newer than this vet.",
		Term:    "Compile the requirements once with hashes (uv pip compile --generate-hashes), and install with --require-hashes.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			raiseIssues(e, raise, deps.Unpinned)
		}),
	}
)

func raiseIssues(e *evidence.Evidence, raise raiser, kinds ...deps.Kind) {
	for _, issue := range e.Deps.Issues {
		if !slices.Contains(kinds, issue.Kind) {
			continue
		}
		f := Flag{File: issue.File, Line: issue.Line, Subject: issue.Subject, Message: issue.Message}
		if issue.Role != "" {
			f.Scope = evidence.ScopeOf(issue.Role, false)
		}
		if issue.Kind == deps.Unconfirmed {
			f.Narrow, f.Risk = true, Low
		}
		raise(f)
	}
}
