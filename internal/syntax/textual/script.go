package textual

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// A script is Ruby, Perl or PHP. The three are read alike: as lists of values
// in brackets, among which are the calls that the rules in script_calls.go know.
type script struct {
	*reader
	lang syntax.Lang

	// A here-document is read where it is named, and skipped at the line's end.
	documentsEnd int
}

func readScript(r *reader, lang syntax.Lang) {
	s := &script{reader: r, lang: lang}
	if lang == syntax.PHP && strings.Contains(r.src, "<?") {
		// What comes before the tag is a page, unless this is code that only mentions one.
		if before := s.through("<?"); !strings.HasPrefix(strings.TrimSpace(before), "<") && before != "" {
			s.Push(s.inside(1, before, s.readAlike))
		}
	}
	s.run()
}

func (s *script) run() {
	for s.statements(); s.more(); s.statements() {
		s.skip(1)
	}
}

// readAlike reads more of the same language, from a string.
func (s *script) readAlike(r *reader) { (&script{reader: r, lang: s.lang}).run() }

// space skips blanks and comments, and line ends too if lines is set.
func (s *script) space(lines bool) {
	for s.more() {
		lineStart := s.pos == 0 || s.peek(-1) == '\n'
		switch {
		case s.atAny(" \t\r"):
			s.skip(1)
		case s.eat("\\\n"), (lines || s.lang != syntax.Ruby) && s.eat("\n"):
			s.pos = max(s.pos, s.documentsEnd)
		case s.lang == syntax.PHP && s.eat("/*"):
			s.through("*/")
		case s.lang == syntax.PHP && (s.at("//") || s.at("#") && !s.at("#[")):
			for s.upTo("\r\n?"); !s.at("?>") && s.eat("?"); {
				s.upTo("\r\n?")
			}
		case s.lang != syntax.PHP && s.at("#"):
			s.upTo("\n")
		case lineStart && s.lang == syntax.Ruby && s.at("=begin") && s.peek(6) <= ' ':
			s.through("\n=end")
		case lineStart && s.lang == syntax.Perl && s.at("=") && match.Among(s.rest()[1:min(len(s.rest()), 4)], "pod hea ove ite beg enc for"):
			s.through("\n=cut")
		default:
			return
		}
	}
}

func (s *script) atEnd() bool {
	return !s.more() || s.atAny("\n;)]}") || s.lang == syntax.PHP && s.at("?>")
}

// statements pushes the values that do something, up to a closing bracket.
func (s *script) statements() {
	for _, n := range s.values() {
		if len(n.Kids) > 0 || n.Kind == syntax.Unclear {
			s.Push(n)
		}
	}
}

// values reads up to a closing bracket.
func (s *script) values() (list []*node) {
	for s.space(true); s.more() && !s.atAny(")]}"); s.space(true) {
		switch {
		case s.lang == syntax.PHP && s.eat("?>"):
			s.through("<?")
		case s.eat(";"), s.eat(","):
		default:
			list = append(list, s.value())
		}
	}
	return list
}

func (s *script) bracketed() []*node {
	s.skip(1)
	list := s.values()
	s.skip(1)
	return list
}

// value reads operands and operators up to a comma or the end of the statement.
// Only strings that are joined keep their exact value.
func (s *script) value() *node {
	line := s.line()
	if !s.Enter(line) {
		return s.Null(line)
	}
	defer s.Leave()
	var parts []*node
	exact, wantsOperand := true, true
	for s.space(false); !s.atEnd() && !s.at(",") && (len(parts) == 0 || !s.atModifier()); s.space(wantsOperand) {
		if n := s.operand(wantsOperand); n != nil {
			parts, exact, wantsOperand = append(parts, n), exact && wantsOperand, false
			if s.peek(-1) == '}' && s.lang != syntax.Ruby && n.Kind == syntax.Block {
				break
			}
			continue
		}
		op := s.operator()
		if last := len(parts) - 1; last >= 0 && parts[last].Kind == syntax.Var && match.Among(op, "= .= += ||= //=") {
			s.space(true)
			parts[last] = s.assign(assignForm(op), parts[last], s.value())
			return s.New(syntax.Block, line, "", parts...)
		}
		exact, wantsOperand = exact && (op == "." || op == "+"), !s.at("\n") || op != "|" && op != "?" && op != "!"
	}
	if exact {
		return s.joined(line, "", parts...)
	}
	return s.derived(line, parts...)
}

func assignForm(op string) string {
	if op == "=" {
		return ""
	}
	return syntax.Append
}

// atModifier reports whether a word that ends the arguments of a call is next.
func (s *script) atModifier() bool {
	start := s.pos
	word := s.span(isWord)
	s.pos = start
	return match.Among(word, "if unless or and while until do then rescue")
}

func (s *script) operator() string {
	start := s.pos
	if !s.eat("||") && !s.eat("//") && !s.eat("=>") && !s.eat("=~") && !s.eat("->") {
		s.skip(1)
	}
	s.span(func(c byte) bool { return c == '=' })
	return s.src[start:s.pos]
}

