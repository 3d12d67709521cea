package surface

import (
	"strings"

	"trustwarden/internal/flow/known"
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

// isLocal also takes in a name of one label, and the short forms of the loopback address.
func isLocal(host string) bool {
	return known.Internal(host) || host != "" && !strings.ContainsAny(host, ".:") ||
		strings.HasPrefix(host, "127.") && strings.Trim(host, "0123456789.") == ""
}
