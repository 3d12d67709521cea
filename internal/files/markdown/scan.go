package markdown

import (
	"strings"

	"trustwarden/internal/files/match"
)

// Blocks returns the blocks of a text, in order.
func Blocks(text string) []*Block {
	const usual = 80 // bytes in a block
	s := scanner{text: text, blocks: make([]*Block, 0, min(len(text)/usual, 1024))}
	for s.at < len(text) {
		s.step()
	}
	s.close()
	return s.blocks
}

type scanner struct {
	text     string
	at, line int
	lineEnd  int // kept, since one line may hold many <pre> elements
	blocks   []*Block
	spare    []Block // allocated many at a time

	heading *Block
	items   []item
	lead    *Block // the paragraph before, if nothing but its list or table came since
	header  *Block
	open    *Block
	indent  int // of open
}

// An item is an open item of a list.
type item struct {
	indent int
	last   *Block // its latest paragraph, which introduces what follows
	parent *Block // of the item itself
}

// next consumes a line and returns where it starts and ends.
func (s *scanner) next() (start, end int) {
	if s.lineEnd < s.at || s.at == 0 {
		if s.lineEnd = s.at + strings.IndexByte(s.text[s.at:], '\n'); s.lineEnd < s.at {
			s.lineEnd = len(s.text)
		}
	}
	start, end = s.at, s.lineEnd
	s.at, s.line = end+1, s.line+1
	return start, end
}

func (s *scanner) add(b *Block) *Block {
	if len(s.spare) == 0 {
		s.spare = make([]Block, min(4+len(s.blocks)/4, 256))
	}
	added := &s.spare[0]
	*added, s.spare, s.blocks = *b, s.spare[1:], append(s.blocks, added)
	return added
}

func (s *scanner) step() {
	start, end := s.next()
	body, indent, quoted := margin(s.text[start:end])
	if body == "" {
		s.close()
		s.header = nil
		return
	}
	b := &Block{Line: s.line - 1, Quoted: quoted}
	for n := listMarker(body); n > 0; n = listMarker(body) {
		s.close()
		s.leaveItems(indent)
		b.Kind, body = Item, match.TrimLeft(body[n:], " \t")
	}
	b.Text, b.Start = body, end-len(body)
	switch {
	case body == "":
		s.close()
		s.header = nil
	case fenceOf(body) != "", opensPre(body):
		s.close()
		s.leaveItemsFor(indent)
		s.code(b)
	case body[0] == '#' && b.Kind != Item && indent < 4 && strings.HasPrefix(strings.TrimLeft(body, "#"), " "):
		s.close()
		s.section(b)
	case body[0] == '|' && strings.Count(body, "|") > 2, body[0] == ':' && s.header != nil: // some writers wrap a row so
		s.close()
		s.row(b)
	case body[0] < 'a' && match.TrimLeft(body, "-=*_ \r") == "":
		s.close()
		s.lead, s.items = nil, s.items[:0]
	case s.open != nil && (s.open.Kind != Indented || indent >= 4):
		s.open.Text = s.text[s.open.Start:end]
	default:
		s.close()
		if b.Kind != Item && indent >= 4 && (len(s.items) == 0 || indent >= s.items[len(s.items)-1].indent+6) {
			b.Kind, b.Start, b.Text = Indented, start, s.text[start:end]
		} else if b.Kind != Item {
			s.leaveItemsFor(indent)
		}
		b.Parent = s.parent()
		s.open, s.indent = s.add(b), indent
	}
}

func (s *scanner) parent() *Block {
	switch {
	case len(s.items) > 0:
		return s.items[len(s.items)-1].last
	case s.lead != nil:
		return s.lead
	}
	return s.heading
}

func (s *scanner) leaveItems(indent int) {
	for len(s.items) > 0 && s.items[len(s.items)-1].indent >= indent {
		s.items = s.items[:len(s.items)-1]
	}
}

// leaveItemsFor ends the list items that a paragraph or fence is not part of.
// An item that ends in a colon introduces what follows at any indentation.
func (s *scanner) leaveItemsFor(indent int) {
	n := len(s.items)
	if n == 0 {
		return
	}
	last := s.items[n-1].last
	if s.leaveItems(indent); len(s.items) == 0 {
		s.lead = nil
		if last.Introduces() {
			s.lead = last
		}
	}
}

