package redflags

import (
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/surface"
	"trustwarden/internal/surface/deps"
)

var installScripts = &Rule{
	ID: "install-scripts", Severity: Conditional, Risk: Medium,
	Summary: "a package runs code when it is installed",
	Why:     "A package manager runs install scripts and build hooks unasked, before anyone has used the extension.",
	Term:    "Install packages with scripts off (npm ci --ignore-scripts), and build a Python package only from the commit that was vetted.",
}

var noLockfile = &Rule{
	ID: "no-lockfile", Severity: Conditional, Risk: Medium,
	Summary: "dependencies are not locked",
	Why:     "The commit pins the manifest, not what it resolves to. Each install takes the newest match, and the newest of what that needs.",
	Term:    "Resolve the dependencies once, keep the lockfile with your copy, and install only from it.",
}

var lockfileNoIntegrity = &Rule{
	ID: "lockfile-no-integrity", Severity: Conditional, Risk: Medium,
	Summary: "a lockfile entry has no digest",
	Why:     "Without a digest, the package manager takes whatever bytes the server sends for that version.",
	Term:    "Regenerate the lockfile against your own registry, so that every entry has a digest, and install only from that.",
}

var lockfileForeignSource = &Rule{
	ID: "lockfile-foreign-source", Severity: Hold, Risk: High,
	Summary: "a package comes from outside your registry",
	Why: "Git, plain http, a path, a bare tarball or a registry of the candidate's choosing can put any code behind a familiar name. " +
		"A folder of the candidate does not count. Where your registry is not known, the finding is conditional and lists the hosts.",
	Clears: "Vet the package at that source, or confirm that the host is a registry you trust, then accept the finding.",
	Term:   "Install only if the hosts that the package files name are registries you use.",
}

var unpinnedRequirement = &Rule{
	ID: "unpinned-requirement", Severity: Conditional, Risk: Medium,
	Summary: "a Python requirement has no exact version",
	Why:     "pip and uv take the newest release that fits, which may be newer than this vet.",
	Term:    "Compile the requirements once with hashes (uv pip compile --generate-hashes), and install with --require-hashes.",
}

var packagesFamily = family{
	rules: []*Rule{installScripts, noLockfile, lockfileNoIntegrity, lockfileForeignSource, unpinnedRequirement},
	check: func(e *evidence.Evidence, raise raiser) {
		for _, entry := range e.Deps.Entries {
			if entry.Kind == surface.InstallScript {
				raise(installScripts, flag{file: entry.File, line: entry.Line, subject: entry.Name,
					message: entry.Name + " runs when the package is installed"})
			}
		}
		rules := map[deps.Kind]*Rule{
			deps.NoLockfile: noLockfile, deps.NoIntegrity: lockfileNoIntegrity, deps.Unpinned: unpinnedRequirement,
			deps.Foreign: lockfileForeignSource, deps.Unconfirmed: lockfileForeignSource, deps.Unreadable: manifestInvalid,
		}
		for _, issue := range e.Deps.Issues {
			found := flag{file: issue.File, line: issue.Line, subject: issue.Subject, message: issue.Message}
			if issue.Kind == deps.Unconfirmed {
				found.severity, found.risk = Conditional, Low
			}
			raise(rules[issue.Kind], found)
		}
	},
}
