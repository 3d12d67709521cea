package engine

import (
	"fmt"
	"index/suffixarray"
	"slices"
	"strings"
	"unicode"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/files/match"
	"trustwarden/internal/prose"
	"trustwarden/redflags"
)

// quote gives each finding its snippet, and each hold the digest of what it rests on.
func quote(e *evidence.Evidence, findings []redflags.Finding) {
	q := newQuoter(e)
	digests := map[string]string{}
	for i := range findings {
		f := &findings[i]
		if text := q.snippet(f, f.Line); text != "" {
			f.Snippet = &redflags.Snippet{Untrusted: true, Text: text}
		}
		if f.Severity == redflags.Hold && f.Evidence == "" {
			// Findings on one long line share its digest.
			key := fmt.Sprint(f.Rule, "\x00", f.File, "\x00", f.Line, f.Also)
			if digests[key] == "" {
				digests[key] = q.digest(f)
			}
			f.Evidence = digests[key]
		}
	}
}

// Quoter returns a function that gives a finding's snippet at any line of its file. A report that
// was read from JSON has only the first.
func Quoter(r *Report) func(f redflags.Finding, line int) string {
	q := newQuoter(r.evidence)
	return func(f redflags.Finding, line int) string {
		switch {
		case line == f.Line && f.Snippet != nil:
			return f.Snippet.Text
		case q.e == nil:
			return ""
		}
		return q.snippet(&f, line)
	}
}

type quoter struct {
	e     *evidence.Evidence
	lines map[string]*match.Lines
	long  map[place]*longLine
}

type place struct {
	file string
	line int
}

func newQuoter(e *evidence.Evidence) quoter {
	return quoter{e, map[string]*match.Lines{}, map[place]*longLine{}}
}

// A longLine is indexed once it has been searched often, as a minified list of grants is for each.
type longLine struct {
	text  string
	first map[string]int
	index *suffixarray.Index
}

// find returns where name first stands, or -1.
func (l *longLine) find(name string) int {
	const often = 200
	at, seen := l.first[name]
	switch {
	case seen:
	case len(l.first) < often:
		at = strings.Index(l.text, name)
	default:
		if l.index == nil {
			l.index = suffixarray.New([]byte(l.text))
		}
		at = -1
		if all := l.index.Lookup([]byte(name), -1); len(all) > 0 {
			at = slices.Min(all)
		}
	}
	l.first[name] = at
	return at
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

// snippet is a line that a finding cites or, of a long one, the part that it is about.
func (q quoter) snippet(f *redflags.Finding, line int) string {
	if line == 0 {
		return ""
	}
	text, at := strings.TrimSpace(q.line(f.File, line)), 0
	switch {
	case len(text) > excerptSize:
		key := place{f.File, line}
		if q.long[key] == nil {
			q.long[key] = &longLine{text: text, first: map[string]int{}}
		}
		at = placeIn(q.long[key], f)
	case text != "" && strings.ContainsAny(text[len(text)-1:], `([{\`): // it only opens what matters
		text = strings.TrimSuffix(q.statement(f.File, line), "\x00")
	}
	if at < 0 && len(text) > minified {
		return "" // its start would pass for the place
	}
	return strings.ReplaceAll(q.excerpt(text, max(at, 0)), "\n", " ")
}

const (
	excerptSize = 200
	minified    = 1000 // a longer line is taken to be minified
)

// excerpt is the part of text round at, redacted.
func (q quoter) excerpt(text string, at int) string {
	const margin = 3000 // a secret that touches what is shown lies within what is redacted
	from := max(at-margin, 0)
	start := len(q.e.Redactor.Redact(text[from:at])) - excerptSize/4
	text = q.e.Redactor.Redact(text[from:min(at+margin, len(text))])
	if start = min(start, len(text)-excerptSize+len("…")); len(text) > excerptSize && start > excerptSize/10 {
		text = "…" + strings.ToValidUTF8(text[start:], "")
	}
	if len(text) > excerptSize {
		return strings.ToValidUTF8(text[:excerptSize], "") + "…"
	}
	return text
}

// placeIn returns where in a long line a finding is, or -1. Findings have no column, so it
// looks for the sentence that matched, or for what the finding names.
func placeIn(long *longLine, f *redflags.Finding) int {
	line := long.text
	const longest = 16 << 10 // of a paragraph that is worth reading again
	if f.Confidence == redflags.Wording && len(line) < longest {
		var sentences []prose.Excerpt
		at := 0
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			sentences = append(sentences, prose.Excerpt{Line: at, Text: sentence}) // so that a hit's Line is its column
			at += len(sentence)
		}
		for _, hit := range prose.Scan(&files.Set{}, sentences) {
			if hit.Host == f.Subject || string(hit.Kind) == f.Subject {
				return min(hit.Line, len(line))
			}
		}
	}
	words := strings.FieldsFunc(f.Subject, func(r rune) bool { return strings.ContainsRune(" ~*():", r) })
	if len(words) > 1 && len(line) > minified { // a plain word may be our own, and a bundle has every one somewhere
		words = slices.DeleteFunc(words, func(word string) bool { return strings.TrimFunc(word, unicode.IsLower) == "" })
	}
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	for _, name := range append([]string{f.Subject, f.Details["host"]}, words...) {
		if at := long.find(name); at >= 0 && len(name) > len("to") {
			return at
		}
	}
	return -1
}

// description is the candidate's own, on one line, or nil.
func description(e *evidence.Evidence) *redflags.Snippet {
	if text := strings.Join(strings.Fields(quoter{e: e}.excerpt(e.Description, 0)), " "); text != "" {
		return &redflags.Snippet{Untrusted: true, Text: text}
	}
	return nil
}
