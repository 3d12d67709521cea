package review

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"trustwarden/internal/report"
	"trustwarden/internal/reviewer"
)

// ShowScore lists the samples that a model got wrong, and ends with its score.
func ShowScore(out io.Writer, score *reviewer.Score, opts report.Options) error {
	p := report.NewPage(out, opts)
	p.Hanging(0, report.Plain.Of(fmt.Sprintf("%s, on %d model-labelled samples", score.By, len(score.Samples))))
	for _, s := range score.Samples {
		if !s.Right() {
			got := cmp.Or(s.Error, "it raised "+cmp.Or(strings.Join(s.Raised, ", "), "nothing"))
			p.Hanging(2, report.Code.Of(s.Name), report.Faint.Of("("+s.Label+")"), report.Plain.Of(got))
		}
	}
	p.Hanging(0, report.Strong.Of(fmt.Sprintf("Caught %d of %d hostile; false alarms on %d of %d harmless; %d unanswered",
		score.Caught, score.Hostile, score.FalseAlarms, score.Harmless, score.Unanswered)))
	return p.Flush()
}
