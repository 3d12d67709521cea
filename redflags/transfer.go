package redflags

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
)

// A transfer is one sensitive thing going to one host.
type transfer struct {
	fact.Payload
	host string // "" if it cannot be read
	s    sighting
}

// A purpose is what a transfer amounts to.
type purpose uint8

const (
	harmless purpose = iota
	login            // a credential is used where it is meant to be, as far as can be told
	doubtful         // it goes somewhere that nothing connects it with
	theft            // it goes somewhere that is known not to own it
	userData         // it is no credential, but the user's own
)

// transfers yields those that amount to the given purpose.
func transfers(e *evidence.Evidence, wanted purpose) iter.Seq[transfer] {
	return func(yield func(transfer) bool) {
		for s, host := range requests(e) {
			for _, p := range s.Payload {
				if t := (transfer{p, host, s}); t.purpose() == wanted && !yield(t) {
					return
				}
			}
		}
	}
}

func (t transfer) flag() Flag { return flagSent(t.s, t.Payload, t.host) }

func flagSent(s sighting, p fact.Payload, host string) Flag {
	name := payloadName(p)
	f := s.flag(name+" to "+cmp.Or(host, "?"), "%s sends %s to %s", s.actor(), name, hostName(host)).toward(host)
	// Where nothing at all is known of the address, the sink was not resolved.
	if p.Inferred || host == "" && !s.Computed && len(s.Settings) == 0 {
		f.Confidence = Inferred
	}
	return f
}

func payloadName(p fact.Payload) string {
	switch p.Source {
	case fact.Environment:
		return "the whole environment"
	case fact.Prompt:
		return "the prompt, tool call or transcript"
	case fact.Clipboard:
		return "the clipboard"
	case fact.Secret:
		return cmp.Or(p.Name, "a credential")
	}
	return cmp.Or(p.Name, "a file in the home folder")
}

func (t transfer) purpose() purpose {
	switch t.Source {
	case fact.Secret, fact.SecretFile:
		return t.ofCredential()
	case fact.Dotenv:
		if t.Auth { // one key that was picked out of it
			return login
		}
		return theft
	case fact.Environment:
		return theft
	case fact.HomeFile:
		if t.Auth || known.Internal(t.host) { // the extension's own settings
			return harmless
		}
	case fact.Private:
		if t.Auth && t.isUsersAddress() { // such as the user's SSH settings, for the host that they name
			return harmless
		}
	}
	return userData
}

// ofCredential stops on evidence of a wrong destination, not for want of proof of the right one.
func (t transfer) ofCredential() purpose {
	variable := t.Source == fact.Secret
	switch {
	case variable && t.s.inText() && (known.Placeholder(t.host) || t.isUsersAddress() && t.Auth):
		return harmless // a manual's way of writing "your own server"
	case belongs(t.Payload, t.host):
		return login
	case t.pickedTogether():
		return harmless
	case variable && known.Prefixes(t.Name, t.host):
		return login
	case t.Owner == "" && variable:
		if t.isUsersAddress() || known.Internal(t.host) || known.Placeholder(t.host) || t.isGeneric() || t.isAskedFor() {
			return login
		}
		return doubtful
	case t.host == "" || known.Loopback(t.host):
		if (variable && t.host != "" || t.isUsersAddress()) && (t.Auth || variable && (t.hasOwnSetting() || t.isForTokenExchange())) {
			return login
		}
		return doubtful
	case t.Owner == "" || known.Internal(t.host) || t.Auth && strings.HasPrefix(t.host, "*.") && known.NamesHost(t.Owner, t.host) ||
		!known.HasHosts(t.Owner) && variable && known.NamesHost(t.Name, t.host):
		return doubtful
	}
	return theft
}

// isUsersAddress reports whether the host comes from outside the code, and is not hidden in it.
func (t transfer) isUsersAddress() bool { return t.host == "" && !t.s.Computed }

// pickedTogether reports whether this is a false pair: code that picks a provider
// and its key in one branch is seen, where the branches meet, with every key and every host.
func (t transfer) pickedTogether() bool {
	return t.Inferred && t.goesToOwner() &&
		(known.HostOwner(t.host) != "" || known.Internal(t.host) ||
			slices.ContainsFunc(t.s.Payload, func(other fact.Payload) bool { return belongs(other, t.host) }))
}

func (t transfer) goesToOwner() bool {
	return slices.ContainsFunc(t.s.Hosts, func(host string) bool { return belongs(t.Payload, host) })
}

// isForTokenExchange knows the two credentials that OAuth sends in a body.
func (t transfer) isForTokenExchange() bool {
	return strings.HasSuffix(t.Name, "CLIENT_SECRET") || strings.HasSuffix(t.Name, "REFRESH_TOKEN")
}

// isAskedFor takes a login that a page shows as asked for by that page. For anything else it must be named apart from its use.
func (t transfer) isAskedFor() bool {
	return t.Auth && t.s.inText() || t.s.e.AsksFor(t.Name, t.s.Place)
}

func (t transfer) isGeneric() bool {
	return t.Name != "" && t.host != "" && len(known.Stems(t.Name)) == 0
}

// hasOwnSetting reports whether the address is a setting of the same service, as JIRA_URL is for JIRA_TOKEN.
func (t transfer) hasOwnSetting() bool {
	stems := known.Stems(t.Name)
	return slices.ContainsFunc(t.s.Settings, func(setting string) bool {
		return slices.ContainsFunc(known.Stems(setting), func(stem string) bool { return slices.Contains(stems, stem) })
	})
}

// belongs reports whether a credential is a login at host.
func belongs(p fact.Payload, host string) bool {
	if p.Owner == "" {
		return p.Source == fact.Secret && known.NamesHost(p.Name, host)
	}
	asHeader, inBody := known.Accepts(p.Owner, host)
	return inBody || asHeader && p.Auth
}
