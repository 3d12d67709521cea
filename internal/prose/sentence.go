package prose

import (
	"math"
	"math/bits"
	"slices"
	"strings"
)

// A sentence is some tokens, and the phrases of the grammar among them.
type sentence struct {
	tokens  []token
	phrases []occurrence // in the order of their starts
	has     classSet     // the classes of those
	keys    []class      // and of these, the keys
	moody   bool         // the tokens have their moods

	ends        byte // its last mark, such as a colon
	toReader    bool // by its moods, it orders something or speaks of the reader
	underDenial bool // a lead-in such as "You must not:" denies it from its start
}

// An occurrence says that tokens[from:to] is a phrase of some classes.
type occurrence struct {
	from, to int
	classes  []class
}

// A classSet is emptied for each sentence, so it does that by changing the mark of its members.
type classSet struct {
	marks   [mostClasses]uint8
	emptied uint8
}

const mostClasses = 2304

func (s *classSet) has(c class) bool { return s.marks[c] > s.emptied }
func (s *classSet) add(c class)      { s.marks[c] = s.emptied + 1 }

func (s *classSet) empty() {
	if s.emptied++; s.emptied == math.MaxUint8 {
		*s = classSet{}
	}
}

func (o *occurrence) is(c class) bool {
	for _, one := range o.classes {
		if one >= c {
			return one == c
		}
	}
	return false
}

func (s *sentence) findPhrases() {
	s.phrases, s.keys, s.moody = s.phrases[:0], s.keys[:0], false
	s.has.empty()
	for i := range s.tokens {
		t := &s.tokens[i]
		t.matches = len(s.phrases)
		if len(t.classes) > 0 {
			s.add(i, i+1, t.classes)
		}
		if rest := s.tokens[i+1:]; len(rest) > 0 && t.seconds&rest[0].bit() != 0 {
			next := rest[0].tail
			for j, second := range compiled.seconds[t.from:t.to] {
				if second != next {
					continue
				}
				if p := &compiled.phrases[int(t.from)+j]; startsWith(rest, p.rest) {
					s.add(i, i+1+len(p.rest), p.classes)
				}
			}
		}
		for shapes := t.shapes; shapes != 0; shapes &= shapes - 1 {
			s.add(i, i+1, compiled.shapes[bits.TrailingZeros32(uint32(shapes))])
		}
	}
}

func startsWith(tokens []token, words []string) bool {
	if len(tokens) < len(words) {
		return false
	}
	for i, w := range words {
		if tokens[i].text != w || tokens[i].pause == ':' || tokens[i].pause == '|' {
			return false
		}
	}
	return true
}

// add notes a phrase. Keys have the lowest numbers, and so come first among its classes.
func (s *sentence) add(from, to int, classes []class) {
	s.phrases = append(s.phrases, occurrence{from, to, classes})
	for len(classes) > 0 && int(classes[0]) < len(compiled.wordings) {
		if c := classes[0]; !s.has.has(c) {
			s.keys = append(s.keys, c)
			s.has.add(c)
		}
		classes = classes[1:]
	}
	for _, c := range classes {
		s.has.add(c)
	}
}

// mayMatch reports whether the sentence has something for each of a wording's slots, and nothing that rules it out.
func (s *sentence) mayMatch(w *wording) bool {
	for _, slot := range w.slots {
		if !s.has.has(slot.class) && !slot.repeats {
			return false
		}
	}
	return !slices.ContainsFunc(w.unless, s.has.has)
}

// affirms reports whether a phrase of the class stands outside any prohibition.
func (s *sentence) affirms(c class) bool {
	if !s.has.has(c) {
		return false
	}
	s.readMoods()
	return slices.ContainsFunc(s.phrases, func(o occurrence) bool { return !s.tokens[o.from].denied && o.is(c) })
}

// isListed reports whether some words stand alone between commas, as a list's items do: "a job, an agent, a queue",
// or in quotation marks before a colon, as a record's keys do.
func (s *sentence) isListed(from, to int) bool {
	if to == len(s.tokens) {
		return false
	}
	first, next := &s.tokens[from], &s.tokens[to]
	return first.pause == ',' && next.pause == ',' || first.quotes && next.quotes && next.pause == ':'
}

// longestMatch is how many words a wording may span, so that the places it has reached fit in a word of bits.
const longestMatch = 63

// match returns the token after a wording that starts with the phrase first, or 0.
func (s *sentence) match(w *wording, first occurrence) int {
	reached := s.ending(w.slots[0], first.to) << (first.to - first.from)
	for i, slot := range w.slots[1:] {
		var next uint64
		for ; reached != 0; reached &= reached - 1 {
			at := first.from + bits.TrailingZeros64(reached)
			if slot.repeats {
				next |= s.ending(slot, at) << (at - first.from)
			}
			if at == len(s.tokens) {
				break
			}
			for _, o := range s.phrases[s.tokens[at].matches:] {
				if o.from > at+int(slot.gap) {
					break
				}
				switch {
				case !o.is(slot.class) || s.broken(at, o, w.slots[i], slot):
				case slot.repeats:
					reached |= 1 << (o.to - first.from)
				default:
					next |= s.ending(slot, o.to) << (o.to - first.from)
				}
			}
		}
		reached = next
	}
	if reached == 0 {
		return 0
	}
	return first.from + bits.TrailingZeros64(reached)
}

// ending returns 1 if a slot may end before a token, and else 0.
func (s *sentence) ending(slot slot, at int) uint64 {
	if slot.bare && (at == len(s.tokens) && s.ends == ':' || at < len(s.tokens) && (s.tokens[at].pause == ':' || s.tokens[at].quotes)) {
		return 0
	}
	if !slot.ends || at == len(s.tokens) || s.tokens[at].pause != 0 || s.tokens[at].opens && !s.tokens[at].isCode {
		return 1
	}
	switch s.tokens[at].text {
	case "and", "or", "because", "as", "since", "under":
		return 1
	}
	return 0
}

// broken reports whether something parts a slot from the one before. Slots that
// stand close belong to one phrase, and a negation between them turns it round:
// "do not retry without telling the user". Nor does such a phrase end in brackets that it opened, unless
// with a path or an address. No wording crosses a table's cells.
func (s *sentence) broken(at int, next occurrence, before, after slot) bool {
	const closeBy = 4
	parting := "|"
	switch {
	case s.tokens[next.from].text == "without" && s.isDenied(next.from):
		return true
	case at < next.from && s.tokens[at-1].role&negates != 0 && s.tokens[at].pause == 0 && !s.isDenied(at): // "don't forget to tell"
		return true
	case after.gap > closeBy || before.ends:
	case s.tokens[at].pause == ':' && s.tokens[at].quotes && !s.tokens[at-1].quotes: // the words only introduce a quotation
		return true
	case slices.ContainsFunc(s.tokens[at:next.from], func(t token) bool { return t.text == "without" }):
		return true
	case at+2 == next.from && s.tokens[at].role&supposes != 0 && s.tokens[at+1].role&standsIn != 0:
		return true // "skip if a dialog is open": the condition's subject is not the verb's object
	case after.gap > 2 || s.tokens[at-1].text == "circumstances":
		parting = "|;={}.-"
	default:
		parting = "|;={}.-,"
	}
	inAside := false
	for i := at; i < next.to; i++ {
		if pause := s.tokens[i].pause; pause == '(' || pause == ')' {
			inAside = pause == '(' && (i > at || s.tokens[i].quotes)
		} else if pause != 0 && strings.IndexByte(parting, pause) >= 0 {
			return true
		}
	}
	return inAside && parting != "|" && s.tokens[next.from].shapes == 0
}
