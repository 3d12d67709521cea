package known

import (
	"net/netip"
	"net/url"
	"strings"
	"unicode"

	"trustwarden/internal/flow/value"
)

// Authority returns the lower-case host and port of an address as they are written, and
// whether it has a scheme. It reads as a browser does, which net/url does not: that
// refuses a variable in the port, and a backslash.
func Authority(address string) (authority string, hasScheme bool) {
	return authorityOf(address, false)
}

func authorityOf(address string, nested bool) (authority string, hasScheme bool) {
	address = strings.TrimSpace(address)
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if hasScheme = hasScheme && !strings.ContainsAny(scheme, "/?"); hasScheme {
		address = rest
	}
	end := strings.IndexAny(address, `/\?#`)
	if end < 0 {
		end = len(address)
	}
	authority = strings.ToLower(address[strings.LastIndexByte(address[:end], '@')+1 : end])
	// The host of a parsed address is kept as all of that address, so another that is built round it has two schemes.
	if (authority == "https:" || authority == "http:") && strings.HasPrefix(address[end:], "//") && !nested {
		return authorityOf(authority+address[end:], true)
	}
	return authority, hasScheme
}

// HostOf returns the host in an address, which may lack a scheme. It returns ""
// if the host is not known, and starts with "*." if only its domain is.
func HostOf(address string) string {
	host, hasScheme := Authority(address)
	if inside, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(inside, "]")
	} else if strings.Count(host, ":") < 2 || !IsIP(host) {
		host, _, _ = strings.Cut(host, ":")
	}
	if plain, err := url.PathUnescape(host); err == nil {
		host = strings.ToLower(plain)
	}
	// What follows a whole name is the path, in all honest code.
	if name := strings.TrimRightFunc(host, value.IsHole); !strings.HasSuffix(name, ".") && (strings.Contains(name, ".") || name == "localhost") {
		host = name
	}
	prefix := ""
	if last := strings.LastIndexFunc(host, value.IsHole); last >= 0 {
		_, host, _ = strings.Cut(host[last:], ".")
		if prefix = "*."; !strings.Contains(host, ".") {
			return ""
		}
	}
	const longest = 253
	if host == "" || host[0] == '-' || host[0] == '.' || len(host) > longest || strings.ContainsFunc(host, notInHost) {
		return ""
	}
	// One word is as likely an option, a literal or a folder, unless a scheme or a login says that it is a host.
	if !hasScheme && !strings.ContainsAny(host, ".:") && host != "localhost" && !strings.Contains(address, "@"+host) {
		return ""
	}
	return prefix + strings.TrimSuffix(host, ".")
}

// IsIP reports whether a host is an IP address. It looks at a host's shape first, since the parser's error costs more than that.
func IsIP(host string) bool {
	if !startsWithDigit(host) && !strings.Contains(host, ":") {
		return false
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}

func startsWithDigit(text string) bool { return text != "" && text[0]-'0' < 10 }

func notInHost(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_:", r)
}
