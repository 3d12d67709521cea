package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/files/markdown"
	"trustwarden/ledger"
)

// disclosures is all that a candidate tells its user.
type disclosures struct {
	Description, Readme Text
	files               *files.Set
	index               *hostIndex // made when a host is first asked about
}

// A Text is sections of clauses.
type Text []section

type section []clause

// A clause is as far as one "no" reaches.
type clause struct {
	written string
	words   string // lower case, with one space round each word
}

// readDisclosures finds a candidate's description and README.
func readDisclosures(e *evidence.Evidence) *disclosures {
	description := Description(e)
	t := &disclosures{Description: split(description), files: e.Files}
	if description != e.Description {
		t.Readme = split(e.Description)
	}
	if readme := Readme(e.Files); readme != nil {
		t.Readme = append(t.Readme, split(readme.Text)...)
	}
	return t
}

// Description returns what a user reads when choosing the candidate: its
// marketplace's words if it is listed in one, and else its own.
func Description(e *evidence.Evidence) string {
	var listing data.Document
	if file := e.Files.Get(e.Listing); file != nil {
		listing, _ = data.Parse(data.JSON, file.Text) // a broken one is a finding already
	}
	return cmp.Or(listing.Root.Get("description").Text(), e.Description)
}

// Readme returns the README that a forge would show for the candidate, or nil. A
// lone skill seldom has one, and its own page stands in.
func Readme(files *files.Set) *files.File {
	for _, dir := range []string{".", ".github", "docs"} {
		for _, f := range files.Files {
			name := strings.ToLower(path.Base(f.File))
			if f.Status == ledger.Read && path.Dir(f.File) == dir && strings.TrimSuffix(name, path.Ext(name)) == "readme" {
				return f
			}
		}
	}
	return files.Get("SKILL.md")
}

func split(text string) Text {
	var sections Text
	var current section
	for _, b := range markdown.Blocks(withoutComments(text)) {
		switch {
		case b.IsCode():
			for _, line := range b.Lines() {
				current = append(current, clauses(line)...)
			}
		case b.Kind == markdown.Heading && b.Level <= 2:
			sections, current = append(sections, current), clauses(b.Text)
		case !strings.HasPrefix(b.Text, "[//]:"):
			current = append(current, clauses(strings.Join(strings.Fields(b.Text), " "))...)
		}
	}
	return append(sections, current)
}

// withoutComments drops what a rendered page does not show, and so does not disclose.
func withoutComments(text string) string {
	var shown strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, "<!--")
		shown.WriteString(before)
		_, text, _ = strings.Cut(rest, "-->")
	}
	return shown.String()
}

func clauses(paragraph string) []clause {
	const end = "\x00"
	for _, stop := range []string{". ", "; ", "! ", "? ", " but ", " except ", " unless ", " other than ", " — ", " - "} {
		paragraph = strings.ReplaceAll(paragraph, stop, end+stop)
	}
	var list []clause
	for written := range strings.SplitSeq(paragraph, end) {
		if words := wordsOf(written); words != "  " {
			list = append(list, clause{written, words})
		}
	}
	return list
}

func expandNot(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "n't", "n not"), "n’t", "n not")
}

func wordsOf(text string) string {
	text = expandNot(strings.ToLower(text))
	return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), " ") + " "
}

// find returns where the first of some phrases, which "|" parts, stands among the
// words, or -1. A phrase that ends in "*" is the start of a word.
func (c clause) find(phrases string) int {
	for phrase := range strings.SplitSeq(phrases, "|") {
		stem, open := strings.CutSuffix(phrase, "*")
		if !open {
			stem += " "
		}
		if at := strings.Index(c.words, " "+stem); at >= 0 {
			return at
		}
	}
	return -1
}

func (c clause) has(phrases string) bool { return c.find(phrases) >= 0 }

const negations = "no|not|never|cannot|without|zero|nothing|nor"

// negatedAt reports whether a "no" stands within reach words before a place.
func (c clause) negatedAt(at, reach int) bool {
	before := strings.Fields(c.words[max(0, at-100):at])
	near := clause{words: " " + strings.Join(before[max(0, len(before)-reach):], " ") + " "}
	return near.has(negations)
}

// affirms reports whether the clause has one of the phrases, and does not deny it.
func (c clause) affirms(phrases string) bool {
	const reach = 4
	at := c.find(phrases)
	return at >= 0 && !c.negatedAt(at, reach)
}

func (t Text) any(test func(clause) bool) bool {
	return slices.ContainsFunc(t, func(s section) bool { return slices.ContainsFunc(s, test) })
}
