package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"

	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
	"trustwarden/redflags"
)

// Options says how much to show.
type Options struct {
	Verbose  bool // cap no list
	Snippets bool // quote the candidate in JSON, SARIF and Markdown; text always does
	Width    int  // of the text form, in columns; 0 means 80
	// Rerun is the command that would give this report again, as words. With
	// it, a HOLD ends in the command that accepts its findings.
	Rerun []string
	// Date is the day that Markdown is stamped with; zero means today.
	Date time.Time
}

// A Page is a text report in the making. It escapes all that it is given, so
// callers pass a candidate's text as it is.
type Page struct {
	Options
	w      io.Writer
	text   strings.Builder
	styles *[tones]lipgloss.Style // nil if w takes no colour
	capped bool
	quote  func(f redflags.Finding, line int) string // of the report that it is about, if any
}

// NewPage starts a page, which is coloured if w is a terminal and NO_COLOR is unset.
func NewPage(w io.Writer, opts Options) *Page {
	opts.Width = cmp.Or(opts.Width, 80)
	p := &Page{Options: opts, w: w}
	plain := lipgloss.NewRenderer(w).NewStyle()
	if bold := plain.Bold(true); bold.Render("x") != "x" {
		p.styles = &[tones]lipgloss.Style{
			Plain: plain, Strong: bold, Faint: plain.Faint(true), Code: plain.Foreground(lipgloss.Color("6")),
			Good: bold.Foreground(lipgloss.Color("2")), Caution: bold.Foreground(lipgloss.Color("3")),
			Warning: bold.Foreground(lipgloss.Color("5")), Danger: bold.Foreground(lipgloss.Color("1")),
		}
	}
	return p
}

// Flush writes the page out.
func (p *Page) Flush() error {
	p.offerMore()
	_, err := io.WriteString(p.w, inert.Log(p.text.String()))
	return err
}

func (p *Page) offerMore() {
	if p.capped {
		p.Blank()
		p.Line(0, Faint.Of("Add --verbose to see everything."))
	}
	p.capped = false
}

// Close writes the page out. Its last lines repeat the answer, since the first may have
// scrolled away, and give what to run next. A long command goes before them for that reason.
func (p *Page) Close(word Span, sentence string, next func(*Page)) error {
	const ending = 6 // lines
	p.offerMore()
	p.Blank()
	word.Text += ":"
	command := &Page{Options: p.Options, styles: p.styles}
	if next != nil {
		next(command)
	}
	switch n := command.lines(); {
	case n == 0:
		p.Line(0, word, Strong.Of(sentence+"."))
	case n+2+width(word.Text+sentence)/p.Width <= ending:
		p.Line(0, word, Strong.Of(sentence+":"))
		p.text.WriteString(command.text.String())
	default:
		p.text.WriteString(command.text.String())
		p.Blank()
		p.Line(0, word, Strong.Of(sentence+", using the lines above."))
	}
	return p.Flush()
}

// Running is what [Page.Close] takes for one shell command, or nil for none.
func Running(command string) func(*Page) {
	if command == "" {
		return nil
	}
	return func(p *Page) { p.Commands(2, command) }
}

// Blank leaves a line empty.
func (p *Page) Blank() { p.text.WriteByte('\n') }

// Banner opens a report with its one-word answer and a sentence.
func (p *Page) Banner(word Span, sentence string) {
	badge := inert.Terminal(word.Text)
	if p.styles != nil {
		badge = p.styles[word.Tone].Reverse(true).Padding(0, 1).Render(badge)
	}
	p.flow(badge+"  ", lipgloss.Width(badge)+2, []Span{Strong.Of(sentence)})
}

// Heading starts a section. The note, if any, follows it on the same line.
func (p *Page) Heading(title, note string) {
	p.Blank()
	if note == "" {
		p.Line(0, Strong.Of(title))
		return
	}
	p.Item(0, Strong.Of(title), width(title)+2, Faint.Of(note))
}

// Line writes a paragraph, wrapped, with a space between its spans.
func (p *Page) Line(indent int, spans ...Span) { p.flow(spaces(indent), indent, spans) }

// Hanging writes a paragraph whose later lines are set in, so that its start stands out.
func (p *Page) Hanging(indent int, spans ...Span) { p.flow(spaces(indent), indent+2, spans) }

