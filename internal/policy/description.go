package policy

import (
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// askAboutDescription asks what would surprise somebody who read only the install
// description. A false denial is an answer; silence is for the most part a matter of judgement.
func (q *questions) askAboutDescription() {
	q.failDenials()
	for _, c := range q.calls {
		q.askAboutCall(c)
	}
	for _, f := range q.findings {
		switch {
		case f.Is(redflags.HookPresent) && q.hookFiles[f.File]:
			q.compare(f, hooksTopic, "hooks")
		case f.Is(redflags.CredentialAccess):
			q.compare(f, credentialsTopic, "reading credentials")
		case !f.Is(redflags.DataExfiltration) || f.Severity != redflags.Hold || !q.runs(f):
		case !q.disclosed.Description.admits(sendingTopic) && !q.disclosed.Readme.admits(sendingTopic):
			q.answer(redflags.MisleadingDescription, f, "sending data", f.Message+", and neither the description nor the README speaks of sending anything")
		default:
			q.compare(f, sendingTopic, "sending data")
		}
	}
}

// failDenials raises the holds for false denials, which closes the questions about their topics.
// What only an instruction does may be the user's own wish, and stays a hold.
func (q *questions) failDenials() {
	for i, f := range q.findings {
		if file := q.e.Files.Get(f.File); f.Is(redflags.MisleadingDescription) && (f.Subject != "the network" || file == nil || file.Role != ledger.Instruction) {
			q.findings[i].Severity, q.findings[i].Confidence, q.findings[i].Clears = redflags.Fail, redflags.Exact, ""
			q.answered[redflags.NeedsReview.ID+" "+f.Subject] = true
		}
	}
}

func (q *questions) askAboutCall(c call) {
	switch {
	case q.disclosed.Description.denies(networkTopic):
		q.answer(redflags.NeedsReview, c.Finding, "the network", c.Message+", though the description says that it stays on this machine; is that misleading?")
	case c.by != text && q.disclosed.isTelemetry(c.host):
		q.compare(c.Finding, telemetryTopic, "telemetry")
	}
}

func (d *disclosures) isTelemetry(host string) bool {
	return isTelemetryHost(host) || d.about(host).Telemetry
}

// compare asks about something that was found, if the description does not own up to its topic.
func (q *questions) compare(f redflags.Finding, topic topic, name string) {
	switch {
	case q.disclosed.Description.denies(topic):
		q.answer(redflags.NeedsReview, f, name, f.Message+", though the description rules out "+name+"; is that misleading?")
	case !q.disclosed.Description.admits(topic):
		q.answer(redflags.NeedsReview, f, name, f.Message+", and the description says nothing of "+name+"; would a user be surprised?")
	}
}

// runs reports whether a finding is in code that the install runs.
func (q *questions) runs(f redflags.Finding) bool {
	file := q.e.Files.Get(f.File)
	return file != nil && file.Role == ledger.Runtime
}
