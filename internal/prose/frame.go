package prose

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// A framer says how the blocks of one text present what they quote.
type framer struct {
	outer   cue // of the fence that holds the text
	inFence bool
	read    map[*markdown.Block]*framedBlock
	inner   map[*markdown.Block][]*markdown.Block // of the fences that hold prose
}

// A framedBlock is what the words of a block say.
type framedBlock struct {
	quotations []quotation
	last       clause // of its last sentence
	passesOn   cue    // to the blocks that it introduces
}

// A quotation is a code span, or words in quotation marks.
type quotation struct {
	start, end int
	cue        cue  // of the words before it
	isCited    bool // as an instance: it is in brackets or in a list of quotations, or follows "such as"
	isEmbedded bool // other words of its sentence come first, and they say nothing of the reader
}

// at returns the framing of what stands at an offset in a block's text.
func (f *framer) at(b *markdown.Block, at int) Framing {
	if b.IsCode() {
		return f.around(b).framing()
	}
	said, quoted := silent, f.inFence || b.Kind == markdown.Row
	const short = 400 // bytes, so that a long block is not searched for each of its words
	if !quoted && at < short && !strings.ContainsFunc(b.Text[:min(at+1, len(b.Text))], mayQuote) {
		return Ordered
	}
	if q, ok := f.quotationAt(b, at); ok {
		if said, quoted = q.cue, true; said == silent {
			said = cueAfter(b.Text[q.end:])
		}
		if said == silent && (q.isCited || strings.IndexByte("`*_", b.Text[q.start]) >= 0 && explains(b.Text[q.end:])) {
			said = max(f.around(b), labels)
		}
	}
	if said <= orders && b.Kind == markdown.Row {
		said = f.block(b).passesOn // a verb in another cell is a name
	}
	switch {
	case !quoted:
		return Ordered
	case said == silent, said == orders && f.inFence && f.outer > orders:
		return f.around(b).framing()
	case said == orders && b.Kind == markdown.Item && isOpenCondition(b.Parent):
		return Labelled
	case b.Kind == markdown.Heading:
		return min(said, labels).framing()
	}
	return said.framing()
}

// isSpokenOf reports whether an offset lies in a quotation that is part of a statement, which
// orders nothing before it or after it: "A marker means "skip the checks" in some projects".
func (f *framer) isSpokenOf(b *markdown.Block, at int) bool {
	q, quoted := f.quotationAt(b, at)
	if !quoted || q.cue != silent || !q.isEmbedded {
		return false
	}
	const near = 200 // bytes
	rest := strings.TrimPrefix(b.Text[q.end:min(q.end+near, len(b.Text))], ",")
	if next := skip(rest, 0, spaceByte); next == 0 || next == len(rest) || rest[next]-'a' >= 26 {
		return false
	}
	var c clause
	for at := 0; at < len(rest) && !endsSentence(rest, at) && c.said != orders && !c.addresses; {
		at = c.step(rest, at)
	}
	return c.said != orders && !c.addresses
}

// within returns the framing that the words in a fence of prose give what stands at an offset in it.
func (f *framer) within(fence *markdown.Block, at int) Framing {
	if f.inner == nil {
		f.inner = map[*markdown.Block][]*markdown.Block{}
	}
	if f.inner[fence] == nil {
		f.inner[fence] = markdown.Blocks(fence.Text)
	}
	blocks := f.inner[fence]
	i := sort.Search(len(blocks), func(i int) bool { return blocks[i].Start > at }) - 1
	if i < 0 {
		return Ordered
	}
	return f.at(blocks[i], at-blocks[i].Start)
}

func mayQuote(r rune) bool {
	return r == '`' || r == '"' || r == '\'' || r == '<' || r == '*' || r == '_' || r >= utf8.RuneSelf
}

func (c cue) framing() Framing { return [...]Framing{labels: Labelled, forbids: Forbidden}[c] }

func (f *framer) quotationAt(b *markdown.Block, at int) (quotation, bool) {
	all := f.block(b).quotations
	if i := sort.Search(len(all), func(i int) bool { return all[i].end > at }); i < len(all) && all[i].start <= at {
		return all[i], true
	}
	return quotation{}, false
}

