package textual

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// argument reads one word of a command. It always takes something, unless the command has ended.
func (p *powerShell) argument() *node {
	if p.atAny("({") || p.at("@") {
		return p.term()
	}
	line, mark := p.line(), p.Mark()
	for brackets := 0; !p.atEnd() || brackets > 0 && p.at("]"); {
		start := p.pos
		switch {
		case p.Mark() > mark && (p.atAny(" \t,({>") || p.at("`\n") || p.at("`\r")):
			return p.word(mark, line)
		case p.Mark() == mark && p.atAny("$'\""):
			p.Push(p.term())
		case p.atAny("$'\""):
			p.Push(p.atom())
		default:
			switch {
			case p.eat("`"):
				start++
			case p.at("["):
				brackets++
			case p.at("]"):
				brackets--
			}
			p.skip(1)
			p.span(isWord)
			p.Push(p.windowsText(line, p.src[start:p.pos]))
		}
	}
	return p.word(mark, line)
}

// term reads a value with its properties, methods and indexes.
func (p *powerShell) term() *node {
	line := p.line()
	if !p.Enter(line) {
		return p.Null(line)
	}
	defer p.Leave()
	for n := p.atom(); ; {
		switch {
		case p.eat("["):
			n = p.derived(line, n, p.valueOf(p.bracketed()))
		case p.eat("::"), p.at(".") && (isWord(p.peek(1)) || strings.IndexByte("$('\"", p.peek(1)) >= 0) && p.eat("."):
			n = p.member(line, n)
		default:
			return n
		}
	}
}

func (p *powerShell) member(line int, of *node) *node {
	name := p.memberName()
	switch {
	case p.eat("("):
		return p.method(line, of, name, p.methodArguments())
	case p.at("{"):
		return p.method(line, of, name, []*node{p.atom()})
	case of.Kind == syntax.Var && of.Text == "0", folded(name) == "content":
		return of
	}
	return p.derived(line, of, name)
}

func (p *powerShell) memberName() *node {
	if p.atAny("$('\"") {
		return p.atom()
	}
	return p.str(p.line(), p.span(isWord))
}

func (p *powerShell) methodArguments() (args []*node) {
	for p.space(true); p.more() && !p.eat(")"); p.space(true) {
		start := p.pos
		if arg := p.operands(true); p.pos > start {
			args = append(args, arg)
		} else {
			p.skip(1)
		}
	}
	return args
}

func (p *powerShell) atom() *node {
	line := p.line()
	switch {
	case p.eat("$("), p.eat("@("), p.eat("@{"), p.eat("("):
		return p.valueOf(p.bracketed())
	case p.eat("{"):
		return p.perhaps(p.bracketed())
	case p.at("["):
		return p.typed(line)
	case p.eat("@'"):
		return p.str(line, strings.TrimSpace(p.through("\n'@")))
	case p.eat(`@"`):
		return p.expanding(line, "\n\"@")
	case p.eat(`"`):
		return p.expanding(line, `"`)
	case p.eat("'"):
		start := p.pos
		for p.through("'"); p.eat("'"); {
			p.through("'")
		}
		return p.windowsText(line, strings.ReplaceAll(strings.TrimSuffix(p.src[start:p.pos], "'"), "''", "'"))
	}
	return p.variable()
}

// typeName reads a type or attribute in square brackets.
func (p *powerShell) typeName() string {
	p.skip(1)
	line, start, depth := p.line(), p.pos, 1
	for depth > 0 && p.more() {
		switch p.upTo("[]("); {
		case p.at("("):
			p.Push(p.term()) // an attribute may hold a script block
		case p.eat("["):
			depth++
		case p.eat("]"):
			depth--
		}
	}
	if depth > 0 {
		p.Stop(line, "a bracket is never closed")
	}
	name := strings.TrimSuffix(p.src[start:min(p.pos, start+100)], "]")
	return strings.TrimPrefix(strings.ToLower(name), "system.")
}

// typed reads a static member or a cast. What its attributes hold is evaluated first.
func (p *powerShell) typed(line int) *node {
	mark := p.Mark()
	name := p.typeName()
	if p.Mark() > mark {
		return p.Gather(mark, syntax.Block, line, "")
	}
	if p.eat("::") {
		member := p.memberName()
		if p.eat("(") {
			return p.static(line, name, member, p.methodArguments())
		}
		return p.derived(line, member)
	}
	if p.span(isBlank); !p.atAny("$@([{'\"") {
		return p.Maybe(line)
	}
	if match.Among(name, "string int bool switch void array hashtable ordered pscustomobject") {
		return p.term()
	}
	return p.derived(line, p.term())
}

// expanding reads the rest of a string in which variables and commands are put.
func (p *powerShell) expanding(line int, end string) *node {
	mark := p.Mark()
	for p.more() {
		switch {
		case end == `"` && p.eat(`""`):
			p.Push(p.str(line, `"`))
		case p.eat(end):
			return p.word(mark, line)
		case p.at("$"):
			p.Push(p.atom())
		case p.eat("`n"):
			p.Push(p.str(line, "\n"))
		default:
			p.eat("`")
			start := p.pos
			p.skip(1)
			p.upTo("\"$`\n")
			p.Push(p.windowsText(line, p.src[start:p.pos]))
		}
	}
	return p.unclear(line, unknownQuote, p.word(mark, line))
}

// variable reads from a dollar sign. Names are folded, as PowerShell folds them.
func (p *powerShell) variable() *node {
	var name string
	line := p.line()
	if p.skip(1); p.eat("{") {
		name = p.through("}")
	} else if name = p.span(isWord); p.at(":") && isWord(p.peek(1)) {
		p.skip(1)
		name += ":" + p.span(isWord)
	}
	name = strings.ToLower(name)
	if scope, rest, scoped := strings.Cut(name, ":"); scope == "env" && scoped {
		return p.environment(line, rest)
	} else if scoped {
		name = rest
	}
	switch name {
	case "":
		return p.str(line, "$")
	case "true", "false", "null":
		return p.New(syntax.Const, line, name)
	case "psscriptroot":
		return p.here(line)
	case "pscommandpath", "myinvocation":
		return p.self(line)
	case "home", "pwd":
		return p.environment(line, name)
	case "profile":
		return p.joined(line, "/", p.environment(line, "home"), p.str(line, ".profile"))
	case "args":
		name = "@"
	}
	return p.New(syntax.Var, line, name)
}
