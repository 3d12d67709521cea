package js

import "trustwarden/internal/syntax"

func (p *parser) primary() *node {
	switch p.tok {
	case tName:
		return p.named()
	case tString:
		return p.leaf(syntax.Str, p.text)
	case tNumber, "true", "false", "null":
		return p.leaf(syntax.Const, p.text)
	case "(":
		return p.parenthesised(p.place(), nil)
	case "[":
		return p.array(p.element)
	case "{":
		return p.object()
	case "`":
		return p.plainTemplate()
	case "/", "/=":
		return p.regexp()
	case "function":
		return p.functionExpr()
	case "class", "@":
		return p.nested(func() *node { return p.class(p.decorators()) })
	case "new":
		return p.nested(p.construct)
	case "import":
		return p.importExpr()
	case "<":
		if p.jsx {
			n := p.jsxElement()
			p.expect(">")
			return n
		}
	}
	return p.missing()
}

// named reads what begins with a name.
func (p *parser) named() *node {
	at, n := p.place(), p.leaf(syntax.Name, p.text)
	switch {
	case p.tok == "=>":
		return p.arrowBody(at, p.New(syntax.List, at.line, "", n))
	case n.Text == "undefined":
		n.Kind, n.Text = syntax.Const, "null"
	case n.Text != "async" || p.newline:
	case p.tok == "function":
		return p.functionExpr()
	case p.tok == tName && p.peek().tok == "=>":
		return p.arrowBody(at, p.New(syntax.List, at.line, "", p.leaf(syntax.Name, p.text)))
	case p.tok == "(", p.typed && p.tok == "<" && p.guess(func() bool { p.typeParameters(); return p.tok == "(" }):
		return p.parenthesised(at, n)
	}
	return n
}

func (p *parser) construct() *node {
	line := p.line
	if p.next(); p.eat(".") {
		return p.New(syntax.Name, line, "new."+p.name())
	}
	return p.call(line, "new", p.postfix(p.line, p.primary(), false))
}

func (p *parser) importExpr() *node {
	n := p.leaf(syntax.Name, "import")
	if p.eat(".") && p.name() == "meta" { // import.defer() and import.source() are imports too
		n.Text = "import.meta"
	}
	return n
}

func (p *parser) array(item func() *node) *node {
	line, mark := p.line, p.Mark()
	p.next()
	p.list("]", func() {
		if p.tok == "," {
			p.Push(p.Null(p.line))
		} else {
			p.Push(item())
		}
	})
	return p.Gather(mark, syntax.List, line, "")
}

// object reads an object literal or pattern, which lower alike.
func (p *parser) object() *node {
	line, mark := p.line, p.Mark()
	p.next()
	p.list("}", func() { p.Push(p.property()) })
	return p.Gather(mark, syntax.Map, line, "")
}

func (p *parser) property() *node {
	if p.tok == "..." {
		return p.element()
	}
	line := p.line
	key, getter := p.memberKey()
	var value *node
	switch {
	case p.eat(":"):
		value = p.value()
	case p.tok == "(" || p.tok == "<":
		value, _ = p.function(line, keyName(key), getter)
	default:
		value = p.withDefault(p.variable(line, keyName(key)))
	}
	return p.New(syntax.Pair, line, "", key, value)
}

// memberKey reads the key of a member of an object, class or type, after any modifiers. It also returns the decorator of a getter.
func (p *parser) memberKey() (key *node, getter []*node) {
	last := ""
	for p.tok == tName && isModifier(p.text) {
		word := p.leaf(syntax.Str, p.text)
		if !p.startsKey() || p.newline && word.Text != "static" && word.Text != "get" && word.Text != "set" {
			return word, nil
		}
		last = word.Text
	}
	p.eat("*")
	if key = p.key(); last == "get" {
		getter = []*node{p.New(syntax.Name, p.line, "property")}
	} else if last == "set" && key.Kind == syntax.Str {
		key.Text = syntax.Setter + key.Text
	}
	return key, getter
}

func (p *parser) key() *node {
	switch {
	case p.word || p.tok == tString:
		return p.leaf(syntax.Str, p.text)
	case p.tok == tNumber:
		return p.leaf(syntax.Const, p.text)
	case !p.eat("["):
		return p.missing()
	}
	key := p.value()
	if p.typed && p.eat(":") { // an index signature
		p.skipType()
	}
	p.expect("]")
	return key
}

func (c *cursor) startsKey() bool {
	return c.word || c.tok == tString || c.tok == tNumber || c.tok == "[" || c.tok == "*"
}

func isModifier(word string) bool {
	switch word {
	case "get", "set", "async", "static", "accessor", "abstract", "declare":
		return true
	}
	return isAccess(word)
}

// isAccess reports whether word makes a constructor's parameter a field too.
func isAccess(word string) bool {
	return word == "public" || word == "private" || word == "protected" || word == "readonly" || word == "override"
}

// keyName returns the name that a key spells out, or "" for one that is computed.
func keyName(key *node) string {
	if key.Kind == syntax.Str || key.Kind == syntax.Const {
		return key.Text
	}
	return ""
}
