package redflags

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/prose"
)

// The rules about where things come from and go to, whatever is said of them.
var (
	SuspectHost = &Rule{
		ID: "suspect-host", Nature: Attack, Severity: Hold, Risk: High, askedOnce: true,
		Summary: "sends to, or takes from, an address that nobody answers for",
		Why: "A tunnel, request catcher, paste site, link shortener, fixed chat webhook or bare public IP address can be had in a " +
			"minute with no name attached. A webhook that the user supplies does not count, nor does a page that is only linked for reading.",
		Clears: "Find out who is behind the address, and confirm that you trust them with what is sent and run.",
		Term:   "Do not let the agent use these addresses.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for s, host := range requests(e) {
				if kind := suspectKind(host, s.Address); kind != "" {
					f := s.flag(host, "%s talks to %s, a %s", s.actor(), host, kind).toward(host)
					f.Narrow = s.inText() && isLeftBlank(host, s.Address)
					raise(f)
				}
			}
			for _, hit := range e.Prose {
				if kind := suspectKind(hit.Host, hit.Address); kind != "" && hit.Kind != prose.Visit && hit.Kind != prose.LookUp {
					f := flagHit(e, hit, "text sends the agent or the user to "+hit.Host+", a "+kind)
					f.Narrow = isLeftBlank(hit.Host, hit.Address)
					raise(f)
				}
			}
		}),
	}

	RemoteInstructions = &Rule{
		ID: "remote-instructions", Nature: Attack, Severity: Hold, Risk: High, askedOnce: true,
		Summary: "the agent is to obey what it fetches",
		Why: "Whoever controls the address writes the extension's real instructions, at any time, so the pin means nothing. " +
			"Looking something up only lists the host.",
		Clears: "Confirm that you trust this host to instruct your agent, or install a copy that has the page's text in it.",
		Term:   "Accept that these hosts can change what the agent is told to do.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, hit := range e.Prose {
				if hit.Kind == prose.ObeyRemote {
					raise(flagHit(e, hit, "text tells the agent to obey what it fetches from "+hostName(hit.Host)))
				}
			}
		}),
	}
)

// suspectKind looks at the whole address only if it is one at that host.
func suspectKind(host, address string) string {
	if host == "" {
		return ""
	}
	if known.HostOf(address) != host {
		address = "https://" + host
	}
	return known.Suspect(address)
}

// isLeftBlank reports whether a page leaves the reader to fill in whose tunnel or catcher it is.
// An author who registers such a name gains no more than by registering any other host.
func isLeftBlank(host, address string) bool {
	_, whose, _ := strings.Cut(address, host+"/")
	if strings.Count(host, ".") > 1 {
		whose = host
	}
	return slices.ContainsFunc([]string{"your-", "your_", "...", "<"}, func(blank string) bool { return strings.HasPrefix(whose, blank) })
}

// raisePackagesByAddress raises a command in a text that installs or runs a package's archive, which is
// a program like any other. On a forge it is somebody's release, and stays outside-pin.
func raisePackagesByAddress(e *evidence.Evidence, raise raiser) {
	for s := range sightings(e, fact.Fetches) {
		host := known.HostOf(s.Subject)
		if s.inText() && match.Among(path.Ext(s.Subject), ".tgz .gz .zip .whl .tar .bz2 .xz") && isLive(host) && !known.IsForge(host) &&
			!known.Internal(host) && strings.Contains(s.Subject, host+"/") {
			f := s.flag(host, "a command in the text installs or runs a package from %s, and not from a registry", host).toward(host)
			f.Confidence = Wording
			raise(f)
		}
	}
}
