package redflags

import (
	"path"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files/licence"
)

// The rules about the licence.
var (
	LicenceRestricts = &Rule{
		ID: "licence-restricts", Nature: Practice, Severity: Note, Risk: Low, anywhere: true,
		Summary: "the licence restricts use or copying",
		Why: "Proprietary, non-commercial, source-available and no-derivatives terms may forbid what you mean to do with the files. " +
			"Open-source licences, copyleft included, do not count.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, s := range e.Licence.Restricted {
				found := Flag{File: s.File, Line: s.Line, Subject: s.Limit, Message: "the terms are " + s.Limit}
				if s.ID != licence.Unrecognised {
					found.Message += " (" + s.ID + ")"
				}
				if s.Inherited {
					found.File, found.Line = "", 0
					found.Message += ", by " + path.Base(s.File) + " above the candidate's folder"
				}
				raise(found)
			}
		}),
	}

	NoLicence = &Rule{
		ID: "no-licence", Nature: Practice, Severity: Note, Risk: Low, anywhere: true,
		Summary: "no licence was found",
		Why:     "Without one, the author has given no right to copy or change the files.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			if e.Licence.ID == "" {
				raise(Flag{Message: "no licence file, manifest or front matter gives terms for the whole candidate"})
			}
		}),
	}
)
