package report

import (
	"slices"
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// ReasonPlaceholder stands where the user's own words go in the command that accepts a hold.
const ReasonPlaceholder = "REASON"

// acceptCommand is the command that accepts the held findings, or "" if none can be.
func acceptCommand(rerun []string, sha string, findings []redflags.Finding) string {
	if len(rerun) == 0 || sha == "" || !slices.ContainsFunc(findings, vet.Readable) {
		return ""
	}
	words := []string{Pinned(rerun, sha)}
	for _, f := range findings {
		if vet.Readable(f) {
			words = append(words, "--accept="+inert.ShellWord(f.ID)+"='"+ReasonPlaceholder+"'")
		}
	}
	return strings.Join(words, " ")
}

// Pinned is the command rerun, for the commit sha and no other.
func Pinned(rerun []string, sha string) string {
	return inert.ShellLine(rerun) + " --sha=" + inert.ShellWord(sha)
}