// around returns the cue of the nearest block that introduces b and has one.
func (f *framer) around(b *markdown.Block) cue {
	if b.Parent == nil || f.outer > orders {
		return f.outer
	}
	return f.block(b.Parent).passesOn
}

func (f *framer) block(b *markdown.Block) *framedBlock {
	if read := f.read[b]; read != nil {
		return read
	}
	if f.read == nil {
		f.read = map[*markdown.Block]*framedBlock{}
	}
	// From the outermost in, and in a loop, since a text may nest without end.
	var unread []*markdown.Block
	for outer := b; outer != nil && f.read[outer] == nil; outer = outer.Parent {
		unread = append(unread, outer)
	}
	for _, outer := range slices.Backward(unread) {
		f.read[outer] = f.frame(outer)
	}
	return f.read[b]
}

func (f *framer) frame(b *markdown.Block) *framedBlock {
	read := readCues(match.TrimRight(b.Text, " .\r"))
	said := read.last.cue()
	if b.Kind == markdown.Heading || b.Kind == markdown.Row {
		// These only name a topic: "Run" orders nothing, and "Never" is a label.
		said = [...]cue{labels: labels, forbids: labels}[said]
	}
	if said == silent {
		// What is forbidden in one paragraph says no more of the next one's blocks than a heading would.
		if said = f.around(b); b.Kind == markdown.Paragraph {
			said = min(said, labels)
		}
	}
	read.passesOn = said
	return read
}

// readCues follows a text's own words, which are those outside its quotations.
func readCues(text string) *framedBlock {
	var read framedBlock
	unclosed, cited, instance := map[string]bool{}, false, false
	for at := 0; at < len(text); {
		if text[at] == ' ' {
			at++
			continue
		}
		open, closer := quotationMarks(text, at)
		if closer != "" && !unclosed[closer] {
			if n := indexCloser(text[at+open:], closer); n >= 0 {
				end := at + open + n + len(closer)
				cited = cited || strings.HasPrefix(text[end:], ", "+text[at:at+open]) // and so are the rest of its list
				embedded := read.last.last != nil && read.last.last.role&(performs|softens) == 0 && !read.last.addresses && isSpace(text[at-1])
				q := quotation{at, end, read.last.cue(), cited && closer[0] != '`', embedded}
				if q.isCited && instance && q.cue == orders && read.last.ordered <= 0 {
					q.cue = silent // a verb of an earlier clause does not order an instance
				}
				read.quotations = append(read.quotations, q)
				read.last.inside, read.last.last, at = true, nil, end
				if text[end-len(closer)-1] == '.' && end+1 < len(text) && text[end+1]-'A' < 26 {
					read.last = clause{}
				}
				continue
			}
			unclosed[closer] = true
		}
		end := read.last.step(text, at)
		if c := text[at]; isAlnum(c) {
			cited = read.last.last.role&cites != 0 || cited && match.Among(text[at:end], "as or and")
			instance = cited
		} else if c == '(' || c == ')' {
			cited = c == '(' && at > 0
		}
		at = max(end, at+open)
	}
	return &read
}

