package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// isAddress reports whether text starts as a web address does.
func isAddress(text string) bool {
	scheme, _, found := strings.Cut(text[:min(len(text), 12)], "://")
	return found && scheme != "file" && !strings.ContainsAny(scheme, " \n")
}

// looksLikeHost reports whether a bare word could be nothing but a host's name or number.
func looksLikeHost(word string) bool {
	host := known.HostOf(word)
	if known.IsIP(host) || host == "localhost" || isAddress(word) {
		return true
	}
	dot := strings.LastIndexByte(host, '.')
	if dot <= 0 {
		return false
	}
	// Most top-level domains are file extensions too, so only the usual ones count.
	return match.Among(host[dot+1:], "com net org io dev ai co xyz cloud test example invalid internal local ru cn top")
}

// namesSocketFile reports whether a connection, or if it is not raw a request, is to a file of this machine.
func namesSocketFile(c *call, raw bool) bool {
	to := c.arg(0)
	if len(to.Objs) == 0 {
		isOther := func(text string) bool { return !strings.HasSuffix(text, ".sock") || isAddress(text) }
		return raw && len(to.Texts) > 0 && (len(to.Texts) == 1 && to.Is("unix") || !slices.ContainsFunc(to.Texts, isOther))
	}
	// Where the file is absent Node falls back on a host or a port, so the options must be known to have neither.
	options := to.Objs[0]
	return len(to.Objs) == 1 && len(to.Texts) == 0 && options.Rest == nil && (raw && options.Get("path") != nil || options.Get("socketPath") != nil) &&
		c.option("host", "hostname", "port", "url", "baseURL") == value.Null
}
