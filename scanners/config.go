package scanners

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
	dirMark    = "{dir}"    // the staged copy
	reportMark = "{report}" // the file to write; without it, standard output is read
)

// userConfig is the user's settings.
type userConfig struct {
	Scanners []userScanner
}

// A userScanner is a program of the user's that writes SARIF.
type userScanner struct {
	Name    string
	Command []string
	Kinds   []string // it is a second reader for these
	Reads   []string // patterns for the names of the files that it is known to read
	Markers []string // what starts its ignore comments
	Env     map[string]string
}

// loadConfig reads the user's config.toml: nothing in a candidate or the working folder
// is ever configuration. Having none is no error. No scanner may take a name in taken.
func loadConfig(taken []string) (userConfig, error) {
	file, err := home.Config("config.toml")
	if err != nil {
		return userConfig{}, nil //nolint:nilerr // without a home there is no file
	}
	text, err := home.ReadRegular(file, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return userConfig{}, nil
	}
	if err != nil {
		return userConfig{}, problem.New(problem.Misuse, "%w", err).WithHint("mend or remove the file")
	}
	c, err := parseConfig(text, taken)
	if err != nil {
		return userConfig{}, problem.New(problem.Misuse, "%s:%w", file, err).WithHint("mend that line; docs/scanners.md has an example")
	}
	return c, nil
}

func faultAt(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", max(line, 1), fmt.Sprintf(format, args...))
}

func parseConfig(text string, taken []string) (userConfig, error) {
	doc, err := data.Parse(data.TOML, data.DecodeForm(text))
	if bad, ok := errors.AsType[*data.Error](err); ok {
		return userConfig{}, faultAt(bad.Line, "the file %s", bad.Reason)
	}
	if err := onlyKeys(doc.Root, "version", "scanner"); err != nil {
		return userConfig{}, err
	}
	if version := doc.Root.Field("version"); version.Value.Kind() != data.Number || version.Value.Text() != "1" {
		return userConfig{}, faultAt(version.Line, "this trustwarden reads only a file that says version = 1")
	}
	tables := doc.Root.Field("scanner")
	if kind := tables.Value.Kind(); kind != data.Absent && kind != data.List {
		return userConfig{}, faultAt(tables.Line, "write [[scanner]], with two brackets")
	}
	var c userConfig
	for _, table := range tables.Value.Items() {
		s, err := parseScanner(table)
		if err != nil {
			return userConfig{}, err
		}
		if slices.Contains(taken, s.Name) {
			return userConfig{}, faultAt(table.Field("name").Line, "the name %q is taken", s.Name)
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

func parseScanner(table *data.Node) (userScanner, error) {
	if err := onlyKeys(table, "name", "command", "kinds", "reads", "ignore_markers", "env"); err != nil {
		return userScanner{}, err
	}
	s := userScanner{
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
		{"command", isList("command") && len(s.Command) > 1 && strings.Contains(strings.Join(s.Command[1:], " "), dirMark), "be a list of words, one of them with " + dirMark},
		{"command", len(s.Command) > 0 && (filepath.IsAbs(s.Command[0]) || filepath.Base(s.Command[0]) == s.Command[0]), "start with a program's name or its absolute path"},
		{"kinds", len(s.Kinds) > 0 && !slices.ContainsFunc(s.Kinds, func(k string) bool { return !slices.Contains(kinds, k) }), "list some of " + strings.Join(kinds, ", ")},
		{"reads", isList("reads") && !slices.ContainsFunc(s.Reads, badPattern), `be a list of patterns for file names, such as "*.py"`},
		{"ignore_markers", isList("ignore_markers"), "be a list of strings"},
		{"env", table.Get("env") == nil || table.Get("env").Kind() == data.Map && len(table.Get("env").Fields()) == len(s.Env), "be a table of strings"},
	} {
		if !check.ok {
			return userScanner{}, faultAt(max(table.Field(check.key).Line, table.Line()), "%s must %s", check.key, check.must)
		}
	}
	return s, nil
}

func badPattern(pattern string) bool {
	_, err := path.Match(pattern, "")
	return err != nil || strings.Contains(pattern, "/")
}
