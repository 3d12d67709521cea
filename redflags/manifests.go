package redflags

import (
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/surface/deps"
)

// The rules about manifests that cannot be read.
var (
	ManifestInvalid = &Rule{
		ID: "manifest-invalid", Nature: Gap, Severity: Hold, Risk: Medium,
		Summary: "a manifest cannot be read with certainty",
		Why: "What a file declares is unknown if it does not parse or names a path outside the candidate, and depends on the " +
			"reader if it repeats a key. A host may be more forgiving than we are, so whatever can be recovered from it is still reported.",
		Clears: "Read the file and confirm what it starts or grants, or have its author mend it and vet again.",
		Term:   "Accept that what this file names or declares was not read, and vet again if it is added or mended.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, fault := range e.Surfaces.Faults {
				f := flagSite(e, fault.Site, fault.Subject, fault.Reason)
				if fault.Minor {
					f.Narrow, f.Risk = true, Low
				}
				raise(f)
			}
			raiseIssues(e, raise, deps.Unreadable)
		}),
	}
)
