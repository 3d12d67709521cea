package known

import (
	"strings"

	"trustwarden/internal/files/match"
)

// Effect returns the section of calls.toml that lists a name, or "".
func Effect(name string) string {
	if effect, ok := table.effects.Lookup(name); ok {
		return effect
	}
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && IsVerb(name[dot+1:]) && table.webModules.Get(name[:dot]) {
		return "request"
	}
	return ""
}

// Unimported returns what a name usually stands for in a fragment that has lost its imports.
func Unimported(name string) string {
	first, _, _ := strings.Cut(name, ".")
	if full, ok := table.unimported.Lookup(first); ok {
		return full + name[len(first):]
	}
	return name
}

// IsVerb reports whether a method is named for an HTTP verb.
func IsVerb(method string) bool {
	switch method {
	case "get", "post", "put", "patch", "delete", "head", "options":
		return true
	}
	return false
}

// SDK reports whether a name belongs to a service's own library, and which
// host that talks to unless it is told another.
func SDK(name string) (host string, ok bool) {
	for {
		if host, ok := table.sdks.Lookup(name); ok {
			return host, true
		}
		cut := match.LastOf(name, "./")
		if cut < 0 {
			return "", false
		}
		name = name[:cut]
	}
}

// LocalModule reports whether a name belongs to a module that is known to reach
// no host, except through the calls that have an Effect.
func LocalModule(name string) bool {
	if end := strings.IndexAny(name, "./("); end > 0 {
		name = name[:end]
	}
	return table.localModules.Get(name)
}

// Cuts reports whether a method or a program gives a piece of a text.
func Cuts(name string) bool { return table.cuts.Get(name) }
