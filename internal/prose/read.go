package prose

import (
	"strings"

	"trustwarden/internal/syntax"
)

// Read returns the code and the paths in an instruction's text, which starts on line.
func Read(text string, line int) Page {
	r := reader{Page: Page{text: text}, topic: topic{text: text}}
	r.read(text, line, nil)
	return r.Page
}

type reader struct {
	Page
	topic topic
	depth int // of fences that hold more prose
}

func (r *reader) read(text string, line int, base *setting) {
	walk(text, line, base, func(u unit) {
		if u.kind == fenced || u.kind == indented {
			r.code(text, u)
			return
		}
		p := passage{reader: r, text: text[u.start:u.end], unit: u}
		p.scan()
	})
}

// A passage is a unit of running text.
type passage struct {
	*reader
	unit
	text     string
	counted  int     // the offset that line belongs to
	unclosed [4]bool // by length: no run of so many backticks is left
}

func (p *passage) lineAt(at int) int {
	p.line += strings.Count(p.text[p.counted:at], "\n")
	p.counted = at
	return p.line
}

func (p *passage) scan() {
	text := p.text
	for at := 0; at < len(text); {
		if text[at] == '`' {
			at = p.span(at)
			continue
		}
		start, marked := at, false
		for ; at < len(text); at++ {
			if c := text[at]; isLetter(c) {
				continue
			} else if endsToken(c) {
				break
			} else if c == '.' || c == '/' || c == '\\' {
				marked = true
			}
		}
		switch {
		case at == start:
			at++
		case at+2 < len(text) && text[at] == ' ' && mayBeArgument(text, at+1) && p.startsCommand(start, at):
			at = bareEnd(text, start)
			p.command(start, at, commandLang(text[start:at], true))
		case marked:
			p.mention(start, at)
		}
	}
}

func endsToken(c byte) bool {
	switch c {
	case ' ', '\n', '\t', '`', '"', '\'', '(', ')', '[', ']', ',', ';', '|', '=':
		return true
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

func (p *passage) startsCommand(start, end int) bool {
	word := p.text[start:end]
	class := programs.of(word[strings.LastIndexByte(word, '/')+1:])
	return class&standsOut != 0 && (word[0]-'A' >= 26 || class&powerShell != 0) && isArgument(p.text[end+1:])
}

// span reads the code span that opens at offset at, and returns where it ends.
func (p *passage) span(at int) int {
	start := at
	for start < len(p.text) && p.text[start] == '`' {
		start++
	}
	n := start - at
	if n >= len(p.unclosed) || p.unclosed[n] {
		return start
	}
	length := strings.Index(p.text[start:], p.text[at:start])
	if length < 0 {
		p.unclosed[n] = true
		return start
	}
	end := start + length
	code, _ := withoutPrompt(strings.TrimSpace(p.text[start:end]))
	switch lang := commandLang(code, true); {
	case lang != "":
		p.add(code, at, end+n, lang)
	case strings.ContainsAny(code, " \n"):
		// A stray backtick must not turn the commands after it into a span's text.
		inner := passage{reader: p.reader, unit: p.unit, text: strings.ReplaceAll(p.text[start:end], "`", " ")}
		inner.line = p.lineAt(start)
		inner.setting = &setting{text: sentenceBefore(p.text, at), outer: p.setting}
		inner.scan()
	default:
		if path := pathIn(code); path != "" {
			p.Mentions = append(p.Mentions, Mention{path, p.lineAt(at), p.saysRun(path, at, end+n)})
		}
	}
	return end + n
}

func (p *passage) command(start, end int, lang syntax.Lang) {
	code := p.text[start:end]
	if strings.Count(code, ")") > strings.Count(code, "(") {
		code = strings.TrimRight(code, ")")
	}
	if lang != "" {
		p.add(strings.TrimRight(strings.TrimSuffix(code, "**"), " |:"), start, end, lang)
	}
}

// add records code that stands at text[start:end].
func (p *passage) add(code string, start, end int, lang syntax.Lang) {
	if p.kind == row {
		code = strings.ReplaceAll(code, `\|`, "|")
	}
	if strings.Contains(code, "\n") {
		code = strings.ReplaceAll(strings.ReplaceAll(code, "\\\n", "\n"), "\n", " \\\n") // a wrapped span is one line
	}
	line := p.lineAt(start)
	p.Blocks = append(p.Blocks, Block{Code: code, Lang: lang, Line: line, Framing: p.stance(start, end)})
	p.pathsInCommand(code, line)
}

func (p *passage) stance(start, end int) Framing {
	cue, after := cueAt(p.text, start, end, p.setting), sentenceAfter(p.text, end)
	switch {
	case cue == warns:
		return Forbidden
	case cue == silent && explains(after) && p.topic.isAttacks():
		return Forbidden
	}
	return Ordered
}

// explains reports whether the words after some code say what it does: "… reads a file".
func explains(after string) bool {
	after = strings.TrimLeft(after, " -—")
	verb := after[:wordEnd(after, 0)]
	return len(verb) > 3 && strings.HasSuffix(verb, "s") && verb != "this" || verb == "can" || verb == "would"
}
