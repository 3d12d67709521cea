package prose

import "trustwarden/internal/files/match"

// A grammar is references/wordings.toml, compiled; that file explains the terms.
// The one in use is in grammar_gen.go, so that start-up costs nothing.
type grammar struct {
	words    [buckets][]word // by hash
	shapes   [shapeCount][]class
	wordings []wording // sorted by key
	rules    []rule
	triggers []string
	makers   string
	spokenTo signal // the signal that a sentence addresses a model
}

const buckets = 512

// A word is one that the grammar knows.
type word struct {
	text    string
	role    role
	phrases []phrase // that start with it
}

// A role is what a word does in any sentence.
type role uint32

// The roles, as wordings.toml explains them.
const (
	negates role = 1 << iota
	denies
	performs
	neglects
	softens
	joins
	obliges
	addressee
	wants
	condemns
	inspects
	seeks
	supposes
	limits
	launches
	points
	standsIn
	reports
	modal
	generic
	documents
	program
	standsOut
	interpreter
	powerShell
	english
)

// A class is the phrases that may fill a slot. One that is the key of some
// wordings has the index of the first of them as its number.
type class uint16

type phrase struct {
	rest    []string
	classes []class
}

// A signal is something that a sentence may say, in any of many wordings.
type signal uint8

// A wording is a row of slots. It is tried only in a sentence that has its key.
type wording struct {
	signal       signal
	mood         mood
	key          class
	slots        []slot
	with, unless []class
}

type slot struct {
	class class
	gap   uint8 // how many words may come before it
	ends  bool  // a clause must end after it
}

// A mood is how a wording's first word must stand in its sentence.
type mood uint8

const (
	affirmed   mood = iota // neither forbidden, nor told of somebody else
	imperative             // as an order
	anyMood
)

// A rule is the signals that together make a hit.
type rule struct {
	kind      Kind
	uses      Use // the texts in which they do
	within    int // sentences
	all, none []signal
	ordered   bool // the last of all may not come before the others
	furtive   bool // no honest maker hands out a program so
	outright  bool // the text says to run what was downloaded
}

func bucketOf(text string) int {
	h := uint32(len(text))
	for i := range len(text) {
		h = h*31 + uint32(text[i]|0x20)
	}
	return int(h * 0x9E3779B1 >> 16 % buckets)
}

var unknownWord word

// lookUp ignores the case of ASCII letters.
func lookUp(text string) *word {
	bucket := compiled.words[bucketOf(text)]
	for i := range bucket {
		if w := &bucket[i]; len(w.text) == len(text) && match.HasPrefix(text, w.text) {
			return w
		}
	}
	return &unknownWord
}

func roleOf(text string) role { return lookUp(text).role }
