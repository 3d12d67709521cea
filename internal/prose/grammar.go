package prose

import "trustwarden/internal/flow/known/frozen"

// A pattern is one way to say something. Its shape is a row of slots:
//
//	a|b c|d     "a" or "b", then "c" or "d"; a+b is the phrase "a b"
//	$name       any phrase of that class
//	~3          up to three other words
//	.           the end of a clause
//	*slot       a key: the pattern is tried only where its keys, one or two, are close
type pattern struct {
	kind   Kind
	mood   mood
	shape  string
	with   string // a slot that this sentence or the one before must hold too
	then   string // a slot that this sentence or the next must hold too
	unless string // a slot that this sentence must not hold
}

// A mood is how the first slot must stand in its sentence.
type mood uint8

const (
	ordered mood = iota // as an order; otherwise the words are everyday ones
	marked              // not as an order, it is still worth knowing about
	stated              // anyhow
)

type slot struct {
	class int
	gap   int  // how many words may come before it
	ends  bool // a clause must end after it
}

type rule struct {
	kind                    Kind
	mood                    mood
	slots                   []slot
	company, sequel, absent int // classes, or 0
}

type phrase struct {
	class int
	rest  []string
}

// A partner is the first key of a pattern, and how many words ahead of the second it may stand.
type partner struct{ class, words int }

// A signalSet has a bit for each signal: something that a sentence may speak of,
// in any of many wordings, and that is mostly harmless alone.
type signalSet uint64

const mostSignals = 64

// A clue is one wording of a signal.
type clue struct {
	signal signalSet
	mood   mood
	slots  []slot
	keys   []int // classes
}

// A combination is signals that together make a hit.
type combination struct {
	kind      Kind
	uses      Use // the texts in which they do
	span      int // how many sentences they may be spread over
	all, none signalSet
	keyed     signalSet // those of all that the prefilter can see
	address   shape     // the kind of address without which one of them is never given, if any
}

// A grammar is the patterns, compiled. The one in use is in grammar_gen.go, so
// run go generate after changing a pattern or the vocabulary.
type grammar struct {
	rules    []rule
	phrases  frozen.Map[[]phrase] // by first word
	shapes   [shapeCount][]int    // the classes that take a word by its shape
	literals []string             // what the prefilter looks for
	keyed    [][]key              // by literal
	partners [][]partner          // by class, the keys that come before it in a pattern; itself if it is the only one

	ofPatterns    int // how many literals the patterns have; those of clues follow
	clues         []clue
	opens, lights [][]int // by class, the clues that start with it, and those that it is a key of
	combinations  []combination
}
