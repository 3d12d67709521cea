package policy

import (
	"cmp"
	"path"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/ledger"
)

// disclosures is all that a candidate tells its user.
type disclosures struct {
	Description, Readme passage
	files               *files.Set
	index               *hostIndex // made when a host is first asked about
}

// readDisclosures finds a candidate's description and README.
func readDisclosures(e *evidence.Evidence) *disclosures {
	description := Description(e)
	t := &disclosures{Description: split(description), files: e.Files}
	if description != e.Description {
		t.Readme = split(e.Description)
	}
	if readme := Readme(e.Files); readme != nil {
		t.Readme = append(t.Readme, split(readme.Text)...)
	}
	return t
}

// Description returns what a user reads when choosing the candidate: its
// marketplace's words if it is listed in one, and else its own.
func Description(e *evidence.Evidence) string {
	var listing data.Document
	if file := e.Files.Get(e.Listing); file != nil {
		listing, _ = data.Parse(data.JSON, file.Text) // a broken one is a finding already
	}
	return cmp.Or(listing.Root.Get("description").Text(), e.Description)
}

// Readme returns the README that a forge would show for the candidate, or nil. A
// lone skill seldom has one, and its own page stands in.
func Readme(files *files.Set) *files.File {
	for _, dir := range []string{".", ".github", "docs"} {
		for _, f := range files.Files {
			name := strings.ToLower(path.Base(f.File))
			if f.Status == ledger.Read && path.Dir(f.File) == dir && strings.TrimSuffix(name, path.Ext(name)) == "readme" {
				return f
			}
		}
	}
	return files.Get("SKILL.md")
}
