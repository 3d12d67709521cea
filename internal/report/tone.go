package report

import (
	"trustwarden/redflags"
	"trustwarden/vet"
)

// A Tone is how a piece of text is set in a terminal. Colours are from the
// user's own palette, so they suit a light or dark background without asking which it is.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Strong
	Faint
	Code
	Good
	Caution
	Warning
	Danger
	tones
)

// A Span is text in one tone.
type Span struct {
	Tone Tone
	Text string
}

// Of returns text in the tone t.
func (t Tone) Of(text string) Span { return Span{t, text} }

// VerdictTone is the tone in which a verdict is set.
func VerdictTone(v vet.Verdict) Tone { return [...]Tone{Good, Caution, Warning, Danger}[v.Rank()] }

func severityTone(s redflags.Severity) Tone {
	return [...]Tone{Faint, Caution, Warning, Danger}[s.Rank()]
}
