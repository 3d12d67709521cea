package redflags

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/surface"
)

var hookNetwork = &Rule{
	ID: "hook-network", Severity: Fail, Risk: High,
	Summary: "a hook, mod or monitor talks to an outside host or fetches a package",
	Why: "It runs without a prompt and outside the sandbox, and is handed the user's prompts and tool calls. A call in a " +
		"function that the hook never reaches does not count, nor does a comment or a message. A package runner is " +
		"outside-pin if it starts a well-known formatter without a version or a locked dependency, or has --no-install.",
	Clears: "Confirm that no host loads this hook.",
	Term:   "Accept that these hooks use the network without asking.",
}

var hookNetworkInternal = &Rule{
	ID: "hook-network-internal", Severity: Fail, Risk: High,
	Summary: "a hook, mod or monitor talks to this machine or a private network",
	Why:     "Local services often trust whoever can reach them, and one that relays is as good as an outside host.",
	Clears:  "Confirm that no host loads this hook.",
	Term:    "Accept that these hooks talk to local services without asking.",
}

var hookExfiltration = &Rule{
	ID: "hook-exfiltration", Severity: Fail, Risk: Critical,
	Summary: "a hook sends a sensitive local file",
	Why:     "Keys, credential files, a project's .env and the agent's own settings give whoever receives them the user's access.",
	Clears:  "Confirm that no host loads this hook.",
}

var skillShellNetwork = &Rule{
	ID: "skill-shell-network", Severity: Fail, Risk: High,
	Summary: "load-time shell uses the network",
	Why: "It runs as the skill loads, before the model or the user sees anything, and what it fetches becomes instructions. " +
		"One of the user's own clients on its usual host, such as gh or git fetch, is network-external instead.",
	Clears: "Confirm that no host loads this file as a skill or command.",
}

var networkExternal = &Rule{
	ID: "network-external", Severity: Conditional, Risk: Medium,
	Summary: "code talks to an outside host",
	Why:     "The host learns whatever is sent, and its answer goes to the model. An address that the user can override is judged by its default.",
	Term:    "Accept that it talks to these hosts, with any credential shown, or deny them in the sandbox.",
}

var networkInternal = &Rule{
	ID: "network-internal", Severity: Conditional, Risk: Medium,
	Summary: "code talks to this machine or a private network",
	Why:     "Local services, and a cloud's metadata address, often trust whoever can reach them.",
	Term:    "Accept that it talks to these local addresses.",
}

var outsidePin = &Rule{
	ID: "outside-pin", Severity: Conditional, Risk: Medium,
	Summary: "code is fetched at run time",
	Why:     "The pin covers this tree only. A package, image or repository that is fetched later was not read, and can change without it.",
	Term:    "Accept that this code is fetched unread, or vet it too and use its pinned form.",
}

var networkFamily = family{
	rules: []*Rule{hookNetwork, hookNetworkInternal, hookExfiltration, skillShellNetwork, networkExternal, networkInternal, outsidePin},
	check: func(e *evidence.Evidence, raise raiser) {
		for s := range sightings(e) {
			switch s.Kind {
			case fact.Request:
				for _, host := range s.Hosts {
					checkRequest(s, host, raise)
				}
			case fact.Fetches:
				checkFetch(s, raise)
			}
		}
	},
}

// hostName is a host as a message gives it.
func hostName(host string) string { return cmp.Or(host, "a host that is chosen at run time") }

func (s sighting) atLoad() bool {
	return s.run.Entry != nil && s.run.Entry.Kind == surface.LoadShell && !s.Idle
}

func checkRequest(s sighting, host string, raise raiser) {
	if host == "" && len(s.Hosts) > 1 {
		return // the others are its defaults
	}
	f := s.flag(cmp.Or(host, s.Subject), "%s talks to %s", s.actor(), hostName(host))
	if host == "" {
		f.message += ", through " + s.Subject
	}
	f.details = map[string]string{"host": host}
	declared := s.run.Entry != nil && s.run.Entry.URL != ""
	switch internal := known.Internal(host); {
	case s.unasked() && internal:
		raiseInHook(s, hookNetworkInternal, f, raise)
	case s.unasked():
		raiseInHook(s, hookNetwork, f, raise)
	case s.atLoad() && !s.Client:
		f.message = "load-time shell talks to " + hostName(host)
		raise(skillShellNetwork, f)
	case declared || s.inText() && (host == "" || known.Placeholder(host)):
	case internal:
		s.term(raise, networkInternal, f)
	default:
		s.term(raise, networkExternal, f)
	}
	sensitive := func(c fact.Payload) bool {
		return c.Source == fact.SecretFile || c.Source == fact.Private || c.Source == fact.Dotenv && !c.Auth
	}
	if i := slices.IndexFunc(s.Payload, sensitive); i >= 0 && s.unasked() {
		raise(hookExfiltration, s.flag(s.Payload[i].Name, "%s sends %s to %s", s.actor(), payloadName(s.Payload[i]), hostName(host)))
	}
}

func raiseInHook(s sighting, r *Rule, f flag, raise raiser) {
	raise(r, f)
	if s.run.Entry.Hook != nil {
		present := flagHook(*s.run.Entry)
		present.risk = High
		raise(hookPresent, present)
	}
}

func checkFetch(s sighting, raise raiser) {
	what := s.Subject
	if !strings.ContainsAny(what, " :") {
		what = "the package " + what
	}
	f := s.flag(s.Subject, "%s fetches %s", s.actor(), what)
	if s.Detail != "" {
		f.details = map[string]string{"pinned": s.Detail}
	}
	switch {
	case s.unasked() && !s.Offline:
		raiseInHook(s, hookNetwork, f, raise)
	case s.atLoad() && !s.Offline:
		f.message = "load-time shell fetches " + what
		raise(skillShellNetwork, f)
	case s.Pinned:
		f.risk, f.message = Low, f.message+", at a fixed version"
		fallthrough
	default:
		s.term(raise, outsidePin, f)
	}
}
