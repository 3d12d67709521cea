package python

import "trustwarden/internal/syntax"

// definition reads a function or class with its decorators.
func (p *parser) definition(indent int) {
	var decorators, annotations []*node
	for p.eat("@") {
		decorators = append(decorators, p.element())
		p.expect(tNewline)
	}
	p.eat("async")
	line, kind := p.line, syntax.Func
	if p.eat("class") {
		kind = syntax.Class
	} else {
		p.expect("def")
	}
	keep := func(n *node) { annotations = append(annotations, n) }
	name := p.name()
	if n := len(decorators); n > 0 && decorators[n-1].Kind == syntax.Attr && decorators[n-1].Text == "setter" {
		name = syntax.Setter + name
	}
	p.typeParameters(keep)
	head := p.head(kind, keep)
	for _, n := range annotations {
		p.Push(n)
	}
	outer, mark := p.outer, p.Mark()
	p.outer = nil
	p.Push(head)
	p.Push(p.suite(indent))
	p.outer = outer
	for _, n := range decorators {
		p.Push(n)
	}
	p.bind(line, name, p.Gather(mark, kind, line, name))
}

// head reads the parameters of a function, or the bases of a class.
func (p *parser) head(kind syntax.Kind, keep func(*node)) *node {
	if kind == syntax.Class {
		line, mark := p.line, p.Mark()
		if p.tok == "(" {
			p.arguments()
		}
		return p.Gather(mark, syntax.List, line, "")
	}
	p.expect("(")
	params := p.parameters(")", keep)
	if p.eat("->") {
		p.annotation(keep)
	}
	return params
}

// annotation hands keep an annotation that holds a call, which Python would make.
func (p *parser) annotation(keep func(*node)) *node {
	calls := p.calls
	n := p.expr()
	if p.calls > calls {
		keep(n)
	}
	return n
}

// isClosed reports whether a type admits only numbers, truth values or texts that it spells out.
func isClosed(t *node) bool {
	switch t.Kind {
	case syntax.Name:
		return t.Text == "int" || t.Text == "float" || t.Text == "bool"
	case syntax.Op:
		return len(t.Kids) == 2 && isClosed(t.Kids[0]) && t.Kids[1].Kind == syntax.Const // or None
	case syntax.Index:
		inner := t.Kids[1]
		if inner.Kind == syntax.List && len(inner.Kids) > 0 {
			inner = inner.Kids[0]
		}
		return t.Kids[0].Text == "Literal" || (t.Kids[0].Text == "Optional" || t.Kids[0].Text == "Annotated") && isClosed(inner)
	}
	return false
}

func (p *parser) typeParameters(keep func(*node)) {
	calls := p.calls
	if p.eat("[") {
		var bounds []*node
		params := p.parameters("]", func(n *node) { bounds = append(bounds, n) })
		if p.calls > calls {
			params.Kids = append(params.Kids, bounds...)
			keep(params)
		}
	}
}

// parameters reads up to and including closer. A lambda's have no annotations, and no keep.
func (p *parser) parameters(closer string, keep func(*node)) *node {
	line, mark := p.line, p.Mark()
	for p.tok != closer && p.tok != tHalt {
		if !p.eat("/") {
			p.parameter(keep)
		}
		if !p.eat(",") {
			break
		}
	}
	p.expect(closer)
	return p.Gather(mark, syntax.List, line, "")
}

func (p *parser) parameter(keep func(*node)) {
	line, stars := p.line, p.tok
	if p.eat("*") && p.tok != tName {
		return
	}
	p.eat("**")
	n := p.New(syntax.Name, line, p.name())
	switch stars {
	case "*":
		n = p.New(syntax.Spread, line, "", n)
	case "**":
		n = p.New(syntax.Spread, line, stars, n)
	}
	if keep != nil && p.eat(":") && isClosed(p.annotation(keep)) && n.Kind == syntax.Name {
		n = p.New(syntax.Name, line, n.Text, p.New(syntax.Const, line, syntax.Closed))
	}
	if p.eat("=") {
		n = p.New(syntax.Assign, line, "", n, p.expr())
	}
	p.Push(n)
}
