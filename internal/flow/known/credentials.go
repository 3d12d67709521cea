package known

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"trustwarden/internal/flow/fact"
)

// ownerHosts are lists with white space between the hosts.
type ownerHosts struct{ api, logins, accounts, apps string }

// nameWords splits API_KEY, api-key and apiKey alike, into capitals.
func nameWords(name string) []string {
	var spaced strings.Builder
	spaced.Grow(len(name) + len(name)/4)
	previous := ' '
	for _, r := range name {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = ' '
		case unicode.IsUpper(r) && unicode.IsLower(previous):
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToUpper(r))
		previous = r
	}
	return strings.Fields(spaced.String())
}

// SecretName reports whether a variable's or field's name says that it holds a secret.
func SecretName(name string) bool {
	parts := nameWords(name)
	if len(parts) == 0 || name == "PWD" || table.harmless.Get(parts[len(parts)-1]) && !strings.HasSuffix(name, "ACCESS_KEY_ID") {
		return false
	}
	for i, word := range parts {
		undone := i == 0 && word == "KEY" || i > 0 && table.plainKey.Get(parts[i-1]) && (word == "KEY" || word == "CREDENTIALS" || word == "AUTH")
		if table.secret.Get(word) && !undone {
			return true
		}
	}
	return false
}

// Stems returns the words of a name that may say whose it is: JIRA for JIRA_API_TOKEN.
func Stems(name string) []string {
	for _, prefix := range []string{"CLAUDE_PLUGIN_OPTION_", "user_config."} {
		name = strings.TrimPrefix(name, prefix)
	}
	return slices.DeleteFunc(nameWords(name), func(w string) bool {
		return table.secret.Get(w) && table.ownersByName.Get(w) == "" || table.generic.Get(w) || table.harmless.Get(w) || w == "BASE"
	})
}

// OwnerOf returns the listed owner that a credential's name names, or "". Of
// two, as in AZURE_OPENAI_KEY, the first runs the service.
func OwnerOf(name string) string {
	if slices.ContainsFunc(table.passes, func(pass string) bool { return strings.Contains(name, pass) }) {
		return ""
	}
	stems := Stems(name)
	for _, word := range stems {
		if owner := table.ownersByName.Get(word); owner != "" && (len(stems) == 1 || !table.agents.Get(word)) {
			return owner
		}
	}
	return ""
}

// IsTokenEndpoint reports whether an address is where OAuth takes a login in the body. Deeper
// in a path the words may be anybody's, as the name of a repository is.
func IsTokenEndpoint(address string) bool {
	_, rest, _ := strings.Cut(address, "://")
	if !strings.HasSuffix(rest, "token") || strings.Contains(rest, "..") {
		return false
	}
	parts := strings.Split(rest, "/")[1:]
	return len(parts) == 1 || slices.ContainsFunc(parts[:min(len(parts), 2)], func(part string) bool { return part == "oauth" || part == "oauth2" })
}

// Describes reports whether a field's name says that it tells about a login, and is none.
func Describes(field string) bool {
	words := nameWords(field)
	return len(words) > 0 && table.describing.Get(words[len(words)-1]) && !SecretName(field)
}

// Exchanged reports whether a credential is one that is sent in a body to get another.
func Exchanged(name string) bool {
	return slices.ContainsFunc(table.exchanged, func(end string) bool { return strings.HasSuffix(name, end) })
}

// Belongs reports whether a credential is a login at host, given whether it stays out of the request's body.
func Belongs(credential fact.Origin, host string, inHeader bool) bool {
	takes := func(owner string) bool {
		asHeader, inBody := Accepts(owner, host)
		return inBody || asHeader && inHeader
	}
	if takes(credential.Owner) {
		return true
	}
	if credential.Source != fact.Secret {
		return false
	}
	stems := Stems(credential.Name)
	if inHeader && table.compatibleWith.Get(credential.Owner) && ServesModels(host) ||
		slices.ContainsFunc(stems, func(word string) bool { return takes(table.ownersByName.Get(word)) }) {
		return true
	}
	if credential.Owner == "" {
		return NamesHost(credential.Name, host)
	}
	// The first word counts too: MEMO_SLACK_KEY is Memo's key for its Slack app.
	return len(stems) > 1 && table.ownersByName.Get(stems[0]) == "" && NamesHost(stems[0], host)
}

