package record

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"trustwarden/internal/engine"
	"trustwarden/internal/files/secret"
	"trustwarden/vet"
)

// A file or folder whose name holds a secret is recorded under an alias. That is
// a digest of the name, so that it can still be told from every other.
func alias(name string) string {
	return fmt.Sprintf("%s%.16x", secret.Blank, sha256.Sum256([]byte(name)))
}

// aliased replaces the parts of path that are secret, and any that would pass for an alias.
func aliased(path string, isSecret func(name string) bool) string {
	parts := strings.Split(path, "/")
	for i, name := range parts {
		if strings.HasPrefix(name, secret.Blank) || isSecret(name) {
			parts[i] = alias(name)
		}
	}
	return strings.Join(parts, "/")
}

// recordedPaths returns what each of the paths of r's candidate is recorded as.
func recordedPaths(r *vet.Report, paths []string) []string {
	recorded := make([]string, len(paths))
	for i, shown := range engine.Conceal(r, paths) {
		recorded[i] = aliased(paths[i], func(name string) bool { return shown != paths[i] && !strings.Contains(shown, name) })
	}
	return recorded
}

// Paths returns a function that gives an installed file's path as f would have it.
func (f *File) Paths() func(path string) string {
	aliases := map[string]bool{}
	for _, e := range f.Entries {
		for path := range e.Files {
			for name := range strings.SplitSeq(path, "/") {
				if strings.HasPrefix(name, secret.Blank) {
					aliases[name] = true
				}
			}
		}
	}
	return func(path string) string {
		return aliased(path, func(name string) bool { return len(aliases) > 0 && aliases[alias(name)] })
	}
}
