package js

import (
	"trustwarden/internal/syntax"
)

// How tightly operators bind.
const (
	precOr = iota + 1
	precAnd
	precBitOr
	precBitXor
	precBitAnd
	precEqual
	precCompare
	precShift
	precSum
	precProduct
	precPower
)

func (p *parser) precedence() int {
	switch p.tok {
	case "||", "??":
		return precOr
	case "&&":
		return precAnd
	case "|":
		return precBitOr
	case "^":
		return precBitXor
	case "&":
		return precBitAnd
	case "==", "!=", "===", "!==":
		return precEqual
	case ">":
		if p.widen(); p.tok != ">" {
			return p.precedence()
		}
		return precCompare
	case "<", "<=", ">=", "in", "instanceof":
		return precCompare
	case "<<", ">>", ">>>":
		return precShift
	case "+", "-":
		return precSum
	case "*", "/", "%":
		return precProduct
	case "**":
		return precPower
	case tName:
		if p.typed && !p.newline && (p.text == "as" || p.text == "satisfies") {
			return precCompare
		}
	}
	return 0
}

func (c *cursor) startsExpr() bool {
	switch c.tok {
	case tName, tNumber, tString, "(", "[", "{", "`", "/", "/=", "+", "-", "!", "~", "++", "--", "<", "@",
		"class", "delete", "false", "function", "import", "new", "null", "true", "typeof", "void":
		return true
	}
	return false
}

// expr reads an expression, comma operators and all.
func (p *parser) expr() *node {
	line, first := p.line, p.value()
	if p.tok != "," {
		return first
	}
	mark := p.Mark()
	for p.Push(first); p.eat(","); {
		p.Push(p.value())
	}
	return p.Gather(mark, syntax.Block, line, "")
}

// value reads an expression without a comma operator.
func (p *parser) value() *node { return p.assignment(false) }

// assignment reads chains of "=" and "?:" in a loop, since compilers write long ones.
func (p *parser) assignment(branch bool) *node {
	if !p.Enter(p.line) {
		return p.missing()
	}
	var first, last *node
	for more := true; more; {
		line := p.line
		p.head, p.branch = p.start, branch
		n := p.binary(precOr)
		n, more = p.link(line, n)
		if last == nil {
			first = n
		} else {
			last.Kids[len(last.Kids)-1] = n
		}
		last = n
	}
	p.Leave()
	return first
}

// link makes n the left side of the "=" or "?" that follows it, if one does.
// The last kid of the result is then for the caller to replace.
func (p *parser) link(line int, n *node) (_ *node, linked bool) {
	form := syntax.Append
	switch p.tok {
	case "=":
		form = ""
	case "+=", "-=", "*=", "/=", "%=", "**=", "<<=", ">>=", ">>>=", "&=", "|=", "^=":
	case "&&=", "||=", "??=":
		form = syntax.Fallback
	case "?":
		if p.typed && p.marksOptional() {
			return n, false
		}
		p.next()
		then := p.assignment(true)
		p.expect(":")
		return p.New(syntax.If, line, "", n, then, n), true
	default:
		return n, false
	}
	if n == p.arrow {
		return n, false
	}
	p.next()
	return p.New(syntax.Assign, line, form, n, n), true
}

// marksOptional reports whether this "?" follows a parameter of an arrow function.
func (p *parser) marksOptional() bool {
	after := p.peek().tok
	return after == ":" || after == "," || after == ")" || after == "="
}

// binary reads operators that bind at least as tightly as least.
func (p *parser) binary(least int) *node {
	line, left := p.line, p.unary()
	for prec := p.precedence(); prec >= least && left != p.arrow; prec = p.precedence() {
		op := p.tok
		if p.next(); op == tName {
			p.skipType()
			continue
		}
		kind, text := syntax.Binary(op)
		mark := p.Mark()
		p.Push(left)
		if prec == precPower {
			p.Push(p.nested(func() *node { return p.binary(precPower) }))
		} else {
			p.Push(p.binary(prec + 1))
		}
		for kind != syntax.Op && p.eat(op) {
			p.Push(p.binary(prec + 1))
		}
		left = p.Gather(mark, kind, line, text)
	}
	return left
}

// nested calls a rule that can reach itself without passing through assignment.
func (p *parser) nested(rule func() *node) *node {
	if !p.Enter(p.line) {
		return p.missing()
	}
	n := rule()
	p.Leave()
	return n
}

func (p *parser) unary() *node {
	line, op := p.line, p.tok
	switch op {
	case "!", "-", "+", "~", "++", "--", "typeof", "void", "delete":
		p.next()
		return p.New(syntax.Op, line, op, p.nested(p.unary))
	case "<":
		if !p.jsx || p.typed && p.opensTypeParameters() {
			p.typeParameters()
			p.head = p.start
			return p.nested(p.unary)
		}
	case tName:
		if p.text == "await" || p.text == "yield" {
			return p.nested(p.suspend)
		}
	}
	n := p.postfix(line, p.primary(), true)
	if op = p.tok; (op == "++" || op == "--") && !p.newline {
		p.next()
		return p.New(syntax.Op, line, "x"+op, n)
	}
	return n
}

// suspend reads await or yield. Old scripts may use either as a name, under
// which a call or a division would be misread, so a sign of that is a gap.
func (p *parser) suspend() *node {
	line, word := p.line, p.text
	if p.next(); p.tok == "/" || p.tok == "/=" || p.tok == "=" || p.tok == "=>" || word == "await" && !p.startsExpr() {
		p.Gap(line, keywordAsName)
	}
	switch {
	case word == "await" && p.startsExpr():
		return p.unary()
	case word == "await":
		return p.postfix(line, p.New(syntax.Name, line, word), true)
	case !p.newline && (p.eat("*") || p.startsExpr()):
		return p.New(syntax.Return, line, word, p.value())
	}
	return p.New(syntax.Return, line, word, p.Null(line))
}

const keywordAsName = "await or yield may be a name here"

// postfix reads what follows n: attributes, indexes and, if calls is set, calls.
func (p *parser) postfix(line int, n *node, calls bool) *node {
	for n != p.arrow {
		switch p.tok {
		case ".":
			p.next()
			n = p.New(syntax.Attr, line, p.name(), n)
		case "?.":
			if p.next(); p.word {
				n = p.New(syntax.Attr, line, p.name(), n)
			}
		case "[":
			p.next()
			n = p.New(syntax.Index, line, "", n, p.expr())
			p.expect("]")
		case "(":
			if !calls {
				return n
			}
			n = p.call(line, "", n)
		case "`":
			n = p.New(syntax.Call, line, "tag", n, p.template(p.expr))
		case "!", "<", "<<":
			if !p.typed || !p.typeSuffix() {
				return n
			}
		default:
			return n
		}
	}
	return n
}

// call reads the arguments of callee, which only a constructor may leave out.
func (p *parser) call(line int, form string, callee *node) *node {
	mark := p.Mark()
	if p.Push(callee); p.eat("(") {
		p.list(")", func() { p.Push(p.element()) })
	}
	return p.Gather(mark, syntax.Call, line, form)
}

// element reads a value that may be spread.
func (p *parser) element() *node {
	if line := p.line; p.eat("...") {
		return p.New(syntax.Spread, line, "", p.value())
	}
	return p.value()
}
