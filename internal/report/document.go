package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"trustwarden/internal/report/inert"
	"trustwarden/internal/report/plural"
)

// A Document is a Markdown report in the making. Unlike a [Page], it takes
// Markdown: callers escape a candidate's text with package inert.
type Document struct {
	Options
	text strings.Builder
}

// Stamp says when and by which version a document was made, since it outlives the run. version is Markdown.
func (d *Document) Stamp(version string) string {
	return "Vetted on " + cmp.Or(d.Date, time.Now()).UTC().Format(time.DateOnly) + " by trustwarden " + version
}

// Flush writes the document out.
func (d *Document) Flush(w io.Writer) error {
	_, err := io.WriteString(w, inert.Log(strings.TrimSuffix(d.text.String(), "\n")))
	return err
}

// Block writes a heading or a paragraph.
func (d *Document) Block(format string, args ...any) { fmt.Fprintf(&d.text, format+"\n\n", args...) }

// bullets writes plain sentences, which it escapes, under a heading if there is one.
func (d *Document) bullets(heading string, items []string) {
	if len(items) == 0 {
		return
	}
	if heading != "" {
		d.Block("### %s", heading)
	}
	for _, item := range items {
		d.text.WriteString("- " + inert.Markdown(item) + "\n")
	}
	d.text.WriteByte('\n')
}

// Table writes the first rows of n, and says how many it left out. With no rows it writes nothing.
func (d *Document) Table(head []string, n int, row func(i int) []string) {
	const most = 50 // a comment on a pull request holds 65,536 characters
	if n == 0 {
		return
	}
	shown := n
	if !d.Verbose {
		shown = min(n, most)
	}
	d.text.WriteString("| " + strings.Join(head, " | ") + " |\n" + strings.Repeat("|---", len(head)) + "|\n")
	for i := range shown {
		d.text.WriteString("| " + strings.Join(row(i), " | ") + " |\n")
	}
	d.text.WriteByte('\n')
	if shown < n {
		d.Block("And %d more, which `--verbose` shows.", n-shown)
	}
}

func (d *Document) codeList(items []string) string {
	const few = 10
	items = distinct(items, inert.MarkdownCode)
	if d.Verbose {
		return strings.Join(items, ", ")
	}
	return plural.List(items, ", ", few)
}
