package python

import (
	"trustwarden/internal/syntax"
)

// How tightly operators bind.
const (
	precOr = iota + 1
	precAnd
	precNot
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precProduct
	precPower
)

func precedence(tok string) int {
	switch tok {
	case "or":
		return precOr
	case "and":
		return precAnd
	case "==", "!=", "<", ">", "<=", ">=", "in", "is", "not":
		return precCompare
	case "|":
		return precBitOr
	case "^":
		return precBitXor
	case "&":
		return precBitAnd
	case "<<", ">>":
		return precShift
	case "+", "-":
		return precSum
	case "*", "/", "//", "%", "@":
		return precProduct
	case "**":
		return precPower
	}
	return 0
}

func startsExpr(tok string) bool {
	switch tok {
	case tName, tNumber, tString, "(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "yield", "None", "True", "False":
		return true
	}
	return false
}

// tuple reads one expression, or several with commas and no brackets.
func (p *parser) tuple(walrus bool) *node {
	if walrus {
		return p.commas(p.element)
	}
	return p.commas(p.expr)
}

// targets reads what a for assigns to, and leaves the "in".
func (p *parser) targets() *node {
	return p.commas(func() *node { return p.binary(precBitOr) })
}

func (p *parser) commas(item func() *node) *node {
	line, first := p.line, item()
	if p.tok != "," {
		return first
	}
	mark := p.Mark()
	p.Push(first)
	for p.eat(",") && startsExpr(p.tok) {
		p.Push(item())
	}
	return p.Gather(mark, syntax.List, line, "")
}

// element reads an expression that may name its value. Taking "as" here serves
// with statements, their bracketed form and match patterns alike.
func (p *parser) element() *node {
	line, n := p.line, p.expr()
	switch {
	case p.eat(":="):
		return p.assign(line, n, p.expr())
	case p.eat("as"):
		return p.assign(line, p.binary(precBitOr), n)
	}
	return n
}

func (p *parser) expr() *node {
	line, n := p.line, p.binary(precOr)
	if p.tok != "if" {
		return n
	}
	if !p.Enter(line) {
		return p.missing()
	}
	defer p.Leave()
	p.next()
	condition := p.binary(precOr)
	if !p.eat("else") {
		p.fail()
		return p.New(syntax.If, line, "", condition, n)
	}
	return p.New(syntax.If, line, "", condition, n, p.expr())
}

// binary reads operators that bind at least as tightly as least.
func (p *parser) binary(least int) *node {
	line := p.line
	if !p.Enter(line) {
		return p.missing()
	}
	left := p.unary()
	for prec := precedence(p.tok); prec >= least; prec = precedence(p.tok) {
		op := p.infix()
		kind, text := syntax.Binary(op)
		mark := p.Mark()
		p.Push(left)
		p.Push(p.binary(min(prec+1, precPower)))
		for kind != syntax.Op && p.eat(op) {
			p.Push(p.binary(prec + 1))
		}
		left = p.Gather(mark, kind, line, text)
	}
	p.Leave()
	return left
}

// infix takes an operator, which may be two words.
func (p *parser) infix() string {
	op := p.tok
	p.next()
	switch {
	case op == "not":
		p.expect("in")
		return "not in"
	case op == "is" && p.eat("not"):
		return "is not"
	}
	return op
}

func (p *parser) unary() *node {
	line, op := p.line, p.tok
	switch op {
	case "not":
		p.next()
		return p.New(syntax.Op, line, "!", p.binary(precNot))
	case "-", "+", "~":
		p.next()
		return p.New(syntax.Op, line, op, p.binary(precPower))
	case "*":
		p.next()
		return p.New(syntax.Spread, line, "", p.binary(precBitOr))
	case "await":
		p.next()
		return p.binary(precPower)
	case "lambda":
		p.next()
		params := p.parameters(":", nil)
		return p.New(syntax.Func, line, "", params, p.Returning(p.expr()))
	case "yield":
		p.next()
		p.eat("from")
		return p.New(syntax.Return, line, "yield", p.optional())
	}
	return p.postfix(line, p.atom())
}

// optional reads the value of a return or yield.
func (p *parser) optional() *node {
	if !startsExpr(p.tok) {
		return p.Null(p.line)
	}
	return p.tuple(false)
}

func (p *parser) postfix(line int, n *node) *node {
	for {
		switch p.tok {
		case ".":
			p.next()
			n = p.New(syntax.Attr, line, p.name(), n)
		case "(":
			mark := p.Mark()
			p.Push(n)
			p.arguments()
			p.calls++
			n = p.Gather(mark, syntax.Call, line, "")
		case "[":
			p.next()
			n = p.New(syntax.Index, line, "", n, p.subscript())
		default:
			return n
		}
	}
}

func (p *parser) atom() *node {
	kind, text := syntax.Const, p.text
	switch p.tok {
	case tName:
		kind = syntax.Name
	case tNumber:
	case "True":
		text = "true"
	case "False":
		text = "false"
	case "None", "...":
		text = "null"
	case tString:
		return p.literals()
	case "(":
		return p.display(")")
	case "[":
		return p.display("]")
	case "{":
		return p.display("}")
	default:
		return p.missing()
	}
	n := p.New(kind, p.line, text)
	p.next()
	return n
}
