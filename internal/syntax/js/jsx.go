package js

import (
	"strings"

	"trustwarden/internal/syntax"
)

// jsxElement lowers an element to a construction of its tag, with its
// attributes as Pairs and then its children. It stops on the last ">", since
// what follows may be text and not tokens.
func (p *parser) jsxElement() *node {
	line, mark := p.line, p.Mark()
	if !p.Enter(line) {
		return p.missing()
	}
	defer p.Leave()
	p.next()
	p.Push(p.jsxTag())
	p.typeParameters()
	for p.word || p.tok == "{" {
		p.Push(p.jsxAttribute())
	}
	if !p.eat("/") {
		p.jsxChildren()
	}
	if p.tok != ">" {
		p.fail()
	}
	return p.Gather(mark, syntax.Call, line, "new")
}

// jsxTag reads a component's name, or as a Str that of an HTML tag or a fragment.
func (p *parser) jsxTag() *node {
	line, name := p.line, ""
	if p.word {
		name = p.jsxName()
	}
	if p.tok != "." && (name == "" || name[0]-'a' < 26) {
		return p.New(syntax.Str, line, name)
	}
	n := p.New(syntax.Name, line, name)
	for p.eat(".") {
		n = p.New(syntax.Attr, line, p.name(), n)
	}
	return n
}

// jsxName reads a name that may hold hyphens and colons.
func (p *parser) jsxName() string {
	end := p.pos
	for c := p.at(p.pos); c == '-' || c == ':' || isLetter(c) || isDigit(c); c = p.at(p.pos) {
		p.pos++
	}
	p.text += p.src[end:p.pos]
	return p.name()
}

func (p *parser) jsxAttribute() *node {
	if p.tok == "{" {
		defer p.expect("}")
		return p.jsxField()
	}
	line := p.line
	key := p.New(syntax.Str, line, p.jsxName())
	if p.tok != "=" {
		return p.New(syntax.Pair, line, "", key, p.New(syntax.Const, line, "true"))
	}
	return p.New(syntax.Pair, line, "", key, p.jsxValue())
}

// jsxValue reads what follows the "=" of an attribute. A string there has no
// escapes and may span lines.
func (p *parser) jsxValue() *node {
	p.skipSpace()
	if quote := p.at(p.pos); quote == '"' || quote == '\'' {
		text, _, closed := strings.Cut(p.src[p.pos+1:], string(quote))
		if !closed {
			p.Gap(p.row, syntax.OpenQuote)
		}
		p.advance(min(p.pos+len(text)+2, len(p.src)))
		return p.leaf(syntax.Str, text)
	}
	switch p.next(); p.tok {
	case "{":
		defer p.expect("}")
		return p.jsxField()
	case "<":
		return p.primary()
	}
	return p.missing()
}

// jsxField reads from an opening brace up to the closing one.
func (p *parser) jsxField() *node {
	switch p.next(); p.tok {
	case "}":
		return p.Null(p.line)
	case "...":
		return p.element()
	}
	return p.expr()
}

// jsxChildren pushes what follows an opening tag, and reads the closing tag.
func (p *parser) jsxChildren() {
	for closer := ">"; p.tok == closer; {
		p.jsxText()
		switch p.next(); {
		case p.tok == "{":
			p.Push(p.jsxField())
			closer = "}"
		case p.tok != "<":
			p.fail()
		case p.peek().tok == "/":
			p.next()
			p.next()
			p.jsxTag()
			return
		default:
			p.Push(p.jsxElement())
			closer = ">"
		}
	}
	p.fail()
}

// jsxText pushes the text at pos. It also stops at a ">" or "}", which text
// may not hold, so a stray tag in a fragment swallows little of the code after it.
func (p *parser) jsxText() {
	rest := p.src[p.pos:]
	if end := strings.IndexAny(rest, "{}<>"); end >= 0 {
		rest = rest[:end]
	}
	if text := strings.TrimSpace(rest); text != "" {
		p.Push(p.New(syntax.Str, p.row, text))
	}
	p.advance(p.pos + len(rest))
}
