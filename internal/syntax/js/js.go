// Package js lowers JavaScript, TypeScript and JSX into the form of package syntax.
//
// It accepts more than an engine does, since its job is to find what a program
// would do, not to judge whether it is well formed.
package js

import (
	"strings"

	"trustwarden/internal/syntax"
)

type node = syntax.Node

type parser struct {
	syntax.Tree
	cursor
	src        string
	typed, jsx bool

	guessing int // how many guesses are open
	budget   int // how many more bytes wrong guesses may read

	head   int   // where the innermost assignment expression starts
	branch bool  // that expression is followed by the colon of a conditional
	arrow  *node // the last arrow function, while no bracket has closed round it

	hoisted   []*node // what takes effect at the top of the current function
	namespace string  // the TypeScript namespace that receives exports
}

// Parse lowers src, which is JavaScript, TypeScript or TSX as lang says. After
// a syntax error it notes a gap and reads on from the token that did not fit,
// so a fragment keeps its calls.
func Parse(src string, lang syntax.Lang) syntax.File {
	p := &parser{
		src:    strings.TrimPrefix(src, "\ufeff"),
		typed:  lang != syntax.JavaScript,
		jsx:    lang != syntax.TypeScript,
		budget: 4*len(src) + 4096,
	}
	p.row = 1
	if strings.HasPrefix(p.src, "#!") {
		p.pos = lineEnd(p.src, 0)
	}
	p.next()
	for p.statements(); p.tok != tEnd; p.statements() {
		p.Gap(p.line, syntax.BadSyntax)
		p.next()
	}
	p.hoist(0)
	return p.File()
}

// hoist moves the hoisted nodes in front of the statements pushed after mark.
func (p *parser) hoist(mark int) {
	if len(p.hoisted) == 0 {
		return
	}
	p.hoisted = append(p.hoisted, p.Since(mark)...)
	p.Drop(mark)
	for _, n := range p.hoisted {
		p.Push(n)
	}
}

// fail notes a syntax error and hides the current token. No rule accepts what
// takes its place, so each returns what it has, up to the statement.
func (p *parser) fail() {
	if p.tok != tHalt {
		p.Gap(p.line, syntax.BadSyntax)
		p.hidden, p.tok, p.word = p.tok, tHalt, false
	}
}

// resume undoes fail. A statement that began at start and took nothing loses
// its first token, so that reading always moves on.
func (p *parser) resume(start int) {
	if p.tok = p.hidden; p.start == start || p.Stopped(p.line) {
		p.next()
	}
}

// guess keeps what try read if it reports true without an error, and otherwise
// goes back. Guesses nest, so only the budget keeps their cost linear.
func (p *parser) guess(try func() bool) bool {
	at, tree := p.cursor, p.Save()
	p.guessing++
	right := try() && p.tok != tHalt
	p.guessing--
	if right {
		return true
	}
	read := p.pos - at.start
	p.cursor = at
	p.Restore(tree)
	p.spend(read)
	return false
}

// spend accounts for bytes that will be read again.
func (p *parser) spend(bytes int) {
	if p.budget -= bytes; p.budget < 0 {
		p.Stop(p.line, "too much ambiguous syntax")
	}
}

// peek returns the state at the token after this one.
func (p *parser) peek() cursor {
	at := p.cursor
	p.next()
	after := p.cursor
	p.cursor = at
	return after
}

func (p *parser) eat(tok string) bool {
	if p.tok != tok {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(tok string) {
	if !p.eat(tok) {
		p.fail()
	}
}

// is reports whether the token is a word that is a keyword only in some places.
func (c *cursor) is(word string) bool { return c.tok == tName && c.text == word }

func (p *parser) eatWord(word string) bool { return p.is(word) && p.eat(tName) }

// until reports whether a list that ends at closer goes on.
func (p *parser) until(closer string) bool { return p.tok != closer && p.tok != tHalt && p.tok != tEnd }

// list calls item for each member of a list with commas, and takes its closer.
func (p *parser) list(closer string, item func()) {
	for p.until(closer) {
		if item(); !p.eat(",") {
			break
		}
	}
	p.expect(closer)
}

// name takes any word, reserved or not.
func (p *parser) name() string {
	if !p.word {
		p.fail()
		return ""
	}
	text := p.text
	p.next()
	return text
}

// leaf takes the current token as a node.
func (p *parser) leaf(kind syntax.Kind, text string) *node {
	n := p.New(kind, p.line, text)
	p.next()
	return n
}

// missing stands for an expression that is not there.
func (p *parser) missing() *node {
	p.fail()
	return p.Null(p.line)
}
