package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"deps.dev/util/semver"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/source"
	"trustwarden/internal/source/github"
	"trustwarden/internal/source/osv"
	"trustwarden/internal/source/registry"
)

// askAdvisories adds what is known against a package or Action that was fetched, and returns what could not be learnt.
func askAdvisories(ctx context.Context, c *source.Candidate, e *evidence.Evidence, opts Options) (gaps []string) {
	var p osv.Package
	var version string
	var public bool
	r := c.Release
	repo, onGitHub := github.ParseRepo(c.URL)
	switch {
	case opts.Offline:
		return nil
	case r != nil && r.Ecosystem != registry.Image:
		p = osv.Package{Ecosystem: map[string]string{registry.NPM: osv.NPM, registry.Python: osv.Python}[r.Ecosystem], Name: r.Name}
		version, public, e.Now = r.Version, r.Public, time.Now()
		if r.Published.IsZero() {
			gaps = append(gaps, "how new "+c.Source+" is (its registry gives no date)")
		}
	case e.Kind == "action" && onGitHub && c.Local == "":
		p, version, public = osv.Package{Ecosystem: osv.Actions, Name: repo.Owner + "/" + repo.Name}, taggedVersion(c.Tags), c.Open && repo.IsPublicHost()
	default:
		return nil
	}
	opts.tell("asking OSV about " + p.Name)
	var err error
	if e.Advisories, err = osv.LookUp(ctx, p, version, public); err != nil {
		gaps = append(gaps, "whether OSV lists "+p.Name+" ("+err.Error()+")")
	}
	return gaps
}

// taggedVersion returns the lowest whole version among a commit's tags, or "". A tag such as v4 moves, and names no release.
func taggedVersion(tags []string) string {
	var versions []string
	for _, tag := range tags {
		if _, err := semver.NPM.Parse(tag); err == nil && strings.Count(tag, ".") >= 2 {
			versions = append(versions, strings.TrimPrefix(tag, "v"))
		}
	}
	if len(versions) == 0 {
		return ""
	}
	return slices.MinFunc(versions, semver.NPM.Compare)
}
