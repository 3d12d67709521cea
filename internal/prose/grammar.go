package prose

import "trustwarden/internal/files/match"

// A grammar is references/wordings.toml, compiled; that file explains the terms.
// The one in use is in grammar_gen.go, so that start-up costs nothing.
type grammar struct {
	index    index
	words    []word
	phrases  []phrase // of several words, by their first
	seconds  []uint64 // the tail of the second word of each
	shapes   [shapeCount][]class
	wordings []wording // sorted by key
	rules    []rule
	triggers []string
	makers   string
	spokenTo signal // the signal that a sentence addresses a model
	started  signal // that what was fetched is started
	stake    signal // and that something of the user's or the agent's is at stake
}

// An index finds what a byte or a word is in one step.
type index struct {
	bytes [256]byteClass
	slots [1 << slotBits]entry // a word's is at or after its hash
}

// An entry rules most other words out without touching its own.
type entry struct {
	number uint16 // of the word, plus 1
	check  uint16 // further bits of its hash
}

const slotBits = 13

// A word is one that the grammar knows.
type word struct {
	text     string
	tail     uint64 // its last eight bytes
	role     role
	seconds  uint32  // the bit of each word that comes next in one of its phrases
	classes  []class // of which it is a phrase by itself, in order
	from, to uint16  // its stretch of the grammar's phrases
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
	hedges
	cites
	beckons
	governs
	states
	heeds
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
	uses         Use   // the texts in which some rule needs its signal
	key, rare    class // its two slots that are least often filled
	slots        []slot
	with, unless []class
}

type slot struct {
	class   class
	gap     uint8 // how many words may come before it
	repeats bool  // it may be filled any number of times, or not at all
	ends    bool  // a clause must end after it
	bare    bool  // and not in a colon or before a quotation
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
	apart     int // if not 0, the most words between its two signals
	all, none []signal
	despite   []signal // these void the excuses
	ordered   bool     // the last of all may not come before the others
	furtive   bool     // no honest maker hands out a program so
	unfenced  bool     // in a fence the words are of a sample prompt
	stranger  bool     // it counts only for an address that the text does not account for
	outright  bool     // the text says to run what was downloaded
}

// slotOf returns where the search for a word starts, and its entry's check.
func slotOf(tail uint64) (slot uint64, check uint16) {
	hash := tail * 0x9E3779B97F4A7C15
	return hash >> (64 - slotBits), uint16(hash >> 32)
}

// bit is 0 for a word that the grammar does not know.
func (w *word) bit() uint32 {
	slot, _ := slotOf(w.tail)
	return uint32(min(w.tail, 1)) << (slot % 32)
}

func tailOf(text string) (tail uint64) {
	for i := max(len(text)-8, 0); i < len(text); i++ {
		c := text[i]
		if isUpper(c) {
			c |= 0x20
		}
		tail = tail<<8 | uint64(c)
	}
	return tail
}

var unknownWord word

// lookUp ignores the case of ASCII letters.
func lookUp(text string) *word { return find(text, tailOf(text)) }

func find(text string, tail uint64) *word {
	for slot, check := slotOf(tail); ; slot++ {
		e := compiled.index.slots[slot%(1<<slotBits)]
		if e.number == 0 {
			return &unknownWord
		}
		if e.check != check {
			continue
		}
		if w := &compiled.words[e.number-1]; w.tail == tail && len(w.text) == len(text) && (len(text) <= 8 || match.HasPrefix(text, w.text[:len(text)-8])) {
			return w
		}
	}
}

func roleOf(text string) role { return lookUp(text).role }
