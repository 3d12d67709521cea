package policy

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	image "github.com/google/go-containerregistry/pkg/name"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/surface"
	"trustwarden/redflags"
)

// A denier looks for what a policy denies. It reads the evidence and not the
// findings, since a host that draws no finding can be denied too.
type denier struct {
	*Policy
	e     *evidence.Evidence
	found []redflags.Finding
	seen  map[string]bool
}

func (p *Policy) denied(e *evidence.Evidence) []redflags.Finding {
	if len(p.DenyHosts)+len(p.DenySources) == 0 {
		return nil
	}
	d := denier{Policy: p, e: e, seen: map[string]bool{}}
	for _, address := range e.Addresses {
		d.source(address, "it comes from", fact.Place{})
	}
	if r := e.Release; r != nil {
		d.source(r.Ecosystem+":"+r.Name, "it comes from", fact.Place{})
	}
	for _, run := range e.Reach.Runs {
		if run.Live() || run.Kind == reach.Quoted {
			d.facts(run.Facts)
		}
	}
	d.declarations()
	return d.found
}

func (d *denier) facts(facts []fact.Fact) {
	for _, f := range facts {
		switch f.Kind {
		case fact.Request:
			for _, host := range f.Hosts {
				d.host(host, f.Place)
			}
		case fact.Addresses, fact.RunsDownload, fact.RemoteShell:
			d.host(f.Subject, f.Place)
			d.source(f.Address, "it fetches", f.Place)
		case fact.Fetches:
			d.source(fetched(f), "it fetches", f.Place)
			if f.Launch != nil {
				d.host(hostIn(f.Launch.Registry), f.Place)
			}
		}
	}
}

func (d *denier) declarations() {
	loaded := func(s surface.Site) (fact.Place, bool) {
		return fact.Place{File: s.File, Line: s.Line}, evidence.ScopeOf(s.Role, s.Project && d.e.Reach.HasExtension) == evidence.Loaded
	}
	for _, server := range d.e.Surfaces.Servers {
		if at, ok := loaded(server.Site); ok {
			d.host(server.Host, at)
		}
	}
	for _, entry := range d.e.Surfaces.Entries {
		if at, ok := loaded(surface.Site{File: entry.File, Line: entry.Line, Role: entry.Role, Project: entry.Project}); ok {
			d.host(hostIn(entry.URL), at)
		}
	}
	for _, used := range d.e.NestedActions() {
		name, _, _ := strings.Cut(used.Name, "@")
		d.source("github.com/"+name, "it uses", fact.Place{File: used.File, Line: used.Line})
	}
	for _, hit := range d.e.Prose {
		if d.e.ScopeOfFile(hit.File) == evidence.Loaded {
			d.host(hit.Host, fact.Place{File: hit.File, Line: hit.Line})
		}
	}
}

// host takes a denied name to cover those below it, and a partly known one to be any of them.
func (d *denier) host(host string, at fact.Place) {
	for _, l := range d.DenyHosts {
		if deniesHost(l.Value, host) {
			d.raise(redflags.DeniedHost, at, host, "it talks to "+host, l.Line)
		}
	}
}

func deniesHost(pattern, host string) bool {
	return host != "" && strings.HasSuffix("."+foldHost(host), "."+strings.TrimPrefix(pattern, "*."))
}

func (d *denier) source(address, verb string, at fact.Place) {
	if address == "" {
		return
	}
	source := foldSource(address)
	for _, l := range d.DenySources {
		if deniesSource(l.Value, source) {
			d.raise(redflags.DeniedSource, at, source, verb+" "+source, l.Line)
		}
	}
	host, _, _ := strings.Cut(strings.TrimPrefix(source, "oci:"), "/")
	for _, l := range d.DenyHosts {
		if deniesHost(l.Value, host) && strings.Contains(source, "/") {
			d.raise(redflags.DeniedHost, at, host, verb+" "+source, l.Line)
		}
	}
}

// deniesSource takes a denied source to cover all that lies below it: an owner's repositories, a scope's packages.
func deniesSource(pattern, source string) bool {
	for ; source != "." && source != "/"; source = path.Dir(source) {
		if ok, _ := path.Match(pattern, source); ok { // it was checked when it was read
			return true
		}
	}
	return false
}

func (d *denier) raise(rule *redflags.Rule, at fact.Place, subject, message, line string) {
	if d.seen[rule.ID+subject] {
		return
	}
	d.seen[rule.ID+subject] = true
	f := rule.At(redflags.Location(at), d.e.Redactor.Redact(subject), d.e.Redactor.Redact(message))
	cite(&f, line, "denies that")
	d.found = append(d.found, f)
}

// fetched names what a command fetches as a source, without its version. Where
// no launcher says which registry that is, the installer's own name does.
func fetched(f fact.Fact) string {
	spec, installer := cmp.Or(f.Address, f.Subject), f.Installer
	if f.Launch != nil {
		spec, installer = f.Launch.Spec, f.Launch.Installer
	}
	name := func(versionMarks string) string {
		if at := strings.IndexAny(spec[min(1, len(spec)):], versionMarks); at >= 0 {
			return spec[:at+1]
		}
		return spec
	}
	program, _, _ := strings.Cut(installer, " ")
	isNPM := strings.HasSuffix(program, "npm") || program == "yarn" || program == "bun"
	switch _, address, isURL := strings.Cut(spec, "://"); {
	case isURL:
		return "://" + address // without a NAME @ before it
	case program == "git":
		return spec
	case strings.HasPrefix(spec, "github:") || isNPM && strings.Count(spec, "/") == 1 && !strings.ContainsAny(spec, "@:"):
		return "github.com/" + strings.TrimPrefix(name("#"), "github:")
	case program == "image":
		return "oci:" + name("@:")
	case strings.HasPrefix(program, "pip") || strings.HasPrefix(program, "uv"):
		return "pypi:" + name("@=<>~![ ")
	case isNPM:
		return "npm:" + name("@")
	}
	return name("@")
}

// webAddress finds the host and the path of a URL, or of git's USER@HOST:PATH.
var webAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:://(?:[^/]*@)?([^/:]*)(?::\d+)?|^[^/:@]+@([^/:]+):)([^#?@]*)`)
})

// foldSource spells alike the ways of naming one source: its scheme, login, port, revision and case do not count.
func foldSource(source string) string {
	source = strings.ToLower(filepath.ToSlash(source))
	if name, ok := strings.CutPrefix(source, "pypi:"); ok {
		return "pypi:" + strings.NewReplacer("_", "-", ".", "-").Replace(name)
	}
	if name, ok := strings.CutPrefix(source, "oci:"); ok {
		for _, implied := range []string{image.DefaultRegistry, strings.TrimPrefix(image.DefaultRegistry, "index."), "library"} {
			name = strings.TrimPrefix(name, implied+"/")
		}
		return "oci:" + name
	}
	if m := webAddress().FindStringSubmatch(source); m != nil {
		source = strings.TrimPrefix(foldHost(m[1]+m[2]), "www.") + "/" + m[3]
	}
	return strings.TrimSuffix(strings.ReplaceAll(path.Clean(source)+"/", ".git/", "/"), "/")
}
