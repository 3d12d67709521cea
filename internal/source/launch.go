package source

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path"
	"strings"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/npm"
	"trustwarden/internal/source/pypi"
	"trustwarden/internal/source/registry"
)

// A Launch is a launcher's word for what it fetches, such as npx's "server@latest".
// The same word means different things to different launchers.
type Launch struct {
	Installer string // npm, uv, pip, AnyPython, image, Action or Archive
	Spec      string
	Registry  string   // that the command names in the place of the user's
	Extra     []string // Python indexes that the command adds
}

// AnyPython is the installer of a Python package for which nothing names one.
const AnyPython = ""

// The kinds of thing that are in no registry.
const (
	Git     = "git"
	Archive = "archive"
	Action  = "action"
)

// A plan is how a Launch is fetched, and how it is then written so that it cannot move.
type plan struct {
	kind  string
	fetch func(context.Context, *fetcher) (*Candidate, error)
	pin   func(*Candidate) string
}

// Kind returns the ecosystem of what l names, or Git, Archive or Action.
func (l Launch) Kind() string { return l.plan().kind }

// Fetch reads what the launcher would, and returns the word that makes it fetch just that.
func (l Launch) Fetch(ctx context.Context, opts Options) (c *Candidate, pinned string, err error) {
	f, p := &fetcher{Options: opts}, l.plan()
	defer f.removeScratch()
	if c, err = p.fetch(ctx, f); err != nil {
		return nil, "", interrupted(ctx, err)
	}
	return c, p.pin(c), nil
}

func (l Launch) plan() plan {
	switch l.Installer {
	case "npm":
		return l.forNPM()
	case Archive:
		return archiveAt(l.Spec, "")
	case pypi.UV, pypi.Pip, AnyPython:
		return l.forPython()
	case Action:
		return l.forAction()
	}
	return plan{registry.Image, func(ctx context.Context, f *fetcher) (*Candidate, error) {
		return f.fetch(ctx, address{scheme: inRegistry, location: registry.Image + ":" + l.Spec})
	}, func(c *Candidate) string { return c.Release.Name + "@" + c.SHA }}
}

func (l Launch) forNPM() plan {
	// In NAME@PLACE and NAME@npm:OTHER, the name is only what it is installed as.
	what := l.Spec
	if at := strings.Index(what[min(1, len(what)):], "@") + 1; at > 0 && !strings.Contains(what[:at], ":") && what[:at] != "git" && strings.ContainsAny(what[at:], ":/") {
		what = what[at+1:]
	}
	what = strings.TrimPrefix(what, "npm:")
	as := strings.TrimSuffix(l.Spec, what)
	place, ref, _ := strings.Cut(what, "#")
	location := strings.TrimPrefix(place, "git+")
	switch forge, repository, _ := strings.Cut(place, ":"); {
	case strings.HasPrefix(what, "@") || !strings.ContainsAny(what, ":/"):
		return plan{registry.NPM, func(ctx context.Context, f *fetcher) (*Candidate, error) {
			spec, err := npm.ParseSpec(what)
			a := address{scheme: inRegistry, location: "npm:" + what}
			if err = cmp.Or(err, a.allowed(f.Options)); err != nil {
				return nil, err
			}
			spec.Registry = l.Registry
			return f.fromNPM(ctx, a, spec)
		}, func(c *Candidate) string { return as + c.NPM }}
	case forge == "github":
		location = repository
	case forge == "gitlab":
		location = "https://gitlab.com/" + repository
	case forge == "bitbucket":
		location = "https://bitbucket.org/" + repository
	case strings.HasPrefix(place, "http") && !strings.HasSuffix(place, ".git") && !isForgeRoot(place):
		return archiveAt(what, as)
	}
	return repositoryAt(Git, location, ref, "", func(c *Candidate) string { return as + dial.Shown(place) + "#" + c.SHA })
}

// isForgeRoot reports whether npm takes a web address for a repository's.
func isForgeRoot(address string) bool {
	u, err := url.Parse(address)
	return err == nil && strings.Count(strings.Trim(u.Path, "/"), "/") == 1 && (u.Host == "github.com" || u.Host == "gitlab.com" || u.Host == "bitbucket.org")
}

