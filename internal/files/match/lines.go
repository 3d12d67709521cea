package match

import (
	"slices"
	"strings"
)

// Lines converts between offsets and the lines of a text, which count from 1 and
// end only at "\n". It indexes the text when first asked, so a file without a
// hit costs nothing. It is not safe for concurrent use.
type Lines struct {
	text   string
	starts []int
}

// NewLines returns the lines of text.
func NewLines(text string) *Lines { return &Lines{text: text} }

func (l *Lines) index() []int {
	if l.starts == nil {
		l.starts = make([]int, 1, strings.Count(l.text, "\n")+1)
		for at := 0; ; {
			n := strings.IndexByte(l.text[at:], '\n')
			if n < 0 {
				break
			}
			at += n + 1
			l.starts = append(l.starts, at)
		}
	}
	return l.starts
}

// At returns the line that holds the byte at offset.
func (l *Lines) At(offset int) int {
	line, _ := slices.BinarySearch(l.index(), offset+1)
	return line
}

// Text returns a line without its "\n", or "" if there is no such line.
func (l *Lines) Text(line int) string {
	starts := l.index()
	switch {
	case line < 1 || line > len(starts):
		return ""
	case line == len(starts):
		return l.text[starts[line-1]:]
	}
	return l.text[starts[line-1] : starts[line]-1]
}
