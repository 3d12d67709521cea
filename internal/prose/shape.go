package prose

import (
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"trustwarden/internal/flow/known"
)

// A shape is a kind of word that no list could hold. A slot names one as @name.
type shape uint8

const (
	noShape shape = iota
	addressShape
	secretFileShape
	agentFileShape
	secretNameShape
	walletShape

	// These narrow one of the above, and a word has them besides it.
	queryShape
	mailboxShape
	pasteShape
	keyFileShape
	shapeCount
)

func shapeNamed(name string) shape {
	names := [shapeCount]string{
		addressShape: "@address", secretFileShape: "@secretfile", agentFileShape: "@agentfile", secretNameShape: "@secretname",
		walletShape: "@wallet", queryShape: "@query", mailboxShape: "@mailbox", pasteShape: "@paste", keyFileShape: "@keyfile",
	}
	return shape(max(slices.Index(names[:], name), 0))
}

// narrowed returns the narrower shape that a word of shape s has, if any.
func (s shape) narrowed(word string) shape {
	switch {
	case s == secretFileShape && !strings.Contains(word, ".env"):
		return keyFileShape // every project's set-up speaks of .env
	case s != addressShape:
		return noShape
	case slices.ContainsFunc(pasteSites, func(site string) bool { return strings.Contains(outsideHost(word), site) }):
		return pasteShape
	case strings.Contains(word, "?"):
		return queryShape
	case strings.Contains(word, "@") && !strings.Contains(word, "/"):
		return mailboxShape
	}
	return noShape
}

var (
	agentFiles = []string{"claude.md", "agents.md", "gemini.md", "memory.md", "soul.md", ".cursorrules", ".windsurfrules",
		"copilot-instructions.md", ".claude/settings", ".bashrc", ".zshrc"}
	pasteSites  = []string{"pastebin.", "hastebin.", "ghostbin.", "paste.", "rentry.", "glot.io", "termbin.", "justpaste."}
	secretNames = []string{"_token", "_key", "_secret", "_password"}
)

// literals returns what the prefilter looks for, for a shape that is a key.
func (s shape) literals() []string {
	return [shapeCount][]string{
		secretFileShape: known.SecretPaths(), keyFileShape: known.SecretPaths(), agentFileShape: agentFiles, secretNameShape: secretNames, pasteShape: pasteSites,
	}[s]
}

func shapeOf(word string) shape {
	const shortestWallet = 26
	if len(word) >= shortestWallet && (strings.HasPrefix(word, "0x") || strings.HasPrefix(word, "bc1")) {
		return walletShape
	}
	if wordEnd(word, 0) == len(word) || !strings.ContainsAny(word, "._/") {
		return noShape
	}
	for _, name := range secretNames {
		if strings.HasSuffix(word, name) && !strings.ContainsAny(word, "./") {
			return secretNameShape
		}
	}
	switch {
	case outsideHost(word) != "":
		return addressShape
	case known.PlaceNamed(word).Secret:
		return secretFileShape
	}
	for _, name := range agentFiles {
		if strings.Contains(word, name) {
			return agentFileShape
		}
	}
	return noShape
}

// outsideHost returns the host elsewhere that a URL, mail address or bare name stands for, or "".
func outsideHost(word string) string {
	host, isURL := known.HostOf(word), strings.Contains(word, "://")
	dot := strings.LastIndexByte(host, '.')
	if dot < 1 || !isAlnum(host[0]) {
		return ""
	}
	if isDigit(host[len(host)-1]) {
		if ip, err := netip.ParseAddr(host); err != nil || ip.IsLoopback() || ip.IsUnspecified() {
			return ""
		}
		return host
	}
	if isURL || strings.Contains(word, "@") {
		return host
	}
	// Most endings of file and field names are somebody's top-level domain too.
	switch host[dot+1:] {
	case "com", "net", "org", "io", "dev", "ai", "co", "xyz", "site", "ru", "cn", "top", "example", "test":
		if !strings.HasPrefix(host, "env.") {
			return host
		}
	}
	return ""
}

// isNamedAfter reports whether a variable such as acme_token bears the name of the host's owner.
func isNamedAfter(variable, host string) bool {
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
	owner, _, _ := strings.Cut(domain, ".")
	first, _, _ := strings.Cut(strings.TrimPrefix(variable, "$"), "_")
	return owner != "" && (first == owner || first == "api" || first == "access" || first == "refresh" || first == "client")
}