func (s *scanner) close() {
	b := s.open
	s.open = nil
	switch n := len(s.items); {
	case b == nil:
	case b.Kind == Indented:
		s.lead = nil
	case b.Kind == Item:
		s.items = append(s.items, item{s.indent, b, b.Parent})
	case n > 0:
		if !s.items[n-1].last.Introduces() || b.Introduces() {
			b.Parent = s.items[n-1].parent
		}
		s.items[n-1].last = b
	default:
		// A paragraph speaks for the next one only by ending in a colon, and for no more than that.
		if s.lead == nil || !s.lead.Introduces() || b.Introduces() {
			b.Parent = s.heading
		}
		s.lead = b
	}
}

func (s *scanner) section(b *Block) {
	title := strings.TrimLeft(b.Text, "#")
	b.Level = len(b.Text) - len(title)
	for s.heading != nil && s.heading.Level >= b.Level {
		s.heading = s.heading.Parent
	}
	b.Kind, b.Text, b.Start, b.Parent = Heading, title, b.Start+b.Level, s.heading
	s.heading, s.lead, s.header, s.items = s.add(b), nil, nil, s.items[:0]
}

func (s *scanner) row(b *Block) {
	b.Kind, b.Parent = Row, s.header
	if s.header == nil {
		b.Parent = s.parent()
		s.header = s.add(b)
		return
	}
	s.add(b)
}

// code reads the fence or <pre> element whose first line is b.
func (s *scanner) code(b *Block) {
	b.Kind, b.Opener, b.Parent = Fence, strings.TrimSpace(b.Text), s.parent()
	b.Extent[0] = b.Line
	mark, end := fenceOf(b.Opener), b.Start+len(b.Text)
	if mark != "" {
		b.Start, b.Line = min(s.at, len(s.text)), s.line
		end = b.Start
	}
	for s.at < len(s.text) && (mark != "" || !strings.Contains(b.Text, "</pre>") && !strings.Contains(b.Text, "</PRE>")) {
		from, to := s.next()
		body, _, quoted := margin(s.text[from:to])
		if b.Quoted && !quoted {
			s.at, s.line = from, s.line-1
			break
		}
		if mark != "" && strings.HasPrefix(body, mark) && match.TrimLeft(body, mark[:1]+" \t\r") == "" {
			break
		}
		b.Text, end = body, to
	}
	if mark == "" && strings.Contains(s.text[b.Start:end], "</pre>") {
		end = b.Start + strings.Index(s.text[b.Start:end], "</pre>") + len("</pre>")
		s.at, s.line = end, s.line-1 // the rest of the line is running text
	}
	b.Text, b.Extent[1] = s.text[b.Start:end], s.line
	s.add(b)
	// A warning covers one block, not all that follow.
	s.lead = nil
	if n := len(s.items); n > 0 {
		s.items[n-1].last = &Block{Parent: s.items[n-1].parent}
	}
}

// opensPre reports whether a line has nothing but tags before a <pre> element, as highlighters write it.
func opensPre(body string) bool {
	for strings.HasPrefix(body, "<") && !strings.HasPrefix(body, "<!") {
		if match.HasPrefix(body, "<pre>") || match.HasPrefix(body, "<pre ") {
			return true
		}
		_, body, _ = strings.Cut(body, ">")
	}
	return false
}

// fenceOf returns the backticks or tildes with which a line opens a fence.
func fenceOf(body string) string {
	if !strings.HasPrefix(body, "```") && !strings.HasPrefix(body, "~~~") {
		return ""
	}
	info := strings.TrimLeft(body, body[:1])
	if body[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return body[:len(body)-len(info)]
}

// margin strips indentation and quotation marks from a line.
func margin(line string) (body string, indent int, quoted bool) {
	for i := range len(line) {
		switch line[i] {
		case ' ', '\r':
			indent++
		case '\t':
			indent += 4
		case '>':
			indent, quoted = 0, true
		default:
			return line[i:], indent, quoted
		}
	}
	return "", indent, quoted
}

// listMarker returns the length of the bullet or number that body starts with.
func listMarker(body string) int {
	n := 0
	for n < len(body) && body[n]-'0' < 10 {
		n++
	}
	if n+1 >= len(body) || body[n+1] != ' ' {
		return 0
	}
	if c := body[n]; n > 0 && (c == '.' || c == ')') || n == 0 && (c == '-' || c == '*' || c == '+') {
		return n + 2
	}
	return 0
}
