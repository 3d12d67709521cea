// Package references holds the dated facts that trustwarden works from, as
// embedded TOML: scanners, host controls, credential owners and policies.
package references

import (
	"embed"
	"fmt"
)

//go:embed *.toml policies/*.toml
var files embed.FS

// Read returns a reference, such as "hosts.toml": the built-in one, or the user's
// refreshed copy. Each has a format "version" and the date on which it was "checked".
func Read(name string) ([]byte, error) {
	data, err := files.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("no reference named %q: %w", name, err)
	}
	if newer, ok := refreshed(name, data); ok {
		return newer, nil
	}
	return data, nil
}

// BuiltIn returns a reference as it was released, whatever the user has refreshed.
func BuiltIn(name string) ([]byte, error) { return files.ReadFile(name) }
