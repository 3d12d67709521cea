package source

import (
	"context"

	"trustwarden/internal/files/data"
	"trustwarden/internal/host"
	"trustwarden/internal/problem"
)

// A Catalog is the entries of a marketplace that is itself the candidate.
type Catalog struct {
	name    string
	entries map[string][]host.Entry
}

// ReadCatalog parses a marketplace.json once, for all its entries. One that Claude Code would refuse has none.
func ReadCatalog(text string) *Catalog {
	doc, _ := data.Parse(data.JSON, text)
	c := &Catalog{name: doc.Root.Get("name").Text(), entries: map[string][]host.Entry{}}
	entries, _ := host.Entries(text, doc.Root)
	for _, e := range entries {
		c.entries[e.Name] = append(c.entries[e.Name], e)
	}
	return c
}

// Fetch reads the named plugin from where its entry says, with that entry among its files.
func (c *Catalog) Fetch(ctx context.Context, plugin string, opts Options) (*Candidate, error) {
	entries := c.entries[plugin]
	if len(entries) != 1 {
		return nil, problem.New(problem.Unfinished, "the catalogue is not valid JSON, or lists %s more than once", plugin)
	}
	fetched, err := FetchSource(ctx, plugin, entries[0].Source, opts)
	if err == nil {
		fetched.List(c.name, entries[0])
	}
	return fetched, err
}
