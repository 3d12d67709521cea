package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"trustwarden/redflags"
)

// digest covers the statements that a finding cites, or the whole file where it
// is about the file. Line numbers are left out, so that moving code changes nothing.
// A recorded reading holds this digest: changing how it is made would lapse them all.
func (q quoter) digest(f *redflags.Finding) string {
	h := sha256.New()
	if file := q.e.Files.Get(f.File); file != nil && (f.Line == 0 || f.Is(redflags.Unfollowed, redflags.ManifestInvalid)) {
		h.Write([]byte(file.Raw))
		h.Write([]byte(file.Text))
	}
	for _, line := range append([]int{f.Line}, f.Also...) {
		h.Write([]byte(q.statement(f.File, line)))
	}
	return "sha256:" + hex.EncodeToString(h.Sum(nil))
}

// statement returns a line and those that go on from it, which are indented further or follow a backslash.
func (q quoter) statement(file string, line int) string {
	const longest = 60
	first := q.line(file, line)
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	parts := []string{strings.TrimSpace(first)}
	for last := first; len(parts) < longest && line > 0; {
		next := q.line(file, line+len(parts))
		if indent(next) <= indent(first) && !strings.HasSuffix(last, `\`) {
			break
		}
		parts, last = append(parts, strings.TrimSpace(next)), next
	}
	return strings.Join(parts, "\n") + "\x00"
}
