package match

import (
	"regexp"
	"sync"
)

// A Pattern is a regexp that is compiled when it is first needed, and that can
// only be run on a window of a text.
type Pattern struct {
	expr string
	once sync.Once
	re   *regexp.Regexp
}

// Regexp returns the pattern for expr. A bad expr panics at first use, so every
// pattern needs a test that reaches it.
func Regexp(expr string) *Pattern { return &Pattern{expr: expr} }

// Near returns the first match in the window from before bytes ahead of the
// hit's start to after bytes past its end, or nil. The result is laid out as
// regexp's FindStringSubmatchIndex, with offsets into text. ^, $ and \b see the
// window's edges: with before 0, ^ ties the pattern to the hit, which is fastest.
func (p *Pattern) Near(text string, hit Hit, before, after int) []int {
	p.once.Do(func() { p.re = regexp.MustCompile(p.expr) })
	from := max(hit.Start-before, 0)
	found := p.re.FindStringSubmatchIndex(text[from:min(hit.End+after, len(text))])
	for i, offset := range found {
		if offset >= 0 {
			found[i] += from
		}
	}
	return found
}
