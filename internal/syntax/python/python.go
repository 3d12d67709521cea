// Package python lowers Python 3.13 into the form of package syntax.
//
// It accepts more than CPython does, since its job is to find what a program
// would do, not to judge whether it is well formed.
package python

import (
	"strings"

	"trustwarden/internal/syntax"
)

type node = syntax.Node

type parser struct {
	syntax.Tree
	cursor
	src    string
	legacy bool            // the file declares an encoding other than UTF-8
	calls  int             // how many calls have been lowered
	outer  map[string]bool // the names that this function declares global or nonlocal
}

// Parse lowers src. After a syntax error it notes a gap and reads on from the
// token that did not fit, so a fragment keeps its calls.
func Parse(src string) syntax.File {
	p := &parser{src: strings.TrimPrefix(src, "\ufeff")}
	p.checkEncoding()
	p.row, p.fresh = 1, true
	p.next()
	p.statements(-1)
	return p.File()
}

// fail notes a syntax error and hides the current token. No rule accepts what
// takes its place, so each returns what it has, up to the statement.
func (p *parser) fail() {
	if p.tok != tHalt {
		p.Gap(p.line, syntax.BadSyntax)
		p.hidden, p.tok = p.tok, tHalt
	}
}

// resume undoes fail. A statement that began at start and took nothing loses
// its first token, so that reading always moves on.
func (p *parser) resume(start int) {
	p.tok, p.brackets = p.hidden, 0
	if p.start == start || p.Stopped(p.line) {
		p.next()
	}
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

// name takes an identifier.
func (p *parser) name() string {
	if p.tok != tName {
		p.fail()
		return ""
	}
	text := p.text
	p.next()
	return text
}

// missing stands for an expression that is not there.
func (p *parser) missing() *node {
	p.fail()
	return p.Null(p.line)
}

// guess keeps what try read if it reports true, and otherwise goes back. No
// guess holds a statement, and only statements guess, so the cost stays linear.
func (p *parser) guess(try func() bool) bool {
	at, tree := p.cursor, p.Save()
	if try() {
		return true
	}
	p.cursor = at
	p.Restore(tree)
	return false
}
