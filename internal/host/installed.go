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

	"trustwarden/internal/files/data"
)

// A Copy is one installed skill, plugin or server. Its strings are untrusted, and may hold a secret.
type Copy struct {
	Name  string // a plugin's is plugin@marketplace, if it came from one
	Kind  Kind
	Scope string
	Hosts []string // that load it; the first is the one whose place it lies in
	Path  string   // its folder, or the file that it is or that declares it
	// As is the path by which a host knows to run a folder or a file that has no manifest, or "".
	As string
	// Own lists the names at the top of its folder that the host wrote there.
	Own []string

	// Server and Package are set for what is only a declaration: of a server, or of a plugin on npm.
	Server  *Server
	Package string

	Origin  Origin
	Updates string // why it can change without anybody being asked, or ""
	Fault   string // why its files cannot be found, or ""
}

// An Origin is where an installer says that a copy came from. It is no proof.
type Origin struct {
	Source, Ref, Path string
	Commit            string
	// Stated says that the copy's own files say so, which their author may have written.
	Stated bool
	// Marketplace and Entry are those of a plugin of Claude Code's.
	Marketplace string
	Entry       Entry
}

// Address returns the source with its folder, or "".
func (o Origin) Address() string {
	if o.Source == "" || o.Path == "" {
		return o.Source
	}
	return o.Source + "/" + o.Path
}

// IsDeclared reports whether c is only a declaration, and has no files.
func (c Copy) IsDeclared() bool { return c.Server != nil || c.Package != "" }

// IsOwn reports whether the host put a file in c's folder.
func (c Copy) IsOwn(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	return slices.Contains(c.Own, top)
}

// InstalledPrefix starts the ID of a [Copy].
const InstalledPrefix = "installed:"

// ID tells a copy from others of its name, and is the same on each machine.
func (c Copy) ID() string {
	return InstalledPrefix + strings.Join([]string{c.Hosts[0], c.Scope, string(c.Kind), c.Name}, "/")
}

// Installed returns what the host of that name loads, or every host for "". What several
// hosts read, directly or through links, is one copy. Each gap is a place that could not be read.
func (m Machine) Installed(name string) (copies []Copy, gaps []string) {
	l := &lister{Machine: m, docs: map[string]*data.Node{}, index: map[[3]string]int{}}
	for _, p := range m.Places(name) {
		for _, p.Path = range l.expand(p.Path) {
			switch {
			case p.list != nil:
				p.list(l, p)
			case p.Holds == OfServers:
				l.servers(p)
			default:
				l.skills(p)
			}
		}
	}
	return l.copies, l.gaps
}

type lister struct {
	Machine
	docs   map[string]*data.Node // by path, so that a bad one is one gap
	index  map[[3]string]int
	copies []Copy
	gaps   []string
}

// add enters c as found in p. It is known by where it really lies, and a declaration also by its keys.
func (l *lister) add(p Place, c Copy) {
	c.Kind, c.Scope, c.Hosts = cmp.Or(c.Kind, p.Holds), cmp.Or(c.Scope, p.Scope), []string{p.Host}
	key := [3]string{Resolved(c.Path)}
	if c.IsDeclared() || c.Fault != "" || c.Origin.Marketplace != "" {
		key[1], key[2] = strings.Join(p.Keys, "\x00"), c.Name
	}
	at, seen := l.index[key]
	if !seen {
		l.index[key], l.copies = len(l.copies), append(l.copies, c)
		return
	}
	if first := &l.copies[at]; !slices.Contains(first.Hosts, p.Host) {
		first.Hosts = append(first.Hosts, p.Host)
	}
}

func (l *lister) gap(err error) {
	if err == nil {
		return
	}
	if gap := "what else is installed: " + err.Error(); !slices.Contains(l.gaps, gap) {
		l.gaps = append(l.gaps, gap)
	}
}

// load returns nil for a file that is absent or cannot be read.
func (l *lister) load(path string) *data.Node {
	root, seen := l.docs[path]
	if !seen {
		var err error
		root, err = load(path)
		l.docs[path] = root
		l.gap(err)
	}
	return root
}

// entries returns the paths in a folder, sorted. What is no folder has none.
func (l *lister) entries(dir string) (paths []string) {
	if info, err := os.Stat(dir); isAbsent(err) || err == nil && !info.IsDir() {
		return nil
	}
	found, err := os.ReadDir(dir)
	if err != nil {
		l.gap(unreadable(dir, err))
	}
	for _, e := range found {
		paths = append(paths, filepath.Join(dir, e.Name()))
	}
	return paths
}

// folders returns those that lie depth levels below dir. A link that leads nowhere is none.
func (l *lister) folders(dir string, depth int) (found []string) {
	for _, path := range l.entries(dir) {
		switch info, err := os.Stat(path); {
		case errors.Is(err, fs.ErrPermission):
			l.gap(unreadable(path, err))
		case err != nil || !info.IsDir():
		case depth > 1:
			found = append(found, l.folders(path, depth-1)...)
		default:
			found = append(found, path)
		}
	}
	return found
}

// expand puts each folder in the place of a "*".
func (l *lister) expand(pattern string) (paths []string) {
	const star = string(filepath.Separator) + "*" + string(filepath.Separator)
	dir, rest, ok := strings.Cut(pattern, star)
	if !ok {
		return []string{pattern}
	}
	for _, folder := range l.folders(dir, 1) {
		paths = append(paths, filepath.Join(folder, rest))
	}
	return paths
}

func (l *lister) servers(p Place) {
	root := l.load(p.Path)
	declared := cmp.Or(root.Get(p.Keys...), root.Get(strings.Join(p.Keys, ".")))
	if declared == nil && filepath.Base(p.Path) == serversFile && slices.ContainsFunc(root.Fields(), func(f data.Field) bool { return isServer(f.Value) }) {
		declared = root // some hosts take it without its wrapper
	}
	if kind := declared.Kind(); kind > data.Null && kind != data.Map {
		l.gap(fmt.Errorf("%s in %s is not a map of servers", p.Keys[len(p.Keys)-1], p.Path))
	}
	if declared.Get("servers").Kind() == data.Map && !isServer(declared.Get("servers")) {
		declared = declared.Get("servers") // as newer releases of OpenCode have it
	}
	for _, f := range declared.Fields() {
		c, n := Copy{Name: f.Key, Path: p.Path}, declared.Get(f.Key)
		switch {
		case isServer(n):
			c.Server = new(readServer(f.Key, n))
		case len(n.Fields()) == 1 && n.Get("enabled") != nil: // a switch for one that is declared elsewhere
			continue
		default:
			c.Fault = "it gives neither a command nor an address"
		}
		l.add(p, c)
	}
}

// pluginFolders lists plugins that lie depth levels down: as PLUGIN, MARKETPLACE/PLUGIN or MARKETPLACE/PLUGIN/VERSION.
func pluginFolders(depth int) func(*lister, Place) {
	return func(l *lister, p Place) {
		for _, dir := range l.folders(p.Path, depth) {
			l.add(p, Copy{Name: pluginName(p.Path, dir), Path: dir})
		}
	}
}

func pluginName(cache, dir string) string {
	parts := strings.Split(dir[len(cache)+1:], string(filepath.Separator))
	switch {
	case len(parts) == 1:
		return parts[0]
	case parts[0] == "_direct": // Copilot's word for no marketplace
		return parts[1]
	}
	return parts[1] + "@" + parts[0]
}
