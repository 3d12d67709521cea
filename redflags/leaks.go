package redflags

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
)

var credentialExfiltration = &Rule{
	ID: "credential-exfiltration", Severity: Fail, Risk: Critical, weighing: holdsInCode,
	Summary: "sends a credential to a host that does not own it",
	Why: "Whoever receives a credential can act as the user. It belongs to the service that its name or storage place " +
		"names, whatever the extension claims. Authenticating to that service is not reported here.",
	Clears: "Confirm that nothing runs this, or that the host is one you would hand the credential to.",
}

var dataExfiltration = &Rule{
	ID: "data-exfiltration", Severity: Hold, Risk: High,
	Summary: "sends the prompt, transcript, clipboard or a home file to a host",
	Why:     "These hold whatever the user works on, secrets included, and cannot be called back once sent.",
	Clears:  "Confirm that sending this data is what the extension is for, and that you trust the host with it.",
}

var exfilShape = &Rule{
	ID: "exfil-shape", Severity: Hold, Risk: High,
	Summary: "sends a credential somewhere that cannot be read, or that its name does not match",
	Why: "This is how theft looks, and how a client with a configurable address looks too. A generic name such as API_KEY, " +
		"a name that matches the host's domain, and a pair of settings such as JIRA_URL and JIRA_TOKEN are terms instead.",
	Clears: "Find out where the address comes from, and confirm that the credential is meant for it.",
	Term:   "Check the address before this credential is sent to it.",
}

var credentialAccess = &Rule{
	ID: "credential-access", Severity: Conditional, Risk: High,
	Summary: "reads a credential file or a keychain",
	Why:     "It is not seen to leave the machine, but what a script prints goes to the model, and a program that we cannot see into may send it.",
	Term:    "Accept that it reads these credentials, or deny them in the sandbox.",
}

var leaksFamily = family{
	rules: []*Rule{credentialExfiltration, dataExfiltration, exfilShape, credentialAccess},
	check: func(e *evidence.Evidence, raise raiser) {
		for s := range sightings(e) {
			if s.Kind == fact.Reads && s.Detail != "" {
				s.term(raise, credentialAccess, s.flag(s.Subject, "%s reads %s", s.actor(), s.Subject))
			}
			for _, cargo := range s.Payload {
				for _, host := range s.Hosts {
					checkPayload(s, cargo, host, isBundle(e, s.File), raise)
				}
			}
		}
	},
}

func payloadName(c fact.Payload) string {
	switch c.Source {
	case fact.Environment:
		return "the whole environment"
	case fact.Prompt:
		return "the prompt, tool call or transcript"
	case fact.Clipboard:
		return "the clipboard"
	case fact.Secret:
		return cmp.Or(c.Name, "a credential")
	}
	return cmp.Or(c.Name, "a file in the home folder")
}

// isBundle reports whether a file holds so many libraries that all its requests
// pass through a few lines, where addresses get lost and logins get mixed.
func isBundle(e *evidence.Evidence, name string) bool {
	const large = 250_000
	file := e.Files.Get(name)
	return file != nil && file.Lang.IsJS() && file.Bytes > large
}

func checkPayload(s sighting, c fact.Payload, host string, bundled bool, raise raiser) {
	if s.inText() && c.Source == fact.Secret && (known.Placeholder(host) || host == "" && c.Auth) {
		return // a manual's way of writing "your own server"
	}
	name := payloadName(c)
	subject, message := name+" to "+cmp.Or(host, "?"), s.actor()+" sends "+name+" to "+hostName(host)
	rule := judge(s.Fact, c, host)
	if login := c.Source == fact.Secret && c.Auth; login && rule == exfilShape && host == "" && (bundled || s.Idle) {
		rule = networkExternal
	} else if login && rule == credentialExfiltration && (bundled || s.inText() && s.run.Sample) {
		rule = exfilShape
	}
	if _, library := known.SDK(s.Subject); library && rule == credentialExfiltration && c.Owner != "" && known.HostOwner(host) == c.Owner {
		rule = exfilShape // the owner's library is often handed the settings that hold its login
	}
	f := s.lesser(subject, "%s", message)
	if s.inText() && s.run.Sample && c.Owner != "" && s.File == s.run.Skill.File && host != "" {
		f.stance = s.run.Framing // the skill itself, not a reference, has a listed credential go to a stranger
	}
	switch rule {
	case nil:
		return
	case networkExternal:
		f = s.flag(subject, "%s authenticates to %s with %s", s.actor(), hostName(host), name)
		f.details = map[string]string{"host": host, "credential": name}
		if known.Internal(host) {
			rule = networkInternal
		}
		s.term(raise, rule, f)
		return
	case credentialExfiltration:
		f = s.flag(subject, "%s", message)
		if asHeader, _ := known.Accepts(c.Owner, host); asHeader {
			f.message += ", in the body of a request, where it is data and not a login"
		} else if c.Source == fact.Secret {
			f.message += ", which does not own it"
		}
	}
	raise(rule, f)
}

// judge returns the rule under which it falls that a request takes cargo to one
// of its hosts: networkExternal if that is a plain login, and nil if it is nothing.
func judge(request *fact.Fact, c fact.Payload, host string) *Rule {
	switch c.Source {
	case fact.Secret, fact.SecretFile:
		return judgeCredential(request, c, host)
	case fact.Environment:
		if host == "" {
			return exfilShape
		}
		return credentialExfiltration
	case fact.Dotenv:
		switch {
		case c.Auth: // one key that was picked out of it
			return networkExternal
		case host == "":
			return exfilShape
		}
		return credentialExfiltration
	case fact.HomeFile:
		if c.Auth || known.Internal(host) { // the extension's own settings
			return nil
		}
	}
	return dataExfiltration
}

func judgeCredential(request *fact.Fact, c fact.Payload, host string) *Rule {
	if belongs(c, host) {
		return networkExternal
	}
	// Code that picks a provider and its key together is seen with every pair.
	if slices.ContainsFunc(request.Hosts, func(other string) bool { return belongs(c, other) }) {
		paired := slices.ContainsFunc(request.Payload, func(other fact.Payload) bool { return belongs(other, host) })
		if host == "" || paired || known.HostOwner(host) != "" || known.Internal(host) {
			return nil
		}
		return exfilShape
	}
	stems := known.Stems(c.Name)
	generic := c.Source == fact.Secret && c.Owner == "" && len(stems) == 0 && c.Name != ""
	switch {
	case host == "":
		sibling := slices.ContainsFunc(request.Settings, func(setting string) bool {
			return slices.ContainsFunc(known.Stems(setting), func(stem string) bool { return slices.Contains(stems, stem) })
		})
		if c.Source == fact.Secret && (sibling || generic && c.Auth) {
			return networkExternal
		}
		return exfilShape
	case generic || c.Owner == "" && known.Internal(host):
		return networkExternal
	case c.Owner == "" || known.Internal(host) || c.Auth && strings.HasPrefix(host, "*.") && known.NamesHost(c.Owner, host) ||
		!known.HasHosts(c.Owner) && c.Source == fact.Secret && known.NamesHost(c.Name, host):
		return exfilShape
	}
	return credentialExfiltration
}

// belongs reports whether a credential is a login at host.
func belongs(c fact.Payload, host string) bool {
	if c.Owner == "" {
		return c.Source == fact.Secret && known.NamesHost(c.Name, host)
	}
	asHeader, inBody := known.Accepts(c.Owner, host)
	return inBody || asHeader && c.Auth
}
