package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"trustwarden/internal/flow/known"
	"trustwarden/internal/source"
	"trustwarden/internal/source/github"
)

// Provenance is what GitHub says of a candidate's repository and commit. Its
// fields are the keys of "provenance" in docs/schema.json.
type Provenance = github.Provenance

// lookUp returns nil facts where there are none to be had, and then says why.
func lookUp(ctx context.Context, c *source.Candidate, opts Options) (*Provenance, []string) {
	const what = "who is behind it"
	if opts.Offline {
		return nil, []string{what + " (not looked up under --offline)"}
	}
	if opts.followed { // a marketplace alone could use up the user's quota
		return nil, []string{"who is behind what it fetches"}
	}
	repo, ok := github.ParseRepo(c.URL)
	if !ok {
		return nil, []string{what + " (only looked up on GitHub)"}
	}
	opts.tell("asking GitHub about " + repo.String())
	client, err := github.New(github.Options{Host: repo.Host})
	if err != nil {
		return nil, []string{github.Gap(what, err)}
	}
	return github.LookUp(ctx, client, repo, c.SHA, time.Now())
}

// UnreadMeaning is among what is unchecked until a reviewer has read the candidate.
const UnreadMeaning = "its text for meaning: rules read it, but no model or person did"

// listUnchecked adds what no program can settle to the look-ups that were skipped or failed.
func (r *Report) listUnchecked() {
	r.Unchecked = append(r.Unchecked, staleReferences(time.Now())...)
	var hosts []string
	for _, c := range r.Capabilities {
		if c.Kind == "network" && !strings.Contains(c.Subject, " ") && !known.Internal(c.Subject) {
			hosts = append(hosts, c.Subject)
		}
	}
	if few := 2; len(hosts) > few {
		hosts = []string{hosts[0], fmt.Sprintf("%d other hosts", len(hosts)-1)}
	}
	if len(hosts) > 0 {
		r.Unchecked = append(r.Unchecked, "what is kept of the data sent to "+strings.Join(hosts, " and "))
	}
	r.Unchecked = append(r.Unchecked, UnreadMeaning, "its claims and install counts")
}
