package engine

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/host"
	"trustwarden/internal/problem"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface"
)

// chooseSkills keeps the folders that an installer of skills would copy.
func (q *query) chooseSkills(c *source.Candidate) (*source.Candidate, error) {
	pages := slices.DeleteFunc(slices.Clone(c.Files), func(f tree.File) bool { return !strings.EqualFold(path.Base(f.Path), "SKILL.md") })
	skills := skillItems(surface.Find(files.Read(pages), ""))
	if len(pages) == 0 {
		return nil, problem.New(problem.Misuse, "%s has no SKILL.md", c.Source).WithHint("vet it as a whole, to see what it is")
	}
	slices.SortStableFunc(skills, func(a, b Item) int { return searchOrder(a.Path) - searchOrder(b.Path) })
	var folders []string
	for _, name := range q.Names {
		named := slices.DeleteFunc(slices.Clone(skills), func(s Item) bool { return !strings.EqualFold(s.Name, name) })
		if folder := strings.TrimSuffix(strings.TrimSuffix(name, "SKILL.md"), "/"); len(named) == 0 {
			named = slices.DeleteFunc(slices.Clone(skills), func(s Item) bool { return s.Path != folder && path.Base(s.Path) != folder })
		}
		if len(named) == 0 {
			return nil, unknownItem(c.Source, "skill", name, skills)
		}
		// Installers differ on which of two with one name they take, so each that differs is read.
		q.chosen = append(q.chosen, named[0].Path)
		for i, s := range named {
			if i == 0 || !slices.Equal(c.Files.Below(s.Path), c.Files.Below(named[0].Path)) {
				folders = append(folders, s.Path)
			}
		}
	}
	if len(q.Names) == 0 {
		for _, page := range pages {
			folders = append(folders, tree.Parent(page.Path))
		}
	}
	if len(folders) == 1 {
		q.chosen = nil
		return c.Narrowed(folders[0]), nil
	}
	return c.KeepingOnly(folders), nil
}

// searchOrder is roughly that in which installers look for skills.
func searchOrder(folder string) int {
	switch {
	case strings.HasPrefix(folder, "skills/"):
		return 1
	case strings.HasPrefix(folder, "."):
		return 2
	case strings.Contains(folder, "/"):
		return 3
	}
	return 0
}

// choosePlugin resolves a name through the candidate's own catalogue, as the host would.
func (q *query) choosePlugin(ctx context.Context, c *source.Candidate) (*source.Candidate, error) {
	var catalog tree.File
	for _, name := range append(slices.Clone(cmp.Or(host.Named(q.opts.Host), host.Named(host.Default)).Catalogs), host.Catalogs()...) {
		if catalog, _ = c.Files.Find(name); catalog.Path != "" {
			break
		}
	}
	doc, _ := data.Parse(data.JSON, catalog.Data)
	market := doc.Root.Get("name").Text()
	switch {
	case catalog.Path == "" && q.pasted():
		return nil, problem.New(problem.Misuse, "%s has no marketplace.json where a host looks for one", c.Source).WithHint("vet it as a whole, to see what it is")
	case q.Marketplace != "" && !strings.EqualFold(q.Marketplace, market):
		return nil, problem.New(problem.Misuse, "the plugin is asked of %s, but %s is the marketplace %s", q.Marketplace, c.Source, cmp.Or(market, "with no name")).
			WithHint("the install would come from elsewhere; for this one, write %s@%s", q.Names[0], market)
	case len(q.Names) != 1:
		q.Kind, q.opts.Kind = host.OfMarketplace, "marketplace"
		return c, nil
	}
	entry, err := host.FindEntry(catalog.Data, market, q.Names[0])
	if kind, _ := problem.Describe(err); err != nil && (kind == problem.Misuse || catalog.Path == "") {
		plugins := pluginItems(c.Files)
		if i := slices.IndexFunc(plugins, func(p Item) bool { return p.Name == q.Names[0] }); i >= 0 && plugins[i].Path != "" && !q.pasted() {
			return c.Narrowed(plugins[i].Path), nil
		}
		return nil, unknownItem(c.Source, "plugin", q.Names[0], plugins)
	}
	if err == nil {
		c, err = q.listed(ctx, c, entry)
	}
	if err != nil {
		return nil, err
	}
	from := c.Source
	c.List(market, entry)
	c.Source = cmp.Or(from, c.Source)
	return c, nil
}

// listed returns the files of a catalogue's entry.
func (q *query) listed(ctx context.Context, market *source.Candidate, entry host.Entry) (*source.Candidate, error) {
	switch s := entry.Source; s.Type {
	case "command": // only running it would give files, so the entry is all there is
		return &source.Candidate{}, nil
	case host.Relative:
		if c := market.Narrowed(path.Clean(s.Path)); len(c.Files) > 0 && q.File == "" {
			return c, nil
		}
		return nil, problem.New(problem.Unfinished, "the source of %s is a folder that %s does not have", entry.Name, market.Source).WithHint("vet the marketplace as a whole")
	}
	// The catalogue's author chose this address, so it may be private only if it is the catalogue's own server.
	opts := SourceOptions(q.opts)
	opts.Ref, opts.Path, opts.Keep, opts.PublicOnly = "", "", false, !q.opts.AllowLocalSources && !sameServer(q.Source, entry.Source.URL)
	return source.FetchSource(ctx, entry.Name, entry.Source, opts)
}

func sameServer(a, b string) bool {
	u, errA := url.Parse(a)
	v, errB := url.Parse(b)
	return errA == nil && errB == nil && u.Host != "" && u.Host == v.Host && u.Scheme == v.Scheme
}

func unknownItem(from, kind, name string, items []Item) error {
	var names []string
	for _, item := range items {
		names = append(names, item.Name)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	likeness := func(other string) float64 {
		const longest = 100
		return smetrics.JaroWinkler(strings.ToLower(name[:min(len(name), longest)]), strings.ToLower(other[:min(len(other), longest)]), 0.7, 4)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(likeness(b), likeness(a)) })
	err := problem.New(problem.Misuse, "%s has no %s called %s", from, kind, name)
	if len(names) == 0 {
		return err.WithHint("it has none at all; vet it as a whole")
	}
	const few = 5
	return err.WithHint("the nearest: %.300s", strings.Join(names[:min(len(names), few)], ", "))
}