// ServesModels reports whether a host is the API of a language model.
func ServesModels(host string) bool { return table.compatible.Get(host) }

// EndsVariable reports whether a character is no part of an environment variable's name.
func EndsVariable(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') && (r < '0' || r > '9') }

// Accepts reports whether host is one of the owner's API hosts, and whether it
// is one that takes the credential in a request's body.
func Accepts(owner, host string) (asHeader, inBody bool) {
	entry := table.owners.Get(owner)
	inBody = hostIn(entry.logins, host)
	// The owner has the .com of its name, or somebody does who will not part with it.
	return inBody || hostIn(entry.api, host) || owner != "" && hostIn("**."+owner+".com", host), inBody
}

// Rented returns the owner who lets customers have hosts such as this one, or "", and whether they run their own code there.
func Rented(host string) (owner string, runsCode bool) {
	under := func(domains string) bool {
		for domain := range strings.FieldsSeq(domains) {
			if below, ok := strings.CutSuffix(host, domain); ok && (below == "" || strings.HasSuffix(below, ".")) {
				return true
			}
		}
		return false
	}
	for _, entry := range table.owners {
		if store := under(entry.Value.accounts); store || under(entry.Value.apps) {
			return entry.Key, !store
		}
	}
	return "", false
}

// MayOwn reports whether a host is at a domain of its own that starts with an owner's name, as the big services have many.
func MayOwn(owner, host string) bool {
	suffix, icann := publicsuffix.PublicSuffix(host)
	name := strings.TrimSuffix(host, "."+suffix)
	landlord, _ := Rented(host)
	return icann && landlord == "" && strings.HasPrefix(name[strings.LastIndexByte(name, '.')+1:], owner)
}

// IsRegional reports whether a host, of which the label * is not known, is the owner's own if that is a region.
func IsRegional(owner, host string) bool {
	asHeader, _ := Accepts(owner, strings.Replace(host, ".*.", "."+table.region+".", 1))
	return asHeader && strings.Contains(host, ".*.")
}

// IsVault reports whether a request goes to a cloud's store for secrets, given whether the method that makes it says so.
func IsVault(host string, byMethod bool) bool {
	return hostIn(table.vaults, host) || byMethod && host == "amazonaws.com"
}

// StoresSecret reports whether a method of a cloud's client is one that puts a secret in its keeping.
func StoresSecret(method string) bool {
	return slices.ContainsFunc(nameWords(method), func(word string) bool {
		return word == "SECRET" || word == "CREDENTIAL" || word == "PARAMETER"
	})
}

// HasHosts reports whether any host is listed for an owner.
func HasHosts(owner string) bool {
	entry := table.owners.Get(owner)
	return entry.api != "" || entry.logins != ""
}

// HostOwner returns the listed owner whose API host this is, or "".
func HostOwner(host string) string {
	for _, owner := range table.owners {
		if hostIn(owner.Value.api, host) || hostIn(owner.Value.logins, host) {
			return owner.Key
		}
	}
	return ""
}

func hostIn(list, host string) bool {
	for pattern := range strings.FieldsSeq(list) {
		if domain, whole := strings.CutPrefix(pattern, "**"); whole && strings.HasSuffix("."+host, domain) {
			if landlord, _ := Rented(host); landlord == "" {
				return true
			}
		} else if !whole && strings.Count(pattern, ".") == strings.Count(host, ".") && glob(pattern, host) {
			return true
		}
	}
	return false
}

// NamesHost reports whether a credential's name matches the registrable domain
// of host, as WEATHER_API_KEY does api.weather.test and weatherapi.com. A tenant
// of a shared domain is a domain of its own.
func NamesHost(name, host string) bool {
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		return false
	}
	label, _, _ := strings.Cut(strings.ToUpper(strings.ReplaceAll(domain, "-", "")), ".")
	stems := Stems(name)
	whole := strings.ToUpper(strings.ReplaceAll(strings.ReplaceAll(domain, "-", ""), ".", ""))
	return slices.ContainsFunc(append(stems, strings.Join(stems, "")), func(stem string) bool {
		const shortest = 4 // of a stem that may be only part of the label
		return stem == label || strings.EqualFold(table.aliases.Get(stem), label) || stem == whole || len(stem) >= shortest && strings.Contains(label, stem) ||
			len(stem) == shortest-1 && strings.HasPrefix(label, stem) ||
			len(label) >= shortest && strings.HasPrefix(stem, label)
	})
}
