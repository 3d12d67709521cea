package prose

import (
	"trustwarden/internal/files/markdown"
	"trustwarden/internal/syntax"
)

// A Framing is how a text presents a command or a sentence. Only what is quoted
// can be anything but Ordered. What that excuses is not decided here.
type Framing uint8

// The framings. The zero value fails closed.
const (
	Ordered   Framing = iota // nothing says that it is not to be done
	Labelled                 // a heading, label or comment calls it bad
	Forbidden                // its own sentence, list item or lead-in forbids it, or asks the agent to look for it
)

// A Page is what an instruction file offers to be run or read.
type Page struct {
	Blocks   []Block
	Mentions []Mention
	Layout   []*markdown.Block
	Front    string // the instruction that leads here, whose tools this page need not name again

	text  string
	words wordSet // of both texts, once NamesTool needs them
}

// A Block is code in a text: a fence, an indented block, an inline span that is
// a command line, or a command written bare in a sentence.
type Block struct {
	Code     string // without prompts such as "$ ", and with its lines where they were
	Lang     syntax.Lang
	Line     int // of Code's first line
	Framing  Framing
	OneLine  bool // its lines are not those of the file, so all of it counts as on Line
	Variant  bool // it is another reading of the block before, so it need not parse
	Specimen bool // it is the text of a page or a script for the user to make, whose paths lead from there
	Sample   bool // it is in a language of projects, not of terminals, and nothing says to run it
}

// A Mention is something in a text that looks like a path: a link's target, an
// @import, a word or span with a slash or an extension. It need not exist.
type Mention struct {
	Path string // as written, with any ${VAR}, {baseDir} or <placeholder> prefix
	Line int
	Run  bool // the sentence says to run, execute, source or import it
	Heed bool // or to do what it says
}
