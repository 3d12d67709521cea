package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"trustwarden/internal/policy"
	"trustwarden/internal/record/upstream"
	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/vet"
)

// PinsText writes a row for each pin, and those that need a person last.
// again is the command without --all, to which a name or a flag is added.
func PinsText(w io.Writer, r *upstream.Report, opts Options, again string) error {
	const column, few = len("CONDITIONAL  "), 3
	p := NewPage(w, opts)
	items := slices.Clone(r.Items)
	slices.SortStableFunc(items, func(a, b upstream.Item) int { return cmp.Compare(pinUrgency(a), pinUrgency(b)) })
	for _, it := range items {
		p.Item(0, VerdictTone(it.Verdict).Of(string(it.Verdict)), column, Strong.Of(it.Name), Faint.Of(pinJourney(it)), Plain.Of(pinState(it)))
		if len(it.Gained) > 0 {
			p.Hanging(column, Warning.Of("gained"), Plain.Of(p.List(it.Gained, few)))
		}
		if it.Reason != "" {
			p.Hanging(column, Plain.Of(it.Reason))
		}
	}
	for _, gap := range r.Unchecked {
		p.Item(0, Faint.Of("skipped"), column, Plain.Of(gap))
	}
	word, next := VerdictTone(r.Verdict).Of(string(r.Verdict)), ""
	if len(items) > 0 {
		switch last := items[len(items)-1]; {
		case last.Verdict == policy.NoVerdict:
			word = Danger.Of("UNFINISHED")
		case needsPerson(last):
			next = again + " " + inert.ShellWord(last.Name) + " --diff"
		case last.Movable && !last.Moved:
			next = again + " --all --record"
		}
	}
	return p.Close(word, pinTally(r), Running(next))
}

// PinsMarkdown writes the same rows for a pull request that moves the pins.
func PinsMarkdown(w io.Writer, r *upstream.Report, opts Options) error {
	opts.Verbose = true // every pin has its row
	d := &Document{Options: opts}
	d.Block("**%s**: %s.", r.Verdict, pinTally(r))
	d.Table([]string{"Extension", "Pin", "Verdict", "State", "Gained", "Why"}, len(r.Items), func(i int) []string {
		it := r.Items[i]
		return []string{inert.MarkdownCode(it.Name), inert.MarkdownCode(pinJourney(it)), string(it.Verdict), pinState(it), d.codeList(it.Gained), inert.Markdown(it.Reason)}
	})
	d.bullets("Skipped", r.Unchecked)
	return d.Flush(w)
}

func needsPerson(it upstream.Item) bool { return it.Reason != "" || len(it.Gained) > 0 }

func pinUrgency(it upstream.Item) int {
	switch {
	case it.Verdict == policy.NoVerdict:
		return 3 + vet.Fail.Rank()
	case needsPerson(it):
		return 2 + it.Verdict.Rank()
	case it.Movable:
		return 1
	}
	return 0
}

func pinJourney(it upstream.Item) string {
	if it.To == "" || it.To == it.From {
		return shortPin(it.From)
	}
	return shortPin(it.From) + " -> " + shortPin(it.To)
}

func pinState(it upstream.Item) string {
	switch {
	case it.Verdict == policy.NoVerdict:
		return "not checked"
	case it.Moved:
		return string(it.Drift) + ", moved"
	case it.Movable:
		return string(it.Drift) + ", may move"
	case it.To == it.From && !needsPerson(it):
		return "up to date"
	}
	return string(it.Drift)
}

func pinTally(r *upstream.Report) string {
	var current, movable, moved, waiting, unchecked int
	for _, it := range r.Items {
		switch {
		case it.Verdict == policy.NoVerdict:
			unchecked++
		case needsPerson(it):
			waiting++
		case it.Moved:
			moved++
		case it.Movable:
			movable++
		default:
			current++
		}
	}
	parts := []string{"of " + plural.Count(len(r.Items), "pin")}
	for i, n := range []int{current, moved, movable, waiting, unchecked} {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", [...]string{"up to date", "moved", "may move", "for you to look at", "not checked"}[i]))
		}
	}
	return strings.Join(parts, ", ")
}
