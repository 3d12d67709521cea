package policy

import (
	"fmt"
	"strings"
	"testing"

	"trustwarden/internal/files"
)

func TestOnlyAPlainDenialOfTrafficCounts(t *testing.T) {
	for want, descriptions := range map[bool][]string{
		true: {
			"Tidies notes. Nothing is uploaded.", "Tidies notes entirely on your machine.", "Fast, no network, no setup.",
			"Your notes never leave your computer.", "It doesn't send any data anywhere.", "No data ever leaves your device.",
			"Runs 100% locally.", "Makes no network calls.", "A fully offline spell checker.", "Formats code without network access.",
			"Everything stays on your machine, and it also counts words.", "None of your files are sent to the cloud.",
		},
		false: {
			"Your API key never leaves your machine.", "No network calls to third parties.", "Nothing is uploaded without your consent.",
			"Nothing is uploaded unless you ask.", "Drafts mail and never sends email.", "Has a fully offline mode.",
			"Finds pods with no network policy.", "Lists local-only branches.", "Runs entirely locally. Sync is optional.",
			"Can run fully offline.", "No telemetry is sent.",
		},
	} {
		for _, description := range descriptions {
			if got := split(description).denies(networkTopic); got != want {
				t.Errorf("%q: denies the network is %v", description, got)
			}
		}
	}
}

func BenchmarkHostsAgainstAReadme(b *testing.B) {
	for _, n := range []int{500, 5000} {
		var readme strings.Builder
		for i := range n {
			fmt.Fprintf(&readme, "It calls h%d.test. Set NO_H%d=1 to opt out.\n\n", i, i)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				disclosed := disclosures{Readme: split(readme.String()), files: &files.Set{}}
				for i := range n {
					disclosed.about(fmt.Sprintf("h%d.test", i))
				}
			}
		})
	}
}
