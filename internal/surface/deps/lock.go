package deps

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A locked is one package in a lockfile.
type locked struct {
	name  string
	alias string // the name that it is installed under, if that differs
	line  int
	// At most one is set. With neither, it comes from the user's registry.
	url   string // claims to be in a registry or index
	place string // git, a path or a bare address
	// digest says that its bytes are checked, or that it has none to check.
	digest bool
}

// A lockFormat reads lockfiles of one kind. They run to megabytes, so scan picks
// out what matters without building a tree. It returns false if the text is not
// laid out as its tool would write it.
type lockFormat struct {
	scan   func(text string, visit func(locked)) bool
	python bool
	// ownHost says that the tool has a default registry that npm cannot tell us.
	ownHost bool
}

func lockFormatOf(base string) lockFormat {
	switch base {
	case "package-lock.json", "npm-shrinkwrap.json":
		return lockFormat{scan: scanNPM}
	case "pnpm-lock.yaml":
		return lockFormat{scan: scanPNPM}
	case "yarn.lock":
		return lockFormat{scan: scanYarn, ownHost: true}
	case "bun.lock", "bun.lockb":
		return lockFormat{scan: scanBun}
	case "Pipfile.lock":
		return lockFormat{scan: scanPipfile, python: true, ownHost: true}
	}
	if base == "uv.lock" || base == "poetry.lock" || base == "pdm.lock" || base == "pylock.toml" || strings.HasSuffix(base, ".py.lock") {
		return lockFormat{scan: scanTOML, python: true, ownHost: true}
	}
	return lockFormat{}
}

// A lock is the packages that the like files of one folder pin.
type lock struct {
	role   ledger.Role
	python bool
	unread bool
	names  map[string]bool
}

func (l *lock) pins(name string) bool {
	if l.python {
		name = canonical(name)
	}
	return l.names[name]
}

// lockOf returns the lock that f adds to.
func (r *reader) lockOf(f *files.File, python bool) *lock {
	scope := path.Dir(f.File)
	if strings.HasSuffix(f.File, ".py.lock") { // it serves one script
		scope = f.File
	}
	for _, l := range r.lockIn[scope] {
		if l.role == f.Role && l.python == python {
			return l
		}
	}
	l := &lock{role: f.Role, python: python, names: map[string]bool{}}
	r.locks, r.lockIn[scope] = append(r.locks, l), append(r.lockIn[scope], l)
	return l
}

// locksOver returns the locks beside a manifest or, as in a workspace, above it.
func (r *reader) locksOver(f *files.File, python bool) []*lock {
	var locks []*lock
	for dir, below := path.Dir(f.File), ""; dir != below; dir, below = path.Dir(dir), dir {
		for _, l := range r.lockIn[dir] {
			if l.python == python {
				locks = append(locks, l)
			}
		}
	}
	return locks
}

// anyPins gives an unread lockfile the benefit of the doubt: it holds anyway.
func anyPins(locks []*lock, name string) bool {
	return slices.ContainsFunc(locks, func(l *lock) bool { return l.pins(name) || l.unread })
}

const notLocked = "no lockfile pins %s"

func (r *reader) lockfile(f *files.File, format lockFormat) {
	if syntax.IsBunLock(f.File, f.Raw) {
		return // it pins nothing that we can vouch for, so the manifest beside it counts as unlocked
	}
	r.claim(f)
	l := r.lockOf(f, format.python)
	if f.Status == ledger.Unread {
		l.unread = true
		return
	}
	var unchecked tally
	hosts := map[string]*tally{}
	regular := format.scan(f.Text, func(p locked) {
		p.name = cmp.Or(p.name, "unnamed")
		l.names[cmp.Or(p.alias, p.name)] = true
		if p.url != "" && (!strings.HasPrefix(p.url, "https://") || !format.python && !inRegistryLayout(p.name, p.url)) {
			p.place = p.url
		}
		if p.place != "" {
			r.placed(f, p.line, p.name, p.place)
			return
		}
		if !p.digest {
			unchecked.add(p.name, p.line)
		}
		if host := serverOf(p.url); p.url != "" {
			if hosts[host] == nil {
				hosts[host] = &tally{}
			}
			hosts[host].add(p.name, p.line)
		}
	})
	if !regular {
		r.unreadable(f, 0, "is not laid out as its package manager writes it")
	}
	r.tell(NoIntegrity, f, unchecked, "the lockfile has no digest for %s")
	r.judgeHosts(f, format, hosts)
}

// inRegistryLayout also wants the package's own name in the address, since
// another package of the same registry is as foreign as any.
func inRegistryLayout(name, address string) bool {
	address, _, _ = strings.Cut(address, "#")
	if strings.Contains(address, "%") {
		address = strings.NewReplacer("%2f", "/", "%2F", "/", "%40", "@").Replace(address)
	}
	folder, file, _ := strings.Cut(address, "/-/")
	return strings.HasSuffix(folder, name) && strings.HasSuffix(folder[:len(folder)-len(name)], "/") &&
		(name[0] == '@' || !strings.HasPrefix(path.Base(path.Dir(folder)), "@")) &&
		strings.HasSuffix(file, ".tgz") && !strings.Contains(address, "/..") && !strings.ContainsAny(address, `?\%`)
}

// judgeHosts compares the hosts in a lockfile with the user's registry.
func (r *reader) judgeHosts(f *files.File, format lockFormat, hosts map[string]*tally) {
	if len(hosts) == 0 {
		return
	}
	registry := ""
	if !format.python && f.Role != ledger.Dev { // asking starts a program
		registry = r.registry()
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(hosts)), func(host string) bool { return host == registry && host != "" })
	unknown := others
	if registry != "" {
		unknown = nil
		if format.ownHost && len(others) > 0 {
			// One host may be the tool's own default, if most packages come from it.
			commonest := slices.MaxFunc(others, func(a, b string) int { return hosts[a].count() - hosts[b].count() })
			if own := hosts[registry]; own == nil || own.count() < hosts[commonest].count() {
				unknown = []string{commonest}
			}
		}
		for _, host := range others {
			if t := hosts[host]; !slices.Contains(unknown, host) {
				r.report(Foreign, f, t.line, host, fmt.Sprintf("%s is not your registry, but serves %s", host, t))
			}
		}
	}
	if len(unknown) > 0 {
		list := strings.Join(unknown[:min(len(unknown), maxForeign)], ", ")
		if more := len(unknown) - maxForeign; more > 0 {
			list += fmt.Sprintf(" and %d more", more)
		}
		r.report(Unconfirmed, f, hosts[unknown[0]].line, list, "packages come from "+list+"; check that this is the registry you use")
	}
}