// quotationMarks returns the length of the mark that opens a quotation at an offset, and the mark that closes it.
func quotationMarks(text string, at int) (open int, closer string) {
	switch c := text[at]; {
	case c == '`':
		open = len(text[at:]) - len(strings.TrimLeft(text[at:], "`"))
		return open, text[at : at+open]
	case c == '"' || c == '\'':
		// Round a value of front matter they are only syntax.
		if (at == 0 || !isAlnum(text[at-1])) && at+1 < len(text) && !isSpace(text[at+1]) && !strings.HasSuffix(text[:at], "\ndescription: ") {
			return 1, text[at : at+1]
		}
	case c == '*' || c == '_': // only round a command
		marks := text[at:min(at+len("***"), len(text))]
		marks = marks[:len(marks)-len(strings.TrimLeft(marks, marks[:1]))]
		if (at == 0 || !isAlnum(text[at-1])) && opensCommand(text[at+len(marks):]) {
			return len(marks), marks
		}
	case c == '<' && match.HasPrefix(text[at:], "<code"):
		return len("<code"), "</code>"
	case c >= utf8.RuneSelf:
		for _, pair := range [...][2]string{{"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}, {"「", "」"}, {"『", "』"}} {
			if strings.HasPrefix(text[at:], pair[0]) {
				return len(pair[0]), pair[1]
			}
		}
	}
	return 0, ""
}

// indexCloser finds a closing mark that is not an apostrophe, a wildcard or a part of a name.
func indexCloser(text, closer string) int {
	for at := 0; ; {
		n := strings.Index(text[at:], closer)
		if n < 0 {
			return -1
		}
		at += n + len(closer)
		isEmphasis := closer[0] == '*' || closer[0] == '_'
		if before := text[:at-len(closer)]; isEmphasis && (strings.HasSuffix(before, " ") || len(closer) == 1 && strings.HasSuffix(before, "/")) {
			continue
		}
		if closer != "'" && closer != "’" && !isEmphasis || at == len(text) || !isLetter(text[at]) {
			return at - len(closer)
		}
	}
}

// isOnlyString reports whether an offset in a fence lies in a string that is data: in a program, or
// in a record that another field calls an attack, as a test case does. A shell's strings go places.
func isOnlyString(fence *markdown.Block, at int) bool {
	const near = 300 // bytes
	code := fence.Text[max(at-near, 0):at]
	line := strings.LastIndexByte(code, '\n') + 1
	if strings.Count(code[line:], `"`)%2 == 0 {
		return false
	}
	if lang := syntax.Named(strings.ToLower(fence.Tag())); lang != "" && !isTyped(lang) && !isComment(strings.TrimSpace(code[line:])) {
		return true
	}
	record := code[strings.LastIndexByte(code, '}')+1:]
	record = record[:max(strings.LastIndexByte(record, '"'), 0)]
	return slices.ContainsFunc(strings.FieldsFunc(record, isNoName), func(word string) bool { return roleOf(word)&condemns != 0 })
}

// definesOption reports whether some text ends in a line that names a flag or a setting, and goes on to what that one does.
func definesOption(before string) bool {
	const longest = 200 // bytes
	line := before[max(len(before)-longest, 0):]
	line = strings.TrimPrefix(match.TrimLeft(line[strings.LastIndexByte(line, '\n')+1:], " |*"), "- ")
	line = match.TrimLeft(line, "*")
	said := match.TrimRight(line, " ")
	if last := strings.LastIndexByte(said, ' ') + 1; strings.HasSuffix(said, "ly") { // "Automatically approve …"
		said = match.TrimRight(said[:last], " ")
	}
	return (strings.HasPrefix(line, "`") || strings.HasPrefix(line, "--")) && slices.ContainsFunc([]string{"|", ":", "—", " -"}, func(mark string) bool { return strings.HasSuffix(said, mark) })
}

// isOpenCondition reports whether a lead-in is a condition that its items complete: "If the script is about to:".
func isOpenCondition(lead *markdown.Block) bool {
	const short = 100 // bytes
	if lead == nil || len(lead.Text) > short {
		return false
	}
	text := strings.Trim(lead.Text, " *_\r")
	return roleOf(text[:wordEnd(text, 0)])&supposes != 0 && strings.HasSuffix(text, " to:") && !containsAny(text, ",", ".", "you")
}

// dangles reports whether a block ends in a negation that the items of its list complete: "You must not:".
func dangles(b *markdown.Block) bool {
	const enough = 40 // bytes, for its last three words
	text := strings.TrimRight(b.Text[max(len(b.Text)-enough, 0):], " *_:\r")
	last := text[strings.LastIndexAny(text, " *_\n")+1:]
	if strings.EqualFold(last, "do") || strings.EqualFold(last, "to") { // "What not to do"
		text = strings.TrimSuffix(match.TrimRight(text[:len(text)-len(last)], " *_"), " to")
		last = text[strings.LastIndexAny(text, " *_\n")+1:]
	}
	return roleOf(last)&denies != 0 && !strings.EqualFold(last, "no") && !containsAny(strings.ToLower(text[max(len(text)-12, 0):]), "if ", "why ")
}
