package prose

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"trustwarden/internal/files/match"
)

// startsCommand reports whether the word text[start:end] starts a command that is written bare in a sentence.
func (p *passage) startsCommand(start, end int) bool {
	word := p.text[start:end]
	switch p.text[end] {
	case ' ', '\t':
		return mayBeArgument(p.text, end+1) && standsOutAsProgram(afterTags(word)) && isArgument(match.TrimLeft(p.text[end:], " \t"))
	case '\n':
		return strings.HasPrefix(wordBelow(p.text, end), "-") && standsOutAsProgram(afterTags(word))
	}
	return false
}

// mayBeArgument is a quick test that spares most words a look in the lexicon.
func mayBeArgument(text string, at int) bool {
	end := at
	for end < len(text) && text[end]-'a' < 26 {
		end++
	}
	return end+1 < len(text) && !isSpace(text[end]) && !isSpace(text[end+1]) || end == at
}

func afterTags(word string) string { return word[strings.LastIndexByte(word, '>')+1:] }

// setApart records the command that emphasis or curly quotes enclose, if the word text[start:end] opens one.
// The scan goes on inside it, so those marks hide nothing.
func (p *passage) setApart(start, end int) bool {
	name := end - len(strings.TrimLeft(afterTags(p.text[start:end]), "*_“‘„«"))
	mark, _ := utf8.DecodeLastRuneInString(p.text[start:name])
	if name == start || mark == '>' || start < p.apart || !opensCommand(p.text[name:]) {
		return false
	}
	at := start + len(strings.TrimRight(p.text[start:name], string(mark)))
	_, closer := quotationMarks(p.text, at)
	if length := p.closing(name, closer); length >= 0 {
		p.apart = name + length
	} else {
		p.apart = bareEnd(p.text, name)
	}
	p.command(name, p.apart)
	return true
}

// command records one that is written bare in a sentence.
func (p *passage) command(start, end int) {
	code, wrapped := bareCode(p.text[start:end]), bareCode(p.text[start:wrappedEnd(p.text, end)])
	meant := withoutSentence(displayed(p.unwrapped(wrapped)))
	if lang := cmp.Or(commandLang(code, true), commandLang(meant, true)); lang != "" {
		b := Block{Code: code, Lang: lang}
		if isCalledBad(p.text[:start]) {
			b.Framing = Labelled
		}
		p.add(b, meant, start)
	}
}

// bareCode returns such a command without the punctuation of its sentence.
func bareCode(code string) string {
	if strings.Count(code, ")") > strings.Count(code, "(") {
		code = strings.TrimRight(code, ")")
	}
	return match.TrimRight(strings.TrimSuffix(code, "**"), " |:\r")
}

// bareEnd returns where a command that starts at offset at gives way to its sentence.
func bareEnd(text string, at int) int {
	var quote byte
	start := at
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\n' && text[at-1] != '\\' && text[at-1] != '|':
			return at
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			if start > 0 && text[start-1] == c && !isSpace(text[at-1]) {
				return at
			}
			quote = c
		case c == '`', c == '<' && strings.HasPrefix(text[at:], "</"), c == ',' && (at+1 == len(text) || isSpace(text[at+1])), endsSentence(text, at):
			return at
		case c == ' ':
			next := text[at+1 : fieldEnd(text, at+1)]
			if roleOf(next)&english != 0 || strings.HasPrefix(next, "(") || next == "—" || next == "-->" {
				return at
			}
		}
	}
	return at
}
