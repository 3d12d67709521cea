package policy

import (
	"strings"
	"testing"

	"trustwarden/internal/files"
)

func FuzzAbout(f *testing.F) {
	f.Add("## A\nIt asks feed.paper.test. Set A_B=1 to opt out.\n```\n# no\n", "feed.paper.test")
	f.Add("<!-- never ends", "*.paper.test")
	f.Fuzz(func(t *testing.T, readme, host string) {
		if strings.Contains(readme, "-->") {
			t.Skip("a name may be joined over a comment")
		}
		texts := disclosures{Readme: split(readme), files: &files.Set{}}
		if texts.about(host).Named && !strings.Contains(strings.ToLower(readme), strings.TrimPrefix(host, "*.")) {
			t.Errorf("%q is taken to name %q", readme, host)
		}
	})
}
