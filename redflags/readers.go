package redflags

import (
	"fmt"
	"slices"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/report/plural"
	"trustwarden/ledger"
)

// The rules about second readers.
var (
	OneReader = &Rule{
		ID: "one-reader", Nature: Gap, Severity: Conditional, Risk: Low, anywhere: true,
		Summary: "no second reader has read what runs or loads",
		Why: "Every reader has blind spots, this one too. PASS needs a scanner for the kind to have read each runtime and " +
			"instruction file. One that is missing, crashed or skipped the file does not count.",
		Term: "Have a second reader (another scanner) go over it. trustwarden doctor says how to install one, " +
			"and --reader NAME=clean records one that you ran.",
		check: over(checkSecondReader),
	}

	ScannerHit = &Rule{
		ID: "scanner-hit", Nature: Gap, Severity: Hold, Risk: Medium, anywhere: true,
		Summary: "a second reader flagged something that no rule here explains",
		Why: "A hit holds if it alleges something grave, in a file that the install runs or loads, and trustwarden's own analysis does " +
			"not account for it. The rest join a finding or are notes. references/allegations.toml says what each scanner's rules mean.",
		Clears: "Read the places that it cites, and accept the finding if they are harmless. --out-dir keeps the scanner's own report.",
		Term:   "Read the scanner's hits again whenever the files that they are in change.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, o := range e.Opinions {
				if o.Unplaced > 0 {
					raise(Flag{Subject: o.Reader, Confidence: Inferred, Message: fmt.Sprintf("you ran %s, and it had %s", o.Reader, plural.Count(o.Unplaced, "hit")),
						Clears: "Read each hit in that scanner's report, and accept the finding if all are harmless."})
				}
			}
		}),
	}
)

func checkSecondReader(e *evidence.Evidence, raise raiser) {
	if !slices.ContainsFunc(e.Opinions, func(o evidence.Opinion) bool { return o.Suits && len(o.Read) > 0 }) {
		raise(Flag{Message: "no other scanner has read this " + kindNoun(e.Kind)})
		return
	}
	var missed []string
	for _, f := range e.Files.Files {
		if needsSecondReader(f) && !slices.ContainsFunc(e.Opinions, func(o evidence.Opinion) bool {
			_, read := o.Read[f.File]
			return read && o.Suits
		}) {
			missed = append(missed, f.File)
		}
	}
	switch len(missed) {
	case 0:
	case 1:
		raise(Flag{Message: "no other scanner has read " + missed[0]})
	default:
		raise(Flag{Message: fmt.Sprintf("no other scanner has read %s or %s", missed[0], plural.Count(len(missed)-1, "other file"))})
	}
}

// needsSecondReader leaves out what has a finding of its own: an unread file, a link to a folder.
func needsSecondReader(f *files.File) bool {
	return f.Role.Outweighs(ledger.Dormant) && f.Status == ledger.Read && f.Text != ""
}

func kindNoun(kind string) string {
	if kind == "mcp" {
		return "MCP server"
	}
	return kind
}
