// Package home is trustwarden on the user's machine: its version, careful reads
// and writes of one file, and the only places that it writes to unasked. Those are
// its own folders under the user's home, and scratch; none is created until written.
package home

import (
	"os"
	"path/filepath"
	"runtime"

	"trustwarden/internal/problem"
)

const name = "trustwarden"

// Config returns the path of elem in the folder of the user's settings.
func Config(elem ...string) (string, error) {
	return place("XDG_CONFIG_HOME", ".config", "AppData", "", elem)
}

// Cache returns the path of elem in the folder of what can be made again.
func Cache(elem ...string) (string, error) {
	return place("XDG_CACHE_HOME", ".cache", "LocalAppData", "cache", elem)
}

// State returns the path of elem in the folder of records and the last report.
func State(elem ...string) (string, error) {
	return place("XDG_STATE_HOME", ".local/state", "LocalAppData", "state", elem)
}

// place takes only absolute paths from the environment: a relative one would
// resolve inside whichever candidate is the working directory.
func place(xdg, underHome, windows, underWindows string, elem []string) (string, error) {
	rest := filepath.Join(elem...)
	if dir := os.Getenv(xdg); filepath.IsAbs(dir) {
		return filepath.Join(dir, name, rest), nil
	}
	if dir := os.Getenv(windows); runtime.GOOS == "windows" && filepath.IsAbs(dir) {
		return filepath.Join(dir, name, underWindows, rest), nil
	}
	if dir, err := os.UserHomeDir(); err == nil && filepath.IsAbs(dir) {
		return filepath.Join(dir, underHome, name, rest), nil
	}
	return "", problem.New(problem.Unfinished, "cannot find your home folder").WithHint("set HOME or %s", xdg)
}
