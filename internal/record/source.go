package record

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"trustwarden/internal/source/dial"
	"trustwarden/terms"
)

// isRemote reports whether a source is anything but a path.
func isRemote(source string) bool {
	return strings.Index(source, ":") > 1 && !strings.HasPrefix(source, ".") && !filepath.IsAbs(source)
}

// canonical spells the addresses of one repository alike, over https or ssh.
func canonical(source string) string {
	if !isRemote(source) || strings.HasPrefix(source, "npm:") {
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
	local := o.Local
	if below, err := filepath.Rel(f.dir, local); f.dir != "" && err == nil && filepath.IsLocal(below) {
		local = "./" + filepath.ToSlash(below)
	}
	if o.URL == "" || o.Local != "" && !isRemote(o.URL) && !filepath.IsAbs(o.URL) {
		return local, ""
	}
	return o.URL, local
}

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
		for i := range f.Entries {
			if e := &f.Entries[i]; e.Path == o.Path && f.From(e, address) {
				return e
			}
		}
	}
	return nil
}

// Target returns what to fetch, and which folder of it, to see e as it is now.
func (f *File) Target(e *Entry, offline bool) (target, path string) {
	if e.Listing != "" {
		return e.Listing, ""
	}
	if _, err := os.Stat(f.resolve(e.Clone)); offline && err == nil {
		return f.resolve(e.Clone), e.Path
	}
	return f.resolve(e.Source), e.Path
}
