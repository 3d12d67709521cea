package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
)

const (
	mostPages    = 3
	mostBranches = 20 // each costs a request, and an anonymous hour has sixty
)

type ref struct {
	Name   string
	Commit struct{ SHA string }
}

func (l *lookup) commit(ctx context.Context) []string {
	if l.sha == "" {
		return nil
	}
	if err := l.signature(ctx); err != nil {
		return []string{Gap("the commit's signature, branch and release", err)}
	}
	tags, allTags, err := List[ref](ctx, l.client, l.repo.Path("/tags?per_page=100"), mostPages)
	if err == nil {
		err = l.release(ctx, tags)
	}
	gaps := appendGap(nil, "whether the commit is in a release", err)
	return appendGap(gaps, "whether the commit is this repository's or a fork's", l.home(ctx, tags, allTags && err == nil))
}

func (l *lookup) signature(ctx context.Context) error {
	var commit struct {
		Verification struct {
			Verified bool
			Reason   string
		}
	}
	switch err := l.client.Get(ctx, l.repo.Path("/git/commits/"+l.sha), &commit); {
	case errors.Is(err, ErrNotFound):
		return errors.New("GitHub does not have this commit; it may never have been pushed")
	case err != nil:
		return err
	case commit.Verification.Verified:
		l.facts.Signature = "verified"
	case commit.Verification.Reason == "unsigned":
		l.facts.Signature = "unsigned"
	default:
		l.facts.Signature = "unverified"
	}
	return nil
}

func (l *lookup) release(ctx context.Context, tags []ref) error {
	type release struct {
		Tag   string `json:"tag_name"`
		Draft bool
	}
	releases, _, err := List[release](ctx, l.client, l.repo.Path("/releases?per_page=100"), 1)
	if err != nil {
		return err
	}
	releases = slices.DeleteFunc(releases, func(r release) bool { return r.Draft })
	for _, r := range releases {
		if slices.ContainsFunc(tags, func(tag ref) bool { return tag.Name == r.Tag && tag.Commit.SHA == l.sha }) {
			l.facts.Release = r.Tag
			return nil
		}
	}
	if len(releases) > 0 {
		holds, err := l.holds(ctx, "refs/tags/"+releases[0].Tag)
		if holds {
			l.facts.Release = releases[0].Tag
		}
		if holds || err != nil {
			return err
		}
	}
	l.facts.Unreleased = true
	return nil
}

// home calls the commit foreign only when it has seen every branch and tag.
func (l *lookup) home(ctx context.Context, tags []ref, allTags bool) error {
	if holds, err := l.holds(ctx, "refs/heads/"+l.about.Branch); holds || err != nil {
		if holds {
			l.facts.Ref = l.about.Branch
		}
		return err
	}
	if l.facts.Ref = l.facts.Release; l.facts.Ref != "" || l.atTipOf(tags) {
		return nil
	}
	branches, allBranches, err := List[ref](ctx, l.client, l.repo.Path("/branches?per_page=100"), mostPages)
	if err != nil || l.atTipOf(branches) {
		return err
	}
	branches = slices.DeleteFunc(branches, func(b ref) bool { return b.Name == l.about.Branch })
	for _, branch := range branches[:min(len(branches), mostBranches)] {
		holds, err := l.holds(ctx, branch.Commit.SHA)
		if holds {
			l.facts.Ref = branch.Name
		}
		if holds || err != nil {
			return err
		}
	}
	if !allTags || !allBranches || len(branches) > mostBranches {
		return fmt.Errorf("it is not on %s, and not every other branch and tag could be searched", l.about.Branch)
	}
	l.facts.Foreign = true
	return nil
}

func (l *lookup) atTipOf(refs []ref) bool {
	at := slices.IndexFunc(refs, func(r ref) bool { return r.Commit.SHA == l.sha })
	if at >= 0 {
		l.facts.Ref = refs[at].Name
	}
	return at >= 0
}

// holds reports whether the commit is in the history of base.
func (l *lookup) holds(ctx context.Context, base string) (bool, error) {
	var comparison struct{ Status string }
	path := (&url.URL{Path: base}).EscapedPath()
	err := l.client.Get(ctx, l.repo.Path("/compare/"+path+"..."+l.sha+"?per_page=1"), &comparison)
	if errors.Is(err, ErrNotFound) { // they share no history
		return false, nil
	}
	return comparison.Status == "behind" || comparison.Status == "identical", err
}
