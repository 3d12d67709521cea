package secret

import (
	"encoding/binary"
	"slices"
	"strings"
)

// Blank stands in for a secret.
const Blank = "[redacted]"

// A Redactor blanks secrets. A nil Redactor knows only their formats; the one
// from Find also knows each value that was found, wherever it turns up again,
// whole or cut. It is safe for concurrent use.
type Redactor struct {
	// Every stretch of pieceSize bytes of every value: as it is written, and
	// without its case, which a host name or a variable's does not keep.
	pieces, folded map[uint64]place
}

// A place says whether a piece starts or ends a value.
type place uint8

const (
	head place = 1 << iota
	tail
)

const (
	pieceSize = 8
	caseBits  = 0x2020202020202020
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
			r.pieces, r.folded = map[uint64]place{}, map[uint64]place{}
		}
		for at := s.start; at+pieceSize <= s.end; at++ {
			var p place
			if at == s.start {
				p |= head
			}
			if at+pieceSize == s.end {
				p |= tail
			}
			r.pieces[piece(text, at)] |= p
			r.folded[piece(text, at)|caseBits] |= p
		}
	}
}

func piece(text string, at int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[at : at+pieceSize]))
}

// Redact returns text with each secret replaced by [Blank]. It keeps the lines.
// It hides more than Find reports: a value that only may be a secret goes too.
func (r *Redactor) Redact(text string) string {
	spans := scan(text)
	if r != nil {
		spans = r.whole(known(spans, text, r.pieces, 0), text)
	}
	return blank(text, spans)
}

// RedactUncut is Redact, by several redactors at once, for text that nobody has cut
// short. A file's name then stays even if a password happens to start with it.
func RedactUncut(text string, by ...*Redactor) string {
	spans := scan(text)
	for _, r := range by {
		spans = r.whole(spans, text)
	}
	return blank(text, spans)
}

// whole appends the known values, and their telling parts, that text holds in any case.
func (r *Redactor) whole(spans []span, text string) []span {
	if r == nil {
		return spans
	}
	return known(spans, text, r.folded, caseBits)
}

func blank(text string, spans []span) string {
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

// known appends the stretches of text that, with the bits of fold set, are made of pieces of known values.
func known(spans []span, text string, pieces map[uint64]place, fold uint64) []span {
	if pieces == nil {
		return spans
	}
	cut := fold == 0 // in another case, a short part is more likely a word
	for at := 0; at+pieceSize <= len(text); at++ {
		start, seen := at, place(0)
		for ; at+pieceSize <= len(text); at++ {
			p, ok := pieces[piece(text, at)|fold]
			if !ok {
				break
			}
			seen |= p
		}
		if at == start {
			continue
		}
		end := at - 1 + pieceSize
		if end-start >= telling || (seen&head != 0 || cut && cutBefore(text[:start])) && (seen&tail != 0 || cut && cutAfter(text[end:])) {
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
