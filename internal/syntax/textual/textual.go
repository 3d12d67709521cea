// Package textual reads the languages that have no parser. It lowers what it
// recognises into the POSIX commands that would do the same, so that the rules
// for shells apply, and leaves an Unclear wherever else code may be run or loaded.
package textual

import (
	"strings"

	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
)

type node = syntax.Node

// Parse lowers src, which is written in lang.
func Parse(src string, lang syntax.Lang) syntax.File {
	r := &reader{src: strings.TrimPrefix(src, "\ufeff"), row: 1}
	r.shared = &shared{assigned: map[string]bool{}, budget: 16*len(src) + 1<<16}
	r.read(lang)
	file := r.File()
	file.Partial = r.partial
	return file
}

// shared is common to a file and the code inside its strings.
type shared struct {
	syntax.Tree
	assigned map[string]bool // variables that have a value
	partial  int             // the line of the first call that was passed over
	budget   int             // how many more bytes of text may be made
}

// afford accounts for text that is made by joining or expanding other text.
func (s *shared) afford(line, bytes int) bool {
	if s.budget -= bytes + 1; s.budget < 0 {
		s.Stop(line, "its strings expand to too much")
	}
	return s.budget >= 0
}

// A reader moves forwards through one piece of source.
type reader struct {
	*shared
	src     string
	pos     int
	row     int // the line at counted
	counted int
	layers  int // how many strings this source is inside
}

func (r *reader) read(lang syntax.Lang) {
	switch lang {
	case syntax.PowerShell:
		readPowerShell(r)
	case syntax.Batch:
		readBatch(r)
	case syntax.Make:
		readMake(r)
	case syntax.Ruby, syntax.Perl, syntax.PHP:
		readScript(r, lang)
	case syntax.Compiled:
		readCompiled(r, "")
	case syntax.Rust:
		r.src = withoutTestModules(r.src)
		readCompiled(r, "")
	case syntax.R:
		r.src = strings.ReplaceAll(r.src, "'", `"`)
		readCompiled(r, leavesR)
	case syntax.AppleScript:
		readAppleScript(r)
	default:
		readOther(r)
	}
}

// nested notes a gap where brackets that are only counted go deeper than a parser
// would follow. Counting costs nothing, so the rest is still read.
func (r *reader) nested(depth int) {
	if depth > tree.MaxNesting {
		r.Gap(r.line(), syntax.TooDeep)
	}
}

// inside returns the Block that read pushes for some source held in a string.
// All of it is put on the given line.
func (r *reader) inside(line int, src string, read func(*reader)) *node {
	const mostLayers = 6
	if r.layers == mostLayers {
		return r.unclear(line, "code inside many layers of strings")
	}
	mark := r.Mark()
	read(&reader{shared: r.shared, src: src, row: line, layers: r.layers + 1})
	return r.Gather(mark, syntax.Block, line, "")
}

func (r *reader) line() int {
	if r.layers == 0 && r.pos > r.counted {
		r.row += strings.Count(r.src[r.counted:r.pos], "\n")
		r.counted = r.pos
	}
	return r.row
}

// more reports whether anything is left that may be read.
func (r *reader) more() bool {
	if r.Stopped(r.row) {
		r.pos = len(r.src)
	}
	return r.pos < len(r.src)
}

func (r *reader) rest() string { return r.src[r.pos:] }

// peek returns the byte that is offset bytes ahead, or 0.
func (r *reader) peek(offset int) byte {
	if i := r.pos + offset; i >= 0 && i < len(r.src) {
		return r.src[i]
	}
	return 0
}

func (r *reader) skip(n int) { r.pos = min(r.pos+n, len(r.src)) }

func (r *reader) at(prefix string) bool { return strings.HasPrefix(r.rest(), prefix) }

func (r *reader) atAny(set string) bool { return strings.IndexByte(set, r.peek(0)) >= 0 }

func (r *reader) eat(prefix string) bool {
	found := r.at(prefix)
	if found {
		r.pos += len(prefix)
	}
	return found
}

// span takes bytes while ok accepts them.
func (r *reader) span(ok func(byte) bool) string {
	start := r.pos
	for r.pos < len(r.src) && ok(r.src[r.pos]) {
		r.pos++
	}
	return r.src[start:r.pos]
}

// upTo takes bytes until one of set.
func (r *reader) upTo(set string) string {
	return r.span(func(c byte) bool { return strings.IndexByte(set, c) < 0 })
}

// through takes everything up to and including end, and returns what came before it.
func (r *reader) through(end string) string {
	text, _, _ := strings.Cut(r.rest(), end)
	r.skip(len(text) + len(end))
	return text
}

func isWord(c byte) bool { return (c|0x20)-'a' < 26 || isDigit(c) || c == '_' }

func isDigit(c byte) bool { return c-'0' < 10 }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
