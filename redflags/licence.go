package redflags

import (
	"path"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files/licence"
)

var licenceRestricts = &Rule{
	ID: "licence-restricts", Severity: Note, Risk: Low, weighing: ignoresRole,
	Summary: "the licence restricts use or copying",
	Why: "Proprietary, non-commercial, source-available and no-derivatives terms may forbid what you mean to do with the files. " +
		"Open-source licences, copyleft included, do not count.",
}

var noLicence = &Rule{
	ID: "no-licence", Severity: Note, Risk: Low, weighing: ignoresRole,
	Summary: "no licence was found",
	Why:     "Without one, the author has given no right to copy or change the files.",
}

var licenceFamily = family{
	rules: []*Rule{licenceRestricts, noLicence},
	check: func(e *evidence.Evidence, raise raiser) {
		if e.Licence.ID == "" {
			raise(noLicence, flag{message: "no licence file, manifest or front matter gives terms for the whole candidate"})
		}
		for _, s := range e.Licence.Restricted {
			found := flag{file: s.File, line: s.Line, subject: s.Limit, message: "the terms are " + s.Limit}
			if s.ID != licence.Unrecognised {
				found.message += " (" + s.ID + ")"
			}
			if s.Inherited {
				found.file, found.line = "", 0
				found.message += ", by " + path.Base(s.File) + " above the candidate's folder"
			}
			raise(licenceRestricts, found)
		}
	},
}
