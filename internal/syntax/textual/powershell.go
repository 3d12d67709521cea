package textual

import (
	"fmt"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

type powerShell struct {
	*reader
	functions map[string]bool
	unknown   []*node             // commands that are Unclear unless the file defines them
	table     string              // the variable whose value is being read
	keys      map[string][]string // of the hash table in each variable
	blurred   map[string]bool     // variables that may hold other keys too
}

func readPowerShell(r *reader) {
	// PowerShell takes typographic quotes and dashes for plain ones.
	if strings.ContainsAny(r.src, "‘’‚‛“”„–—―\u00a0") {
		r.src = strings.NewReplacer("‘", "'", "’", "'", "‚", "'", "‛", "'", "“", `"`, "”", `"`, "„", `"`,
			"–", "-", "—", "-", "―", "-", "\u00a0", " ").Replace(r.src)
	}
	p := &powerShell{reader: r, functions: map[string]bool{}, keys: map[string][]string{}, blurred: map[string]bool{}}
	for p.statements(); p.more(); p.statements() {
		p.skip(1)
	}
	for _, n := range p.unknown {
		if !p.functions[n.Kids[0].Text] {
			*n = *p.passOver(int(n.Line), folded(n.Kids[0]), potentCommands, n.Kids[1:]...)
		}
	}
}

// space skips blanks and comments, and line ends too if lines is set.
func (p *powerShell) space(lines bool) {
	for p.more() {
		switch {
		case p.atAny(" \t\f\v"), lines && p.atAny("\r\n"):
			p.skip(1)
		case p.eat("`\r\n"), p.eat("`\n"):
		case p.eat("<#"):
			p.through("#>")
		case p.at("#"):
			p.upTo("\r\n")
		default:
			return
		}
	}
}

func (p *powerShell) atEnd() bool { return !p.more() || p.atAny("\r\n;|)}]") || p.at("&&") }

// statements pushes statements up to a closing bracket.
func (p *powerShell) statements() {
	for p.space(true); p.more() && !p.atAny(")}]"); p.space(true) {
		if p.eat("&&") || p.eat("|") || p.eat(";") {
			continue
		}
		p.Push(p.statement())
	}
}

// bracketed reads the statements after an opening bracket, and the closing one.
func (p *powerShell) bracketed() *node {
	line, mark := p.line(), p.Mark()
	p.statements()
	p.skip(1)
	return p.Gather(mark, syntax.Block, line, "")
}

// valueOf returns what a statement gives when it is used as a value.
func (p *powerShell) valueOf(n *node) *node {
	if n.Kind == syntax.Block && len(n.Kids) == 1 {
		n = n.Kids[0]
	}
	if n.Kind == syntax.Command && len(n.Kids) == 2 && folded(n.Kids[0]) == "echo" && n.Kids[1].Kind != syntax.Redirect {
		return n.Kids[1]
	}
	return p.output(n)
}

func (p *powerShell) statement() *node {
	line, mark := p.line(), p.Mark()
	if !p.Enter(line) {
		return p.Null(line)
	}
	defer p.Leave()
	for p.Push(p.stage()); !p.at("||") && p.eat("|"); p.Push(p.stage()) {
		p.space(true)
	}
	return p.pipeline(mark, line)
}

// stage reads one part of a pipeline: a command, or an expression, whose value is printed.
func (p *powerShell) stage() *node {
	line, start := p.line(), p.pos
	switch {
	case p.eat("&"):
		return p.invocation(line, false)
	case p.at(".") && strings.IndexByte(" \t$('\"{", p.peek(1)) >= 0:
		p.skip(1)
		return p.invocation(line, true)
	case p.atAny("$@([{'\"-+!,") || p.atNumber():
		return p.expression()
	}
	word := strings.ToLower(p.span(func(c byte) bool { return isWord(c) || c == '-' }))
	ended := p.atEnd() || p.atAny(" \t({=")
	switch p.space(false); {
	case !ended:
	case p.eat("="):
		return p.entry(line, word)
	case word == "function" || word == "filter":
		return p.function(line)
	case match.Among(word, "return throw exit"):
		return p.statement()
	case match.Among(word, "mandatory valuefrompipeline valuefromremainingarguments supportsshouldprocess"): // in an attribute
		return p.Null(line)
	case word == "enum":
		p.span(func(c byte) bool { return isWord(c) || c <= ' ' || c == '{' || c == '=' || c == ';' })
		p.eat("}")
		return p.Null(line)
	case word == "param":
		return p.parameters()
	case match.Among(word, "if elseif else while do until for foreach switch default try catch finally trap begin process end break continue") &&
		(word != "foreach" || p.at("(")):
		return p.control(line)
	}
	p.pos = start
	return p.invocation(line, false)
}

func (p *powerShell) atNumber() bool {
	start := p.pos
	digits := p.span(isDigit)
	number := digits != "" && (!isWord(p.peek(0)) || match.Among(strings.ToLower(p.span(isWord)), "kb mb gb") || digits == "0")
	p.pos = start
	return number
}

// control reads the conditions and bodies after a keyword.
func (p *powerShell) control(line int) *node {
	mark := p.Mark()
	for ; !p.atEnd(); p.space(false) {
		if p.eat("{") {
			p.Push(p.perhaps(p.bracketed()))
			break
		}
		p.Push(p.argument())
	}
	return p.Gather(mark, syntax.Block, line, "")
}

func (p *powerShell) function(line int) *node {
	name := strings.ToLower(p.upTo(" \t\r\n({"))
	name = name[strings.IndexByte(name, ':')+1:]
	p.functions[name] = true
	mark := p.Mark()
	p.Push(p.parameters())
	if p.space(true); p.eat("{") {
		p.Push(p.bracketed())
	}
	body := p.Gather(mark, syntax.Block, line, "")
	return p.Bind(line, "", name, p.New(syntax.Func, line, name, p.New(syntax.List, line, ""), body))
}

// parameters sets each parameter to its argument, or else its default. The variable
// @2/3 is the second of three arguments, and all of them in a call that has any other number, or names some.
func (p *powerShell) parameters() *node {
	line, mark := p.line(), p.Mark()
	var given []*node
	if p.space(true); p.eat("(") {
		for p.space(true); p.more() && !p.eat(")"); p.space(true) {
			switch p.peek(0) {
			case '[':
				p.typeName()
			case '$':
				given = append(given, p.New(syntax.Var, line, "@"))
				p.Push(p.parameter(line, given[len(given)-1]))
			default:
				p.skip(1)
			}
		}
	}
	for i, argument := range given {
		if len(given) > 1 {
			argument.Text = fmt.Sprintf("@%d/%d", i+1, len(given))
		}
	}
	return p.Gather(mark, syntax.Block, line, "")
}

func (p *powerShell) parameter(line int, value *node) *node {
	variable := p.variable()
	if p.space(false); p.eat("=") {
		p.space(true)
		value = p.New(syntax.Either, line, "", value, p.operands(true))
	}
	if variable.Kind != syntax.Var {
		return value
	}
	return p.New(syntax.Assign, line, syntax.Declare, variable, value)
}

// expression reads an assignment, or a value to be printed.
func (p *powerShell) expression() *node {
	value, form := p.operands(false), ""
	if p.eat("+=") {
		form = syntax.Append
	} else if !p.eat("=") && !p.eat("in ") {
		_, redirects := p.arguments()
		return p.redirected(p.printing(value), redirects)
	}
	line := int(value.Line)
	switch {
	case value.Kind == syntax.Str:
		return p.entry(line, folded(value))
	case value.Kind == syntax.Var:
		return p.assign(form, value, p.valueFor(value.Text))
	case value.Kind == syntax.Op && len(value.Kids) > 0 && value.Kids[0].Kind == syntax.Var: // a property or element
		table := value.Kids[0].Text
		set, assigned := p.keep(line, table, folded(value.Kids[len(value.Kids)-1]), p.valueFor(""))
		return p.New(syntax.Block, line, "", value, set, p.assign(syntax.Append, p.New(syntax.Var, line, table), assigned))
	}
	return p.New(syntax.Block, line, "", value, p.valueFor(""))
}

// operands reads terms and the operators between them. Only a sum keeps its exact value.
func (p *powerShell) operands(toComma bool) *node {
	line, mark, sum := p.line(), p.Mark(), true
	for ; !p.atEnd() && !p.atAny("=>") && !p.at("+=") && !p.at("in ") && !p.at("2>") && (!toComma || !p.at(",")); p.space(false) {
		switch {
		case p.atAny("$@([{'\""):
			p.Push(p.term())
		case isDigit(p.peek(0)):
			p.Push(p.New(syntax.Const, line, p.span(isWord)))
		case isWord(p.peek(0)) || p.at("&"):
			p.Push(p.output(p.statement()))
		default:
			sum = sum && p.at("+")
			if p.skip(1); p.peek(-1) == '-' {
				p.span(isWord)
			}
			p.space(true)
		}
	}
	if sum {
		return p.word(mark, line)
	}
	parts := slices.Clone(p.Since(mark))
	p.Drop(mark)
	return p.derived(line, parts...)
}

// arguments reads the rest of a command.
func (p *powerShell) arguments() (words, redirects []*node) {
	for p.space(false); !p.atEnd(); p.space(false) {
		if redirect, found := p.redirect(p.argument); redirect != nil {
			redirects = append(redirects, redirect)
		} else if p.eat(",") {
			p.space(true)
		} else if !found {
			words = append(words, p.splatted()...)
		}
	}
	return words, redirects
}

func (p *powerShell) invocation(line int, sourced bool) *node {
	words, redirects := p.arguments()
	var n *node
	switch {
	case len(words) == 0:
		n = p.command(line, "true")
	case isScriptBlock(words[0]):
		n = p.New(syntax.Block, line, "", words...)
	case sourced:
		n = p.command(line, "source", words...)
	default:
		n = p.cmdlet(line, words)
	}
	return p.redirected(n, redirects)
}
