package flow

import (
	"net/netip"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/known"
)

// isAddress reports whether text starts as a web address does.
func isAddress(text string) bool {
	scheme, _, found := strings.Cut(text[:min(len(text), 12)], "://")
	return found && scheme != "file" && !strings.ContainsAny(scheme, " \n")
}

// looksLikeHost reports whether a bare word could be nothing but a host's name or number.
func looksLikeHost(word string) bool {
	host := known.HostOf(word)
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
