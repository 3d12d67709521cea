package gate

import (
	"strings"
	"testing"

	"trustwarden/internal/policy"
	"trustwarden/internal/source"
)

func TestACrashIsNoVerdictAndIsCounted(t *testing.T) {
	s := &scanner{workspace: &workspace{}}
	sub := &subject{files: func() (*source.Candidate, error) { panic("the candidate's own words") }}
	crashed := s.judge(t.Context(), sub, &policy.Policy{}, nil)
	if said := crashed.Findings[0].Message; crashed.Verdict != policy.NoVerdict || !strings.Contains(said, "crashed") || strings.Contains(said, "own words") {
		t.Errorf("got %+v", crashed)
	}
	short := Report{Sent: 2, Entries: []Result{{Passes: true, Verdict: "PASS"}}}
	if short.total(); short.Passes {
		t.Error("one verdict for two entries passes")
	}
}
