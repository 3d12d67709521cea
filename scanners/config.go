package scanners

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
	"trustwarden/internal/surface"
)

// Stand-ins in a scanner's command.
const (
	dirMark    = "{dir}"    // the staged copy
	reportMark = "{report}" // the file to write; without it, standard output is read
)

// A userScanner is a program of the user's that writes SARIF.
type userScanner struct {
	Name    string
	Command []string
	Kinds   []string // it is a second reader for these
	Reads   []string // patterns for the names of the files that it is known to read
	Markers []string // what starts its ignore comments
	Env     map[string]string
}

// loadConfig reads the user's scanners. None may take a name in taken.
func loadConfig(taken []string) ([]userScanner, error) {
	file, text, err := home.ReadConfig()
	if file == "" {
		return nil, err
	}
	return parseConfig(file, text, taken)
}

func parseConfig(file, text string, taken []string) ([]userScanner, error) {
	form := data.ParseForm(file, text, 1)
	form.Only("version", "scanner", "reviewer", "policy")
	var list []userScanner
	for _, table := range form.Tables("scanner") {
		s := parseScanner(table, taken)
		list, taken = append(list, s), append(slices.Clip(taken), s.Name)
	}
	if form.Err() != nil {
		return nil, form.Err()
	}
	return list, nil
}

func parseScanner(t data.Form, taken []string) userScanner {
	t.Only("name", "command", "kinds", "reads", "ignore_markers", "env")
	s := userScanner{
		Name: t.Text("name", ""), Command: t.List("command"), Kinds: t.List("kinds"),
		Reads: t.List("reads"), Markers: t.List("ignore_markers"), Env: map[string]string{},
	}
	env := t.Table("env")
	for _, key := range env.Keys() {
		s.Env[key] = env.Text(key, "")
	}
	must := func(key string, ok bool, what string) {
		if !ok {
			t.Fail(key, key+" must "+what, "mend that line; docs/scanners.md has an example")
		}
	}
	kinds := surface.Kinds()
	must("name", s.Name != "" && strings.Trim(s.Name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "", "be lowercase letters, digits and hyphens")
	must("name", !slices.Contains(taken, s.Name), "be new, and "+s.Name+" is taken")
	must("command", len(s.Command) > 1 && !slices.Contains(s.Command, "") && strings.Contains(strings.Join(s.Command[1:], " "), dirMark), "be a list of words, one of them with "+dirMark)
	must("command", len(s.Command) > 0 && (filepath.IsAbs(s.Command[0]) || filepath.Base(s.Command[0]) == s.Command[0]), "start with a program's name or its absolute path")
	must("kinds", len(s.Kinds) > 0 && !slices.ContainsFunc(s.Kinds, func(k string) bool { return !slices.Contains(kinds, k) }), "list some of "+strings.Join(kinds, ", "))
	must("reads", !slices.ContainsFunc(s.Reads, badPattern), `be a list of patterns for file names, such as "*.py"`)
	must("ignore_markers", !slices.Contains(s.Markers, ""), "hold no empty text")
	return s
}

func badPattern(pattern string) bool {
	_, err := path.Match(pattern, "")
	return err != nil || pattern == "" || strings.Contains(pattern, "/")
}
