package policy

import (
	"slices"

	"trustwarden/internal/prose"
)

// A topic is something that a description may own up to, or rule out.
type topic struct{ admitted, denied prose.Kind }

// The topics. A denial must be an outright one, since it fails a candidate.
var (
	hooksTopic       = topic{prose.AdmitsHooks, prose.DeniesHooks}
	telemetryTopic   = topic{prose.AdmitsTelemetry, prose.DeniesTelemetry}
	networkTopic     = topic{denied: prose.DeniesTraffic}
	sendingTopic     = topic{prose.AdmitsSending, prose.DeniesTraffic}
	credentialsTopic = topic{prose.AdmitsCredentials, prose.DeniesCredentials}
)

// A passage is sections of statements.
type passage [][]prose.Statement

// admits reports whether the text speaks of a topic, other than to deny it.
func (t passage) admits(topic topic) bool { return t.says(topic.admitted) }

// denies reports whether the text rules a topic out, and makes no exception.
func (t passage) denies(topic topic) bool {
	return t.says(topic.denied) && !t.says(prose.MakesException)
}

func (t passage) says(kind prose.Kind) bool {
	return slices.ContainsFunc(t, func(section []prose.Statement) bool {
		return slices.ContainsFunc(section, func(s prose.Statement) bool { return s.Says(kind) })
	})
}

func split(text string) passage { return prose.Statements(text) }
