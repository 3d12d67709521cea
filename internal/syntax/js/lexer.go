package js

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"trustwarden/internal/syntax"
)

// A reserved word or operator is its own token. These stand for the rest. What
// only the grammar can tell apart is left to it: a slash may begin a regular
// expression, a backtick a template, and ">" a longer operator.
const (
	tName   = "N"
	tNumber = "0"
	tString = "S"
	tEnd    = "E"
	tHalt   = "H" // see parser.fail
)

// A cursor is the lexer's whole state, so a copy of it is a place to go back to.
type cursor struct {
	tok     string
	text    string // of a word, number or string
	hidden  string // the token behind tHalt
	start   int
	line    int
	word    bool // the token is a name or a reserved word
	newline bool // a line ended before the token

	pos int
	row int // the line at pos
}

func (p *parser) next() {
	if p.Stopped(p.row) {
		p.pos = len(p.src)
	}
	p.newline, p.word = p.pos == 0, false
	if c := p.at(p.pos); c <= ' ' || c == '/' || c == '<' || c == '-' || c >= utf8.RuneSelf {
		p.skipSpace()
	}
	p.start, p.line = p.pos, p.row
	if p.pos >= len(p.src) {
		p.tok = tEnd
		return
	}
	switch c := p.src[p.pos]; {
	case isLetter(c) || c == '#' || c == '\\' || c >= utf8.RuneSelf:
		p.identifier()
	case isDigit(c) || c == '.' && isDigit(p.at(p.pos+1)):
		p.number()
	case c == '"' || c == '\'':
		p.quoted(c)
	default:
		p.operator(c)
	}
}

func (p *parser) skipSpace() {
	src := p.src
	for p.pos < len(src) {
		switch c := src[p.pos]; c {
		case ' ', '\t', '\v', '\f':
			i := p.pos + 1
			for i < len(src) && src[i] == ' ' {
				i++
			}
			p.pos = i
		case '\n':
			p.row++
			fallthrough
		case '\r':
			p.newline = true
			p.pos++
		case '/', '<', '-':
			if !p.skipComment(src[p.pos:]) {
				return
			}
		default:
			if c < utf8.RuneSelf {
				return
			}
			r, width := utf8.DecodeRuneInString(src[p.pos:])
			if !isSpace(r) {
				return
			}
			p.newline = p.newline || r == '\u2028' || r == '\u2029'
			p.pos += width
		}
	}
}

func (p *parser) skipComment(rest string) bool {
	switch {
	case strings.HasPrefix(rest, "//"),
		!p.typed && (strings.HasPrefix(rest, "<!--") || p.newline && strings.HasPrefix(rest, "-->")):
		p.pos = lineEnd(p.src, p.pos)
	case strings.HasPrefix(rest, "/*"):
		text, _, closed := strings.Cut(rest[2:], "*/")
		if !closed {
			p.Gap(p.row, "a comment is never closed")
		}
		p.newline = p.newline || lineEnd(text, 0) < len(text)
		p.advance(min(p.pos+len(text)+4, len(p.src)))
	default:
		return false
	}
	return true
}

// advance moves to end, over text that may hold lines.
func (p *parser) advance(end int) {
	p.row += strings.Count(p.src[p.pos:end], "\n")
	p.pos = end
}

// lineEnd finds the end of the line at i. All four of the language's line ends close a comment.
func lineEnd(src string, i int) int {
	for ; i < len(src); i++ {
		if c := src[i]; (c <= '\r' || c == 0xE2) && breakWidth(src[i:]) > 0 {
			break
		}
	}
	return i
}

// breakWidth returns the length of the line end that s begins with, or 0.
func breakWidth(s string) int {
	switch {
	case strings.HasPrefix(s, "\r\n"):
		return 2
	case strings.HasPrefix(s, "\n"), strings.HasPrefix(s, "\r"):
		return 1
	case strings.HasPrefix(s, "\u2028"), strings.HasPrefix(s, "\u2029"):
		return 3
	}
	return 0
}

func (p *parser) at(i int) byte {
	if i < len(p.src) {
		return p.src[i]
	}
	return 0
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' || c == '$' }

func isSpace(r rune) bool { return r == '\ufeff' || unicode.Is(unicode.Z, r) }

func (p *parser) identifier() {
	src, i := p.src, p.pos
	if src[i] == '#' {
		i++
	}
	for i < len(src) && (isLetter(src[i]) || isDigit(src[i])) {
		i++
	}
	p.tok, p.word = tName, true
	if c := p.at(i); c == '\\' || c >= utf8.RuneSelf {
		i = unusualNameEnd(src, i)
		p.text, p.pos = syntax.Unescape(src[p.pos:i], escape), i
		return
	}
	p.text, p.pos = src[p.pos:i], i
	if len(p.text) > 1 && isReserved(p.text) {
		p.tok = p.text
	}
}

// unusualNameEnd finds the end of a name that holds escapes or letters beyond ASCII.
func unusualNameEnd(src string, i int) int {
	for i < len(src) {
		r, width := utf8.DecodeRuneInString(src[i:])
		if r == '\\' {
			_, width = codePoint(src[i+1:])
			width++
		} else if r < utf8.RuneSelf && !isLetter(src[i]) && !isDigit(src[i]) || isSpace(r) {
			break
		}
		i += width
	}
	return i
}

func isReserved(word string) bool {
	switch word {
	case "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do", "else", "enum",
		"export", "extends", "false", "finally", "for", "function", "if", "import", "in", "instanceof", "new", "null",
		"return", "switch", "throw", "true", "try", "typeof", "var", "void", "while", "with":
		return true
	}
	return false
}

func (p *parser) number() {
	i := p.pos
	decimal := p.src[i] != '0' || !isLetter(p.at(i+1)) || p.at(i+1)|0x20 == 'e'
	for fraction := decimal; ; i++ {
		switch c := p.at(i); {
		case c == '.' && fraction:
			fraction = false
		case c|0x20 == 'e' && decimal:
			if fraction = false; p.at(i+1) == '+' || p.at(i+1) == '-' {
				i++
			}
		case !isDigit(c) && !isLetter(c):
			p.tok, p.text, p.pos = tNumber, p.src[p.pos:i], i
			return
		}
	}
}

func (p *parser) operator(c byte) {
	end := p.pos + 1
	switch after := p.at(end); c {
	case '.':
		if after == '.' && p.at(end+1) == '.' {
			end += 2
		}
	case '=', '!':
		if after == '=' && p.at(end+1) == '=' {
			end += 2
		} else if after == '=' || c == '=' && after == '>' {
			end++
		}
	case '+', '-':
		if after == c || after == '=' {
			end++
		}
	case '?':
		if after == '.' && !isDigit(p.at(end+1)) {
			end++
		} else if after == '?' {
			end = p.orAssign(end + 1)
		}
	case '*', '<', '&', '|':
		if after == c {
			end++
		}
		end = p.orAssign(end)
	case '/', '%', '^':
		end = p.orAssign(end)
	}
	p.tok, p.pos = p.src[p.pos:end], end
}

// orAssign takes in the "=" at end, if there is one.
func (p *parser) orAssign(end int) int {
	if p.at(end) == '=' {
		return end + 1
	}
	return end
}

// widen makes a ">" the longest operator that begins there.
func (p *parser) widen() {
	for p.pos-p.start < 3 && p.at(p.pos) == '>' {
		p.pos++
	}
	p.pos = p.orAssign(p.pos)
	p.tok = p.src[p.start:p.pos]
}
