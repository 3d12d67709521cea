package js

import "trustwarden/internal/syntax"

// declaration pushes a declaration, if one begins here.
func (p *parser) declaration() bool {
	line, isVar := p.line, p.tok == "var"
	if p.is("async") {
		if after := p.peek(); after.tok == "function" && !after.newline {
			p.next()
		}
	}
	switch {
	case p.tok == "function":
		if f, hasBody := p.functionKeyword(); hasBody {
			p.Push(p.Bind(line, syntax.Hoist, f.Text, f))
		}
	case p.tok == "class" || p.tok == "@":
		p.classDeclaration()
	case p.tok == "import":
		return p.importDeclaration()
	case p.tok == "enum":
		p.enum()
	case p.eatDeclarer():
		if p.tok == "enum" {
			p.enum()
			break
		}
		p.declarators(isVar)
		p.semicolon()
	default:
		return p.typed && p.tok == tName && p.typeDeclaration()
	}
	return true
}

// eatDeclarer takes the keyword that declares variables.
func (p *parser) eatDeclarer() bool {
	switch {
	case p.is("let"):
		after := p.peek().tok
		return (after == tName || after == "[" || after == "{") && p.eat(tName)
	case p.is("using"):
		after := p.peek()
		return after.tok == tName && !after.newline && !after.is("of") && p.eat(tName)
	case p.is("await"):
		return p.guess(func() bool { p.next(); return p.is("using") && p.eatDeclarer() })
	}
	return p.eat("var") || p.eat("const")
}

// declarators pushes an Assign for each variable. A var without a value leaves
// the variable as it was, so its Assign goes to the top of the function.
func (p *parser) declarators(isVar bool) {
	for more := true; more; more = p.eat(",") {
		line, target := p.line, p.target()
		if p.typed && !p.newline {
			p.eat("!")
		}
		switch p.annotation(); {
		case p.eat("="):
			p.Push(p.New(syntax.Assign, line, syntax.Declare, target, p.value()))
		case isVar:
			p.hoisted = append(p.hoisted, p.New(syntax.Assign, line, syntax.Declare, target, p.Null(line)))
		default:
			p.Push(p.New(syntax.Assign, line, syntax.Declare, target, p.Null(line)))
		}
	}
}

func (p *parser) classDeclaration() {
	line, decorators := p.line, p.decorators()
	exported := p.eat("export")
	isDefault := p.eat("default")
	class := p.class(decorators)
	p.Push(p.Bind(line, syntax.Declare, class.Text, class))
	switch {
	case isDefault:
		p.offer("default", p.New(syntax.Name, line, class.Text))
	case exported:
		p.offer(class.Text, p.New(syntax.Name, line, class.Text))
	}
}

// typeDeclaration reads a declaration that only TypeScript has, if one begins here.
func (p *parser) typeDeclaration() bool {
	word := p.text
	switch word {
	case "type", "interface", "abstract", "declare", "namespace", "module", "global":
	default:
		return false
	}
	after := p.peek()
	names := after.tok == tName && !after.is("as") && !after.is("satisfies")
	switch {
	case after.newline:
		return false
	case word == "type" && names:
		p.typeAlias()
	case word == "interface" && names:
		p.interfaceDeclaration()
	case word == "abstract" && after.tok == "class":
		p.classDeclaration()
	case word == "declare" && (names || after.word && after.tok != tName && after.tok != "in" && after.tok != "instanceof"):
		p.ambient()
	case word == "namespace" && names, word == "module" && (names || after.tok == tString), word == "global" && after.tok == "{":
		p.namespaceDeclaration()
	default:
		return false
	}
	return true
}

// ambient skips a declaration of something that exists elsewhere.
func (p *parser) ambient() {
	mark, hoisted := p.Mark(), len(p.hoisted)
	p.next()
	p.inner()
	p.Drop(mark)
	p.hoisted = p.hoisted[:hoisted]
}

// namespaceDeclaration lowers a namespace to an object and the Block that fills it.
func (p *parser) namespaceDeclaration() {
	line, name, outer := p.line, "", p.namespace
	for p.next(); p.tok == tName || p.tok == tString; p.eat(".") {
		name = p.text
		p.next()
	}
	p.Push(p.Bind(line, syntax.Declare, name, p.New(syntax.Either, line, "", p.New(syntax.Name, line, name), p.New(syntax.Map, line, ""))))
	if p.tok == "{" {
		p.namespace = name
		p.Push(p.body())
		p.namespace = outer
	}
}

func (p *parser) enum() {
	line, mark := p.line, p.Mark()
	p.next()
	name := p.name()
	p.expect("{")
	p.list("}", func() {
		at, key := p.line, p.key()
		if p.eat("=") {
			p.Push(p.New(syntax.Pair, at, "", key, p.value()))
		}
	})
	p.Push(p.Bind(line, syntax.Declare, name, p.Gather(mark, syntax.Map, line, "")))
}
