package python

import (
	"slices"
	"strings"
	"unicode/utf8"

	"trustwarden/internal/syntax"
)

// A quoting says how one string literal is written.
type quoting struct {
	end                   string
	raw, bytes, formatted bool
}

// literals lowers a run of adjacent strings, which Python joins.
func (p *parser) literals() *node {
	line, mark, formatted := p.line, p.Mark(), false
	for p.tok == tString {
		q := p.openQuote()
		formatted = formatted || q.formatted
		p.literal(q, false)
		if p.tok != tHalt {
			p.next()
		}
	}
	parts := p.Since(mark)
	if formatted && (len(parts) > 1 || len(parts) == 1 && parts[0].Kind != syntax.Str) {
		return p.Gather(mark, syntax.Concat, line, "")
	}
	p.Drop(mark)
	if len(parts) == 1 {
		return parts[0]
	}
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(part.Text)
	}
	return p.New(syntax.Str, line, joined.String())
}

func (p *parser) openQuote() quoting {
	q := quoting{end: p.src[p.pos : p.pos+1]}
	if c := q.end[0]; p.at(p.pos+1) == c && p.at(p.pos+2) == c {
		q.end = p.src[p.pos : p.pos+3]
	}
	for i := range len(p.text) {
		switch p.text[i] | 0x20 {
		case 'r':
			q.raw = true
		case 'b':
			q.bytes = true
		case 'f', 't':
			q.formatted = true
		}
	}
	p.pos += len(q.end)
	return q
}

// literal pushes the pieces of a string and moves past its closing quote. In a
// format specification it stops before the closing brace instead.
func (p *parser) literal(q quoting, spec bool) {
	for p.tok != tHalt {
		p.piece(q)
		rest := p.src[p.pos:]
		switch {
		case spec && !strings.HasPrefix(rest, "{"):
			return
		case strings.HasPrefix(rest, q.end):
			p.pos += len(q.end)
			return
		case p.Stopped(p.row) || !hasPrefix(rest, "{", "}"):
			p.Gap(p.row, syntax.OpenQuote)
			return
		case !spec && hasPrefix(rest, "{{", "}}"):
			p.Push(p.New(syntax.Str, p.row, rest[:1]))
			p.pos += 2
		case rest[0] == '}':
			p.Gap(p.row, syntax.BadSyntax)
			p.pos++
		default:
			p.field(q)
		}
	}
}

// piece pushes the plain text at pos, if there is any.
func (p *parser) piece(q quoting) {
	src, i, quote := p.src, p.pos, q.end[0]
	for ; i < len(src); i++ {
		c := src[i]
		if c == '\\' {
			i += q.escapeWidth(src[i+1:])
		} else if c == quote && strings.HasPrefix(src[i:], q.end) ||
			c <= '\r' && (c == '\n' || c == '\r') && len(q.end) == 1 || q.formatted && (c == '{' || c == '}') {
			break
		}
	}
	text, line := src[p.pos:i], p.row
	if text == "" {
		return
	}
	p.pos, p.row = i, p.row+strings.Count(text, "\n")
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	if !q.raw {
		text = syntax.Unescape(text, q.escape)
	}
	p.Push(p.New(syntax.Str, line, text))
}

// escapeWidth says how much of rest a backslash keeps from ending the text.
func (q quoting) escapeWidth(rest string) int {
	switch {
	case rest == "" || q.formatted && (rest[0] == '{' || rest[0] == '}'):
		return 0
	case strings.HasPrefix(rest, "\r\n"):
		return 2
	case q.formatted && !q.raw:
		_, width := characterName(rest)
		return max(width, 1)
	}
	return 1
}

// field pushes the expression of one {field}, and any in its format specification.
func (p *parser) field(q quoting) {
	if !p.Enter(p.row) {
		p.fail()
		return
	}
	defer p.Leave()
	brackets := p.brackets
	p.pos++
	p.brackets++
	p.next()
	shown := p.tuple(false)
	p.eat("=")
	if p.eat("!") && p.name() != "s" {
		shown = p.New(syntax.Op, p.row, "repr", shown)
	}
	p.Push(shown)
	switch p.tok {
	case ":", ":=":
		p.pos = p.start + 1
		p.specification(q)
	case "}":
	default:
		p.fail()
	}
	p.brackets = brackets
}

