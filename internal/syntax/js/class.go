package js

import "trustwarden/internal/syntax"

func (p *parser) decorators() (list []*node) {
	for p.eat("@") {
		// No index is read, since a bracket after a decorator opens a computed key.
		line, n := p.line, p.nested(p.primary)
		for p.tok == "." || p.tok == "(" || p.typed && p.tok == "<" && p.typeSuffix() {
			if p.eat(".") {
				n = p.New(syntax.Attr, line, p.name(), n)
			} else if p.tok == "(" {
				n = p.call(line, "", n)
			}
		}
		list = append(list, n)
	}
	return list
}

func (p *parser) class(decorators []*node) *node {
	line, name, mark := p.line, "", p.Mark()
	p.eatWord("abstract")
	if p.expect("class"); p.tok == tName && !p.is("implements") {
		name = p.name()
	}
	p.typeParameters()
	if p.eat("extends") {
		p.Push(p.postfix(p.line, p.primary(), true))
		p.typeParameters()
	}
	p.Push(p.Gather(mark, syntax.List, line, ""))
	for more := p.eatWord("implements"); more; more = p.eat(",") {
		p.skipType()
	}
	members := p.Mark()
	for p.expect("{"); p.until("}"); {
		if !p.eat(";") {
			p.member()
		}
	}
	p.expect("}")
	p.Push(p.Gather(members, syntax.Block, line, ""))
	for _, d := range decorators {
		p.Push(d)
	}
	return p.Gather(mark, syntax.Class, line, name)
}

func (p *parser) member() {
	decorators := p.decorators()
	line := p.line
	key, getter := p.memberKey()
	name := keyName(key)
	if name == "static" && p.tok == "{" {
		p.Push(p.functionBody(nil))
		return
	}
	if name == "" && key.Kind != syntax.Name {
		p.Push(key)
	}
	if p.typed && !p.eat("?") {
		p.eat("!")
	}
	if p.tok == "(" || p.tok == "<" {
		if method, hasBody := p.function(line, name, append(decorators, getter...)); hasBody {
			p.Push(p.Bind(line, syntax.Declare, name, method))
		}
		return
	}
	for _, d := range decorators {
		p.Push(d)
	}
	if p.annotation(); p.eat("=") {
		p.Push(p.Bind(line, syntax.Declare, name, p.value()))
	}
	p.semicolon()
}
