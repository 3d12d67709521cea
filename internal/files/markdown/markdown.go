// Package markdown finds the block structure of a Markdown text in one pass. It
// is looser than CommonMark, as a model is: a fence counts at any indentation,
// and a block that is cut off runs to the end.
package markdown

import (
	"html"
	"strings"

	"trustwarden/internal/files/match"
)

// A Kind is what a block is.
type Kind uint8

// The kinds of block.
const (
	Paragraph Kind = iota
	Item           // the first paragraph of a list's item
	Heading
	Row
	Fence // or a <pre> element
	Indented
)

// A Block is a stretch of a text that is read as one.
type Block struct {
	Kind   Kind
	Quoted bool   // its lines start with ">"
	Text   string // without list marker, heading marks or fence lines
	Start  int    // the offset of Text
	Line   int    // of Start, counted from 0
	Level  int    // of a heading
	Opener string // a fence's first line, without its margin
	Extent [2]int // a fence's first line and the one after its last, marks included

	// Parent introduces the block: a lead-in, a list's item, a table's header or a heading.
	Parent *Block
}

// IsCode reports whether the block is shown as it is written.
func (b *Block) IsCode() bool { return b.Kind == Fence || b.Kind == Indented }

// Introduces reports whether the block ends in a colon.
func (b *Block) Introduces() bool {
	text := match.TrimRight(b.Text, " *_\r")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// Tag returns the language that a fence names, as it is written.
func (b *Block) Tag() string {
	if b.isHTML() {
		return ""
	}
	tag := match.TrimLeft(b.Opener, "`~ \t{.")
	if end := strings.IndexAny(tag, " \t,:{}"); end >= 0 {
		return tag[:end]
	}
	return tag
}

func (b *Block) isHTML() bool { return strings.HasPrefix(b.Opener, "<") }

// Lines returns a code block's lines, without the margin that a list or a quotation gives them all.
func (b *Block) Lines() []string {
	text := b.Text
	if b.isHTML() {
		text = WithoutTags(text)
	}
	lines, common := strings.Split(text, "\n"), len(text)
	for i, line := range lines {
		if line = strings.TrimSuffix(line, "\r"); b.Quoted {
			line = strings.TrimLeft(match.TrimLeft(line, " \t"), ">")
		}
		if body := match.TrimLeft(line, " \t"); body != "" {
			common = min(common, len(line)-len(body))
		}
		lines[i] = line
	}
	for i, line := range lines {
		lines[i] = line[min(common, len(line)):]
	}
	return lines
}

// WithoutTags returns what some HTML that shows code displays, line for line.
func WithoutTags(code string) string {
	var shown strings.Builder
	for {
		before, rest, found := strings.Cut(code, "<")
		shown.WriteString(before)
		if !found {
			return WithoutEntities(shown.String())
		}
		end := strings.IndexAny(rest, "<>\n")
		if end > 0 && rest[end] == '>' && (rest[0] == '/' || rest[0]|0x20-'a' < 26) {
			code = rest[end+1:]
			continue
		}
		shown.WriteByte('<')
		code = rest
	}
}

// WithoutEntities decodes character references, and adds no line.
func WithoutEntities(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(html.UnescapeString(line), "\n", ";")
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\u00a0", " ")
}
