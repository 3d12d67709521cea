package npm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/registry"
)

// A Spec names a package.
type Spec struct {
	Name     string
	Version  string // exact, a tag or a range; "" means any
	Registry string // "" means the user's own
}

// ParseSpec reads NAME[@VERSION].
func ParseSpec(text string) (Spec, error) {
	s := Spec{Name: text}
	if i := strings.LastIndexByte(text, '@'); i > 0 {
		s.Name, s.Version = text[:i], text[i+1:]
	}
	parts, want := strings.Split(strings.TrimPrefix(s.Name, "@"), "/"), 1
	if strings.HasPrefix(s.Name, "@") {
		want = 2
	}
	if len(parts) != want || slices.ContainsFunc(parts, func(p string) bool { return p == "" || p[0] == '.' || url.QueryEscape(p) != p }) {
		return s, problem.New(problem.Misuse, "that is not the name of an npm package").WithHint("write npm:NAME@VERSION or npm:@SCOPE/NAME@VERSION")
	}
	return s, nil
}

// A Package is a version that was downloaded.
type Package struct {
	Release *registry.Release
	URL     string // of its tarball
	Listed  Manifest
}

// Download writes the tarball of the version that npm would install to w, and fails
// unless it has the digest that the registry lists.
func Download(ctx context.Context, spec Spec, terms dial.Terms, w io.Writer) (*Package, error) {
	s := allSettings(ctx)
	at, own, err := s.registryOf(ctx, spec)
	if err != nil {
		return nil, err
	}
	terms.PublicOnly = terms.PublicOnly && !own // the user chose this address, not a stranger
	if own || at.Scheme == "https" {            // a stranger must not have a token sent in the clear
		terms.Login = dial.Login{Origin: at, Header: s.authorisation(at)}
	}
	l, err := lookUp(ctx, at, spec.Name, terms)
	if err != nil {
		return nil, err
	}
	version := s.picker(func(program string) string { return registry.AskOnce(ctx, program, "--version") }).pick(l, spec.Version)
	if version == "" {
		return nil, problem.New(problem.Misuse, "%s has no version %s", spec.Name, cmp.Or(spec.Version, "to install")).
			WithHint("npm view %s versions lists them", spec.Name)
	}
	m, id := parseManifest(string(l.Versions[version])), spec.Name+"@"+version
	h, want := m.digest()
	tarball, err := tarballAt(at, spec.Name, m.Get("dist", "tarball").Text())
	if _, invalid := semver.NPM.Parse(version); h == nil || err != nil || invalid != nil {
		return nil, problem.New(problem.Unfinished, "the registry lists no tarball and digest for %s", id).
			WithHint("get the file with npm pack, and vet that")
	}
	if err := dial.Get(ctx, tarball.String(), "*/*", terms, io.MultiWriter(w, h)); err != nil {
		return nil, err
	}
	if !bytes.Equal(h.Sum(nil), want) {
		return nil, registry.Tampered(id)
	}
	r := &registry.Release{
		Ecosystem: registry.NPM, Name: spec.Name, Version: version, Published: l.published(version), Needs: m.needs("dependencies", "optionalDependencies"),
		Attested: attested(ctx, at, m.Get("dist", "attestations", "url").Text(), hex.EncodeToString(want), terms),
		// With a login, even the default registry serves private packages, all of which have a scope.
		Public: isDefault(at) && (terms.Login.Header == "" || spec.Name[0] != '@' || isOpen(ctx, at, spec.Name)),
	}
	return &Package{r, dial.Shown(tarball.String()), m}, nil
}

func listingAt(at *url.URL, name string) string {
	return at.String() + strings.Replace(name, "/", "%2f", 1)
}

// isOpen reports whether the registry shows a package to anybody.
func isOpen(ctx context.Context, at *url.URL, name string) bool {
	return dial.Get(ctx, listingAt(at, name), "application/vnd.npm.install-v1+json", dial.Terms{Listing: true}, io.Discard) == nil
}

// lookUp asks for the full document, since the short one has no dates.
func lookUp(ctx context.Context, at *url.URL, name string, terms dial.Terms) (*listing, error) {
	l := &listing{}
	switch err := dial.GetJSON(ctx, listingAt(at, name), "application/json", terms, l); {
	case errors.Is(err, dial.ErrNotFound):
		return nil, problem.New(problem.Misuse, "%s has no package %s", at.Host, name).WithHint("check the name; a private package needs npm login")
	case errors.Is(err, dial.ErrNotJSON):
		return nil, problem.New(problem.Unfinished, "%s did not answer as an npm registry", at.Host).WithHint("see what npm config get registry prints")
	default:
		return l, err
	}
}

// tarballAt keeps the download on a mirror that still lists its upstream's addresses.
func tarballAt(at *url.URL, name, listed string) (*url.URL, error) {
	u, err := url.Parse(listed)
	if err != nil || u.Host == "" {
		return nil, cmp.Or(err, errors.ErrUnsupported)
	}
	if u.Host != at.Host && strings.HasPrefix(u.Path, "/"+name+"/-/") {
		return at.JoinPath(u.Path), nil
	}
	return u, nil
}
