package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/source"
	"trustwarden/redflags"
	"trustwarden/references"
	"trustwarden/scanners"
)

// consult adds what others know of the candidate to the evidence: the second readers, and its host.
func (r *Report) consult(ctx context.Context, c *source.Candidate, e *evidence.Evidence, opts Options) (err error) {
	if !slices.Contains(opts.Scanners.Names, "none") {
		opts.tell("waiting for the second readers")
	}
	var reading sync.WaitGroup
	reading.Go(func() { r.Scanners, err = scanners.Consult(ctx, c, e, opts.Scanners, opts.Offline) })
	facts, gaps := lookUp(ctx, c, opts)
	gaps = append(gaps, askAdvisories(ctx, c, e, opts)...)
	reading.Wait()
	r.Provenance, e.Provenance = facts, facts
	r.Unchecked = append(r.Unchecked, gaps...)
	return err
}

// Reviewer is what the ledger calls a reviewing model.
const Reviewer = "reviewer"

// IsReviewers reports whether id is that of a reviewer's flag. The reviewer reads a
// finished report, so whoever asks it applies the readings of its flags.
func IsReviewers(id string) bool { return strings.HasPrefix(id, redflags.ReviewerFlag.ID+"-") }

func (opts Options) tell(stage string) {
	if opts.Progress != nil {
		opts.Progress(stage)
	}
}

func staleReferences(now time.Time) []string {
	var gaps []string
	for _, age := range references.Ages(now) {
		if age.Stale {
			gaps = append(gaps, fmt.Sprintf("whether references/%s still holds: it was checked on %s (run trustwarden refresh)", age.Name, age.Checked))
		}
	}
	return gaps
}
