package revet

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/diff"

	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// text is what a person would read of a file: nothing of a binary, and of a link where it leads.
func (v *version) text() string {
	switch {
	case v == nil:
		return ""
	case v.Mode == tree.Link:
		return v.Data + "\n"
	case v.Mode == tree.Submodule:
		return v.Object + "\n"
	case v.read.Status != ledger.Read:
		return ""
	}
	return v.read.Text
}

// unified returns hunks. The first method is exact for a small change and gives
// up on a large one, where anchoring on lines that occur once does better. Both are bounded.
func unified(before, after string) string {
	const large = 4096
	hunks := withoutHeader(udiff.Unified("a", "b", before, after))
	if len(hunks) > large {
		if anchored := withoutHeader(string(diff.Diff("a", []byte(before), "b", []byte(after)))); len(anchored) < len(hunks) {
			return anchored
		}
	}
	return hunks
}

func withoutHeader(patch string) string {
	if start := strings.Index(patch, "\n@@"); start >= 0 {
		return patch[start+1:]
	}
	return ""
}

// known is the text that need not be read again.
func (e *edit) known() string {
	if e.promoted {
		return ""
	}
	return e.before.text()
}

// countLines sets how many lines were added and removed, and where.
func (e *edit) countLines() {
	at, inChange := 0, false
	for line := range strings.Lines(unified(e.known(), e.after.text())) {
		changes := line[0] == '+' || line[0] == '-'
		if changes && !inChange {
			e.starts = append(e.starts, max(at, 1))
		}
		switch inChange = changes || line[0] == '\\'; line[0] {
		case '@':
			_, rest, _ := strings.Cut(line, "+")
			at, _ = strconv.Atoi(rest[:strings.IndexAny(rest, ", ")])
		case '-':
			e.Removed++
		case '+':
			e.Added, at = e.Added+1, at+1
		case ' ':
			at++
		}
	}
}

// quoteChanges gives each change its diff.
func (r *Report) quoteChanges() {
	for i, text := range tree.Parallel(r.edits, (*edit).hunks) {
		if text != "" {
			r.Changes[i].Diff = &redflags.Snippet{Untrusted: true, Text: text}
		}
	}
}

// Diff returns the changes to one file as redacted hunks, or "" if it has none to show.
func (r *Report) Diff(file string) string {
	if i := slices.IndexFunc(r.edits, func(e *edit) bool { return e.File == file }); i >= 0 {
		return r.edits[i].hunks()
	}
	return ""
}

// hunks redacts the whole of each side first, since a hunk may show only the middle of a key.
func (e *edit) hunks() string {
	return unified(e.redacted(e.known()), e.redacted(e.after.text()))
}

func (e *edit) redacted(text string) string {
	for _, side := range []*version{e.before, e.after} {
		if side != nil {
			text = side.in.Redactor.Redact(text)
		}
	}
	return text
}
