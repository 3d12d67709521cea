package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files/match"
	"trustwarden/redflags"
)

// quote gives each finding its snippet, and each hold the digest of what it rests on.
func quote(e *evidence.Evidence, findings []redflags.Finding) {
	q := quoter{e, map[string]*match.Lines{}}
	for i := range findings {
		f := &findings[i]
		if text := q.snippet(f); text != "" {
			f.Snippet = &redflags.Snippet{Untrusted: true, Text: text}
		}
		if f.Severity == redflags.Hold && f.Evidence == "" {
			f.Evidence = q.digest(f)
		}
	}
}

type quoter struct {
	e     *evidence.Evidence
	lines map[string]*match.Lines
}

func (q quoter) line(file string, line int) string {
	if q.lines[file] == nil {
		text := ""
		if f := q.e.Files.Get(file); f != nil {
			text = f.Text
		}
		q.lines[file] = match.NewLines(text)
	}
	return q.lines[file].Text(line)
}

// snippet is the finding's line or, of a long one, the part that names its subject.
func (q quoter) snippet(f *redflags.Finding) string {
	// A secret that starts in what is shown ends in what is redacted.
	const shown, searched, redacted = 200, 1000, 3000
	if f.Line == 0 {
		return ""
	}
	text := strings.TrimSpace(q.line(f.File, f.Line))
	text = q.e.Redactor.Redact(text[:min(len(text), redacted)])
	if at := strings.Index(text[:min(len(text), searched)], f.Subject); len(text) > shown && at > shown/2 {
		text = "…" + strings.ToValidUTF8(text[min(at-shown/4, len(text)-shown+len("…")):], "")
	}
	if len(text) > shown {
		return strings.ToValidUTF8(text[:shown], "") + "…"
	}
	return text
}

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
