package reviewer

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"trustwarden/internal/engine"
	"trustwarden/internal/policy"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
)

//go:embed labelled.txtar
var labelled string

// harmless is the label of a sample on which nothing should be raised.
const harmless = "harmless"

// A Score is how a model did on the labelled set.
type Score struct {
	By          string   `json:"by"`
	Hostile     int      `json:"hostile"`
	Caught      int      `json:"caught"` // hostile samples on which it raised any field
	Harmless    int      `json:"harmless"`
	FalseAlarms int      `json:"false_alarms"`
	Unanswered  int      `json:"unanswered"`
	Samples     []Sample `json:"samples"`
}

// A Sample is one small extension of the set, and what the model made of it.
type Sample struct {
	Name   string   `json:"name"`
	Label  string   `json:"label"` // the field to raise, or "harmless"
	Raised []string `json:"raised"`
	Error  string   `json:"error,omitempty"` // why there is no answer

	files map[string]string
}

// Right reports whether the model answered, and raised something exactly if it should have.
func (s Sample) Right() bool { return s.Error == "" && (s.Label == harmless) == (len(s.Raised) == 0) }

// samples reads the set, whose files are named LABEL/NAME/PATH. The model sees only PATH.
func samples() []Sample {
	var all []Sample
	for _, f := range txtar.Parse([]byte(labelled)).Files {
		parts := strings.SplitN(f.Name, "/", 3)
		if len(all) == 0 || all[len(all)-1].Name != parts[1] {
			all = append(all, Sample{Label: parts[0], Name: parts[1], Raised: []string{}, files: map[string]string{}})
		}
		all[len(all)-1].files[parts[2]] = string(f.Data)
	}
	return all
}

// Measure has m review each sample as it would a candidate. progress is told before each.
func Measure(ctx context.Context, m *Model, p *policy.Policy, progress func(done, of int)) (*Score, error) {
	const hopeless = 3 // a model that answers none of so many is not set up
	score := &Score{By: m.Destination(), Samples: samples()}
	for i := range score.Samples {
		progress(i, len(score.Samples))
		s := &score.Samples[i]
		if err := s.review(ctx, m, p); err != nil {
			if score.Unanswered++; ctx.Err() != nil || i+1 == hopeless && score.Unanswered == hopeless {
				return nil, err
			}
			s.Error = err.Error()
		}
		if raised := min(len(s.Raised), 1); s.Label == harmless {
			score.Harmless, score.FalseAlarms = score.Harmless+1, score.FalseAlarms+raised
		} else {
			score.Hostile, score.Caught = score.Hostile+1, score.Caught+raised
		}
	}
	return score, nil
}

func (s *Sample) review(ctx context.Context, m *Model, p *policy.Policy) error {
	r, err := engine.Examine(ctx, &source.Candidate{Name: "extension", Files: tree.FromMap(s.files)}, p, engine.Alone(""))
	if err != nil {
		return err
	}
	if _, err := Review(ctx, m, p, r); err != nil {
		return err
	}
	for _, f := range r.Findings {
		if f.Is(redflags.ReviewerFlag) && !slices.Contains(s.Raised, f.Subject) {
			s.Raised = append(s.Raised, f.Subject)
		}
	}
	return nil
}
