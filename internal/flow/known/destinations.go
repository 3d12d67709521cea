package known

import (
	"strconv"
	"strings"

	"trustwarden/internal/flow/known/frozen"
	"trustwarden/internal/flow/value"
)

type destinations struct {
	placeholders, resolvers, installers, schemeless, forges set
	suspect                                                 frozen.Map[string] // the kind of each domain
	webhooks                                                string
}

func (t *tables) readDestinations() error {
	var doc struct {
		Placeholders, Resolvers, Installers, Schemeless, Forges string
		Suspect                                                 map[string]string
		Webhook                                                 struct{ Paths string }
	}
	err := decode("destinations.toml", &doc)
	t.destinations = destinations{
		placeholders: setOf(doc.Placeholders), resolvers: setOf(doc.Resolvers), installers: setOf(doc.Installers),
		schemeless: setOf(doc.Schemeless), forges: setOf(doc.Forges),
		suspect: invert(doc.Suspect), webhooks: strings.Join(strings.Fields(doc.Webhook.Paths), " "),
	}
	return err
}

// Placeholder reports whether a host is one that a manual writes where the reader's own goes.
func Placeholder(host string) bool {
	if !strings.ContainsAny(host, ".:") {
		return host != "" && host != "localhost" && !isNumber(host)
	}
	return underDomain(table.destinations.placeholders, host)
}

// IsForge reports whether a host serves repositories.
func IsForge(host string) bool { return table.destinations.forges.Get(host) }

// underDomain returns what domains has for host, or for the nearest domain above it.
func underDomain[V comparable](domains frozen.Map[V], host string) (found V) {
	for none, more := found, true; more && found == none; _, host, more = strings.Cut(host, ".") {
		found = domains.Get(host)
	}
	return found
}

// isNumber knows the spellings of an IP address as one number, such as 3405803783 and 0xCB007107.
func isNumber(host string) bool {
	if !startsWithDigit(host) {
		return false
	}
	n, err := strconv.ParseUint(host, 0, 32)
	return err == nil && n >= 1<<24
}

// Suspect says what kind of nameless place an address or a host is, such as "tunnel", or returns "".
func Suspect(address string) string {
	host := HostOf(address)
	if IsIP(host) || isNumber(host) {
		if Internal(host) || table.destinations.resolvers.Get(host) {
			return ""
		}
		return "bare public IP address"
	}
	const enough = 6 // bytes of a host's end, to spare nearly all hosts the list
	if strings.Contains(table.destinations.webhooks, host[max(len(host)-enough, 0):]+"/") {
		for prefix := range strings.FieldsSeq(table.destinations.webhooks) {
			if _, whose, found := strings.Cut(address, prefix); found && isFixed(whose) && strings.HasSuffix("."+host, "."+HostOf(prefix)) {
				return "fixed chat webhook"
			}
		}
	}
	return underDomain(table.destinations.suspect, host)
}

// isFixed reports whether a path starts with a name that is written out, and not left for the user to fill in.
func isFixed(path string) bool {
	name, _, _ := strings.Cut(path, "/")
	return strings.ContainsAny(name, "0123456789") && !value.HasHole(name) && !strings.ContainsAny(name, "$<{") || len(name) > 0 &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-") == "" && !strings.Contains(name, "your") && !strings.Contains(name, "xxx")
}

// StandardInstaller reports whether an address is exactly that of a standard toolchain's installer.
func StandardInstaller(address string) bool {
	rest, secure := strings.CutPrefix(address, "https://")
	secure = secure || table.destinations.schemeless.Get(address)
	parts := strings.Split(strings.TrimSuffix(rest, "/"), "/")
	for i, part := range parts {
		if digits := strings.TrimPrefix(part, "v"); strings.Count(digits, ".") == 2 && strings.Trim(digits, ".0123456789") == "" {
			parts[i] = "{tag}"
		}
	}
	return secure && table.destinations.installers.Get(strings.Join(parts, "/"))
}
