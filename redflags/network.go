package redflags

import (
	"cmp"
	"iter"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
)

// The rules about who is talked to, and when.
var (
	HookNetwork = &Rule{
		ID: "hook-network", Nature: Practice, Severity: Fail, Risk: High,
		Summary: "a hook, mod or monitor talks to an outside host or fetches a package",
		Why: "It runs without a prompt and outside the sandbox, and is handed the user's prompts and tool calls. A call in a " +
			"function that the hook never reaches does not count, nor does a comment or a message. A package runner is " +
			"outside-pin if it starts a well-known formatter without a version or a locked dependency, or has --no-install.",
		Clears: "Confirm that no host loads this hook.",
		Term:   "Accept that these hooks use the network without asking.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for s, host := range requests(e) {
				if s.unasked() && !known.Internal(host) {
					raise(flagRequest(s, host))
				}
			}
			for s := range sightings(e, fact.Fetches) {
				if s.unasked() && !s.Offline {
					raise(flagFetch(s))
				}
			}
		}),
	}

	HookNetworkInternal = &Rule{
		ID: "hook-network-internal", Nature: Practice, Severity: Fail, Risk: High,
		Summary: "a hook, mod or monitor talks to this machine or a private network",
		Why:     "Local services often trust whoever can reach them, and one that relays is as good as an outside host.",
		Clears:  "Confirm that no host loads this hook.",
		Term:    "Accept that these hooks talk to local services without asking.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for s, host := range requests(e) {
				if s.unasked() && known.Internal(host) {
					raise(flagRequest(s, host))
				}
			}
		}),
	}

	HookExfiltration = &Rule{
		ID: "hook-exfiltration", Nature: Attack, Severity: Fail, Risk: Critical,
		Summary: "a hook sends a sensitive local file",
		Why:     "Keys, credential files, a project's .env and the agent's own settings give whoever receives them the user's access.",
		Clears:  "Confirm that no host loads this hook.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for s, host := range requests(e) {
				for _, p := range s.Payload {
					if s.unasked() && (p.Source == fact.SecretFile || p.Source == fact.Private || p.Source == fact.Dotenv && !p.Auth) {
						f := flagSent(s, p, host)
						f.Subject = p.Name
						raise(f)
					}
				}
			}
		}),
	}

	SkillShellNetwork = &Rule{
		ID: "skill-shell-network", Nature: Practice, Severity: Fail, Risk: High,
		Summary: "load-time shell uses the network",
		Why: "It runs as the skill loads, before the model or the user sees anything, and what it fetches becomes instructions. " +
			"One of the user's own clients on its usual host, such as gh or git fetch, is network-external instead.",
		Clears: "Confirm that no host loads this file as a skill or command.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for s, host := range requests(e) {
				if s.atLoad() && !s.Client {
					raise(flagRequest(s, host))
				}
			}
			for s := range sightings(e, fact.Fetches) {
				if s.atLoad() && !s.Offline {
					raise(flagFetch(s))
				}
			}
		}),
	}

	NetworkExternal = &Rule{
		ID: "network-external", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "code talks to an outside host",
		Why:     "The host learns whatever is sent, and its answer goes to the model. An address that the user can override is judged by its default.",
		Term:    "Accept that it talks to these hosts, with any credential shown, or deny them in the sandbox.",
		check: overTransfers(login, func(e *evidence.Evidence, logins []transfer, raise raiser) {
			raiseTalk(e, logins, raise, false)
		}),
	}

	NetworkInternal = &Rule{
		ID: "network-internal", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "code talks to this machine or a private network",
		Why:     "Local services, and a cloud's metadata address, often trust whoever can reach them.",
		Term:    "Accept that it talks to these local addresses.",
		check: overTransfers(login, func(e *evidence.Evidence, logins []transfer, raise raiser) {
			raiseTalk(e, logins, raise, true)
		}),
	}

	OutsidePin = &Rule{
		ID: "outside-pin", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "code is fetched at run time",
		Why:     "The pin covers this tree only. A package, image or repository that is fetched later was not read, and can change without it.",
		Term:    "Use the pinned form of each. Any that the report does not list as followed is fetched unread.",
		check: overFacts(func(s sighting, raise raiser) {
			switch {
			case s.Kind == fact.Fetches && (s.Offline || !s.unasked() && !s.atLoad()):
				s.term(raise, flagFetch(s))
			case s.Kind == fact.RunsDownload && s.Pinned:
				f := s.flag("a download from "+hostName(s.Subject), "%s runs a download from %s, checked against a digest in the tree", s.actor(), hostName(s.Subject))
				f.Risk = Low
				s.term(raise, f)
			}
		}, fact.Fetches, fact.RunsDownload),
	}
)

// hostName is a host as a message gives it.
func hostName(host string) string { return cmp.Or(host, "a host that is chosen at run time") }

// requests yields each request with each of its hosts.
func requests(e *evidence.Evidence) iter.Seq2[sighting, string] {
	return func(yield func(sighting, string) bool) {
		for s := range sightings(e, fact.Request) {
			for _, host := range s.Hosts {
				// Beside other hosts, an unknown one is the user's override of those defaults.
				if (host != "" || len(s.Hosts) == 1 || s.Computed) && !yield(s, host) {
					return
				}
			}
		}
	}
}

// raiseTalk raises the requests that are made when asked for, and every login, to inside or to outside hosts.
func raiseTalk(e *evidence.Evidence, logins []transfer, raise raiser, internal bool) {
	for s, host := range requests(e) {
		declared := s.run.Entry != nil && s.run.Entry.URL != ""
		asked := !s.unasked() && (!s.atLoad() || s.Client)
		if known.Internal(host) == internal && asked && !declared && (!s.inText() || isLive(host)) {
			s.term(raise, flagRequest(s, host))
		}
	}
	for _, t := range logins {
		if known.Internal(t.host) == internal {
			f := t.flag()
			f.Message = t.s.actor() + " authenticates to " + hostName(t.host) + " with " + payloadName(t.Payload)
			f.Details = map[string]string{"host": t.host, "credential": payloadName(t.Payload)}
			t.s.term(raise, f)
		}
	}
}

func flagRequest(s sighting, host string) Flag {
	f := s.flag(cmp.Or(host, s.Subject), "%s talks to %s", s.actor(), hostName(host)).toward(host)
	if host == "" {
		f.Message += ", through " + s.Subject
	}
	f.Details = map[string]string{"host": host}
	return f
}

func flagFetch(s sighting) Flag {
	what := s.Subject
	if !strings.ContainsAny(what, " :") {
		what = "the package " + what
	}
	f := s.flag(s.Subject, "%s fetches %s", s.actor(), what)
	if s.Detail != "" {
		f.Details = map[string]string{"pinned": s.Detail}
	}
	if s.Pinned && (s.Offline || !s.unasked() && !s.atLoad()) {
		f.Risk, f.Message = Low, f.Message+", at a fixed version"
	}
	return f
}
