package engine

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files/data"
	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// An Item is one skill or plugin of a collection.
type Item struct {
	Name    string         `json:"name"` // as its installer takes it
	Kind    string         `json:"kind"` // skill or plugin
	Path    string         `json:"path"` // "." for the root; empty if its files are elsewhere
	Verdict policy.Verdict `json:"verdict"`
	Reason  string         `json:"reason"`

	entries []entryLines // in catalogues, where it can declare hooks and servers
}

type entryLines struct {
	file     string
	from, to int
}

// listItems gives a row to each plugin, and to each skill that is no part of a plugin's own folder.
func listItems(e *evidence.Evidence) []Item {
	plugins := pluginItems(e.Tree)
	items := slices.Clone(plugins)
	if e.Listing != "" || len(plugins) == 1 && plugins[0].Path == "." {
		items = nil // that one is the candidate itself
	}
	listed := len(items)
	for _, s := range skillItems(e.Surfaces) {
		inPlugin := slices.ContainsFunc(items[:listed], func(p Item) bool { return p.Path != "" && tree.Within(s.Path+"/", p.Path) })
		if page := e.Files.Get(path.Join(s.Path, "SKILL.md")); inPlugin || page != nil && page.Role == ledger.Dev {
			continue
		}
		s.Path = cmp.Or(s.Path, ".")
		items = append(items, s)
	}
	if len(items) < 2 && (listed == 0 || e.Kind != "marketplace") {
		return []Item{}
	}
	return items
}

func skillItems(found *surface.Set) (items []Item) {
	for _, page := range found.Instructions {
		if page.Kind == "skill" && !strings.Contains(page.File, "!/") {
			items = append(items, Item{Name: page.Name, Kind: "skill", Path: tree.Parent(page.File)})
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(items, func(a, b Item) bool { return a.Path == b.Path })
}

// pluginItems lists the entries of the catalogues or, without any, the folders that have a manifest.
func pluginItems(all tree.Tree) (items []Item) {
	seen := map[[2]string]int{}
	add := func(name, folder string) *Item {
		if _, ok := seen[[2]string{name, folder}]; !ok {
			seen[[2]string{name, folder}], items = len(items), append(items, Item{Name: name, Kind: "plugin", Path: folder})
		}
		return &items[seen[[2]string{name, folder}]]
	}
	for _, name := range host.Catalogs() {
		catalog, _ := all.Find(name)
		doc, _ := data.Parse(data.JSON, catalog.Data)
		entries := doc.Root.Get("plugins").Items()
		for i, entry := range entries {
			lines, folder := entryLines{name, entry.Line(), math.MaxInt}, ""
			if i+1 < len(entries) {
				lines.to = max(lines.from, entries[i+1].Line()-1)
			}
			if s := host.EntrySource(doc.Root, entry); s.Type == host.Relative && !strings.Contains(s.Path, ":") {
				folder = path.Clean(s.Path)
			}
			item := add(entry.Get("name").Text(), folder)
			item.entries = append(item.entries, lines)
		}
	}
	if len(items) > 0 {
		return items
	}
	for _, f := range all {
		if dir := tree.Parent(f.Path); path.Base(f.Path) == "plugin.json" && strings.HasPrefix(path.Base(dir), ".") && strings.HasSuffix(dir, "-plugin") {
			doc, _ := data.Parse(data.JSON, f.Data)
			add(cmp.Or(doc.Root.Get("name").Text(), path.Base(tree.Parent(dir))), path.Dir(dir))
		}
	}
	return items
}

func (item *Item) holds(file string, line int) bool {
	return item.Path == "." || item.Path != "" && tree.Within(file, item.Path) ||
		slices.ContainsFunc(item.entries, func(e entryLines) bool { return e.file == file && (line == 0 || e.from <= line && line <= e.to) })
}

// has reports whether a finding is in the item, or starts there. Entries may share
// a line, so one that names another plugin, or lies among its followed files, is that one's.
func (item *Item) has(f redflags.Finding, plugins map[string]bool) bool {
	start, lines := redflags.Location{File: f.File, Line: f.Line}, append([]int{f.Line}, f.Also...)
	if len(f.Chain) > 0 {
		start = f.Chain[0]
	}
	if slices.ContainsFunc(item.entries, func(e entryLines) bool { return e.file == start.File }) {
		about, _, _ := strings.Cut(f.File, "@")
		if f.Nature != redflags.Attack && f.File == start.File {
			about = f.Subject
		}
		if plugins[about] && about != item.Name {
			return false
		}
	}
	return item.holds(start.File, start.Line) || slices.ContainsFunc(lines, func(line int) bool { return item.holds(f.File, line) })
}

// judgeItems gives each item the verdict of the findings that are in it, that it
// reaches, or that are about the whole candidate. A saved report keeps its rows.
func (r *Report) judgeItems() {
	if r.evidence == nil || len(r.Items) == 0 {
		return
	}
	findings, plugins := policy.Unmerged(r.Findings, r.Readings), map[string]bool{}
	for _, item := range r.Items {
		plugins[item.Name] = plugins[item.Name] || item.Kind == "plugin"
	}
	for i := range r.Items {
		item := &r.Items[i]
		reached := map[string]bool{}
		for _, point := range r.EntryPoints {
			if item.holds(point.File, point.Line) {
				for _, file := range point.Reaches {
					reached[file] = true
				}
			}
		}
		var own []redflags.Finding
		for _, f := range findings {
			if f.File == "" || reached[f.File] || item.has(f, plugins) {
				own = append(own, f)
			}
		}
		if item.Verdict, item.Reason = policy.Decide(own), r.whyPass(); item.Verdict != policy.Pass {
			item.Reason = reasons(own)[0]
		}
	}
}
