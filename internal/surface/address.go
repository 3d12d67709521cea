package surface

import (
	"net/netip"
	"strings"
)

// fillDefaults replaces ${VAR:-default} and ${user_config.KEY} by their defaults,
// by which an address that the user can override is judged.
func fillDefaults(text string, options map[string]string) string {
	const longest = 8 << 10 // past it variables stay, so the host counts as one that the user supplies
	var filled strings.Builder
	for filled.Len() < longest {
		before, after, _ := strings.Cut(text, "${")
		variable, rest, closed := strings.Cut(after, "}")
		if !closed {
			break
		}
		value := "${" + variable + "}"
		if _, fallback, ok := strings.Cut(variable, ":-"); ok {
			value = fallback
		} else if key, ok := strings.CutPrefix(variable, "user_config."); ok && options[key] != "" {
			value = options[key]
		}
		filled.WriteString(before + value)
		text = rest
	}
	return filled.String() + text
}

// isLocal reports whether host is this machine or on a private network.
func isLocal(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		addr = addr.Unmap()
		return addr.IsLoopback() || addr.IsPrivate() || addr.IsLinkLocalUnicast() || addr.IsUnspecified()
	}
	dot := strings.LastIndexByte(host, '.')
	return host != "" && (dot < 0 || oneOf(host[dot:], ".localhost", ".local", ".internal", ".lan") ||
		strings.HasPrefix(host, "127.") && strings.Trim(host, "0123456789.") == "")
}
