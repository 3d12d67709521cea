package npm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
)

// A Spec names a package.
type Spec struct {
	Name     string
	Version  string // exact, a tag or a range; "" means latest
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

// A Package is one published version.
type Package struct {
	Name, Version string
	Tarball       string // its address, with no credential
}

type manifest struct {
	Dist       struct{ Tarball, Integrity, Shasum string }
	Deprecated any // a message; registries also hold true and false
}

// Download writes the tarball of the version that npm would install to w, and
// fails unless it has the digest that the registry lists.
func Download(ctx context.Context, spec Spec, terms dial.Terms, w io.Writer) (Package, error) {
	registry, err := parseRegistry(spec.Registry)
	if spec.Registry == "" {
		registry, err = registryFor(ctx, spec.Name)
		terms.PublicOnly = false // the user chose this address, not a stranger
	}
	if err != nil {
		return Package{}, err
	}
	terms.Login = dial.Login{Origin: registry, Header: authorisation(registry)}
	version, m, err := lookUp(ctx, registry, spec, terms)
	if err != nil {
		return Package{}, err
	}
	id := spec.Name + "@" + version
	h, want := m.digest()
	tarball, err := tarballAt(registry, spec.Name, m.Dist.Tarball)
	if h == nil || err != nil {
		return Package{}, problem.New(problem.Unfinished, "the registry lists no tarball and digest for %s", id).
			WithHint("get the file with npm pack, and vet that")
	}
	if err := dial.Get(ctx, tarball.String(), "*/*", terms, io.MultiWriter(w, h)); err != nil {
		return Package{}, err
	}
	if !bytes.Equal(h.Sum(nil), want) {
		return Package{}, problem.New(problem.Unfinished, "%s fails its integrity check: the download is not what the registry lists", id).
			WithHint("do not install it; try again, and tell the registry's keeper if it persists")
	}
	return Package{Name: spec.Name, Version: version, Tarball: dial.Shown(tarball.String())}, nil
}

func lookUp(ctx context.Context, registry *url.URL, spec Spec, terms dial.Terms) (string, manifest, error) {
	var body bytes.Buffer
	terms.Listing = true
	address := registry.String() + strings.Replace(spec.Name, "/", "%2f", 1)
	err := dial.Get(ctx, address, "application/vnd.npm.install-v1+json, application/json;q=0.8", terms, &body)
	if errors.Is(err, dial.ErrNotFound) {
		return "", manifest{}, problem.New(problem.Misuse, "%s has no package %s", registry.Host, spec.Name).
			WithHint("check the name; a private package needs npm login")
	}
	if err != nil {
		return "", manifest{}, err
	}
	var listing struct {
		Tags     map[string]string `json:"dist-tags"`
		Versions map[string]manifest
	}
	if err := json.Unmarshal(body.Bytes(), &listing); err != nil {
		return "", manifest{}, problem.New(problem.Unfinished, "%s did not answer as an npm registry", registry.Host).
			WithHint("see what npm config get registry prints")
	}
	wanted := cmp.Or(spec.Version, "latest")
	version := cmp.Or(listing.Tags[wanted], wanted)
	if _, exact := listing.Versions[version]; !exact {
		version = best(wanted, listing.Tags["latest"], listing.Versions)
	}
	m, ok := listing.Versions[version]
	if !ok {
		return "", m, problem.New(problem.Misuse, "%s has no version %s", spec.Name, wanted).
			WithHint("npm view %s versions lists them", spec.Name)
	}
	return version, m, nil
}

// best picks for a range as npm does: the latest tag if it fits, or else the
// highest version that does, and a deprecated one last. It returns "" for none.
func best(wanted, latest string, versions map[string]manifest) string {
	within, err := semver.NPM.ParseConstraint(wanted)
	if err != nil {
		return ""
	}
	fitting := slices.DeleteFunc(slices.Sorted(maps.Keys(versions)), func(v string) bool { return !within.Match(v) })
	current := slices.DeleteFunc(slices.Clone(fitting), func(v string) bool { return versions[v].deprecated() })
	switch m, listed := versions[latest]; {
	case listed && !m.deprecated() && (wanted == "*" || within.Match(latest)):
		return latest
	case len(current) > 0:
		return slices.MaxFunc(current, semver.NPM.Compare)
	case len(fitting) > 0:
		return slices.MaxFunc(fitting, semver.NPM.Compare)
	}
	return ""
}

func (m manifest) deprecated() bool {
	return m.Deprecated != nil && m.Deprecated != "" && m.Deprecated != false
}

// tarballAt keeps the download on a mirror that still lists its upstream's addresses.
func tarballAt(registry *url.URL, name, listed string) (*url.URL, error) {
	u, err := url.Parse(listed)
	if err != nil || u.Host == "" {
		return nil, cmp.Or(err, errors.ErrUnsupported)
	}
	if u.Host != registry.Host && strings.HasPrefix(u.Path, "/"+name+"/-/") {
		return registry.JoinPath(u.Path), nil
	}
	return u, nil
}

// digest returns the strongest listed hash, or nil.
func (m manifest) digest() (hash.Hash, []byte) {
	for _, algorithm := range []struct {
		prefix string
		start  func() hash.Hash
	}{{"sha512-", sha512.New}, {"sha384-", sha512.New384}, {"sha256-", sha256.New}, {"sha1-", sha1.New}} {
		for item := range strings.FieldsSeq(m.Dist.Integrity) {
			if encoded, ok := strings.CutPrefix(item, algorithm.prefix); ok {
				sum, _ := base64.StdEncoding.DecodeString(encoded) // a garbled digest matches nothing
				return algorithm.start(), sum
			}
		}
	}
	if sum, err := hex.DecodeString(m.Dist.Shasum); err == nil && len(sum) == sha1.Size {
		return sha1.New(), sum
	}
	return nil, nil
}
