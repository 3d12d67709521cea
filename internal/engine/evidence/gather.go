package evidence

import (
	"cmp"
	"context"

	"trustwarden/internal/files"
	"trustwarden/internal/files/licence"
	"trustwarden/internal/files/secret"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/host"
	"trustwarden/internal/prose"
	"trustwarden/internal/source"
	"trustwarden/internal/surface"
	"trustwarden/internal/surface/deps"
)

// Gather reads a candidate. An empty kind is detected. It calls registry, which
// may be nil, only if it needs the address of the user's npm registry.
func Gather(ctx context.Context, c *source.Candidate, kind string, registry func() string) *Evidence {
	return GatherFor(ctx, nil, c, kind, registry)
}

// GatherFor is [Gather] for a user who has only one host, or for any if that is nil.
func GatherFor(ctx context.Context, only *host.Host, c *source.Candidate, kind string, registry func() string) *Evidence {
	e := &Evidence{SHA: c.SHA, Dirty: c.Dirty, Tree: c.Files, Files: files.ReadSharing(c.Files, c.Memo)}
	e.Committed, e.Addresses = c.Committed, c.Addresses()
	if c.Listed != nil {
		e.Listing = c.Listed.File
	}
	if c.Whole {
		e.Surfaces = surface.FindAction(e.Files, c.Path)
	} else {
		e.Surfaces = surface.FindFor(only, e.Files, e.Listing)
	}
	e.addRelease(c.Release)
	e.Deps = deps.Find(e.Files, registry)
	if c.NPM != "" {
		e.Deps.FromRegistry()
	}
	e.Licence = licence.Find(e.Files, files.Read(c.Above))
	e.Reach = reach.Follow(ctx, e.Files, e.Surfaces, e.Deps)
	if e.Surfaces.ReachesAside(e.Files) {
		return Gather(ctx, c, kind, registry)
	}
	if kind == "" && (c.Program != "" || c.Release != nil && c.Release.Start != nil) {
		kind = "mcp" // the only kind that ships as one program or an image
	}
	e.Kind, e.Name = cmp.Or(kind, e.Reach.Kind), cmp.Or(e.Surfaces.Name, e.Deps.Name, c.Name)
	e.Description = cmp.Or(e.Surfaces.Description, e.Deps.Description)
	e.Prose = prose.Scan(e.Files, e.Reach.Excerpts)
	e.Secrets, e.Redactor = secret.Find(e.Files)
	return e
}
