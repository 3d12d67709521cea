package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"sync"
	"time"

	"trustwarden/internal/problem"
)

// Provenance is what the host says. Dates are YYYY-MM-DD, and what is empty is not known.
type Provenance struct {
	Host       string `json:"host"`
	Repository string `json:"repository"` // as it is named today
	Read       string `json:"read"`       // the day on which all this was asked

	OwnerKind    string `json:"owner_kind"` // "User" or "Organization"
	OwnerCreated string `json:"owner_created"`
	Created      string `json:"created"`
	Pushed       string `json:"pushed"`
	Archived     bool   `json:"archived"`
	Stars        int    `json:"stars"`
	ForkOf       string `json:"fork_of,omitempty"`
	Licence      string `json:"licence"` // of the default branch: an SPDX id, NOASSERTION or NONE

	Signature string `json:"signature"` // "verified", "unsigned" or "unverified"
	// Ref is a branch or tag of this repository that holds the commit.
	Ref string `json:"ref"`
	// Foreign says that none does: GitHub serves a fork's commits under the parent's name too.
	Foreign bool   `json:"foreign"`
	Release string `json:"release"` // the tag of a release that is or holds the commit
	// Unreleased says that the newest release, if there is any, does not hold the commit.
	Unreleased bool `json:"unreleased"`

	Resembles *Original `json:"resembles,omitempty"`
}

type repository struct {
	FullName    string `json:"full_name"`
	Name        string
	Description string
	Owner       struct{ Login, Type string }
	Created     time.Time `json:"created_at"`
	Pushed      time.Time `json:"pushed_at"`
	Archived    bool
	Stars       int    `json:"stargazers_count"`
	Branch      string `json:"default_branch"`
	License     *struct {
		ID string `json:"spdx_id"`
	}
	Source *repository // the root of a fork's network
}

func (r repository) licence() string {
	if r.License == nil {
		return "NONE"
	}
	return cmp.Or(r.License.ID, "NOASSERTION")
}

// A lookup is one set of questions. Each of its parts fills in its own facts.
type lookup struct {
	client *Client
	repo   Repo
	about  repository
	sha    string
	now    time.Time
	facts  *Provenance
}

// LookUp returns what is known of repo and of the commit sha, which may be "",
// and a line for each look-up that failed. The facts are nil if nothing was learnt.
func LookUp(ctx context.Context, c *Client, repo Repo, sha string, now time.Time) (*Provenance, []string) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	l := &lookup{client: c, repo: repo, sha: sha, now: now}
	if err := c.Get(ctx, repo.Path(""), &l.about); err != nil {
		return nil, []string{Gap("who is behind it", err)}
	}
	l.facts = &Provenance{
		Host: repo.Host, Repository: cmp.Or(l.about.FullName, repo.String()), Read: day(now), OwnerKind: l.about.Owner.Type,
		Created: day(l.about.Created), Pushed: day(l.about.Pushed), Archived: l.about.Archived, Stars: l.about.Stars, Licence: l.about.licence(),
	}
	if l.about.Source != nil {
		l.facts.ForkOf = l.about.Source.FullName
	}
	// GitHub asks for few requests at once: the commit's go one after another, beside the rest.
	var ofCommit, gaps []string
	var asking sync.WaitGroup
	asking.Go(func() { ofCommit = l.commit(ctx) })
	gaps = appendGap(gaps, "the age of the account", l.owner(ctx))
	gaps = appendGap(gaps, "whether it copies a better-known name", l.lookAlike(ctx))
	asking.Wait()
	return l.facts, append(ofCommit, gaps...)
}

func (l *lookup) owner(ctx context.Context) error {
	var account struct {
		Created time.Time `json:"created_at"`
	}
	err := l.client.Get(ctx, "users/"+url.PathEscape(cmp.Or(l.about.Owner.Login, l.repo.Owner)), &account)
	l.facts.OwnerCreated = day(account.Created)
	return err
}

// Gap words a failed look-up for the list of what nobody has checked.
func Gap(what string, err error) string {
	if _, hint := problem.Describe(err); hint != "" {
		return fmt.Sprintf("%s: %v (%s)", what, err, hint)
	}
	return fmt.Sprintf("%s: %v", what, err)
}

func appendGap(gaps []string, what string, err error) []string {
	if err == nil {
		return gaps
	}
	return append(gaps, Gap(what, err))
}

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}
