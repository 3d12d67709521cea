package host

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
)

// A State is where one user's Claude Code files are. They are never written. One
// that does not exist reads as empty; one that cannot be understood is an error.
type State struct {
	Dir     string   // ~/.claude
	Plugins string   // ~/.claude/plugins
	Seeds   []string // read-only copies of Plugins, as container images have
}

// Locate finds the user's state as Claude Code does.
func Locate() (State, error) {
	m, err := Here(".")
	if err != nil && m.Getenv("CLAUDE_CONFIG_DIR") == "" {
		return State{}, problem.New(problem.Unfinished, "cannot find Claude Code's folder").WithHint("set HOME or CLAUDE_CONFIG_DIR")
	}
	return m.claude(), nil
}

// claude returns where Claude Code's files are on m.
func (m Machine) claude() State {
	dir := filepath.Clean(m.dir("CLAUDE_CONFIG_DIR", ".claude"))
	return State{
		Dir:     dir,
		Plugins: cmp.Or(m.Getenv("CLAUDE_CODE_PLUGIN_CACHE_DIR"), filepath.Join(dir, "plugins")),
		Seeds:   filepath.SplitList(m.Getenv("CLAUDE_CODE_PLUGIN_SEED_DIR")),
	}
}

// settings returns the user's settings.json, or nil if there is none.
func (s State) settings() (*data.Node, error) { return load(filepath.Join(s.Dir, "settings.json")) }

// claudePlugins lists those of the user and of this project. Another project's are for its own record to vouch for.
func claudePlugins(l *lister, p Place) {
	markets, err := l.claude().Marketplaces()
	l.gap(err)
	for _, plugin := range l.load(filepath.Join(p.Path, "installed_plugins.json")).Get("plugins").Fields() {
		name, from, _ := strings.Cut(plugin.Key, "@")
		market := Marketplace{Name: from}
		if i := slices.IndexFunc(markets, func(m Marketplace) bool { return m.Name == from }); i >= 0 {
			market = markets[i]
		}
		entry, _ := market.Entry(name)               // a plugin stays installed when its entry goes
		for _, n := range plugin.Value.OneOrMany() { // version 1 had one object for each id
			project := n.Get("projectPath").Text()
			if project != "" && !slices.ContainsFunc(l.projects(), func(dir string) bool { return Resolved(dir) == Resolved(project) }) {
				continue
			}
			c := Copy{
				Name: plugin.Key, Scope: n.Get("scope").Text(), Path: n.Get("installPath").Text(), Own: []string{".in_use", ".orphaned_at"},
				Origin: market.origin(entry), Updates: market.updates(entry),
			}
			c.Origin.Commit, c.Origin.Marketplace, c.Origin.Entry = n.Get("gitCommitSha").Text(), from, entry
			if entry.Source.Type == Relative && market.Source.Type == "directory" {
				// The host makes a copy and notes a commit, but loads the folder itself.
				c.Path, c.Origin.Commit = filepath.Join(market.Root, entry.Source.Path), ""
			}
			if !filepath.IsAbs(c.Path) {
				c.Fault = "the host does not say where it is installed"
			}
			l.add(p, c)
		}
	}
}

// isAbsent allows for a file lying where a folder on the way would.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func load(path string) (*data.Node, error) {
	text, err := home.ReadRegular(path, tree.MaxParsed)
	if isAbsent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, unreadable(path, err)
	}
	if text = data.Decode(text); strings.TrimSpace(text) == "" {
		return nil, nil
	}
	doc, err := data.Parse(cmp.Or(data.FormatOf(path), data.JSON), text)
	switch {
	case err != nil:
		return nil, unreadable(path, fmt.Errorf("it %w", err))
	case doc.Root != nil && doc.Root.Kind() != data.Map:
		return nil, unreadable(path, errors.New("it is not an object"))
	}
	return doc.Root, nil
}

func unreadable(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return problem.New(problem.Unfinished, "cannot read %s: %w", path, err).WithHint("a host keeps this file; see whether the host can read it")
}
