package textual

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// quotation reads a string, pattern or command in quotes, or returns nil.
func (s *script) quotation(line int, expected bool) *node {
	// After a bare word, "puts /a/" holds a pattern and "total / 2" does not.
	expected = expected || s.peek(-1) == ' ' && s.peek(1) != ' ' && s.peek(1) != '='
	switch {
	case s.at("'"):
		return s.quoted(line, "q")
	case s.at(`"`):
		return s.quoted(line, "qq")
	case s.at("`"):
		return s.quoted(line, "x")
	case s.at("<<"):
		return s.document(line)
	case s.lang == syntax.PHP:
	case s.at("/") && expected:
		return s.quoted(line, "r")
	case s.lang == syntax.Ruby && expected && s.at("?") && strings.IndexByte("'\"`#", s.peek(1)) >= 0:
		s.skip(2)
		return s.str(line, s.src[s.pos-1:s.pos])
	default:
		if form := s.quoteWord(expected); form != "" {
			return s.quoted(line, form)
		}
	}
	return nil
}

// quoteWord takes Ruby's %w or Perl's qw and their like, and says which form follows.
func (s *script) quoteWord(expected bool) string {
	start, ruby := s.pos, s.lang == syntax.Ruby
	if ruby && (!expected || !s.eat("%")) || !ruby && s.peek(-1) == '>' {
		return ""
	}
	word := s.span(isWord)
	if !ruby {
		s.span(isBlank)
	}
	if c := s.peek(0); c > ' ' && !isWord(c) && !s.atAny("=,;)}") {
		switch {
		case ruby && match.Among(word, "q w i s"), !ruby && match.Among(word, "q qw"):
			return "q"
		case ruby && (word == "" || match.Among(word, "Q W I")), !ruby && word == "qq":
			return "qq"
		case ruby && word == "x", !ruby && word == "qx":
			return "x"
		case ruby && word == "r", !ruby && match.Among(word, "m qr"):
			return "r"
		case !ruby && match.Among(word, "s tr y"):
			return "s"
		}
	}
	s.pos = start
	return ""
}

// quoted reads from an opening delimiter. The form is "q" for plain text, "qq"
// for text with values in it, "x" for a command, "r" for a pattern and "s" for a substitution.
func (s *script) quoted(line int, form string) *node {
	open := s.peek(0)
	s.skip(1)
	n := s.delimited(line, open, form != "q")
	switch form {
	case "x":
		return s.output(s.command(line, "sh -c", n))
	case "s":
		if closing(open) != open {
			s.space(true)
			open = s.peek(0)
			s.skip(1)
		}
		n = s.derived(line, n, s.delimited(line, open, true))
		fallthrough
	case "r":
		if flags := s.span(isWord); form == "s" && strings.Contains(flags, "e") {
			return s.unclear(line, runsText, n)
		}
	}
	return n
}

func closing(open byte) byte {
	if i := strings.IndexByte("([{<", open); i >= 0 {
		return ")]}>"[i]
	}
	return open
}

// delimited reads text up to the partner of open, or to the end if open is 0.
func (s *script) delimited(line int, open byte, expands bool) *node {
	mark, end := s.Mark(), closing(open)
	for depth := 1; s.more(); {
		start := s.pos
		if c := s.peek(0); c == end && open != 0 {
			if depth--; depth == 0 {
				s.skip(1)
				return s.word(mark, line)
			}
		} else if c == open {
			depth++
		} else if n := s.special(line, end, expands); n != nil {
			s.Push(n)
			continue
		}
		s.skip(1)
		s.span(func(c byte) bool { return isWord(c) || c == ' ' })
		s.Push(s.str(line, s.src[start:s.pos]))
	}
	if open == 0 {
		return s.word(mark, line)
	}
	return s.unclear(line, unknownQuote, s.word(mark, line))
}

// special reads an escape or a value inside a string, or returns nil.
func (s *script) special(line int, end byte, expands bool) *node {
	switch {
	case s.at(`\`) && (expands || s.peek(1) == end || s.peek(1) == '\\'):
		return s.str(line, s.escape())
	case !expands:
	case s.lang == syntax.Ruby && s.at("#{"), s.lang == syntax.Perl && (s.at("@{") || s.at("${") || s.at("?{")), s.lang == syntax.PHP && s.at("${"):
		s.skip(1)
		return s.joined(line, "", s.bracketed()...)
	case s.lang == syntax.PHP && s.at("{$"):
		return s.joined(line, "", s.bracketed()...)
	case s.lang != syntax.Ruby && s.at("$") && isWord(s.peek(1)):
		if s.at("$ENV{") && s.Enter(line) {
			defer s.Leave()
			return s.variable(line)
		}
		s.skip(1)
		return s.New(syntax.Var, line, "$"+s.span(isWord))
	}
	return nil
}

func (s *script) escape() string {
	s.skip(1)
	if r, ok := syntax.HexEscape(s.rest()[min(1, len(s.rest())):], 2); ok && s.at("x") {
		s.skip(3)
		return string(r)
	}
	if r, width := syntax.OctalEscape(s.rest(), 0o377); width > 0 {
		s.skip(width)
		return string(r)
	}
	start := s.pos
	c, isControl := syntax.ControlEscape(s.peek(0))
	if s.skip(1); isControl {
		return string(c)
	}
	return s.src[start:s.pos]
}

// document reads a here-document, or returns nil at a shift.
func (s *script) document(line int) *node {
	start := s.pos
	s.skip(2)
	if s.atAny("<~-") {
		s.skip(1)
	}
	quote := s.span(func(c byte) bool { return c == '\'' || c == '"' || c == '`' })
	tag := s.span(isWord)
	if tag == "" || isDigit(tag[0]) || s.pos-start == len(tag)+2 && tag[0]-'A' >= 26 || !s.eat(quote) {
		s.pos = start
		return nil
	}
	text, closed := s.documentText(tag)
	n := s.inside(line, text, func(r *reader) {
		r.Push((&script{reader: r, lang: s.lang}).delimited(line, 0, quote != "'"))
	})
	if len(n.Kids) == 1 {
		n = n.Kids[0]
	}
	switch {
	case !closed:
		return s.unclear(line, unknownQuote, n)
	case quote == "`":
		return s.output(s.command(line, "sh -c", n))
	}
	return n
}

// documentText finds the lines of a here-document, and leaves pos where it is.
func (s *script) documentText(tag string) (text string, closed bool) {
	from := s.documentsEnd
	if from <= s.pos {
		first, _, _ := strings.Cut(s.rest(), "\n")
		from = min(s.pos+len(first)+1, len(s.src))
	}
	end := from
	for row := range strings.Lines(s.src[from:]) {
		after, found := strings.CutPrefix(strings.TrimLeft(row, " \t"), tag)
		if found && s.lang == syntax.PHP && (after == "" || !isWord(after[0])) {
			s.documentsEnd = end + len(row) - len(after)
			return s.src[from:end], true
		}
		if found && strings.TrimSpace(after) == "" {
			s.documentsEnd = end + len(row)
			return s.src[from:end], true
		}
		end += len(row)
	}
	s.documentsEnd = end
	return s.src[from:], false
}
