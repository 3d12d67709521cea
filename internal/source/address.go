package source

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/registry"
)

type scheme int

const (
	onDisk      scheme = iota // a folder, repository or file, read as it lies
	localGit                  // a repository on this machine, read from objects
	remoteGit                 // a repository on a server
	archiveURL                // an archive on a server
	inRegistry                // a package or image
	pluginEntry               // plugin@marketplace
)

// An address is a target taken apart.
type address struct {
	scheme   scheme
	location string // a path, a URL, npm:NAME@VERSION and the like, or plugin@marketplace
	ref      string
	dir      string
	// page is the end of a web address for a folder or file: a ref, then a path.
	// Only the repository's refs can tell where one stops.
	page string
}

const gitHub = "https://github.com/"

// parse takes target apart. What exists on disk wins over what it looks like,
// unless a stranger wrote it.
func parse(target string, publicOnly bool) (address, error) {
	if strings.TrimSpace(target) == "" {
		return address{}, problem.New(problem.Misuse, "the target is empty").WithHint(targetHint)
	}
	if prefix, _, ok := strings.Cut(target, ":"); ok && (prefix == registry.NPM || prefix == registry.Python || prefix == registry.Image) {
		return address{scheme: inRegistry, location: target}, nil
	}
	if strings.Contains(target, "://") {
		return parseURL(target)
	}
	name, ref, _ := strings.Cut(target, "#")
	first, _, hasSlash := strings.Cut(name, "/")
	switch {
	case !publicOnly && home.Exists(target):
	case !publicOnly && ref != "" && home.Exists(name):
		return address{scheme: localGit, location: name, ref: ref}, nil
	case isSCP(name):
		return address{scheme: remoteGit, location: name, ref: ref}, nil
	case first == "github.com" || first == "www.github.com":
		return parseURL("https://" + target)
	case !hasSlash && strings.Index(name, "@") > 0 && !strings.Contains(name, `\`):
		return address{scheme: pluginEntry, location: target}, nil
	case publicOnly || !home.Exists(first): // a mistyped path must not be sent to GitHub
		if a, ok := parseShorthand(strings.TrimPrefix(name, "github:")); ok {
			a.ref = cmp.Or(ref, a.ref)
			return a, nil
		}
	}
	return address{scheme: onDisk, location: target}, nil
}

const targetHint = "give a folder, an archive, a git URL, owner/repo, plugin@marketplace, npm:NAME, pypi:NAME or oci:IMAGE"

// isSCP recognises user@host:path.
func isSCP(name string) bool {
	login, _, ok := strings.Cut(name, ":")
	return ok && strings.Index(login, "@") > 0 && !strings.ContainsAny(login, `/\`)
}

// parseShorthand reads owner/repo, and a workflow's owner/repo[/path]@ref.
func parseShorthand(text string) (address, bool) {
	name, ref, _ := strings.Cut(text, "@")
	parts := strings.SplitN(name, "/", 3)
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if len(parts) < 2 || parts[0] == "" || strings.Trim(parts[0], letters) != "" ||
		strings.Trim(parts[1], ".") == "" || strings.Trim(parts[1], letters+".") != "" {
		return address{}, false
	}
	location := gitHub + parts[0] + "/" + strings.TrimSuffix(parts[1], ".git") + ".git"
	return address{scheme: remoteGit, location: location, ref: ref, dir: path.Join(parts[2:]...)}, true
}

func parseURL(target string) (address, error) {
	u, err := url.Parse(strings.TrimPrefix(target, "git+"))
	if err != nil {
		return address{}, problem.New(problem.Misuse, "%s is not a valid URL", dial.Shown(target)).WithHint(targetHint)
	}
	a := address{scheme: remoteGit, ref: u.Fragment}
	u.Fragment = ""
	switch {
	case u.Scheme == "file" && (u.Host == "" || u.Host == "localhost"):
		a.scheme, a.location = localGit, dial.FilePath(u)
		if isArchiveName(u.Path) {
			a.scheme = onDisk
		}
		return a, nil
	case u.Scheme == "ssh":
	case u.Scheme != "https" && u.Scheme != "http":
		return a, problem.New(problem.Misuse, "%s cannot be fetched", dial.Shown(target)).WithHint("give an https, ssh or file URL")
	case a.cutPage(u):
		a.ref = "" // the fragment was a line or a heading
	case isArchiveName(u.Path):
		return address{scheme: archiveURL, location: u.String()}, nil
	case u.Host == "github.com" && (a.ref == "readme" || strings.HasSuffix(a.ref, "-ov-file")):
		a.ref = ""
	}
	u.RawQuery, u.ForceQuery, u.RawPath, u.Path = "", false, "", strings.TrimRight(u.Path, "/")
	a.location = u.String()
	return a, nil
}

// cutPage shortens the address of a forge's web page to that of its repository.
func (a *address) cutPage(u *url.URL) bool {
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	repository, rest := parts[:min(2, len(parts))], parts[min(2, len(parts)):]
	if i := slices.Index(parts, "-"); i >= 2 { // GitLab nests its groups
		repository, rest = parts[:i], parts[i+1:]
	}
	switch {
	case len(rest) < 2:
		return false
	case u.Host == "raw.githubusercontent.com" && !isArchiveName(u.Path):
		u.Host = "github.com"
	case rest[0] == "tree" || rest[0] == "blob" || rest[0] == "commit":
		rest = rest[1:]
	case len(rest) > 2 && rest[0] == "releases" && rest[1] == "tag":
		rest = rest[2:]
	default:
		return false
	}
	a.page, u.Path = strings.Join(rest, "/"), "/"+strings.Join(repository, "/")
	return true
}

func isArchiveName(name string) bool {
	return files.IsInstallerName(name) || strings.Contains(name, "/releases/download/") ||
		slices.Contains(strings.Fields(".zip .tgz .gz .tar .bz2 .mcpb .dxt .whl .skill .plugin .vsix"), strings.ToLower(path.Ext(name)))
}

// within narrows a to the ref and the subfolder that the user's flags give.
func (a address) within(opts Options) (_ address, err error) {
	if a.ref != "" && opts.Ref != "" && a.ref != opts.Ref {
		return a, problem.New(problem.Misuse, "the target names the revision %s, and --ref names %s", a.ref, opts.Ref).WithHint("give one of them")
	}
	a.ref = cmp.Or(opts.Ref, a.ref)
	a.dir, err = joinPath(a.dir, opts.Path)
	return a, err
}

// allowed refuses a if the options rule out its kind of place.
func (a address) allowed(opts Options) error {
	needsNetwork := a.scheme == remoteGit || a.scheme == archiveURL || a.scheme == inRegistry
	switch {
	case needsNetwork && opts.Offline:
		return problem.New(problem.Misuse, "%s is not on this machine, and --offline forbids fetching it", dial.Shown(a.location)).
			WithHint("drop --offline, or give the path of a local copy")
	case !needsNetwork && opts.PublicOnly:
		return problem.New(problem.Misuse, "%s is on this machine, and so is %w", a.location, dial.ErrPrivate).
			WithHint("only public sources are allowed here")
	}
	return nil
}

// joinPath joins subfolders in the form that package git takes. Each must stay
// inside the one before.
func joinPath(dirs ...string) (string, error) {
	joined := ""
	for _, dir := range dirs {
		clean := path.Clean(filepath.ToSlash(dir))
		if clean == "." || clean == "/" {
			continue
		}
		if !filepath.IsLocal(clean) {
			return "", problem.New(problem.Misuse, "the path %s leads out of the target", dir).
				WithHint("give a folder inside it, such as plugins/notes")
		}
		joined = path.Join(joined, clean)
	}
	return joined, nil
}
