// Package config reads the user's config.toml. Nothing in a candidate or in the
// working folder is ever read as configuration.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/surface"
)

// Stand-ins in a scanner's command.
const (
	Dir    = "{dir}"    // the staged copy
	Report = "{report}" // the file to write; without it, standard output is read
)

// Config is the user's settings.
type Config struct {
	Scanners []Scanner
}

// A Scanner is a program of the user's that writes SARIF.
type Scanner struct {
	Name    string
	Command []string
	Kinds   []string // it is a second reader for these
	Reads   []string // patterns for the names of the files that it is known to read
	Markers []string // what starts its ignore comments
	Env     map[string]string
}

// Load reads the user's file. Having none is no error. No scanner of theirs may take a name in taken.
func Load(taken []string) (Config, error) {
	file, err := home.Config("config.toml")
	if err != nil {
		return Config{}, nil //nolint:nilerr // without a home there is no file
	}
	text, err := home.ReadRegular(file, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	}
	if err != nil {
		return Config{}, problem.New(problem.Misuse, "%w", err).WithHint("mend or remove the file")
	}
	c, err := parse(text, taken)
	if err != nil {
		return Config{}, problem.New(problem.Misuse, "%s:%w", file, err).WithHint("mend that line; docs/scanners.md has an example")
	}
	return c, nil
}

func faultAt(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", max(line, 1), fmt.Sprintf(format, args...))
}

func parse(text string, taken []string) (Config, error) {
	doc, err := data.Parse(data.TOML, data.DecodeForm(text))
	if bad, ok := errors.AsType[*data.Error](err); ok {
		return Config{}, faultAt(bad.Line, "the file %s", bad.Reason)
	}
	if err := onlyKeys(doc.Root, "version", "scanner"); err != nil {
		return Config{}, err
	}
	if version := doc.Root.Field("version"); version.Value.Kind() != data.Number || version.Value.Text() != "1" {
		return Config{}, faultAt(version.Line, "this trustwarden reads only a file that says version = 1")
	}
	tables := doc.Root.Field("scanner")
	if kind := tables.Value.Kind(); kind != data.Absent && kind != data.List {
		return Config{}, faultAt(tables.Line, "write [[scanner]], with two brackets")
	}
	var c Config
	for _, table := range tables.Value.Items() {
		s, err := parseScanner(table)
		if err != nil {
			return Config{}, err
		}
		if slices.Contains(taken, s.Name) {
			return Config{}, faultAt(table.Field("name").Line, "the name %q is taken", s.Name)
		}
		c.Scanners, taken = append(c.Scanners, s), append(slices.Clip(taken), s.Name)
	}
	return c, nil
}

func onlyKeys(table *data.Node, keys ...string) error {
	for _, field := range table.Fields() {
		if !slices.Contains(keys, field.Key) {
			return faultAt(field.Line, "unknown key %q; here it takes %s", field.Key, strings.Join(keys, ", "))
		}
	}
	return nil
}

func parseScanner(table *data.Node) (Scanner, error) {
	if err := onlyKeys(table, "name", "command", "kinds", "reads", "ignore_markers", "env"); err != nil {
		return Scanner{}, err
	}
	s := Scanner{
		Name: table.Get("name").Text(), Command: table.Get("command").Strings(), Kinds: table.Get("kinds").Strings(),
		Reads: table.Get("reads").Strings(), Markers: table.Get("ignore_markers").Strings(), Env: table.Get("env").StringMap(),
	}
	kinds := surface.Kinds()
	isList := func(key string) bool {
		n := table.Get(key)
		return n == nil || n.Kind() == data.List && len(n.Items()) == len(n.Strings()) && !slices.Contains(n.Strings(), "")
	}
	for _, check := range []struct {
		key  string
		ok   bool
		must string
	}{
		{"name", s.Name != "" && strings.Trim(s.Name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "", "be lowercase letters, digits and hyphens"},
		{"command", isList("command") && len(s.Command) > 1 && strings.Contains(strings.Join(s.Command[1:], " "), Dir), "be a list of words, one of them with " + Dir},
		{"command", len(s.Command) > 0 && (filepath.IsAbs(s.Command[0]) || filepath.Base(s.Command[0]) == s.Command[0]), "start with a program's name or its absolute path"},
		{"kinds", len(s.Kinds) > 0 && !slices.ContainsFunc(s.Kinds, func(k string) bool { return !slices.Contains(kinds, k) }), "list some of " + strings.Join(kinds, ", ")},
		{"reads", isList("reads") && !slices.ContainsFunc(s.Reads, badPattern), `be a list of patterns for file names, such as "*.py"`},
		{"ignore_markers", isList("ignore_markers"), "be a list of strings"},
		{"env", table.Get("env") == nil || table.Get("env").Kind() == data.Map && len(table.Get("env").Fields()) == len(s.Env), "be a table of strings"},
	} {
		if !check.ok {
			return Scanner{}, faultAt(max(table.Field(check.key).Line, table.Line()), "%s must %s", check.key, check.must)
		}
	}
	return s, nil
}

func badPattern(pattern string) bool {
	_, err := path.Match(pattern, "")
	return err != nil || strings.Contains(pattern, "/")
}