// specification keeps the fields of a format specification and drops its text.
func (p *parser) specification(q quoting) {
	mark := p.Mark()
	if p.literal(q, true); p.tok == tHalt {
		return
	}
	fields := slices.DeleteFunc(p.Since(mark), func(n *node) bool { return n.Kind == syntax.Str })
	p.Drop(mark + len(fields))
	if p.next(); p.tok != "}" {
		p.fail()
	}
}

func (q quoting) escape(out []byte, rest string) ([]byte, int) {
	c := rest[0]
	if control, ok := syntax.ControlEscape(c); ok {
		return append(out, control), 1
	}
	switch c {
	case '\n':
		return out, 1
	case '\\', '\'', '"':
		return append(out, c), 1
	case 'a':
		return append(out, '\a'), 1
	}
	r, width := q.codePoint(rest)
	switch {
	case width == 0:
		return append(out, '\\'), 0
	case q.bytes:
		return append(out, byte(r)), width
	}
	return utf8.AppendRune(out, r), width
}

// codePoint reads an escape that gives a character by its number or name.
func (q quoting) codePoint(rest string) (r rune, width int) {
	switch c := rest[0]; {
	case c == 'x':
		width = 2
	case c == 'u' && !q.bytes:
		width = 4
	case c == 'U' && !q.bytes:
		width = 8
	case c == 'N' && !q.bytes:
		name, width := characterName(rest)
		return named(strings.ToUpper(name)), width
	default:
		return syntax.OctalEscape(rest, 0o777)
	}
	if r, ok := syntax.HexEscape(rest[1:], width); ok {
		return r, width + 1
	}
	return 0, 0
}

// characterName reads N{NAME} from the start of s.
func characterName(s string) (name string, width int) {
	const longest = 100
	if !strings.HasPrefix(s, "N{") {
		return "", 0
	}
	for i := 2; i < min(len(s), longest); i++ {
		if s[i] == '}' {
			return s[2:i], i + 1
		}
		if !isWord(s[i]) && s[i] != ' ' && s[i] != '-' {
			break
		}
	}
	return "", 0
}

// named knows printable ASCII, which is what can spell a command or a host.
func named(name string) rune {
	if letter, ok := strings.CutPrefix(name, "LATIN SMALL LETTER "); ok && len(letter) == 1 {
		return rune(letter[0] | 0x20)
	}
	if letter, ok := strings.CutPrefix(name, "LATIN CAPITAL LETTER "); ok && len(letter) == 1 {
		return rune(letter[0])
	}
	const characters = " !\"#$%&'()*+,-./0123456789:;<=>?@[\\]^_`{|}~"
	const names = ",SPACE,EXCLAMATION MARK,QUOTATION MARK,NUMBER SIGN,DOLLAR SIGN,PERCENT SIGN,AMPERSAND,APOSTROPHE," +
		"LEFT PARENTHESIS,RIGHT PARENTHESIS,ASTERISK,PLUS SIGN,COMMA,HYPHEN-MINUS,FULL STOP,SOLIDUS,DIGIT ZERO,DIGIT ONE," +
		"DIGIT TWO,DIGIT THREE,DIGIT FOUR,DIGIT FIVE,DIGIT SIX,DIGIT SEVEN,DIGIT EIGHT,DIGIT NINE,COLON,SEMICOLON," +
		"LESS-THAN SIGN,EQUALS SIGN,GREATER-THAN SIGN,QUESTION MARK,COMMERCIAL AT,LEFT SQUARE BRACKET,REVERSE SOLIDUS," +
		"RIGHT SQUARE BRACKET,CIRCUMFLEX ACCENT,LOW LINE,GRAVE ACCENT,LEFT CURLY BRACKET,VERTICAL LINE," +
		"RIGHT CURLY BRACKET,TILDE,"
	if before, _, ok := strings.Cut(names, ","+name+","); ok {
		return rune(characters[strings.Count(before, ",")])
	}
	return utf8.RuneError
}
