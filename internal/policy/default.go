package policy

import (
	"fmt"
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
	findLost(config)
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

// findLost fails on a line that was meant to name the policy, and is misspelt or was added below a
// table: the user would have no policy, and no word of it. Other faults are for those who read the tables.
func findLost(config data.Form) {
	for _, key := range config.Keys() {
		var tables []data.Form
		switch kind := config.Kind(key); {
		case key == "policy":
		case kind == data.String:
			config.Fail(key, fmt.Sprintf("unknown key %.40q", key), "the only text at the top is the policy: policy = \"NAME\"")
		case kind == data.Map:
			tables = append(tables, config.Table(key))
		case kind == data.List:
			tables = config.Tables(key)
		}
		for _, table := range tables {
			if table.Has("policy") {
				table.Fail("policy", "policy stands inside a table", "move the line above the first heading")
			}
		}
	}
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
