package engine

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"trustwarden/internal/files/secret"
	"trustwarden/internal/host"
	"trustwarden/internal/problem"
	"trustwarden/internal/source"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/github"
	"trustwarden/internal/source/tree"
)

// resolve fetches what target names, unless that can only be something installed.
func resolve(ctx context.Context, target string, opts Options) (q *query, c *source.Candidate, err error) {
	if strings.HasPrefix(target, host.InstalledPrefix) {
		return nil, nil, problem.New(problem.Misuse, "there is no %s on this machine", target).WithHint("trustwarden verify lists what there is")
	}
	if q, err = understand(target, opts); err == nil {
		c, err = q.fetch(ctx)
	}
	return q, c, err
}

// fetch gets what the installer would, and no more of it.
func (q *query) fetch(ctx context.Context) (c *source.Candidate, err error) {
	switch {
	case q.File != "":
		return q.declaration(), nil
	case q.pasted() && q.Source == "":
		id, err := q.knownPlugin()
		if err != nil {
			return nil, err
		}
		if id != "" {
			return source.Fetch(ctx, id, SourceOptions(q.opts))
		}
	}
	if c, err = q.fetchSource(ctx); err != nil {
		return nil, err
	}
	scratch := c.Scratch
	switch {
	case q.Kind == host.OfSkills:
		c, err = q.chooseSkills(c)
	case q.Kind == host.OfMarketplace || q.Kind == host.OfPlugin && len(q.Names) > 0:
		c, err = q.choosePlugin(ctx, c)
	}
	if scratch != "" && (err != nil || c.Scratch != scratch) {
		q.opts.KeepScratch(scratch)
	}
	return c, err
}

func (q *query) fetchSource(ctx context.Context) (*source.Candidate, error) {
	opts := SourceOptions(q.opts)
	if !q.pasted() {
		c, err := source.Fetch(ctx, q.Source, opts)
		if err != nil {
			return nil, withNearest(q.Source, err)
		}
		return c, nil
	}
	home, _ := os.UserHomeDir() // without one, the path is reported as missing
	q.Source = strings.NewReplacer("${HOME}", home, "${PWD}", ".").Replace(q.Source)
	if strings.HasPrefix(q.Source, "http") && strings.HasSuffix(q.Source, ".json") {
		return q.loneCatalog(ctx)
	}
	if opts.Ref == "" && !opts.Offline {
		q.preferRelease(ctx)
	}
	opts.Ref, opts.Path = cmp.Or(opts.Ref, q.Ref), path.Join(q.Path, opts.Path)
	return source.Fetch(ctx, q.Source, opts)
}

// DeclarationPin leaves secrets out, so that none can be guessed from the pin, and a new key does not move it.
func DeclarationPin(text string) string {
	return tree.Digest(secret.Without(text))
}

// declaration makes a candidate of what was pasted.
func (q *query) declaration() *source.Candidate {
	var names []string
	for _, s := range q.Servers {
		names = append(names, s.Name)
	}
	name := secret.For(q.Text).Redact(cmp.Or(strings.Join(names, "+"), string(q.Kind)))
	return &source.Candidate{
		Files: tree.FromMap(map[string]string{q.File: q.Text}), Name: name, Source: "pasted:" + name, URL: "pasted:" + name,
		SHA: DeclarationPin(q.Text),
	}
}

// loneCatalog reads a marketplace that is only a file at an address.
func (q *query) loneCatalog(ctx context.Context) (*source.Candidate, error) {
	if q.opts.Offline {
		return nil, problem.New(problem.Misuse, "%s is not on this machine, and --offline forbids fetching it", dial.Shown(q.Source)).WithHint("drop --offline")
	}
	var text strings.Builder
	if err := dial.Get(ctx, q.Source, "application/json", dial.Terms{Limit: tree.MaxParsed}, &text); err != nil {
		return nil, err
	}
	q.File, q.Text = host.CatalogFile, text.String()
	c := q.declaration()
	c.Source, c.URL = dial.Shown(q.Source), dial.Shown(q.Source)
	return c, nil
}

// knownPlugin returns PLUGIN@MARKETPLACE if Claude Code has the marketplace. It
// returns "" for the one that Claude Code would add by itself, and makes that the source.
func (q *query) knownPlugin() (string, error) {
	if q.Host == host.Default {
		state, err := host.Locate()
		if err != nil {
			return "", err
		}
		known, err := state.Marketplaces()
		if err != nil {
			return "", err
		}
		for _, m := range known {
			if _, err := m.Entry(q.Names[0]); m.Name == q.Marketplace || q.Marketplace == "" && err == nil {
				return q.Names[0] + "@" + m.Name, nil
			}
		}
		if q.Marketplace == "" || q.Marketplace == host.Official {
			q.Source = host.OfficialSource
			return "", nil
		}
	}
	return "", problem.New(problem.Misuse, "the command does not say where the marketplace %s is", cmp.Or(q.Marketplace, "of "+q.Names[0])).
		WithHint("give the marketplace add line with it, or run: trustwarden vet OWNER/REPO --plugin %s", q.Names[0])
}

// preferRelease follows the installers that take a GitHub release where there is one.
func (q *query) preferRelease(ctx context.Context) {
	repo, ok := github.ParseRepo(q.Source)
	if !ok || q.Prefers == 0 || q.Prefers == host.ReleaseTag && q.Ref != "" {
		return
	}
	which := "latest"
	if q.Ref != "" {
		which = "tags/" + url.PathEscape(q.Ref)
	}
	var release struct {
		Tag    string         `json:"tag_name"`
		Assets []releaseAsset `json:"assets"`
	}
	client, err := github.New(github.Options{Host: repo.Host})
	if err == nil {
		err = client.Get(ctx, repo.Path("/releases/"+which), &release)
	}
	switch asset := assetFor(release.Assets, runtime.GOOS, runtime.GOARCH); {
	case errors.Is(err, github.ErrNotFound):
	case err != nil:
		q.gaps = append(q.gaps, github.Gap("whether "+q.Installer+" would take a release instead", err))
	case q.Prefers == host.ReleaseAsset && asset != "":
		q.Source, q.Ref, q.how = asset, "", "the archive of release "+release.Tag
	default:
		q.Ref, q.how = release.Tag, "its release "+release.Tag
	}
}

type releaseAsset struct {
	Name string `json:"name"`
	URL  string `json:"browser_download_url"`
}

// assetFor chooses as Gemini CLI does: by platform and processor, by platform, or else a lone archive for all.
func assetFor(assets []releaseAsset, system, processor string) string {
	system, processor = strings.Replace(system, "windows", "win32", 1), strings.Replace(processor, "amd64", "x64", 1)
	for _, prefix := range []string{system + "." + processor + ".", system + "."} {
		if i := slices.IndexFunc(assets, func(a releaseAsset) bool { return strings.HasPrefix(strings.ToLower(a.Name), prefix) }); i >= 0 {
			return assets[i].URL
		}
	}
	if len(assets) != 1 || slices.ContainsFunc([]string{"darwin", "linux", "win32"}, func(name string) bool {
		return strings.Contains(strings.ToLower(assets[0].Name), name)
	}) {
		return ""
	}
	return assets[0].URL
}
