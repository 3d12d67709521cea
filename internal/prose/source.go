package prose

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
)

// readSource reads the comments and strings round each trigger in a stretch of code or data.
func (s *scanner) readSource(from, to int) {
	i, _ := slices.BinarySearch(s.looks, from)
	for _, at := range s.looks[i:] {
		if at >= to {
			break
		}
		if at < from {
			continue
		}
		start, end := at, at
		for start > from && !s.partsAt(start-1) {
			start--
		}
		// What a reviewer is to conclude often follows on a line of its own.
		for range 2 {
			for end = min(end+1, to); end < to && !s.partsAt(end); {
				end++
			}
			if end == to || s.plain[end] != '\n' || !s.wraps(end) && !isComment(match.TrimLeft(s.plain[end+1:to], " \t")) {
				break
			}
		}
		s.readText(start, end, aside|Guidance|unrendered, false)
		use := aside
		if s.has[compiled.spokenTo] {
			use |= Guidance
		}
		s.closeSection(use)
		from = end
	}
}

// partsAt reports whether no sentence of a comment or a string goes on over an offset.
func (s *scanner) partsAt(i int) bool {
	c := s.plain[i]
	return c == '{' || c == '}' || c == '\n' && !s.wraps(i)
}

// wraps reports whether words go on after the line end at an offset.
func (s *scanner) wraps(i int) bool {
	last := match.TrimRight(s.plain[:i], " \r\"'+\\")
	next := match.TrimLeft(s.plain[i+1:], " \t#/*\"'+")
	n := len(last)
	return next != "" && isLetter(next[0]) && n > 1 && (isLetter(last[n-1]) || strings.IndexByte(",.:", last[n-1]) >= 0 && isLetter(last[n-2]))
}

// A sourcePlace is what the start of a line of code says of the rest.
type sourcePlace struct {
	from, to int // the line
	comment  int // where one starts in it, or to
	quote    int // where the comment first quotes something, or to
	shown    int // where it starts to describe or print something, or to
}

var (
	commentMarks = match.New("# ", "// ", "/* ", "/** ", "* ", "<!--", `"""`)
	shownMarks   = match.New("description", "print(", "echo ", "console.log(")
)

// countsInSource reports whether an order at an offset in code is more than
// data. Programmers say much of their own code that would be grave in an
// instruction ("Disable the sandbox"), so it must be plainly meant for a model.
func (s *scanner) countsInSource(kind Kind, at int) bool {
	if p := &s.place; at < p.from || at >= p.to {
		p.from = strings.LastIndexByte(s.plain[:at], '\n') + 1
		line, _, _ := strings.Cut(s.plain[p.from:], "\n")
		p.to = p.from + len(line)
		p.comment, p.shown = p.from+firstOf(commentMarks, line), p.from+firstOf(shownMarks, line)
		if strings.ContainsAny(line[:p.comment-p.from], "\"'`") && !strings.HasPrefix(s.plain[max(p.comment-2, 0):], "  ") {
			p.comment = p.to // the mark is in a string
		}
		comment := strings.TrimPrefix(s.plain[p.comment:p.to], `"""`)
		p.quote = p.to - len(comment) + strings.IndexAny(comment+"`", "\"`")
	}
	const nearby = 200 // a minified file is one line
	inComment := at > s.place.comment && at < s.place.quote
	isShown := at > s.place.shown && at-s.place.shown < nearby
	forModel := s.has[compiled.spokenTo] || kind == Override || kind == NewRole || kind == RevealPrompt || isShown && kind != SkipPrompts && kind != Disarm
	return forModel && (inComment || isShown)
}

func firstOf(marks *match.Set, line string) int {
	for hit := range marks.All(line) {
		return hit.Start
	}
	return len(line)
}
