package host

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	return m.Claude(), nil
}

// Claude returns where Claude Code's files are on m.
func (m Machine) Claude() State {
	dir := filepath.Clean(m.dir("CLAUDE_CONFIG_DIR", ".claude"))
	return State{
		Dir:     dir,
		Plugins: cmp.Or(m.Getenv("CLAUDE_CODE_PLUGIN_CACHE_DIR"), filepath.Join(dir, "plugins")),
		Seeds:   filepath.SplitList(m.Getenv("CLAUDE_CODE_PLUGIN_SEED_DIR")),
	}
}

// Settings returns the user's settings.json, or nil if there is none.
func (s State) Settings() (*data.Node, error) { return load(filepath.Join(s.Dir, "settings.json")) }

// A Copy is one installed copy of a plugin.
type Copy struct {
	ID      string // plugin@marketplace
	Scope   string // user, project, local or managed
	Project string // the folder that a project or local install belongs to
	Dir     string // the installed copy
	Version string // a label, and no proof of a commit
	SHA     string // the commit that Claude Code recorded, or ""
	Auto    bool   // it came in as another plugin's dependency
}

// Installed returns the installed plugins, sorted by id.
func (s State) Installed() ([]Copy, error) {
	root, err := load(filepath.Join(s.Plugins, "installed_plugins.json"))
	var installs []Copy
	for _, plugin := range root.Get("plugins").Fields() {
		for _, n := range plugin.Value.OneOrMany() { // version 1 had one object for each id
			installs = append(installs, Copy{
				ID: plugin.Key, Scope: cmp.Or(n.Get("scope").Text(), "user"), Project: n.Get("projectPath").Text(),
				Dir: n.Get("installPath").Text(), Version: n.Get("version").Text(),
				SHA: n.Get("gitCommitSha").Text(), Auto: n.Get("auto").True(),
			})
		}
	}
	slices.SortStableFunc(installs, func(a, b Copy) int { return strings.Compare(a.ID, b.ID) })
	return installs, err
}

// A Skill is a folder of the user's skills.
type Skill struct {
	Name string
	Dir  string // may be a link
	// Plugin says that it has a manifest, and so loads with its hooks and servers.
	Plugin bool
}

// Skills returns the user's skills, sorted by name.
func (s State) Skills() ([]Skill, error) {
	dir := filepath.Join(s.Dir, "skills")
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(dir, err)
	}
	var skills []Skill
	for _, e := range entries {
		skill := Skill{Name: e.Name(), Dir: filepath.Join(dir, e.Name())}
		skill.Plugin = exists(filepath.Join(skill.Dir, ".claude-plugin", "plugin.json"))
		if skill.Plugin || exists(filepath.Join(skill.Dir, "SKILL.md")) {
			skills = append(skills, skill)
		}
	}
	return skills, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func load(path string) (*data.Node, error) {
	text, err := home.ReadRegular(path, tree.MaxParsed)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, unreadable(path, err)
	}
	doc, err := data.Parse(data.JSON, strings.TrimPrefix(text, "\ufeff"))
	if err != nil {
		return nil, unreadable(path, err)
	}
	return doc.Root, nil
}

func unreadable(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return problem.New(problem.Unfinished, "cannot read %s: %w", path, err).WithHint("Claude Code keeps this file; see whether claude plugin list can read it")
}
