package source

import (
	"context"
	"encoding/json"
	"strings"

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
	var fields map[string]json.RawMessage // a map, unlike a struct, matches keys in their exact case
	var written []json.RawMessage
	items := doc.Root.Get("plugins").Items()
	if json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &fields) != nil || json.Unmarshal(fields["plugins"], &written) != nil || len(written) != len(items) {
		return c
	}
	for i, item := range items {
		name := item.Get("name").Text()
		c.entries[name] = append(c.entries[name], host.Entry{Name: name, Source: host.EntrySource(doc.Root, item), JSON: string(written[i]) + "\n"})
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
