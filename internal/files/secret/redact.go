package secret

import (
	"slices"
	"strings"
)

// Blank stands in for a secret.
const Blank = "[redacted]"

// A Redactor blanks secrets. A nil Redactor knows only their formats; the one
// from Find also knows each value that was found, wherever it turns up again,
// whole or cut. It is safe for concurrent use.
type Redactor struct {
	pieces map[string]place // every stretch of pieceSize bytes of every value
}

// A place says whether a piece starts or ends a value.
type place uint8

const (
	head place = 1 << iota
	tail
)

const (
	pieceSize = 8
	// telling is the length from which any part of a value is hidden. A shorter
	// part may be an ordinary word, and is hidden only where it was cut off.
	telling = 16
	// maxPieces bounds memory. Values past it are still known by their format.
	maxPieces = 1 << 20
)

func (r *Redactor) learn(text string, spans []span) {
	for _, s := range spans {
		if !s.real || len(r.pieces) > maxPieces {
			continue
		}
		if r.pieces == nil {
			r.pieces = map[string]place{}
		}
		for at := s.start; at+pieceSize <= s.end; at++ {
			var p place
			if at == s.start {
				p |= head
			}
			if at+pieceSize == s.end {
				p |= tail
			}
			r.pieces[text[at:at+pieceSize]] |= p
		}
	}
}

// Redact returns text with each secret replaced by [Blank]. It keeps the lines.
// It hides more than Find reports: a value that only may be a secret goes too.
func (r *Redactor) Redact(text string) string {
	spans := append(scan(text), r.known(text)...)
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start == s.end { // marks where a private key is reported
			continue
		}
		if s.start > done || out.Len() == 0 {
			out.WriteString(text[done:s.start])
			out.WriteString(Blank)
		}
		done = max(done, s.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

// known returns the stretches of text that are made of pieces of known values.
func (r *Redactor) known(text string) []span {
	if r == nil || r.pieces == nil {
		return nil
	}
	var spans []span
	for at := 0; at+pieceSize <= len(text); at++ {
		start, seen := at, place(0)
		for ; at+pieceSize <= len(text); at++ {
			p, ok := r.pieces[text[at:at+pieceSize]]
			if !ok {
				break
			}
			seen |= p
		}
		if at == start {
			continue
		}
		end := at - 1 + pieceSize
		if end-start >= telling || (seen&head != 0 || cutBefore(text[:start])) && (seen&tail != 0 || cutAfter(text[end:])) {
			spans = append(spans, span{start: start, end: end})
		}
	}
	return spans
}

func cutBefore(before string) bool {
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "…") || strings.HasSuffix(before, "...")
}

func cutAfter(after string) bool {
	return after == "" || after[0] == '\n' || strings.HasPrefix(after, "…") || strings.HasPrefix(after, "...")
}
