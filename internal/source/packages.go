package source

import (
	"context"
	"io"
	"path"
	"strings"

	"trustwarden/internal/source/npm"
	"trustwarden/internal/source/oci"
	"trustwarden/internal/source/pypi"
	"trustwarden/internal/source/registry"
	"trustwarden/internal/source/tree"
)

// fromRegistry reads the target npm:SPEC, pypi:SPEC or oci:IMAGE.
func (f *fetcher) fromRegistry(ctx context.Context, a address) (*Candidate, error) {
	switch ecosystem, text, _ := strings.Cut(a.location, ":"); ecosystem {
	case registry.NPM:
		spec, err := npm.ParseSpec(text)
		if err != nil {
			return nil, err
		}
		return f.fromNPM(ctx, a, spec)
	case registry.Python:
		spec, err := pypi.ParseSpec(text)
		if err != nil {
			return nil, err
		}
		return f.fromIndex(ctx, a, spec)
	default:
		return f.fromImage(ctx, a, text)
	}
}

func (f *fetcher) fromNPM(ctx context.Context, a address, spec npm.Spec) (*Candidate, error) {
	var p *npm.Package
	file, err := f.download(a, func(w io.Writer) (err error) {
		p, err = npm.Download(ctx, spec, f.terms(), w)
		return err
	})
	if err != nil {
		return nil, err
	}
	listed := Candidate{Name: spec.Name, Source: p.Release.Target(), URL: p.URL, NPM: spec.Name + "@" + p.Release.Version, Release: p.Release}
	c, err := f.fromArchive(file, path.Base(spec.Name)+".tgz", a, listed)
	if err != nil || a.dir != "" {
		return c, err
	}
	packageJSON, _ := c.Files.Find("package.json")
	if what := p.Listed.Adds(packageJSON.Data); what != "" {
		gap := "npm obeys the registry's listing, which has " + what + " that package.json does not"
		c.Files = tree.Shipped(append(c.Files, tree.File{Path: "registry-listing", Gap: gap}))
	}
	return c, nil
}

func (f *fetcher) fromIndex(ctx context.Context, a address, spec pypi.Spec) (*Candidate, error) {
	var listed Candidate
	file, err := f.download(a, func(w io.Writer) (err error) {
		listed.Release, listed.URL, err = pypi.Download(ctx, spec, f.terms(), w)
		return err
	})
	if err != nil {
		return nil, err
	}
	listed.Name, listed.Source = spec.Name, listed.Release.Target()
	c, err := f.fromArchive(file, path.Base(listed.URL), a, listed)
	if err != nil {
		return nil, err
	}
	for _, file := range c.Files {
		if isMetadata, _ := path.Match("*.dist-info/METADATA", file.Path); isMetadata || file.Path == "PKG-INFO" {
			c.Release.Needs = pypi.Needs(file.Data)
		}
	}
	return c, nil
}

func (f *fetcher) fromImage(ctx context.Context, a address, image string) (*Candidate, error) {
	if a.ref != "" || a.dir != "" {
		return nil, noRevisions(a.location)
	}
	f.progress("resolving " + image)
	r, files, err := oci.Resolve(ctx, image, f.terms())
	if err != nil {
		return nil, err
	}
	return &Candidate{Files: files, Name: path.Base(r.Name), Source: r.Target(), URL: r.Target(), SHA: r.Version, Release: r}, nil
}
