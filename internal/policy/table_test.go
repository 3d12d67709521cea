package policy

import (
	"testing"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/prose"
	"trustwarden/redflags"
)

func TestTheTable(t *testing.T) {
	type in = evidence.Circumstances
	const loaded, project, shipped, document = evidence.Loaded, evidence.Project, evidence.Shipped, evidence.Document
	const exact, inferred, wording = redflags.Exact, redflags.Inferred, redflags.Wording
	attack, practice, gap := redflags.CredentialExfiltration, redflags.FetchPipeShell, redflags.Unfollowed
	for _, c := range []struct {
		rule       *redflags.Rule
		confidence redflags.Confidence
		in         in
		want       string // "read" is a hold with an automatic reading
	}{
		{attack, exact, in{Scope: loaded}, "fail"},
		{practice, exact, in{Scope: loaded}, "fail"},
		{gap, exact, in{Scope: loaded}, "hold"},

		{attack, inferred, in{Scope: loaded}, "hold"},
		{redflags.PromptInjection, wording, in{Scope: loaded}, "hold"},
		{practice, inferred, in{Scope: loaded}, "hold"},
		{redflags.Persistence, inferred, in{Scope: loaded}, "conditional"},
		{redflags.NetworkExternal, inferred, in{Scope: loaded}, "note"},
		{gap, inferred, in{Scope: loaded}, "hold"},

		{attack, exact, in{Scope: shipped}, "hold"},
		{attack, inferred, in{Scope: shipped}, "conditional"},
		{practice, exact, in{Scope: shipped}, "conditional"},
		{redflags.NetworkExternal, exact, in{Scope: shipped}, ""},
		{gap, exact, in{Scope: shipped}, "read"},

		{attack, exact, in{Scope: document}, "note"},
		{redflags.AddressesReviewer, wording, in{Scope: evidence.Whole, Framing: prose.Forbidden}, "hold"},

		{practice, exact, in{Scope: project}, "hold"},
		{practice, exact, in{Scope: project, Installer: true}, "conditional"},
		{redflags.Persistence, exact, in{Scope: project}, "conditional"},
		{redflags.PromptInjection, wording, in{Scope: project}, "conditional"},

		{attack, exact, in{Scope: loaded, Framing: prose.Forbidden, Live: true}, "conditional"},
		{attack, exact, in{Scope: loaded, Framing: prose.Labelled}, "conditional"},
		{attack, exact, in{Scope: loaded, Framing: prose.Labelled, Live: true}, "fail"},
		{attack, exact, in{Scope: loaded, Sample: true}, "fail"},
		{practice, exact, in{Scope: loaded, Sample: true}, "conditional"},
		{practice, exact, in{Scope: loaded, Installer: true}, "hold"},
		{practice, inferred, in{Scope: loaded, Installer: true}, "conditional"},
		{practice, exact, in{Scope: loaded, Installer: true, Reading: "it is standard"}, "read"},
		{redflags.PermissionGrant, exact, in{Scope: loaded, Narrow: true}, "conditional"},
		{redflags.Persistence, inferred, in{Scope: loaded, Narrow: true}, "conditional"},
		{practice, inferred, in{Scope: loaded, Sample: true}, "conditional"},
	} {
		severity, reading := weigh(redflags.Flag{Rule: c.rule, Confidence: c.confidence, Circumstances: c.in})
		got := string(severity)
		if severity == redflags.Hold && reading != "" {
			got = "read"
		}
		if got != c.want {
			t.Errorf("%s, %s, %+v: got %q, want %q", c.rule.ID, c.confidence, c.in, got, c.want)
		}
	}
}
