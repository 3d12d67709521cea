package policy_test

import (
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/engine"
	"trustwarden/internal/policy"
	"trustwarden/internal/testutil/fixture"
	"trustwarden/redflags"
)

// TestQuestions vets each case under marketplace. A case expects "SEVERITY RULE
// [TEXT]" or "no RULE", and may add a line to the policy's rules with "rule LINE".
func TestQuestions(t *testing.T) {
	for _, c := range fixture.Load(t, "testdata/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			text, expected := "version = 1\nextends = 'marketplace'\n[rules]\n", c.Expect
			if line, ok := strings.CutPrefix(expected[0], "rule "); ok {
				text, expected = text+line, expected[1:]
			}
			p, err := policy.Parse("p", text)
			if err != nil {
				t.Fatal(err)
			}
			r, err := engine.Examine(t.Context(), c.Candidate(t), p, engine.Alone(""))
			if err != nil {
				t.Fatal(err)
			}
			for _, want := range expected {
				words := append(strings.SplitN(want, " ", 3), "")
				found := slices.ContainsFunc(r.Findings, func(f redflags.Finding) bool {
					return f.Rule == words[1] && (words[0] == "no" || string(f.Severity) == words[0]) && strings.Contains(f.Message, words[2]) &&
						(f.Severity == redflags.Hold) == (f.Clears != "")
				})
				if found == (words[0] == "no") {
					t.Errorf("want %s in %+v", want, r.Findings)
				}
			}
		})
	}
}
