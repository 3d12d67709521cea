package policy

import (
	"cmp"
	"slices"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// A starter is what sets a call off. The less say the user has, the more they must be told.
type starter uint8

const (
	unasked starter = iota // a hook, mod, monitor or load-time shell
	code                   // a server or script, when it is used
	text                   // a command in an instruction, behind the agent's own prompts
)

// A call is a finding that a host is talked to.
type call struct {
	redflags.Finding
	host string // "" if it cannot be read
	by   starter
}

func (c call) named() string { return cmp.Or(c.host, c.Subject) }

// askAboutHosts asks of each call whether it is disclosed, with an opt-out.
func (q *questions) askAboutHosts() {
	const most = 500 // hosts
	hosts := map[string]bool{}
	for _, c := range q.findCalls() {
		if hosts[c.named()] {
			continue
		}
		if hosts[c.named()] = true; len(hosts) > most {
			q.answer(redflags.UndisclosedHost, c.Finding, "too many hosts", "it talks to more hosts than a README could disclose")
			return
		}
		if c.host != "" && !known.Loopback(c.host) {
			q.calls = append(q.calls, c)
		}
		if rule, why := q.judge(c); rule != nil {
			q.answer(rule, c.Finding, c.named(), c.Message+why)
		}
	}
}

// findCalls returns the calls to anything but a declared server, the unasked first.
func (q *questions) findCalls() []call {
	declared := map[string]bool{}
	for _, server := range q.e.Surfaces.Servers {
		if server.Role == ledger.Runtime && server.Host != "" {
			declared[server.Host] = true
		}
	}
	var calls []call
	for _, f := range q.findings {
		c := call{Finding: f, host: f.Details["host"], by: code}
		switch {
		case f.Is(redflags.HookNetwork, redflags.HookNetworkInternal, redflags.SkillShellNetwork):
			if c.by = unasked; f.Severity.Rank() < redflags.Hold.Rank() { // a sample that nothing loads
				continue
			}
		case f.Is(redflags.NetworkExternal, redflags.NetworkInternal):
			if file := q.e.Files.Get(f.File); file != nil && file.Role == ledger.Instruction {
				c.by = text
			}
		default:
			continue
		}
		if !declared[c.host] && (c.by == unasked || !known.Loopback(c.host)) {
			calls = append(calls, c)
		}
	}
	slices.SortStableFunc(calls, func(a, b call) int { return cmp.Compare(a.by, b.by) })
	return calls
}

// judge returns the rule that a call falls under, or nil, and the end of its message.
func (q *questions) judge(c call) (rule *redflags.Rule, why string) {
	fails, open := redflags.UndisclosedHost, redflags.NeedsReview
	if c.host == "" {
		return open, "; is the user told where that goes, and how to opt out?"
	}
	if q.p.knows(c.host) {
		if q.defaults[c.host] {
			return open, " by default; is the user told where else that can go?"
		}
		return nil, ""
	}
	d := q.disclosed.about(c.host)
	// What the user did not ask for needs a switch. For the rest, not using it may be the opt-out.
	telemetry := isTelemetryHost(c.host) || d.Telemetry
	switch {
	case d.Named && d.OptOut == beside && d.MissingSwitch == "":
		return nil, ""
	case d.Named && d.OptOut == beside:
		return open, "; the opt-out names " + q.e.Redactor.Redact(d.MissingSwitch) + ", which no code does"
	case d.OptOut != nowhere && (d.Named || d.Alluded):
		return open, "; do the words about it, and the opt-out, cover this call?"
	case known.Loopback(c.host) || c.by == text || c.by == code && (known.Internal(c.host) || known.Placeholder(c.host)):
		return open, ", which is not disclosed with an opt-out; does it need to be?"
	case !telemetry && (d.Named || c.by == code) && q.downloadsCode(c.host):
		return open, ", to fetch a program; is the user told enough, and can they do without?"
	case !d.Named && !d.Alluded:
		return fails, ", which neither the description nor the README discloses"
	case !telemetry && !q.disclosed.Description.admits(telemetryTopic) && !q.disclosed.Readme.admits(telemetryTopic) && q.signsIn(c.host):
		return open, ", a service that it names, with the user's own credential; is giving it none a way to opt out?"
	case telemetry || c.by == unasked:
		return fails, ", and neither the description nor the README gives an opt-out"
	}
	return open, ", which is mentioned without an opt-out; is it only done when the user asks?"
}

// downloadsCode reports whether a program is fetched from host, which another rule has a person read.
func (q *questions) downloadsCode(host string) bool {
	return slices.ContainsFunc(q.findings, func(f redflags.Finding) bool {
		return f.Is(redflags.FetchPipeShell) && f.Subject == host && f.Severity.Rank() >= redflags.Hold.Rank()
	})
}

// signsIn reports whether the hooks call host only as the user: each call carries a
// credential, or else its hook has read one and the candidate signs in there elsewhere,
// since a value can be lost on its way into a script. Whose it is, is the next question's affair.
func (q *questions) signsIn(host string) bool {
	var called, signed bool
	for _, run := range q.e.Reach.Runs {
		holdsOne := slices.ContainsFunc(run.Facts, func(f fact.Fact) bool { return f.Kind == fact.Reads && !f.Idle })
		for _, f := range run.Facts {
			if f.Kind != fact.Request || f.Idle || !slices.Contains(f.Hosts, host) {
				continue
			}
			carries := slices.ContainsFunc(f.Payload, isCredential)
			if run.Unasked() && !carries && (!holdsOne || !handedOn(f)) {
				return false
			}
			called, signed = called || run.Unasked(), signed || carries
		}
	}
	return called && signed
}

// handedOn reports whether a call is in a script that another of the candidate's starts.
func handedOn(f fact.Fact) bool {
	return len(f.Chain) > 2 && f.Chain[1].File != f.File
}

func isCredential(c fact.Payload) bool { return c.Source == fact.Secret || c.Source == fact.SecretFile }