func (l Launch) forPython() plan {
	scheme := strings.Index(l.Spec, "://")
	if scheme < 0 {
		spec, err := pypi.ParseSpec(l.Spec)
		spec.Installer, spec.Default, spec.Extra = l.Installer, l.Registry, l.Extra
		return plan{registry.Python, func(ctx context.Context, f *fetcher) (*Candidate, error) {
			a := address{scheme: inRegistry, location: "pypi:" + l.Spec}
			if err := cmp.Or(err, a.allowed(f.Options)); err != nil {
				return nil, err
			}
			return f.fromIndex(ctx, a, spec)
		}, func(c *Candidate) string { return spec.Name + spec.Extras + "==" + c.Release.Version }}
	}
	what := strings.TrimLeft(l.Spec[strings.IndexByte(l.Spec[:scheme], '@')+1:], " ") // after NAME @
	as := strings.TrimSuffix(l.Spec, what)
	u, err := url.Parse(strings.TrimPrefix(what, "git+"))
	if err != nil || !strings.HasPrefix(what, "git+") {
		return archiveAt(what, as)
	}
	options, _ := url.ParseQuery(u.Fragment)
	_, fragment, _ := strings.Cut(what, "#")
	var ref string
	u.Path, ref, _ = strings.Cut(u.Path, "@")
	u.Fragment, u.RawPath = "", ""
	return repositoryAt(Git, u.String(), ref, options.Get("subdirectory"), func(c *Candidate) string {
		return strings.TrimSuffix(as+"git+"+dial.Shown(u.String())+"@"+c.SHA+"#"+fragment, "#")
	})
}

// forAction reads a step's "uses", which names a repository on the runner's own server.
func (l Launch) forAction() plan {
	name, ref, _ := strings.Cut(l.Spec, "@")
	parts := append(strings.SplitN(name, "/", 3), "", "")
	server := strings.TrimRight(cmp.Or(os.Getenv("GITHUB_SERVER_URL"), gitHub), "/")
	p := repositoryAt(Action, server+"/"+parts[0]+"/"+parts[1]+".git", ref, parts[2], func(c *Candidate) string { return name + "@" + c.SHA })
	fetch := p.fetch
	p.fetch = func(ctx context.Context, f *fetcher) (*Candidate, error) {
		if _, ok := parseShorthand(l.Spec); !ok || ref == "" {
			return nil, problem.New(problem.Misuse, "that is not the name of an Action").WithHint("write OWNER/REPO@REF")
		}
		f.PublicOnly = false // the user chose the server
		return fetch(ctx, f)
	}
	return p
}

func repositoryAt(kind, location, ref, dir string, pin func(*Candidate) string) plan {
	return plan{kind, func(ctx context.Context, f *fetcher) (*Candidate, error) {
		a, ok := gitLocation(location)
		if !ok {
			return nil, problem.New(problem.Misuse, "%s is not a git address", dial.Shown(location)).WithHint("vet what it names by itself")
		}
		var err error
		if a.dir, err = joinPath(dir); err != nil {
			return nil, err
		}
		a.ref = ref
		return f.fromRepository(ctx, a)
	}, pin}
}

// archiveAt has no pin but its digest, which pip and uv take after the address.
func archiveAt(location, as string) plan {
	return plan{Archive, func(ctx context.Context, f *fetcher) (*Candidate, error) {
		return f.fetch(ctx, address{scheme: archiveURL, location: location})
	}, func(c *Candidate) string {
		if path.Ext(c.URL) == ".tgz" {
			return as + c.URL
		}
		return as + c.URL + "#" + strings.Replace(c.SHA, ":", "=", 1)
	}}
}

// FetchPlugin reads NAME@MARKETPLACE through the user's own copy of that marketplace,
// whose sources are the user's choice. Unlike [Fetch], it never takes the name for a path.
func FetchPlugin(ctx context.Context, id string, opts Options) (*Candidate, error) {
	opts.PublicOnly = false
	f := &fetcher{Options: opts}
	defer f.removeScratch()
	if strings.LastIndexByte(id, '@') <= 0 {
		return nil, problem.New(problem.Misuse, "nothing says which marketplace has %s", id).WithHint("vet it as PLUGIN@MARKETPLACE")
	}
	return f.fetch(ctx, address{scheme: pluginEntry, location: id})
}
