package gate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/host"
	"trustwarden/internal/source"
	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/tree"
)

// declarationFile holds an entry that has no other files.
const declarationFile = ".mcp.json"

// sourceOf returns where an entry is fetched from. An Action is on the runner's own server.
func sourceOf(e manifest.Entry) host.Source {
	s := e.Source
	if server := os.Getenv("GITHUB_SERVER_URL"); e.Kind == manifest.Action && s.URL != "" && server != "" {
		s.URL = strings.TrimRight(server, "/") + "/" + s.URL + ".git"
	}
	return s
}

// fetch reads what an entry of the snapshot would install.
func (w *workspace) fetch(ctx context.Context, at *manifest.Snapshot, e manifest.Entry) (c *source.Candidate, err error) {
	switch {
	case e.Source.Type == "":
		return &source.Candidate{Files: tree.FromMap(map[string]string{declarationFile: e.Declares}), Name: e.Name, Source: e.File, SHA: e.Pin}, nil
	case e.InRepository():
		c = &source.Candidate{Name: e.Name, Source: e.Source.Path, SHA: at.SHA}
		c.Files, err = at.Read(ctx, e)
	case e.Source.Type == manifest.Python && e.Kind == manifest.Record:
		if c, err = source.Fetch(ctx, e.Source.Package, source.Options{Offline: w.Offline, PublicOnly: !w.AllowLocal}); err == nil {
			err = checkContent(e, c)
		}
	default:
		c, err = source.FetchSource(ctx, e.Name, sourceOf(e), source.Options{Offline: w.Offline, PublicOnly: !w.AllowLocal})
		if err == nil {
			err = checkContent(e, c)
		}
	}
	if errors.Is(err, dial.ErrPrivate) {
		err = errors.New("its source is a path, or a loopback or private address, which only --allow-local-sources allows")
	}
	if err != nil {
		return nil, err
	}
	if e.Declares != "" {
		c.List(e.Marketplace, host.Entry{Name: e.Name, Source: e.Source, JSON: e.Declares})
	}
	return c, nil
}

// checkContent makes sure that what came is what the entry pins.
func checkContent(e manifest.Entry, c *source.Candidate) error {
	switch isVersion := e.Source.Type == "npm" && e.Kind != manifest.Record; {
	case e.ContentHash != "" && skillHash(c.Files) != e.ContentHash:
		return errors.New("it names no commit, and its files no longer have the hash that it gives")
	case e.ContentHash == "" && !isVersion && c.SHA != e.Pin: // a tag's hash, for one, leads on to another
		return errors.New("its source gave something other than its pin")
	}
	return nil
}

// skillHash is the computedHash of skills-lock.json: each path and then its
// bytes, in the order of JavaScript's localeCompare.
func skillHash(files tree.Tree) string {
	files = slices.DeleteFunc(slices.Clone(files), func(f tree.File) bool {
		return f.Mode == tree.Link || f.Mode == tree.Submodule || tree.InNodeModules(f.Path)
	})
	order := collate.New(language.English)
	slices.SortFunc(files, func(a, b tree.File) int { return order.CompareString(a.Path, b.Path) })
	h := sha256.New()
	for _, f := range files {
		h.Write([]byte(f.Path + f.Data))
	}
	return hex.EncodeToString(h.Sum(nil))
}

// shown names an entry's source for people.
func shown(e manifest.Entry) string {
	s := sourceOf(e)
	if s.Type == manifest.Python {
		return s.Package
	} else if s.Package != "" {
		return "npm:" + s.Package
	}
	return cmp.Or(strings.TrimSpace(dial.Shown(s.URL)+" "+s.Path), e.File)
}
