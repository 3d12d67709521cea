package redflags

import (
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/surface"
)

var manifestInvalid = &Rule{
	ID: "manifest-invalid", Severity: Hold, Risk: Medium,
	Summary: "a manifest cannot be read with certainty",
	Why: "What a file declares is unknown if it does not parse or names a path outside the candidate, and depends on the " +
		"reader if it repeats a key. A host may be more forgiving than we are, so whatever can be recovered from it is still reported.",
	Clears: "Read the file and confirm what it starts or grants, or have its author mend it and vet again.",
	Term:   "Accept that what this file names or declares was not read, and vet again if it is added or mended.",
}

var manifestsFamily = family{
	rules: []*Rule{manifestInvalid},
	check: func(e *evidence.Evidence, raise raiser) {
		for _, fault := range e.Surfaces.Faults {
			f := flagSite(fault.Site, fault.Subject, fault.Reason)
			if fault.Minor {
				f.severity, f.risk = Conditional, Low
			}
			raise(manifestInvalid, f)
		}
	},
}

// flagSite is a flag at a declaration, weighed by whether a host loads it.
func flagSite(site surface.Site, subject, message string) flag {
	return flag{file: site.File, line: site.Line, role: site.Role, subject: subject, message: message}
}

// shortName keeps a name that the candidate chose from taking over a message.
// It drops whole words, since the redactor would not know half a secret.
func shortName(name string) string {
	const longest = 80
	if len(name) <= longest {
		return name
	}
	return name[:strings.LastIndexAny(name[:longest], " /(")+1] + "…"
}
