package js

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"trustwarden/internal/syntax"
)

// quoted reads a string token. One that is never closed ends with its line.
func (p *parser) quoted(quote byte) {
	src, i, escaped := p.src, p.pos+1, false
	for ; i < len(src); i++ {
		if c := src[i]; c == '\\' && i+1 < len(src) {
			i += max(breakWidth(src[i+1:]), 1)
			escaped = true
		} else if c == quote || c == '\n' || c == '\r' {
			break
		}
	}
	p.tok, p.text = tString, src[p.pos+1:i]
	if escaped {
		p.advance(i)
		p.text = syntax.Unescape(p.text, escape)
	}
	if p.pos = i; p.at(i) == quote {
		p.pos++
	} else {
		p.Gap(p.line, syntax.OpenQuote)
	}
}

// regexp reads the regular expression that the current slash begins.
func (p *parser) regexp() *node {
	src, i, class := p.src, p.start+1, false
	for ; i < len(src) && (class || src[i] != '/'); i++ {
		switch src[i] {
		case '\\':
			i = min(i+1, len(src)-1)
		case '[', ']':
			class = src[i] == '['
		}
		if breakWidth(src[i:]) > 0 {
			break
		}
	}
	if p.at(i) != '/' {
		p.spend(i - p.start)
		return p.missing()
	}
	for i++; isLetter(p.at(i)); {
		i++
	}
	p.pos = i
	return p.leaf(syntax.Const, src[p.start:i])
}

// template reads a template literal into a Concat, with field reading each ${field}.
func (p *parser) template(field func() *node) *node {
	line, mark := p.line, p.Mark()
	for p.templateText() {
		p.next()
		if p.Push(field()); p.tok != "}" {
			p.fail()
			return p.Gather(mark, syntax.Concat, line, "")
		}
	}
	p.next()
	return p.Gather(mark, syntax.Concat, line, "")
}

// templateText pushes the text at pos, and reports whether a field follows it.
func (p *parser) templateText() bool {
	src, i := p.src, p.pos
	for ; i < len(src); i++ {
		if c := src[i]; c == '\\' && i+1 < len(src) {
			i++
		} else if c == '`' || c == '$' && p.at(i+1) == '{' {
			break
		}
	}
	if i > p.pos {
		text := strings.ReplaceAll(src[p.pos:i], "\r\n", "\n")
		p.Push(p.New(syntax.Str, p.row, syntax.Unescape(text, escape)))
	}
	switch p.advance(i); p.at(i) {
	case '$':
		p.pos += 2
		return true
	case '`':
		p.pos++
	default:
		p.Gap(p.line, syntax.OpenQuote)
	}
	return false
}

// plainTemplate reads a template without a tag, which is a Str if it has no field.
func (p *parser) plainTemplate() *node {
	n := p.template(p.expr)
	switch {
	case len(n.Kids) == 0:
		n.Kind = syntax.Str
	case len(n.Kids) == 1 && n.Kids[0].Kind == syntax.Str:
		return n.Kids[0]
	}
	return n
}

func escape(out []byte, rest string) ([]byte, int) {
	if control, ok := syntax.ControlEscape(rest[0]); ok {
		return append(out, control), 1
	}
	if width := breakWidth(rest); width > 0 {
		return out, width
	}
	r, width := codePoint(rest)
	if width == 0 {
		return append(out, rest[0]), 1
	}
	if after, ok := strings.CutPrefix(rest[width:], `\`); ok && utf16.IsSurrogate(r) {
		low, more := codePoint(after)
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			r, width = pair, width+1+more
		}
	}
	return utf8.AppendRune(out, r), width
}

// codePoint reads an escape that gives a character by its number.
func codePoint(rest string) (r rune, width int) {
	switch {
	case strings.HasPrefix(rest, "u{"):
		// Any number of zeros may lead.
		end := len(rest) - len(strings.TrimLeft(rest[2:], "0123456789abcdefABCDEF"))
		if r, ok := syntax.HexEscape(rest[2:], end-2); ok && strings.HasPrefix(rest[end:], "}") {
			return r, end + 1
		}
		return 0, 0
	case strings.HasPrefix(rest, "u"):
		width = 4
	case strings.HasPrefix(rest, "x"):
		width = 2
	default:
		return syntax.OctalEscape(rest, 0o377)
	}
	if r, ok := syntax.HexEscape(rest[1:], width); ok {
		return r, width + 1
	}
	return 0, 0
}
