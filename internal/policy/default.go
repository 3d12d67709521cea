package policy

import (
	"os"
	"path/filepath"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
)

// Default returns the policy that the user's config.toml names, as [Load] takes it, or "".
// A path there starts from that file's folder and never from the working one, which may be a candidate's.
func Default() (string, error) {
	file, text, err := home.ReadConfig()
	if file == "" {
		return "", err
	}
	config := data.ParseForm(file, text, 1)
	if !config.Has("policy") {
		return "", config.Err()
	}
	config.Need("policy")
	name := config.Text("policy", "")
	if config.Err() != nil || IsBuiltIn(name) {
		return name, config.Err()
	}
	from := filepath.Dir(file)
	if below, ok := strings.CutPrefix(filepath.ToSlash(name), "~/"); ok {
		from, _ = os.UserHomeDir() // the config was found through it
		name = below
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(from, name)
	}
	if _, err := os.Stat(name); err != nil {
		config.Fail("policy", "there is no policy at "+name, "give strict, marketplace, or a path from this file's folder")
	}
	return name, config.Err()
}

// InForce returns the policy that a command judges by: the one named, or else the
// user's default. Without either it is nil, which leaves each rule at its own severity.
func InForce(name string) (_ *Policy, err error) {
	if name == "" {
		if name, err = Default(); name == "" || err != nil {
			return nil, err
		}
	}
	return Load(name)
}
