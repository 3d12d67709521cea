// Package known answers questions from the built-in references: what a program
// or a library call does, what a path holds, and who owns a credential. They
// are compiled into tables_gen.go, so run go generate after changing one.
package known

import (
	"strings"

	"trustwarden/internal/flow/known/frozen"
)

type set = frozen.Map[bool]

// The tables are the references, arranged for looking things up.
type tables struct {
	libraries    libraries
	destinations destinations

	localModules, webModules, cuts set
	effects, sdks, unimported      frozen.Map[string]

	programs                               []Program // the first is any that is unknown
	subcommands                            frozen.Map[string]
	programsByName                         frozen.Map[int]
	patterns                               frozen.Map[[]Pattern] // by program
	wildPatterns                           []Pattern             // whose program has a wildcard
	runnable, preloading, indexSettings    string
	activating, plainPrefixes              set
	loginOptions, setupCommands, toolchain set
	notable                                set
	redirecting                            []string

	places               []placePattern
	placesByPart         frozen.Map[[]int] // those that need this part in a path
	wildPlaces           []int             // those with a wildcard in every part
	secretPaths          []string
	keyFiles             []string
	toolFolders          []string
	precious, stockHomes set

	secret, harmless, generic, plainKey, describing set
	agents, compatible, compatibleWith              set
	vaults, region                                  string
	exchanged, passes                               []string
	aliases, ownersByName                           frozen.Map[string]
	owners                                          frozen.Map[ownerHosts]
}

// glob reports whether text matches pattern, in which * stands for any text.
func glob(pattern, text string) bool {
	if pattern != "" && pattern[0] != '*' && (text == "" || text[0] != pattern[0]) {
		return false // as most do, and cheaply
	}
	head, rest, wild := strings.Cut(pattern, "*")
	if !wild {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, head)
	for ok {
		var part string
		if part, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}
