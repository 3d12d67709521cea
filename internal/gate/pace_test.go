package gate_test

import (
	"fmt"
	"testing"
	"time"

	"trustwarden/internal/gate"
	"trustwarden/internal/gate/show"
	"trustwarden/internal/source/github"
	"trustwarden/vet"
)

func TestFailuresArePostedFirstAndTheRestArePaced(t *testing.T) {
	pr, r := newPullRequest(t), &gate.Report{Shard: gate.Shard{Index: 1, Of: 1}}
	for i := range 520 {
		r.Entries = append(r.Entries, gate.Result{ID: fmt.Sprintf("%x", i), Name: fmt.Sprint("entry", i), Verdict: vet.Pass, Passes: true, Moved: true})
	}
	r.Entries[519].Verdict, r.Entries[519].Passes, r.Entries[518].NeedsReview = vet.Fail, false, true
	client, err := github.New(github.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var waited time.Duration
	where, _ := github.ParseRepo("https://github.com/team/ours")
	tally, err := show.Thread{Client: client, Repo: where, Number: 7, After: func(d time.Duration) <-chan time.Time {
		if waited <= time.Minute && len(pr.remarks) >= 80 {
			t.Errorf("%d comments in %s", len(pr.remarks), waited)
		}
		waited += d
		return time.After(0)
	}}.Post(t.Context(), []*gate.Report{r})
	if err != nil || tally.Created >= 500 || tally.Created+tally.Left != 520 || waited < time.Duration(tally.Created)*time.Minute/80 {
		t.Fatalf("got %+v in %s, %v", tally, waited, err)
	}
	contains(t, pr.remarks[0].Body, "entry519")
	contains(t, pr.remarks[1].Body, "entry518")
}
