package record

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/host"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/revet"
	"trustwarden/terms"
)

// isRemote reports whether a source is anything but a path.
func isRemote(source string) bool {
	return strings.Index(source, ":") > 1 && !strings.HasPrefix(source, ".") && !filepath.IsAbs(source)
}

// canonical spells the addresses of one repository alike, over https or ssh.
func canonical(source string) string {
	if !isRemote(source) || strings.HasPrefix(source, "npm:") || strings.HasPrefix(source, "pypi:") {
		return source
	}
	if !strings.Contains(source, "://") {
		source = "ssh://" + strings.Replace(source, ":", "/", 1)
	}
	u, err := url.Parse(source)
	if err != nil {
		return source
	}
	if u.Scheme == "file" {
		return dial.FilePath(u)
	}
	host, path := strings.ToLower(u.Host), strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git")
	if host == "github.com" {
		path = strings.ToLower(path)
	}
	return host + ":" + path
}

// sourceOf returns what an entry for o has as its Source and its Clone.
func (f *File) sourceOf(o terms.Origin) (source, clone string) {
	if at := strings.LastIndex(o.NPM, "@"); at > 0 {
		return "npm:" + o.NPM[:at], ""
	}
	if name, _, ok := strings.Cut(o.PyPI, "=="); ok {
		return "pypi:" + name, ""
	}
	if strings.HasPrefix(o.URL, host.InstalledPrefix) { // each machine has it somewhere else
		return o.URL, ""
	}
	local := o.Local
	if below, err := filepath.Rel(f.dir, local); f.dir != "" && err == nil && filepath.IsLocal(below) {
		local = "./" + filepath.ToSlash(below)
	}
	if o.URL == "" || o.Local != "" && !isRemote(o.URL) && !filepath.IsAbs(o.URL) {
		return local, ""
	}
	return o.URL, local
}

func packageOf(o terms.Origin) string { return cmp.Or(o.NPM, strings.Replace(o.PyPI, "==", "@", 1)) }

// resolve returns a source as it must be given from any working folder.
func (f *File) resolve(source string) string {
	if source == "" || isRemote(source) || filepath.IsAbs(source) {
		return source
	}
	return filepath.Join(f.dir, filepath.FromSlash(source))
}

// From reports whether e is of the repository at address, a URL or an absolute path.
func (f *File) From(e *Entry, address string) bool {
	want := canonical(address)
	return address != "" && (canonical(f.resolve(e.Source)) == want || f.resolve(e.Clone) == want)
}

// isAt reports whether a target that the user typed is where e came from.
func (f *File) isAt(e *Entry, target string) bool {
	if abs, err := filepath.Abs(target); err == nil {
		if abs, err = filepath.EvalSymlinks(abs); err == nil {
			return f.From(e, abs) || abs == filepath.Join(f.resolve(cmp.Or(e.Clone, e.Source)), e.Path)
		}
	}
	return f.From(e, target) || f.From(e, "https://github.com/"+target)
}

// Find returns the entry for the files at o, whatever their commit, or nil.
func (f *File) Find(o terms.Origin) *Entry {
	source, _ := f.sourceOf(o)
	for _, address := range []string{f.resolve(source), o.Local} {
		if e := f.first(func(e *Entry) bool { return e.Path == o.Path && f.From(e, address) }); e != nil {
			return e
		}
	}
	// The gate files a plugin under its own repository, which a host knows only as a marketplace.
	return f.first(func(e *Entry) bool { return e.IsOurs() && e.Listing == o.Plugin+"@"+o.Marketplace })
}

func (f *File) first(matches func(*Entry) bool) *Entry {
	for i := range f.Entries {
		if matches(&f.Entries[i]) {
			return &f.Entries[i]
		}
	}
	return nil
}

// IsOurs reports whether e is filed under the repository that holds the record.
func (e *Entry) IsOurs() bool { return path.Clean(e.Source) == "." }

// IsManifests reports whether e is filed under a manifest's entry, as MANIFEST#NAME, and so does not say where its files are.
func (e *Entry) IsManifests() bool { return e.IsOurs() && strings.Contains(e.Path, "#") }

// HasUpstream reports whether e says where newer files would come from. One that was pasted, or adopted as it lay, has only digests.
func (e *Entry) HasUpstream() bool {
	return !strings.HasPrefix(e.Source, "pasted:") && !strings.HasPrefix(e.Source, host.InstalledPrefix)
}

// Origin returns where e's files are, as [Trust] takes it.
func (f *File) Origin(e *Entry) terms.Origin {
	o := terms.Origin{URL: e.Source, Path: e.Path}
	if local := f.place(e, true); filepath.IsAbs(local) && !e.IsManifests() {
		o.Local = local
	}
	return o
}

func (f *File) place(e *Entry, offline bool) string {
	if _, err := os.Stat(f.resolve(e.Clone)); offline && err == nil {
		return f.resolve(e.Clone)
	}
	return f.resolve(e.Source)
}

// StartFrom sets opts to compare e with what it is now, and returns the target to fetch. A plugin is
// read through its marketplace or, on a machine without that, from its source with the entry as it was.
func (f *File) StartFrom(e *Entry, opts *revet.Options) (target string) {
	if opts.From == "" {
		opts.From, opts.FromEntry, opts.FromFollowed = e.Commit, e.Declares, e.Followed
		if registry, _, _ := strings.Cut(e.Source, ":"); e.Package != "" && e.Listing == "" {
			opts.FromPackage = registry + ":" + e.Package
		}
	}
	opts.Kind, opts.FromHostLicence = cmp.Or(opts.Kind, e.Kind), e.HostLicence
	if e.Listing != "" && (e.IsManifests() || hasMarketplace(e.Listing)) {
		opts.Path = ""
		return e.Listing
	}
	opts.Path, opts.FromListing = e.Path, e.Listing
	return f.place(e, opts.Offline)
}

func hasMarketplace(listing string) bool {
	state, err := host.Locate()
	if err == nil {
		_, err = state.Marketplace(listing[strings.LastIndexByte(listing, '@')+1:])
	}
	return err == nil
}

// Named returns the entry that the user means by name: its name, its
// plugin@marketplace or its source. It is nil if there is none.
func (f *File) Named(name, path string) (*Entry, error) {
	var found []*Entry
	var others []string
	for i := range f.Entries {
		e := &f.Entries[i]
		if (path == "" || e.Path == filepath.ToSlash(filepath.Clean(path))) && (e.Name == name || e.Listing == name || f.isAt(e, name)) {
			found, others = append(found, e), append(others, strings.TrimSuffix(e.Source+" --path "+e.Path, " --path "))
		}
	}
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(e *Entry) bool { return e.IsManifests() && e.Listing == "" })
	}
	if len(found) > 1 {
		if i := slices.IndexFunc(found, func(e *Entry) bool { return e.Path == "" && f.isAt(e, name) }); i >= 0 {
			return found[i], nil
		}
		return nil, problem.New(problem.Misuse, "the record has %d extensions that %s could mean", len(found), name).
			WithHint("give one of: %s", strings.Join(others, "; "))
	}
	return cmp.Or(found...), nil
}
