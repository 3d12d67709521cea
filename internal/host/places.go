package host

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"trustwarden/internal/problem"
)

// The scopes of an install.
const (
	User    = "user"
	Project = "project"
	Local   = "local" // the user's own, for one project
	Managed = "managed"
)

// A Machine is all that decides where hosts keep their installs.
type Machine struct {
	OS      string // as runtime.GOOS
	Home    string
	Project string // the absolute folder that a host would be started in
	Getenv  func(name string) string
	Root    string // what a Unix system's folders lie below; "" but in tests
}

// Here returns this machine, as a host started in the folder project would see it.
func Here(project string) (Machine, error) {
	m := Machine{OS: runtime.GOOS, Getenv: os.Getenv}
	var err error
	if m.Home, err = os.UserHomeDir(); err != nil {
		return m, problem.New(problem.Unfinished, "cannot find your home folder").WithHint("set HOME")
	}
	m.Project, err = filepath.Abs(project)
	return m, err
}

// A Place is a file in which a host declares servers, or a folder of its skills or plugins.
type Place struct {
	Host  string
	Holds Kind // OfServers, OfSkills or OfPlugin
	Scope string
	Path  string   // a part of it may be "*"
	Keys  []string // that lead to the servers
	// Borrowed says that the place is another host's, or nobody's, and this one reads it too.
	Borrowed bool

	list func(*lister, Place) // nil for servers and skills, which all hosts keep alike
}

func serversIn(scope, file string, keys ...string) Place {
	return Place{Holds: OfServers, Scope: scope, Path: file, Keys: keys}
}

func skillsIn(scope, dir string) Place { return Place{Holds: OfSkills, Scope: scope, Path: dir} }

func pluginsIn(scope, dir string, list func(*lister, Place)) Place {
	return Place{Holds: OfPlugin, Scope: scope, Path: dir, list: list}
}

// borrowedSkills returns the user's and the project's skills in each of folders, such as ".agents".
func borrowedSkills(m Machine, folders ...string) (places []Place) {
	for _, folder := range folders {
		places = append(places, skillsIn(User, m.Home+"/"+folder+"/skills").borrowed(), skillsIn(Project, folder+"/skills").borrowed())
	}
	return places
}

func (p Place) borrowed() Place {
	p.Borrowed = true
	return p
}

// dir returns the folder that a variable names, or else the one below the home folder.
func (m Machine) dir(variable, below string) string {
	return cmp.Or(strings.TrimSpace(m.Getenv(variable)), m.Home+"/"+below)
}

// apps returns where desktop programs keep their settings.
func (m Machine) apps() string {
	switch m.OS {
	case "darwin":
		return m.Home + "/Library/Application Support"
	case "windows":
		return m.dir("APPDATA", "AppData/Roaming")
	}
	return m.dir("XDG_CONFIG_HOME", ".config")
}

// system returns an administrator's folder, given its name on Linux, on macOS and on Windows.
func (m Machine) system(linux, mac, windows string) string {
	switch m.OS {
	case "darwin":
		return m.Root + "/Library/Application Support/" + mac
	case "windows":
		return cmp.Or(m.Getenv("ProgramData"), `C:\ProgramData`) + "/" + windows
	}
	return m.Root + "/etc/" + linux
}

// Places returns where the host of that name keeps installs, or every host for "". Paths are
// absolute. A project's are those of m.Project and of each folder above it in its repository.
func (m Machine) Places(name string) (places []Place) {
	projects := m.projects()
	for _, p := range m.written(name) {
		if p.Scope != Project {
			p.Path, _ = filepath.Abs(p.Path) // it fails only without a working folder, and then the project did
			places = append(places, p)
			continue
		}
		for _, dir := range projects {
			inProject := p
			inProject.Path = filepath.Join(dir, p.Path)
			places = append(places, inProject)
		}
	}
	return places
}

// written returns places as the hosts' files give them: a project's relative to it, and borrowed ones last.
func (m Machine) written(name string) []Place {
	var own, borrowed []Place
	for _, h := range all() {
		for _, p := range h.places(m) {
			switch p.Host = h.Name; {
			case p.Path == "" || name != "" && name != h.Name:
			case p.Borrowed:
				borrowed = append(borrowed, p)
			default:
				own = append(own, p)
			}
		}
	}
	return append(own, borrowed...)
}

func (m Machine) projects() (dirs []string) {
	for dir := m.Project; dir != m.Home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if dirs = append(dirs, dir); exists(filepath.Join(dir, ".git")) {
			return dirs
		}
	}
	return []string{m.Project}
}

// Finder returns a function that reports whether a clean, absolute path is a host's file of servers or lies in its
// folder of skills or plugins. It goes by spelling alone, ignores case, and takes any folder for a project. The place's
// Path is the part of path that matched. Some files of servers hold the host's other settings too.
func (m Machine) Finder() func(path string) (Place, bool) {
	m.Project = m.Home // or its repository would be looked for
	places := m.written("")
	// The home folder would pass for a project too.
	slices.SortStableFunc(places, func(a, b Place) int { return strings.Compare(b.Scope, a.Scope) })
	return func(path string) (Place, bool) {
		folded := strings.ToLower(path)
		for _, p := range places {
			if !strings.Contains(folded, strings.ToLower(filepath.Base(p.Path))) {
				continue
			}
			if found, rest, ok := cutPattern(path, p.Path); ok && (rest == 0 || p.Holds != OfServers) {
				p.Path = found
				return p, true
			}
		}
		return Place{}, false
	}
}

// cutPattern returns path up to the end of the parts that match pattern, and how many parts are left.
// An absolute pattern starts with an empty part or a drive, and so matches only at the start.
// There a part that the shell would fill in, as in ~/.{claude,codex}/skills, may be any host's folder.
func cutPattern(path, pattern string) (found string, rest int, ok bool) {
	have, want := strings.Split(filepath.ToSlash(path), "/"), strings.Split(filepath.ToSlash(filepath.Clean(pattern)), "/")
	absolute := filepath.IsAbs(pattern)
	same := func(h, w string) bool {
		return w == "*" || strings.EqualFold(h, w) || absolute && strings.HasPrefix(w, ".") && strings.Contains(h, "{")
	}
	for end := len(want); end <= len(have); end++ {
		if slices.EqualFunc(have[end-len(want):end], want, same) {
			return filepath.FromSlash(strings.Join(have[:end], "/")), len(have) - end, true
		}
	}
	return "", 0, false
}

// Resolved follows the links in as much of path as exists, and one that leads to a file yet to be made.
func Resolved(path string) string {
	const maxLinks = 16
	rest := ""
	for links := 0; ; {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(target, rest)
		}
		dir, name := filepath.Split(strings.TrimRight(path, `/\`))
		switch target, err := os.Readlink(path); {
		case dir == "":
			return filepath.Join(path, rest)
		case err != nil || links == maxLinks:
			path, rest = dir, filepath.Join(name, rest)
		case filepath.IsAbs(target):
			path, links = target, links+1
		default:
			path, links = dir+target, links+1
		}
	}
}
