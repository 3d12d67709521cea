package show

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/gate"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/github"
)

const (
	markerStart = "<!-- trustwarden-gate:"
	markerEnd   = " -->\n"
	gone        = "This entry is no longer part of the pull request.\n"
	mostPages   = 200
)

// GitHub takes 80 new comments a minute and 500 an hour, and asks for a second between writes.
// A few go at once, since most pull requests have no more; the rest keep under both limits.
const (
	burst      = 15
	pause      = time.Second
	mostWrites = 450
)

// A Thread is the comments of one pull request.
type Thread struct {
	Client *github.Client
	Repo   github.Repo
	Number int
	Author string // whose comments are ours; by default the token's user, or else the Actions bot
	// After is [time.After], unless a test has no time to wait.
	After func(time.Duration) <-chan time.Time
}

// A Tally counts what became of the comments.
type Tally struct {
	Created   int
	Updated   int
	Unchanged int
	Left      int // for want of room in the hour
}

type posted struct {
	ID   int64
	Body string
	User struct{ Login string }
}

// Post brings the thread into line with the reports, which are the shards of one run.
func (t Thread) Post(ctx context.Context, reports []*gate.Report) (tally Tally, err error) {
	wanted, err := bodies(reports)
	if err != nil {
		return tally, err
	}
	ours, err := t.ours(ctx)
	if err != nil {
		return tally, err
	}
	current := map[string]bool{}
	for _, w := range wanted {
		current[w.id] = true
	}
	// A fail must not stay on show once its pin is dropped.
	for _, id := range slices.Sorted(maps.Keys(ours)) {
		if !current[id] && whole(reports) {
			wanted = append(wanted, draft{id: id, text: gone})
		}
	}
	// If GitHub stops us, what is left without a comment is what needs one least.
	slices.SortStableFunc(wanted, func(a, b draft) int { return cmp.Compare(b.urgency, a.urgency) })
	for _, w := range wanted {
		if err := t.write(ctx, ours[w.id], w, &tally); err != nil {
			return tally, err
		}
	}
	return tally, nil
}

type draft struct {
	id, text string
	quiet    bool // not worth a new comment
	urgency  int
}

func bodies(reports []*gate.Report) ([]draft, error) {
	var drafts []draft
	seen := map[string]bool{}
	for _, r := range reports {
		if len(r.Uncommitted) > 0 {
			return nil, problem.New(problem.Misuse, "the report is of uncommitted files, which no pull request has").WithHint("run the gate again with --head HEAD")
		}
		for _, e := range r.Entries {
			if e.ID == "" || strings.Trim(e.ID, "0123456789abcdef") != "" || seen[e.ID] || r.Head != reports[0].Head {
				return nil, problem.New(problem.Misuse, "these are not the reports of one run of the gate").WithHint("give each shard's report once")
			}
			seen[e.ID] = true
			// A change of policy scans the whole catalogue, and most of it is no news.
			drafts = append(drafts, draft{e.ID, commentOn(r, e), e.Passes && !e.Moved, attention(e)})
		}
	}
	return drafts, nil
}

// whole reports whether the reports cover every entry of their run.
func whole(reports []*gate.Report) bool {
	shards := map[int]bool{}
	for _, r := range reports {
		if r.Partial || r.Shard.Of != reports[0].Shard.Of {
			return false
		}
		shards[r.Shard.Index] = true
	}
	return len(shards) == reports[0].Shard.Of
}

// ours returns our comments by entry. Anybody can type the marker, so the author counts too.
func (t Thread) ours(ctx context.Context) (map[string]*posted, error) {
	author := t.Author
	if author == "" {
		var user struct{ Login string }
		// A workflow's token is no user's, and is refused here.
		if err := t.Client.Get(ctx, "user", &user); err != nil && os.Getenv("GITHUB_ACTIONS") == "" {
			return nil, problem.New(problem.Unfinished, "cannot tell whose token this is: %w", err).WithHint("name its login with --author")
		}
		author = cmp.Or(user.Login, "github-actions[bot]")
	}
	all, complete, err := github.List[posted](ctx, t.Client, t.Repo.Path(fmt.Sprintf("/issues/%d/comments?per_page=100", t.Number)), mostPages)
	if err == nil && !complete {
		err = problem.New(problem.Unfinished, "the pull request has more than %d pages of comments", mostPages).WithHint("read the job's summary instead")
	}
	ours := map[string]*posted{}
	for i, c := range all {
		rest, marked := strings.CutPrefix(strings.ReplaceAll(c.Body, "\r\n", "\n"), markerStart)
		if id, _, _ := strings.Cut(rest, markerEnd); marked && strings.EqualFold(c.User.Login, author) && ours[id] == nil {
			ours[id] = &all[i]
		}
	}
	return ours, err
}

func (t Thread) write(ctx context.Context, old *posted, d draft, tally *Tally) error {
	body := markerStart + d.id + markerEnd + d.text
	method, path, count := http.MethodPost, fmt.Sprintf("/issues/%d/comments", t.Number), &tally.Created
	switch {
	case old == nil && d.quiet:
		return nil
	case old != nil && strings.TrimSpace(old.Body) == strings.TrimSpace(body):
		tally.Unchanged++
		return nil
	case old != nil:
		method, path, count = http.MethodPatch, fmt.Sprintf("/issues/comments/%d", old.ID), &tally.Updated
	}
	if written := tally.Created + tally.Updated; written >= mostWrites {
		tally.Left++
		return nil
	} else if written >= burst {
		after := t.After
		if after == nil {
			after = time.After
		}
		select {
		case <-ctx.Done():
		case <-after(pause):
		}
	}
	if err := t.Client.Do(ctx, method, t.Repo.Path(path), map[string]string{"body": body}, nil); err != nil {
		return err
	}
	*count++
	return nil
}
