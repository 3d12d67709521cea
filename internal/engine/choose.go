package engine

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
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
			if i == 0 || !slices.Equal(below(c.Files, s.Path), below(c.Files, named[0].Path)) {
				folders = append(folders, s.Path)
			}
		}
	}
	if len(q.Names) == 0 {
		for _, page := range pages {
			folders = append(folders, parent(page.Path))
		}
	}
	if len(folders) == 1 {
		q.chosen = nil
		return narrowed(c, folders[0]), nil
	}
	return keepingOnly(c, folders), nil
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
			return narrowed(c, plugins[i].Path), nil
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
		if c := narrowed(market, path.Clean(s.Path)); len(c.Files) > 0 && q.File == "" {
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

// parent is path.Dir with "" for the root.
func parent(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

func within(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return ok && (folder == "" || strings.HasPrefix(rest, "/"))
}

// below returns the files in a folder, with their paths from there.
func below(all tree.Tree, folder string) (inside tree.Tree) {
	for _, f := range all {
		if within(f.Path, folder) {
			f.Path = strings.TrimPrefix(f.Path[len(folder):], "/")
			inside = append(inside, f)
		}
	}
	return inside
}

// isLicenceOf reports whether a file may give the terms of a folder below its own.
func isLicenceOf(file, folder string) bool {
	name := strings.ToUpper(path.Base(file))
	return within(folder, parent(file)) && (strings.Contains(name, "LICENSE") || strings.HasPrefix(name, "LICENCE") || strings.HasPrefix(name, "COPYING"))
}

// narrowed returns what --path would have fetched, without a second download.
func narrowed(whole *source.Candidate, folder string) *source.Candidate {
	if folder == "" || folder == "." {
		return whole
	}
	c := *whole
	c.Files, c.Name, c.Path, c.Dirty = below(whole.Files, folder), path.Base(folder), path.Join(whole.Path, folder), nil
	c.Above = slices.Clone(whole.Above)
	for _, f := range whole.Files {
		if isLicenceOf(f.Path, folder) {
			f.Path = path.Join(whole.Path, f.Path)
			c.Above = append(c.Above, f)
		}
	}
	for _, change := range whole.Dirty {
		if within(change.Path, folder) {
			c.Dirty = append(c.Dirty, source.Change{Path: change.Path[len(folder)+1:], How: change.How})
		}
	}
	if c.Above, c.Tree = tree.New(c.Above), ""; whole.Tree != "" && len(c.Dirty) == 0 {
		c.Tree = treeHash(c.Files)
	}
	return &c
}

// keepingOnly leaves out all that is outside the folders, but for the licence.
func keepingOnly(whole *source.Candidate, folders []string) *source.Candidate {
	c, kept := *whole, map[string]bool{}
	for _, folder := range folders {
		kept[folder] = true
	}
	outside := func(file string) bool {
		for dir := parent(file); !kept[dir]; dir = parent(dir) {
			if dir == "" {
				return true
			}
		}
		return false
	}
	c.Files = slices.DeleteFunc(slices.Clone(c.Files), func(f tree.File) bool { return outside(f.Path) && !isLicenceOf(f.Path, folders[0]) })
	c.Dirty = slices.DeleteFunc(slices.Clone(c.Dirty), func(change source.Change) bool { return outside(change.Path) })
	if len(c.Files) < len(whole.Files) {
		c.Tree = ""
	}
	return &c
}

// treeHash is git's hash of the folder that holds files. Their order by path is git's order too.
func treeHash(files tree.Tree) string {
	var object []byte
	for len(files) > 0 {
		f, n := files[0], 1
		mode := map[tree.Mode]string{tree.Regular: "100644", tree.Executable: "100755", tree.Link: "120000", tree.Submodule: "160000"}[f.Mode]
		if name, _, isFolder := strings.Cut(f.Path, "/"); isFolder {
			for n < len(files) && within(files[n].Path, name) {
				n++
			}
			mode, f.Path, f.Object = "40000", name, treeHash(below(files[:n], name))
		}
		if f.Object == "" {
			return ""
		}
		hash := plumbing.NewHash(f.Object)
		object, files = append(append(object, mode+" "+f.Path+"\x00"...), hash[:]...), files[n:]
	}
	return plumbing.ComputeHash(plumbing.TreeObject, object).String()
}
