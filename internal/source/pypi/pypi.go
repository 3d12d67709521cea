// Package pypi finds the file that pip or uv would install for a Python package,
// through the simple API of the user's own index. It builds and installs nothing.
package pypi

import (
	"context"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"io"
	"strings"

	"trustwarden/internal/problem"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/registry"
)

// A Spec names a package.
type Spec struct {
	Name      string // canonical
	Extras    string // with their brackets
	Range     string // "==1.2", ">=1,<2", or "" for any
	Installer string // UV, Pip, or "" for whichever the user has set up
	Indexes          // those that the command names
}

// ParseSpec reads a requirement, or uvx's NAME@VERSION.
func ParseSpec(text string) (Spec, error) {
	text, _, _ = strings.Cut(strings.ReplaceAll(text, " ", ""), ";")
	rest := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-")
	s := Spec{Name: Canonical(text[:len(text)-len(rest)])}
	if end := strings.IndexByte(rest, ']'); strings.HasPrefix(rest, "[") && end > 0 {
		s.Extras, rest = rest[:end+1], rest[end+1:]
	}
	switch version, isAt := strings.CutPrefix(rest, "@"); {
	case !isAt:
		s.Range = strings.Trim(rest, "()")
	case version != "latest":
		s.Range = "==" + version
	}
	if s.Name == "" || text[0] == '.' || s.Range != "" && !strings.ContainsAny(s.Range[:1], "=<>~!") || strings.ContainsAny(s.Range, ":/") {
		return s, problem.New(problem.Misuse, "that is not the name of a Python package").WithHint("write pypi:NAME or pypi:NAME@VERSION")
	}
	return s, nil
}

// Canonical spells a project's name as an index does.
func Canonical(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}

// Download writes the file that the installer would take to w, and fails unless it has
// the digest that the index lists. It also returns the file's address.
func Download(ctx context.Context, spec Spec, terms dial.Terms, w io.Writer) (*registry.Release, string, error) {
	c, err := choose(ctx, spec, terms)
	if err != nil {
		return nil, "", err
	}
	address := c.resolve(c.URL)
	own, listed, want := sha256.New(), hash.Hash(nil), ""
	for _, algorithm := range []struct {
		name  string
		start func() hash.Hash
	}{{"md5", md5.New}, {"sha1", sha1.New}, {"sha224", sha256.New224}, {"sha384", sha512.New384}, {"sha512", sha512.New}, {"sha256", sha256.New}} {
		if sum := c.Hashes[algorithm.name]; sum != "" {
			listed, want = algorithm.start(), sum
		}
	}
	if w = io.MultiWriter(w, own); listed != nil { // an index need list none, and then our own digest is the only pin
		w = io.MultiWriter(w, listed)
	}
	if err := dial.Get(ctx, address, "*/*", c.from.terms, w); err != nil {
		return nil, "", err
	}
	if listed != nil && !strings.EqualFold(hex.EncodeToString(listed.Sum(nil)), want) {
		return nil, "", registry.Tampered(c.Filename)
	}
	return &registry.Release{
		Ecosystem: registry.Python, Name: spec.Name, Version: c.written, Published: c.published(), Public: c.from.public, OtherWheels: c.otherWheels,
		Attested: attested(ctx, c.file, hex.EncodeToString(own.Sum(nil))),
	}, dial.Shown(address), nil
}

func choose(ctx context.Context, spec Spec, terms dial.Terms) (choice, error) {
	installer, indexes, err := indexesFor(ctx, spec, terms)
	if err != nil {
		return choice{}, err
	}
	spec.Installer = installer
	var files []file
	for _, x := range indexes {
		listed, err := x.files(ctx, spec.Name)
		if err != nil {
			return choice{}, err
		}
		if files = append(files, listed...); len(files) > 0 && installer == UV {
			break
		}
	}
	if len(files) == 0 {
		return choice{}, problem.New(problem.Misuse, "%s has no package %s", indexes[len(indexes)-1].address.Host, spec.Name).
			WithHint("check the name; a private package needs its index in the settings of %s", installer)
	}
	m := thisMachine(ctx)
	c, ok := m.pick(files, spec)
	if m.python = ""; !ok && installer == UV { // it fetches another Python if it must
		c, ok = m.pick(files, spec)
	}
	if !ok {
		return c, problem.New(problem.Misuse, "no release of %s%s suits this machine", spec.Name, spec.Range).
			WithHint("pip index versions %s lists them", spec.Name)
	}
	return c, nil
}

// Needs returns the range of each package that a wheel's METADATA requires, those of extras aside.
func Needs(metadata string) map[string]string {
	needs := map[string]string{}
	for line := range strings.Lines(metadata) {
		if line = strings.TrimRight(line, "\r\n"); line == "" {
			break // the description follows
		}
		requirement, ok := strings.CutPrefix(line, "Requires-Dist:")
		if _, marker, _ := strings.Cut(requirement, ";"); !ok || strings.Contains(marker, "extra") {
			continue
		}
		if spec, err := ParseSpec(requirement); err == nil {
			needs[spec.Name] = spec.Range
		}
	}
	return needs
}
