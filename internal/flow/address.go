package flow

import (
	"net/netip"
	"strings"
	"unicode"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/value"
)

// isAddress reports whether text starts as a web address does.
func isAddress(text string) bool {
	scheme, _, found := strings.Cut(text[:min(len(text), 12)], "://")
	return found && scheme != "file" && !strings.ContainsAny(scheme, " \n")
}

// hostOf returns the host in an address, which may lack a scheme. It returns ""
// if the host is not known, and starts with "*." if only its domain is.
func hostOf(address string) string {
	address = strings.TrimSpace(address)
	scheme, rest, whole := strings.Cut(address, "://")
	if whole = whole && !strings.ContainsAny(scheme, "/?"); whole {
		address = rest
	} else if first, _, isPath := strings.Cut(address, "/"); isPath && !strings.ContainsAny(first, ".:") && first != "localhost" {
		return "" // a path, to be joined to a base that we do not know
	}
	if end := strings.IndexAny(address, `/\?#`); end >= 0 {
		address = address[:end]
	}
	host := address[strings.LastIndexByte(address, '@')+1:]
	if inside, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(inside, "]")
	} else if _, err := netip.ParseAddr(host); err != nil {
		host, _, _ = strings.Cut(host, ":")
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
	if strings.Trim(host, "0123456789") == "" && !whole || host == "" || host[0] == '-' || host[0] == '.' || len(host) > longest || strings.ContainsFunc(host, notInHost) {
		return ""
	}
	return prefix + strings.TrimSuffix(strings.ToLower(host), ".")
}

func notInHost(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_:", r)
}

// looksLikeHost reports whether a bare word could be nothing but a host's name or number.
func looksLikeHost(word string) bool {
	host := hostOf(word)
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" || isAddress(word) {
		return true
	}
	dot := strings.LastIndexByte(host, '.')
	if dot <= 0 {
		return false
	}
	// Most top-level domains are file extensions too, so only the usual ones count.
	return match.Among(host[dot+1:], "com net org io dev ai co xyz cloud test example invalid internal local ru cn top")
}
