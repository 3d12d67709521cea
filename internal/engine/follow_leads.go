package engine

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/source"
	"trustwarden/internal/source/pypi"
	"trustwarden/internal/source/registry"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// A lead is a place where a candidate names code that it does not hold.
type lead struct {
	kind, asked string
	subject     string       // of the candidate's own findings about it
	chain       []fact.Place // from the entry point to where it is named
	key         string       // the same for leads that give the same bytes
	// gap is the rule that holds the candidate until the lead is read, or nil.
	gap *redflags.Rule
	// chosen says that the candidate chose the server, and so can make the fetch fail.
	chosen bool
	fetch  func(context.Context, source.Options) (c *source.Candidate, pinned string, err error)
}

func (l lead) at() fact.Place { return l.chain[len(l.chain)-1] }

func (l lead) isEntry() bool { return l.gap == redflags.UnreadEntry }

// leadsOf lists what a candidate starts or installs, in a fixed order.
func leadsOf(r *Report) []lead {
	e := r.evidence
	var leads []lead
	seen := map[string]bool{}
	for _, l := range slices.Concat(entryLeads(e), launchLeads(e), dependencyLeads(r), handOvers(e)) {
		if place := fmt.Sprint(l.key, l.at().File); !seen[place] {
			seen[place], leads = true, append(leads, l)
		}
	}
	return leads
}

func launching(l source.Launch, subject string, chain ...fact.Place) lead {
	kind := l.Kind()
	usual := kind == registry.NPM || kind == registry.Python || kind == source.Action
	return lead{
		kind: kind, asked: l.Spec, subject: subject, chain: chain, key: launchKey((*fact.Launch)(&l)), fetch: l.Fetch,
		chosen: !usual || l.Registry != "" || len(l.Extra) > 0,
	}
}

func launchKey(l *fact.Launch) string {
	if l == nil {
		return ""
	}
	return fmt.Sprintf("%q", *l)
}

func siteOf(s surface.Site) fact.Place { return fact.Place{File: s.File, Line: s.Line} }

// launchLeads are what the candidate's own code and declarations start. A command in
// an instruction goes through the agent's prompts, and stays a term.
func launchLeads(e *evidence.Evidence) (leads []lead) {
	for _, run := range e.Reach.Runs {
		for _, f := range run.Facts {
			inText := run.Kind == reach.Quoted && f.File == run.File
			// A published package's own registry entry describes it, and starts nothing.
			describesItself := e.Release != nil && f.File == "server.json"
			if f.Launch != nil && run.Live() && !run.Project && !f.Offline && !inText && !describesItself {
				leads = append(leads, launching(source.Launch(*f.Launch), f.Subject, f.Chain...))
			}
		}
	}
	for _, used := range e.NestedActions() {
		leads = append(leads, launching(source.Launch{Installer: source.Action, Spec: used.Name}, used.Name, siteOf(used.Site)))
	}
	return leads
}

func entryLeads(e *evidence.Evidence) (leads []lead) {
	catalogs := map[string]*source.Catalog{}
	for _, remote := range e.RemoteEntries() {
		if catalogs[remote.File] == nil {
			catalogs[remote.File] = source.ReadCatalog(e.Files.Get(remote.File).Text)
		}
		catalog := catalogs[remote.File]
		leads = append(leads, lead{
			kind: "plugin", asked: remote.Name, subject: remote.Name, chain: []fact.Place{siteOf(remote.Site)},
			key: remote.Name + "@" + remote.File, gap: redflags.UnreadEntry,
			fetch: func(ctx context.Context, opts source.Options) (*source.Candidate, string, error) {
				return pinnedByItself(catalog.Fetch(ctx, remote.Name, opts))
			},
		})
	}
	return leads
}

// pinnedByItself is for what is pinned by a field of its entry, and not by a word.
func pinnedByItself(c *source.Candidate, err error) (*source.Candidate, string, error) {
	switch {
	case err != nil:
		return nil, "", err
	case c.NPM != "":
		return c, c.NPM, nil
	}
	return c, c.SHA, nil
}

// dependencyLeads are the plugins and bundles that a host installs along with a plugin.
func dependencyLeads(r *Report) (leads []lead) {
	for _, d := range r.evidence.Surfaces.Dependencies {
		var l lead
		switch id := d.Name; {
		case evidence.ScopeOf(d.Role, d.Project) != evidence.Loaded:
			continue
		case d.Kind == "bundle":
			l = launching(source.Launch{Installer: source.Archive, Spec: d.Name}, d.Name, siteOf(d.Site))
		case d.Kind == "plugin" && r.Kind != "marketplace" && (strings.Contains(id, "@") || r.Origin.Marketplace != ""):
			if !strings.Contains(id, "@") {
				id += "@" + r.Origin.Marketplace
			}
			l = lead{kind: "plugin", asked: d.Name, subject: d.Name, chain: []fact.Place{siteOf(d.Site)}, key: id}
			l.fetch = func(ctx context.Context, opts source.Options) (*source.Candidate, string, error) {
				return pinnedByItself(source.FetchPlugin(ctx, id, opts))
			}
		default:
			continue
		}
		l.gap = redflags.UnvettedDependency
		leads = append(leads, l)
	}
	return leads
}

// handOvers are where a published package that serves nothing by itself keeps its real
// code: a dependency that its command's own file loads, or the build for this machine.
func handOvers(e *evidence.Evidence) (leads []lead) {
	if e.Release == nil || e.Reach.Serves || slices.ContainsFunc(slices.Collect(maps.Keys(e.Release.Needs)), surface.IsServerSDK) {
		return nil
	}
	for _, run := range e.Reach.Runs {
		if run.Entry == nil || run.Entry.Kind != surface.PackageMain || run.Role != ledger.Runtime {
			continue
		}
		add := func(name string, chain ...fact.Place) {
			l := source.Launch{Installer: "npm", Spec: name + "@" + e.Release.Needs[name]}
			if e.Release.Ecosystem == registry.Python {
				l = source.Launch{Installer: source.AnyPython, Spec: name + e.Release.Needs[name]}
			}
			leads = append(leads, launching(l, name, chain...))
		}
		for _, f := range run.Facts {
			name := f.Subject
			if e.Release.Ecosystem == registry.Python {
				name = pypi.Canonical(name)
			}
			if _, needed := e.Release.Needs[name]; needed && f.Kind == fact.Imports && f.File == run.Entry.Path {
				add(name, f.Chain...)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(e.Release.Needs)) {
			if isBuildForThisMachine(name) {
				add(name, run.Place)
			}
		}
	}
	return leads
}

func isBuildForThisMachine(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '/' })
	has := func(goName, nodeName string) bool {
		return slices.Contains(words, goName) || slices.Contains(words, nodeName)
	}
	return has(runtime.GOOS, map[string]string{"windows": "win32"}[runtime.GOOS]) && has(runtime.GOARCH, map[string]string{"amd64": "x64"}[runtime.GOARCH])
}
