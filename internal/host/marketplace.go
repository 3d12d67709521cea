package host

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
)

// CatalogFile is where a marketplace lists its plugins, unless it says otherwise.
const CatalogFile = ".claude-plugin/marketplace.json"

// A Marketplace is a catalogue that the user has added.
type Marketplace struct {
	Name    string
	Source  Source // where it came from
	Root    string // the folder that relative sources start from; "" for a lone file
	Catalog string // the path of its marketplace.json
	// AutoUpdate is the user's choice, or nil where Claude Code's default holds.
	AutoUpdate *bool
}

// Marketplaces returns the marketplaces that the user has added, sorted by name.
func (s State) Marketplaces() ([]Marketplace, error) {
	// Claude Code too carries on without settings that it cannot read.
	settings, _ := s.settings()
	var all []Marketplace
	for _, dir := range append([]string{s.Plugins}, s.Seeds...) {
		known, err := load(filepath.Join(dir, "known_marketplaces.json"))
		if err != nil {
			return nil, err
		}
		for _, f := range known.Fields() {
			if !slices.ContainsFunc(all, func(m Marketplace) bool { return m.Name == f.Key }) {
				all = append(all, marketplace(dir, f.Key, known.Get(f.Key), settings))
			}
		}
	}
	slices.SortFunc(all, func(a, b Marketplace) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

func marketplace(plugins, name string, known, settings *data.Node) Marketplace {
	m := Marketplace{Name: name, Source: readSource(known.Get("source")), Root: known.Get("installLocation").Text()}
	info, err := os.Stat(m.Root)
	if err != nil { // a seed, or a home that has moved
		m.Root = filepath.Join(plugins, "marketplaces", name)
		info, err = os.Stat(m.Root)
	}
	switch {
	case err == nil && !info.IsDir():
		m.Catalog, m.Root = m.Root, ""
		if dir := filepath.Dir(m.Catalog); filepath.Base(dir) == ".claude-plugin" {
			m.Root = filepath.Dir(dir)
		}
	case m.Source.Type == "file":
		m.Catalog = m.Source.Path
	case m.Source.Type == "directory":
		m.Catalog = filepath.Join(m.Root, CatalogFile)
	default:
		m.Catalog = filepath.Join(m.Root, cmp.Or(m.Source.Path, CatalogFile))
	}
	for _, choice := range []*data.Node{known.Get("autoUpdate"), settings.Get("extraKnownMarketplaces", name, "autoUpdate")} {
		if choice.True() || choice.False() {
			m.AutoUpdate = new(choice.True())
		}
	}
	return m
}

// Marketplace returns the marketplace called name.
func (s State) Marketplace(name string) (Marketplace, error) {
	all, err := s.Marketplaces()
	if err != nil {
		return Marketplace{}, err
	}
	var names []string
	for _, m := range all {
		if m.Name == name {
			return m, nil
		}
		names = append(names, m.Name)
	}
	hint := "add it with claude plugin marketplace add, or vet its repository"
	if len(names) > 0 {
		hint = "you have " + strings.Join(names, ", ") + "; for another, vet its repository"
	}
	return Marketplace{}, problem.New(problem.Misuse, "Claude Code knows no marketplace called %s", name).WithHint("%s", hint)
}

// Entry returns the marketplace's entry for plugin.
func (m Marketplace) Entry(plugin string) (Entry, error) {
	text, err := home.ReadRegular(m.Catalog, tree.MaxParsed)
	if err != nil {
		return Entry{}, problem.New(problem.Unfinished, "cannot read the catalogue of %s: %w", m.Name, err).
			WithHint("run claude plugin marketplace update %s", m.Name)
	}
	return FindEntry(text, m.Name, plugin)
}

// origin returns where the files of one of m's entries come from.
func (m Marketplace) origin(e Entry) Origin {
	from := e.Source
	switch from.Type {
	case Relative:
		from.URL, from.Ref = cmp.Or(m.Source.URL, m.Root), m.Source.Ref
	case "npm":
		return Origin{Source: "npm:" + from.Package}
	}
	return Origin{Source: Install{}.from(from.URL).Source, Ref: cmp.Or(from.SHA, from.Ref), Path: strings.TrimPrefix(path.Clean("/"+from.Path), "/")}
}

// updates says why Claude Code may replace a plugin of m's by itself, or returns "".
func (m Marketplace) updates(e Entry) string {
	address := strings.ToLower(m.Source.URL)
	isHostsOwn := strings.HasPrefix(address, "anthropics/") || strings.Contains(strings.ReplaceAll(address, ":", "/"), "github.com/anthropics/")
	switch {
	case e.Source.Type == "command":
		return "a command fetches it again in each session"
	case m.AutoUpdate != nil && *m.AutoUpdate:
		return "auto-update is on for " + m.Name
	case m.AutoUpdate == nil && isHostsOwn:
		return "auto-update is on by default for most of the host's own marketplaces, and not set for " + m.Name
	}
	return ""
}