// Item writes a label in a column of the given width, and a paragraph beside
// it. A label that is too wide for the column gets a line to itself.
func (p *Page) Item(indent int, label Span, column int, spans ...Span) {
	text := inert.Terminal(label.Text)
	if width(text) >= column {
		p.Line(indent, label)
		p.Line(indent+column, spans...)
		return
	}
	p.flow(spaces(indent)+p.paint(label.Tone, text)+spaces(column-width(text)), indent+column, spans)
}

func (p *Page) bullet(spans ...Span) { p.Item(2, Faint.Of("-"), 2, spans...) }

// Quote writes a line of the candidate's own text, set apart from ours. It is
// folded over a few rows, since what matters is often at its end.
func (p *Page) Quote(indent int, text string) {
	room := max(p.Width-indent-2, narrowest)
	if text = inert.Terminal(strings.TrimSpace(text)); !p.Verbose {
		text = clip(text, 4*room)
	}
	for text != "" {
		row, rest := cut(text, room)
		if space := strings.LastIndexByte(row, ' '); rest != "" && space > len(row)/2 {
			row, rest = row[:space], text[space+1:]
		} else if slash := strings.LastIndexByte(row, '/'); rest != "" && slash > len(row)/2 {
			row, rest = row[:slash+1], text[slash+1:]
		}
		p.verbatim(indent, Faint, "| "+row)
		text = rest
	}
}

// Commands writes shell commands as one && list that can be pasted. Long lines
// are folded between words, and never inside one.
func (p *Page) Commands(indent int, commands ...string) {
	const ending = len(" &&")
	for i, command := range commands {
		rows := pack(shellWords(inert.Terminal(command)), p.Width-indent-2-ending)
		for j, row := range rows {
			if j > 0 {
				row = "  " + row
			}
			if j < len(rows)-1 {
				row += ` \`
			} else if i < len(commands)-1 {
				row += " &&"
			}
			p.verbatim(indent, Code, row)
		}
	}
}

// Capped calls show for the first few of n items, and says how many it left out.
func (p *Page) Capped(indent, n, few int, show func(i int)) {
	shown := p.shown(n, few)
	for i := range shown {
		show(i)
	}
	if shown < n {
		p.Line(indent, Faint.Of(fmt.Sprintf("and %d more", n-shown)))
	}
}

// List joins the first few of items with commas, and says how many it left out.
func (p *Page) List(items []string, few int) string {
	return plural.List(items, ", ", p.shown(len(items), few))
}

// fit is [Page.List] with as many items as the columns hold, and at least one.
func (p *Page) fit(items []string, columns int) string {
	shown := min(len(items), columns/len("x, "))
	for shown > 1 && width(plural.List(items, ", ", shown)) > columns {
		shown--
	}
	shown = max(shown, 1)
	p.capped = p.capped || shown < len(items)
	return plural.List(items, ", ", shown)
}

// lines is how many have been written.
func (p *Page) lines() int { return strings.Count(p.text.String(), "\n") }

// shown never hides just one item, since saying so would take as much room.
func (p *Page) shown(n, few int) int {
	if p.Verbose || n <= few+1 {
		return n
	}
	p.capped = true
	return few
}

func (p *Page) verbatim(indent int, tone Tone, row string) {
	p.text.WriteString(spaces(indent) + p.paint(tone, row) + "\n")
}

func (p *Page) paint(tone Tone, text string) string {
	if p.styles == nil || tone == Plain || text == "" {
		return text
	}
	return p.styles[tone].Render(text)
}

// flow wraps spans after lead, which is already painted and at most indent columns wide.
func (p *Page) flow(lead string, indent int, spans []Span) {
	room := max(p.Width-indent, narrowest)
	row, used := lead, 0
	spare := max(indent-lipgloss.Width(lead), 0) // that a hanging first row has
	for _, span := range spans {
		var run string // the part of this span that is on this row
		for word := range wordsOf(inert.Terminal(span.Text), room) {
			switch n := width(word); {
			case used == 0:
				run, used = word, n
			case used+1+n <= room+spare:
				run, used = run+" "+word, used+1+n
			default:
				p.text.WriteString(row + p.paint(span.Tone, run) + "\n")
				row, run, used, spare = spaces(indent), word, n, 0
			}
		}
		row += p.paint(span.Tone, run)
	}
	p.text.WriteString(strings.TrimRight(row, " ") + "\n")
}
