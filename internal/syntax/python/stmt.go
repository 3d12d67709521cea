package python

import (
	"trustwarden/internal/syntax"
)

// statements pushes those that are indented more than parent. One that is out
// of step with the first is a gap, and is read all the same.
func (p *parser) statements(parent int) {
	level := p.indent
	for p.tok != tEnd && (p.indent > parent || p.indent < 0) {
		if p.indent >= 0 && p.indent != level {
			p.Gap(p.line, syntax.BadIndent)
			level = p.indent
		}
		start := p.start
		if p.statement(level); p.tok == tHalt {
			p.resume(start)
			p.eat(tNewline)
		}
	}
}

// suite reads the colon and body of a statement that begins in the column indent.
func (p *parser) suite(indent int) *node {
	line, mark := p.line, p.Mark()
	if p.expect(":"); !p.eat(tNewline) {
		p.simpleLine()
	} else if p.indent <= indent {
		p.Gap(line, syntax.BadSyntax)
	} else if p.Enter(line) {
		p.statements(indent)
		p.Leave()
	}
	return p.Gather(mark, syntax.Block, line, "")
}

// clause takes a keyword that continues the statement begun in the column indent.
func (p *parser) clause(keyword string, indent int) bool {
	return p.indent == indent && p.eat(keyword)
}

func (p *parser) statement(indent int) {
	p.eat("async")
	switch p.tok {
	case "if":
		p.ifStatement(indent)
	case "for", "while":
		p.loop(indent)
	case "try":
		p.try(indent)
	case "with":
		p.with(indent)
	case "def", "class", "@":
		p.definition(indent)
	default:
		if p.tok != tName || p.text != "match" || !p.match(indent) {
			p.simpleLine()
		}
	}
}

func (p *parser) ifStatement(indent int) {
	line := p.line
	p.next()
	last := p.New(syntax.If, line, "", p.element(), p.suite(indent))
	p.Push(last)
	for line = p.line; p.clause("elif", indent); line = p.line {
		branch := p.New(syntax.If, line, "", p.element(), p.suite(indent))
		last.Kids, last = append(last.Kids, branch), branch
	}
	if p.clause("else", indent) {
		last.Kids = append(last.Kids, p.suite(indent))
	}
}

func (p *parser) loop(indent int) {
	line := p.line
	var target *node
	if p.eat("for") {
		target = p.targets()
		p.expect("in")
	} else {
		p.next()
		target = p.Null(line)
	}
	p.Push(p.New(syntax.Loop, line, "", target, p.tuple(true), p.suite(indent)))
	if line = p.line; p.clause("else", indent) {
		p.Push(p.New(syntax.If, line, "", p.Maybe(line), p.suite(indent)))
	}
}

func (p *parser) try(indent int) {
	line, mark := p.line, p.Mark()
	p.next()
	p.Push(p.suite(indent))
	for p.clause("except", indent) {
		p.Push(p.handler(indent))
	}
	for p.clause("else", indent) || p.clause("finally", indent) {
		p.Push(p.suite(indent))
	}
	p.Push(p.Gather(mark, syntax.Try, line, ""))
}

// handler reads an except clause. What it catches comes first in its Block.
func (p *parser) handler(indent int) *node {
	if p.eat("*"); p.tok == ":" {
		return p.suite(indent)
	}
	caught := p.tuple(true)
	body := p.suite(indent)
	body.Kids = append([]*node{caught}, body.Kids...)
	return body
}

func (p *parser) with(indent int) {
	for p.next(); ; {
		if item := p.element(); item.Kind == syntax.List {
			for _, kid := range item.Kids {
				p.Push(kid)
			}
		} else {
			p.Push(item)
		}
		if !p.eat(",") {
			break
		}
	}
	p.Push(p.suite(indent))
}

// simpleLine pushes the statements of one line.
func (p *parser) simpleLine() {
	for p.tok != tHalt {
		if p.simple(); !p.eat(";") || p.tok == tNewline || p.tok == tEnd {
			break
		}
	}
	if p.tok != tEnd {
		p.expect(tNewline)
	}
}

func (p *parser) simple() {
	line, keyword := p.line, p.tok
	switch keyword {
	case "pass":
		p.next()
	case "break", "continue":
		p.next()
		p.Push(p.New(syntax.Jump, line, keyword))
	case "return":
		p.next()
		p.Push(p.New(syntax.Return, line, "", p.optional()))
	case "raise":
		p.next()
		mark := p.Mark()
		if p.Push(p.optional()); p.eat("from") {
			p.Push(p.expr())
		}
		p.Push(p.Gather(mark, syntax.Jump, line, "throw"))
	case "del", "assert":
		p.next()
		p.Push(p.New(syntax.Op, line, keyword, p.tuple(true)))
	case "global", "nonlocal":
		p.outerNames()
	case "import":
		p.importModules()
	case "from":
		p.importNames()
	default:
		p.assignment()
	}
}

func (p *parser) outerNames() {
	line, mark := p.line, p.Mark()
	if p.outer == nil {
		p.outer = map[string]bool{}
	}
	p.next()
	for more := true; more; more = p.eat(",") {
		name := p.name()
		p.outer[name] = true
		p.Push(p.New(syntax.Name, line, name))
	}
	p.Push(p.Gather(mark, syntax.Outer, line, ""))
}

// assignment reads a statement that begins with an expression.
func (p *parser) assignment() {
	line, n := p.line, p.tuple(false)
	if p.tok == tName && n.Kind == syntax.Name && n.Text == "type" {
		n = p.atom()
		p.typeParameters(p.Push)
	}
	if p.eat(":") {
		if p.annotation(p.Push); p.tok != "=" && n.Kind == syntax.Name {
			return
		}
	}
	if op := p.tok; len(op) > 1 && op[len(op)-1] == '=' && op != ":=" {
		p.next()
		p.Push(p.New(syntax.Assign, line, syntax.Append, n, p.tuple(false)))
		return
	}
	for slot := &n; p.eat("="); {
		link := p.assign(line, *slot, p.tuple(false))
		*slot, slot = link, &link.Kids[1]
	}
	p.Push(n)
}

// assign declares the names in target, as Python does unless told otherwise.
func (p *parser) assign(line int, target, value *node) *node {
	form := syntax.Declare
	if target.Kind == syntax.Attr || target.Kind == syntax.Index || p.isOuter(target) {
		form = ""
	}
	return p.New(syntax.Assign, line, form, target, value)
}

func (p *parser) isOuter(target *node) bool {
	if target.Kind == syntax.List {
		for _, kid := range target.Kids {
			if kid.Kind == syntax.Name && p.outer[kid.Text] {
				return true
			}
		}
	}
	return target.Kind == syntax.Name && p.outer[target.Text]
}

// bind pushes the assignment of value to name.
func (p *parser) bind(line int, name string, value *node) {
	p.Push(p.assign(line, p.New(syntax.Name, line, name), value))
}
