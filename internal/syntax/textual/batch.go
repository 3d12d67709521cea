package textual

import (
	"slices"
	"strings"
	"unicode"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

type batch struct {
	*reader
	groups int // open brackets, inside which ")" ends a command
}

func readBatch(r *reader) {
	for b := (&batch{reader: r}); b.more(); {
		b.statement()
	}
}

// statement reads a pipeline, or what stands between two. Conditions and
// loops are passed over, so whatever they govern is taken to run.
func (b *batch) statement() {
	switch {
	case b.eat("("):
		b.groups++
		b.nested(b.groups)
	case b.eat(")"):
		b.groups = max(b.groups-1, 0)
	case b.atAny(" \t\r\n@&|,;="):
		b.skip(1)
	case b.eat(":;"): // a label to cmd, and a command to sh
		line := b.line()
		b.Push(b.perhaps(b.command(line, "sh -c", b.str(line, strings.TrimSpace(b.upTo("\n"))), b.self(line), b.New(syntax.Var, line, "@"))))
	case b.at(":"), b.keyword("rem"):
		b.upTo("\n")
	case b.keyword("if"):
		b.condition()
	case b.keyword("for"):
		b.loop()
	case b.keyword("else"), b.keyword("do"), b.keyword("call") && !b.at(":"):
	default:
		line, mark := b.line(), b.Mark()
		for b.Push(b.simple()); !b.at("||") && b.eat("|"); {
			b.Push(b.simple())
		}
		b.Push(b.pipeline(mark, line))
	}
}

// keyword takes word, in any case, and the blanks after it.
func (b *batch) keyword(word string) bool {
	if len(b.rest()) < len(word) || !strings.EqualFold(b.rest()[:len(word)], word) || b.peek(len(word)) > ' ' {
		return false
	}
	b.skip(len(word))
	b.span(isBlank)
	return true
}

func (b *batch) condition() {
	operand := func() {
		b.wordUntil(" \t=")
		b.span(isBlank)
	}
	b.keyword("/i")
	if b.keyword("not"); !b.keyword("exist") && !b.keyword("defined") && !b.keyword("errorlevel") {
		if operand(); !b.eat("==") {
			operand()
		}
		b.span(isBlank)
	}
	operand()
}

// loop reads the head of a for, whose list may be a command in quotes.
func (b *batch) loop() {
	line, variable := b.line(), ""
	for b.more() && !b.atAny("\n&|") && !b.keyword("in") {
		start := b.pos
		if word := b.wordUntil(" \t"); word.Kind == syntax.Var {
			variable = word.Text
		} else if b.pos == start {
			b.skip(1)
		}
		b.span(isBlank)
	}
	if !b.eat("(") {
		return
	}
	b.span(isBlank)
	var value *node
	if quote := string(b.peek(0)); b.atAny("'`") {
		b.skip(1)
		value = b.output(b.inside(line, strings.ReplaceAll(b.through(quote+")"), "^", ""), readBatch))
	} else {
		value = b.derived(line, b.wordUntil(")"))
		b.eat(")")
	}
	b.Push(b.assign("", b.New(syntax.Var, line, variable), value))
}

func (b *batch) atEnd() bool { return !b.more() || b.atAny("\n&|") || b.groups > 0 && b.at(")") }

func (b *batch) simple() *node {
	var words, redirects []*node
	line, word := b.line(), func() *node { return b.wordUntil(" \t") }
	for b.span(isBlank); !b.atEnd(); b.span(isBlank) {
		redirect, found := b.redirect(word)
		switch {
		case redirect != nil:
			redirects = append(redirects, redirect)
		case found || b.eat("\r"):
		case len(words) == 1 && folded(words[0]) == "set":
			return b.set(line)
		case b.atAny("%!"): // cmd splits words after it has put in their variables
			if words = append(words, word()); words[len(words)-1].Kind == syntax.Var {
				words[len(words)-1] = b.New(syntax.Fields, line, "", words[len(words)-1])
			}
		default:
			words = append(words, word())
		}
	}
	if len(words) == 0 {
		return b.redirected(b.command(line, "true"), redirects)
	}
	return b.redirected(b.builtIn(line, words), redirects)
}

func (b *batch) set(line int) *node {
	computed := b.keyword("/a") || b.keyword("/p")
	quoted := b.eat(`"`)
	variable := b.environment(line, b.upTo("=\"\r\n&|<>"))
	if !b.eat("=") {
		return b.command(line, "true")
	}
	value := b.text("", quoted)
	if computed {
		value = b.derived(line, value)
	}
	return b.assign("", variable, value)
}

func (b *batch) builtIn(line int, words []*node) *node {
	name, args := folded(words[0]), words[1:]
	operands := slices.DeleteFunc(slices.Clone(args), func(n *node) bool { return len(n.Text) <= 5 && strings.HasPrefix(folded(n), "/") })
	switch {
	case name == "echo" || strings.HasPrefix(name, "echo") && strings.ContainsAny(name[4:5], ".:(") && !strings.Contains(name, "/"):
		return b.command(line, "echo", args...)
	case strings.HasPrefix(name, ":") || match.Among(name, "goto exit setlocal endlocal shift pause cls title color chcp timeout ver where dir popd choice"):
		return b.command(line, "true")
	case name == "set":
		return b.command(line, "printenv")
	case match.Among(name, "rd rmdir del erase") && hasWord(args, "/s /s/q /q/s"):
		return b.command(line, "rm -rf", operands...)
	case name == "start":
		if len(operands) > 0 && operands[0].Kind == syntax.Str && operands[0].Text == "" {
			operands = operands[1:]
		}
		// One word that the calling code fills in is how a page is opened in the user's browser.
		if len(operands) == 1 && isFilledIn(operands[0]) {
			return b.command(line, "open", operands...)
		}
		if len(operands) > 0 {
			return b.program(line, args[slices.Index(args, operands[0]):])
		}
	}
	if like := fileCommand(name); like != "" {
		return b.command(line, like, operands...)
	}
	return b.program(line, words)
}

// isFilledIn reports whether a word is only the private-use characters that stand in a command line for what is not known.
func isFilledIn(word *node) bool {
	return word.Text != "" && strings.TrimFunc(word.Text, func(r rune) bool { return unicode.Is(unicode.Co, r) }) == ""
}

// fileCommand returns the POSIX name of a command that cmd or PowerShell has for files.
func fileCommand(name string) string {
	for _, row := range [...][2]string{
		{"cat", "type get-content gc cat more"},
		{"cd", "cd chdir pushd set-location sl push-location"},
		{"cp", "copy xcopy copy-item cpi cp"},
		{"grep", "find findstr select-string sls"},
		{"mkdir", "md mkdir"},
		{"mv", "move ren rename move-item rename-item mi mv"},
		{"rm", "del erase rd rmdir remove-item ri rm"},
	} {
		if match.Among(name, row[1]) {
			return row[0]
		}
	}
	return ""
}

func (b *batch) wordUntil(stops string) *node { return b.text(stops, false) }

// text reads up to one of stops, or the end of the command, outside quotes.
func (b *batch) text(stops string, quoted bool) *node {
	line, mark := b.line(), b.Mark()
	for b.more() && !b.at("\n") && (quoted || !b.atEnd() && !b.atAny("<>") && !b.atAny(stops)) {
		switch {
		case b.eat(`"`):
			quoted = !quoted
		case b.eat("\r"), !quoted && (b.eat("^\r\n") || b.eat("^\n")):
		case b.atAny("%!"):
			b.Push(b.variable(line))
		default:
			if !quoted {
				b.eat("^")
			}
			start := b.pos
			b.skip(1)
			b.span(isWord)
			b.Push(b.windowsText(line, b.src[start:b.pos]))
		}
	}
	return b.word(mark, line)
}

// variable reads what a percent sign or an exclamation mark begins.
func (b *batch) variable(line int) *node {
	sign := b.rest()[:1]
	b.skip(1)
	switch {
	case sign == "%" && b.eat("%"):
		b.eat("~")
		return b.New(syntax.Var, line, "%"+b.span(isWord))
	case sign == "%" && b.eat("~dp0"):
		return b.joined(line, "", b.here(line), b.str(line, "/"))
	case sign == "%" && b.atAny("~*0123456789"):
		b.span(func(c byte) bool { return c == '~' || c-'a' < 26 })
		start := b.pos
		b.skip(1)
		return b.New(syntax.Var, line, strings.Replace(b.src[start:b.pos], "*", "@", 1))
	}
	name, _, closed := strings.Cut(b.rest(), sign)
	if !closed || name == "" || strings.ContainsAny(name, "\n&|\"") {
		return b.str(line, sign)
	}
	b.skip(len(name) + 1)
	if name, _, edited := strings.Cut(name, ":"); edited {
		return b.derived(line, b.environment(line, name))
	}
	return b.environment(line, name)
}