// operand reads one, or returns nil at an operator. After another operand, a
// slash or a percent sign is an operator.
func (s *script) operand(expected bool) *node {
	line := s.line()
	if n := s.quotation(line, expected); n != nil && s.lang == syntax.PHP {
		return s.called(line, s.naming(n))
	} else if n != nil {
		return n
	}
	switch {
	case s.at("{"):
		return s.New(syntax.Block, line, "", s.bracketed()...)
	case s.atAny("(["):
		list := s.bracketed()
		if s.lang == syntax.PHP && s.at("(") {
			return s.unclear(line, runsByName, list...)
		}
		if len(list) == 1 {
			return list[0]
		}
		return s.derived(line, list...)
	case s.lang == syntax.Perl && (s.eat("&$") || s.eat("&{")):
		s.pos--
		return s.unclear(line, runsByName)
	case s.at("$"), s.atAny("@%") && s.lang != syntax.PHP && isWord(s.peek(1)) && (expected || s.at("@")):
		return s.called(line, s.variable(line))
	case isDigit(s.peek(0)):
		return s.New(syntax.Const, line, s.span(isWord))
	case isWord(s.peek(0)):
		return s.name(line)
	}
	return nil
}

// called makes n Unclear if it is a value that is called.
func (s *script) called(line int, n *node) *node {
	if s.lang == syntax.PHP {
		s.space(true)
	}
	if s.lang == syntax.PHP && s.at("(") || s.at("->(") || s.at("->$") {
		return s.unclear(line, runsByName, n)
	}
	return n
}

// naming makes a Ruby symbol or a PHP string Unclear if it names a way to run
// code, since many functions call what they are given the name of.
func (s *script) naming(n *node) *node {
	if match.Among(folded(n), "system exec eval instance_eval spawn send shell_exec passthru popen") {
		return s.unclear(int(n.Line), runsByName)
	}
	return n
}

func (s *script) variable(line int) *node {
	sigil := s.peek(0)
	s.skip(1)
	name := s.span(isWord)
	switch {
	case name == "" && s.lang != syntax.PHP && s.atAny("#'\"`/;,"):
		s.skip(1)
	case name == "ENV" && sigil == '%', name == "_ENV", match.Among(name, "ENV _SERVER") && s.atAny("{["):
		return s.fromEnvironment(line)
	case name == "0":
		return s.self(line)
	}
	n := s.New(syntax.Var, line, "$"+name) // the sigil keeps it apart from the environment
	for s.at("[") || s.at("{") && s.lang == syntax.Perl {
		n = s.derived(line, append([]*node{n}, s.bracketed()...)...)
	}
	return n
}

// fromEnvironment reads the key, if any, after a name for the environment.
func (s *script) fromEnvironment(line int) *node {
	if !s.atAny("{[(") {
		return s.output(s.command(line, "printenv"))
	}
	keys := s.bracketed()
	if len(keys) == 0 || keys[0].Kind != syntax.Str && keys[0].Kind != syntax.Const {
		return s.derived(line, append(keys, s.output(s.command(line, "printenv")))...)
	}
	keys[0].Kind = syntax.Var
	if len(keys) == 1 {
		return keys[0]
	}
	return s.New(syntax.Either, line, "", keys...)
}

// name reads a word or a chain of them, such as Net::HTTP.get, and lowers it if it is a known call.
func (s *script) name(line int) *node {
	start, method := s.pos, s.lang == syntax.Ruby && s.peek(-1) == '.' || s.peek(-1) == '>' && s.peek(-2) == '-'
	for s.span(isWord); s.joinsName(); {
		s.span(isWord)
	}
	name := strings.Join(strings.FieldsFunc(s.src[start:s.pos], func(r rune) bool { return !isWord(byte(r)) }), ".")
	if s.lang == syntax.PHP {
		name = strings.ToLower(name)
	}
	if method {
		name = "." + name
	}
	if s.isKey(start) {
		return s.New(syntax.Const, line, name)
	}
	if s.lang == syntax.Ruby && start > 0 && s.src[start-1] == ':' && (start == 1 || s.src[start-2] != ':') {
		return s.naming(s.str(line, name))
	}
	if n := s.known(line, name); n != nil {
		return n
	}
	if s.lang == syntax.Ruby && !strings.Contains(name, ".") {
		return s.New(syntax.Var, line, "$"+name)
	}
	if method && s.lang == syntax.Ruby { // it brings in nothing of its own, so what it makes of a literal is the author's
		return s.derived(line, s.str(line, name[1:]))
	}
	first, _, _ := strings.Cut(name, ".")
	return s.derived(line, s.New(syntax.Var, line, "$"+first))
}

// isKey reports whether the word that began at start only labels a value.
func (s *script) isKey(start int) bool {
	return s.at("=>") || s.at(" =>") || s.lang == syntax.Ruby && s.at(": ") ||
		s.lang == syntax.Perl && s.at("}") && start > 1 && s.src[start-1] == '{' && (isWord(s.src[start-2]) || s.src[start-2] == '>')
}

func (s *script) joinsName() bool {
	return isWord(s.peek(2)) && (s.eat("::") || s.lang != syntax.Ruby && s.eat("->")) ||
		isWord(s.peek(1)) && (s.lang == syntax.Ruby && s.eat(".") || s.lang == syntax.PHP && s.eat(`\`))
}

// arguments reads those of a call, with or without brackets.
func (s *script) arguments() []*node {
	if s.space(false); s.at("(") {
		return s.bracketed()
	}
	var args []*node
	for !s.atEnd() && !s.atModifier() {
		if args = append(args, s.value()); !s.eat(",") {
			break
		}
		s.space(true)
	}
	return args
}
