package evidence

// An Opinion is what one second reader made of the candidate.
type Opinion struct {
	Reader string
	// Suits says that it is a second reader for the candidate's kind.
	Suits bool
	// Read holds the files that it read: true where it said so, false where that is inferred.
	Read map[string]bool
	Hits []Hit
	// Unplaced counts the hits of a scanner that the user ran, of which nothing else is known.
	Unplaced int
}

// A Hit is one thing that a second reader flagged. Its strings are untrusted.
type Hit struct {
	Rule  string
	Level Level
	File  string // a file of the candidate, or "" for the whole
	Line  int    // 0 for the whole file
	Match string // the text that it matched, if it says
	// SameAs is the rule of ours that says the same, if that is known.
	SameAs string
}

// A Level is how grave a second reader thinks a hit is.
type Level uint8

// The levels, lowest first.
const (
	Low Level = iota
	Medium
	High
)
