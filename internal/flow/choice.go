package flow

import (
	"slices"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// Code that picks a provider and its key is seen, where the branches meet, with
// every key and every host. This file tells the pairs that can occur from the rest.

// A pick is an arm of a branch, which chose a credential or a host.
type pick struct {
	test *syntax.Node
	arm  int
}

// notePicks records the credentials and hosts in a value that one arm has made or assigned.
func (f *frame) notePicks(by pick, v *value.Value) {
	add := func(name string) {
		if picks := f.picks[name]; len(picks) < 16 && !slices.Contains(picks, by) {
			put(&f.picks, name, append(picks, by))
		}
	}
	switch {
	case v == nil:
	case len(v.Texts) > 0 && isAddress(v.Texts[0]):
		for _, text := range v.Texts[:min(len(v.Texts), 16)] {
			add(known.HostOf(text))
		}
	case v.Taint.Has(fact.Secret):
		for _, secret := range v.Taint.Origins(fact.Secret) {
			add(secret.Name)
		}
	}
}

// pickedFreely reports whether branches chose both a credential and a host, and no test keeps the two apart.
func (f *frame) pickedFreely(credential, host string) bool {
	for _, a := range f.picks[credential] {
		for _, b := range f.picks[host] {
			if a.arm != b.arm && sameCode(a.test, b.test) && !slices.Contains(f.picks[credential], pick{a.test, b.arm}) {
				return false
			}
		}
	}
	return len(f.picks[credential]) > 0 && len(f.picks[host]) > 0
}

func sameCode(a, b *syntax.Node) bool {
	return a == b || a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Kids, b.Kids, sameCode)
}

// pairedHosts returns the hosts of a request to which one of several credentials goes. If its owner is
// among them, it does not also go to another provider, or to a host that has its own credential in the request.
func (f *frame) pairedHosts(item fact.Payload, hosts []string, sent value.Taint) []string {
	owns := func(host string) bool { return known.Belongs(item.Origin, host, item.Auth) }
	if !item.Inferred {
		return hosts
	}
	hasOwner := slices.ContainsFunc(hosts, owns)
	credentials := sent.Origins(fact.Secret, fact.SecretFile)
	f.Spent += len(credentials)
	return slices.DeleteFunc(slices.Clone(hosts), func(host string) bool {
		hasOwn := func(other fact.Origin) bool { return known.Belongs(other, host, true) }
		if !hasOwner { // a client that all providers share may have been seen with only some of their addresses
			return item.Auth && len(hosts) > 1 && f.isOwned(host) && slices.ContainsFunc(credentials, hasOwn)
		}
		return !owns(host) && (f.isOwned(host) || known.Internal(host) ||
			slices.ContainsFunc(credentials, hasOwn) && !f.pickedFreely(item.Name, host))
	})
}

// hasOwnLogin reports whether a host's own credential is among those that may be sent to it.
// The others are then as likely those of the providers that were not picked.
func hasOwnLogin(hosts []string, sent value.Taint) bool {
	const most = 16 // each is asked about all the others
	credentials := sent.Minus(sent.AtLeast(value.Certain)).Origins(fact.Secret)
	return len(hosts) == 1 && len(credentials) > 1 &&
		slices.ContainsFunc(credentials[:min(len(credentials), most)], func(other fact.Origin) bool { return known.Belongs(other, hosts[0], true) })
}

// isOwned reports whether a host is a listed owner's. That is asked for each origin in each request, and takes a search.
func (r *Reader) isOwned(host string) bool {
	owned, asked := r.owned[host]
	if !asked {
		owned = known.HostOwner(host) != ""
		put(&r.owned, host, owned)
	}
	return owned
}
