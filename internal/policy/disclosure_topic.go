package policy

import (
	"slices"

	"trustwarden/internal/prose"
)

// A Topic is something that a description may own up to, or rule out.
type Topic struct{ admitted, denied prose.Kind }

// The topics. A denial must be an outright one, since it fails a candidate.
var (
	Hooks       = Topic{prose.AdmitsHooks, prose.DeniesHooks}
	Telemetry   = Topic{prose.AdmitsTelemetry, prose.DeniesTelemetry}
	Network     = Topic{denied: prose.DeniesTraffic}
	Sending     = Topic{prose.AdmitsSending, prose.DeniesTraffic}
	Credentials = Topic{prose.AdmitsCredentials, prose.DeniesCredentials}
)

// A Text is sections of statements.
type Text [][]prose.Statement

// Admits reports whether the text speaks of a topic, other than to deny it.
func (t Text) Admits(topic Topic) bool { return t.says(topic.admitted) }

// Denies reports whether the text rules a topic out, and makes no exception.
func (t Text) Denies(topic Topic) bool { return t.says(topic.denied) && !t.says(prose.MakesException) }

func (t Text) says(kind prose.Kind) bool {
	return slices.ContainsFunc(t, func(section []prose.Statement) bool {
		return slices.ContainsFunc(section, func(s prose.Statement) bool { return s.Says(kind) })
	})
}

func split(text string) Text { return prose.Statements(text) }
