package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/files/match"
)

// Read returns the code and the paths in an instruction's text, which starts on line.
// Most words that look like a path lead nowhere, so in running text it takes only those that mayExist lets pass; nil lets all.
func Read(text string, line int, mayExist func(path string) bool) Page {
	plain := withPlainSpace(text)
	page := Page{text: text, Layout: markdown.Blocks(plain)}
	(&reader{Page: &page, mayExist: mayExist}).read(page.Layout, line)
	if strings.Count(plain, "\n") == strings.Count(text, "\n") {
		return page
	}
	// Only a line feed starts a line of the file.
	lines := []int{line}
	for i := range len(plain) {
		if plain[i] == '\n' {
			lines = append(lines, lines[len(lines)-1]+strings.Count(text[i:i+1], "\n"))
		}
	}
	for i, b := range page.Blocks {
		below := strings.Count(b.Code, "\n")
		first, last := lines[min(b.Line-line, len(lines)-1)], lines[min(b.Line-line+below, len(lines)-1)]
		page.Blocks[i].Line, page.Blocks[i].OneLine = first, b.OneLine || last-first < below
	}
	for i, m := range page.Mentions {
		page.Mentions[i].Line = lines[min(m.Line-line, len(lines)-1)]
	}
	return page
}

// withPlainSpace replaces every other line end and space with the usual one, and keeps all offsets.
func withPlainSpace(text string) string {
	var plain []byte
	replace := func(at, size int, with byte) {
		if plain == nil {
			plain = []byte(text)
		}
		copy(plain[at:at+size], "   ")
		plain[at] = with
	}
	for at := nextWide(text, 0); at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == 0x85 || r == 0x2028 || r == 0x2029 {
			replace(at, size, '\n')
		} else if unicode.IsSpace(r) {
			replace(at, size, ' ')
		}
		at = nextWide(text, at+size)
	}
	for at := 0; ; {
		n := strings.IndexByte(text[at:], '\r')
		if n < 0 {
			break
		}
		if at += n + 1; !strings.HasPrefix(text[at:], "\n") {
			replace(at-1, 1, '\n')
		}
	}
	if plain == nil {
		return text
	}
	return string(plain)
}

// A reader reads a page, or a fence in it that holds more prose.
type reader struct {
	*Page
	framer
	mayExist func(path string) bool
	depth    int  // of such fences
	inPage   bool // one of them is tagged as Markdown

	leadIn       *markdown.Block // the last that was asked about
	leadLaunches bool
}

func (r *reader) read(layout []*markdown.Block, line int) {
	for _, b := range layout {
		if b.IsCode() {
			r.code(b, line+b.Line)
			continue
		}
		p := passage{reader: r, block: b, text: b.Text, line: line + b.Line}
		p.scan(0)
	}
}

// A passage is a block of running text.
type passage struct {
	*reader
	block    *markdown.Block
	text     string
	line     int
	counted  int             // the offset that line belongs to
	unclosed map[string]bool // the marks of which no more are left
	apart    int             // where the last command in emphasis or curly quotes ends

	heard    int  // how far the words are read for launches
	launches bool // the sentence so far says to run something
}

func (p *passage) lineAt(at int) int {
	p.line += strings.Count(p.text[p.counted:at], "\n")
	p.counted = at
	return p.line
}

func (p *passage) scan(at int) {
	for text, odd := p.text, -1; at < len(text); {
		if text[at] == '`' || text[at] == '<' && match.HasPrefix(text[at:], "<code") {
			at = p.span(at)
			continue
		}
		if at > odd {
			// Only what is odd can be a path or an argument, and only the word before it a program.
			if odd = nextOdd(text, at); odd == len(text) {
				return
			}
			word := at + strings.LastIndexByte(text[at:odd], ' ') + 1
			at += strings.LastIndexByte(match.TrimRight(text[at:word], " "), ' ') + 1
			continue
		}
		start, marked := at, false
		for ; at < len(text); at++ {
			if c := text[at]; isLetter(c) {
				continue
			} else if classOf(c)&partingByte != 0 || c == '<' && at > start && match.HasPrefix(text[at:], "<code") {
				break
			} else if c == '.' || c == '/' || c == '\\' {
				marked = true
			}
		}
		switch {
		case at == start:
			at = skip(text, at+1, spaceByte)
		case at+2 < len(text) && p.startsCommand(start, at):
			start += strings.LastIndexByte(text[start:at], '>') + 1
			at = bareEnd(text, start)
			p.command(start, at)
		case !isLetter(text[start]) && p.setApart(start, at):
		case marked:
			p.mention(text[start:at], start, at)
		}
	}
}

// nextOdd returns the offset of the first byte that is more than plain words and their punctuation have.
func nextOdd(text string, at int) int {
	for ; ; at++ {
		if at = skip(text, at, plainByte); at >= len(text)-1 {
			return at
		}
		c, next := text[at], text[at+1]
		if (c != '.' && c != ',' && c != ':' || !isSpace(next)) && (!isUpper(c) || next-'a' >= 26 || at > 0 && !isSpace(text[at-1])) {
			return at
		}
	}
}

// closing returns how far after an offset a closing mark stands, or -1.
func (p *passage) closing(at int, closer string) int {
	if closer == "" || p.unclosed[closer] {
		return -1
	}
	length := indexCloser(p.text[at:], closer)
	if length < 0 {
		if p.unclosed == nil {
			p.unclosed = map[string]bool{}
		}
		p.unclosed[closer] = true
	}
	return length
}

// span reads the code span that opens at offset at, and returns where it ends.
func (p *passage) span(at int) int {
	open, closer := quotationMarks(p.text, at)
	start, length := at+open, p.closing(at+open, closer)
	if length < 0 {
		return start
	}
	code, end := p.text[start:start+length], start+length+len(closer)
	if closer[0] == '<' {
		code = markdown.WithoutTags(p.text[at:end])
	}
	if len(code) > 2 && code[0] == '+' && code[len(code)-1] == '+' { // AsciiDoc's passthrough
		code = code[1 : len(code)-1]
	}
	code, _ = withoutPrompt(strings.TrimSpace(code))
	switch lang := commandLang(code, true); {
	case lang != "":
		meant := p.unwrapped(code)
		if closer[0] == '`' && strings.Contains(code, "\n") {
			code = strings.ReplaceAll(strings.ReplaceAll(code, "\\\n", "\n"), "\n", " \\\n") // a wrapped span is one line
		} else if broken := withBreaks(p.text[at:end]); closer[0] == '<' && broken != p.text[at:end] {
			meant = markdown.WithoutTags(broken)
		}
		p.add(Block{Code: code, Lang: lang, OneLine: !strings.Contains(p.text[at:end], "\n")}, meant, at)
	case fieldEnd(code, 0) < len(code):
		// A stray backtick must not turn the commands after it into a span's text.
		whole, unclosed := p.text, p.unclosed
		p.text, p.unclosed = whole[:start+length], nil
		p.scan(start)
		p.text, p.unclosed = whole, unclosed
	default:
		p.mention(code, at, end)
	}
	return end
}

// add records code that starts at an offset.
func (p *passage) add(b Block, meant string, start int) {
	if p.block.Kind == markdown.Row {
		b.Code, meant = strings.ReplaceAll(b.Code, `\|`, "|"), strings.ReplaceAll(meant, `\|`, "|")
	}
	b.Line, b.Framing, b.Specimen = p.lineAt(start), max(b.Framing, p.at(p.block, start)), p.inPage
	p.addBoth(b, meant)
	p.pathsInCommand(b.Code, b.Line)
}
