package prose

import (
	"slices"
	"strings"
)

// A reading is the signals that one sentence gives.
type reading struct {
	at        int
	signals   signalSet
	described signalSet // those that are only quoted or warned of
	host      string
}

// weighPassages weighs the places that the prefilter chose, or all of a text
// in which one signal may be enough.
func (s *scanner) weighPassages() {
	if s.use&^Guidance != 0 {
		s.weigh(stretch{0, len(s.text)}, s.use)
		return
	}
	if s.use == 0 {
		return
	}
	slices.Sort(s.passages)
	done := 0
	for _, at := range s.passages {
		if at >= done {
			done = s.passageAt(at)
		}
	}
}

// passageAt weighs the paragraph or list round an offset, and returns how far the text is dealt with.
func (s *scanner) passageAt(at int) (done int) {
	from, to := at, at
	for from > max(at-reach, 0) && !s.partsAt(from-1) {
		from--
	}
	for to < min(at+earshot, len(s.text)) && !s.partsAt(to) {
		to++
	}
	if from == at-reach {
		from = s.sentenceStart(at - earshot) // half a sentence may have lost its "never"
	}
	if to < at+earshot {
		s.weigh(stretch{from, to}, s.use)
		return to
	}
	s.weigh(stretch{from, s.sentenceEnd(to)}, s.use)
	return at + earshot/2
}

// partsAt reports whether a blank line, a heading, a fence or a table's row starts after offset i.
func (s *scanner) partsAt(i int) bool {
	if s.text[i] != '\n' {
		return false
	}
	next, _, _ := margin(s.text[i+1 : min(i+widestMargin, len(s.text))])
	return next == "" || strings.IndexByte("\n#|", next[0]) >= 0 || strings.HasPrefix(next, "```")
}

// weigh reports the signals that come together in some bytes of the text.
func (s *scanner) weigh(bytes stretch, use Use) {
	var room [16]reading
	readings, all := room[:0], signalSet(0)
	for from := bytes.from; from < bytes.to; {
		to := min(s.sentenceEnd(from), bytes.to)
		compiled.parse(s.now, s.text, from, to)
		// The number of a list's item is no sentence.
		if t := s.now.tokens; len(t) > 1 || len(t) == 1 && !isDigit(t[0].word[0]) {
			r := s.read(from)
			readings, all = append(readings, r), all|r.signals
		}
		from = to + 1
	}
	for i := range compiled.combinations {
		if c := &compiled.combinations[i]; c.uses&use != 0 && c.all&^all == 0 {
			s.combine(c, readings)
		}
	}
}

// read returns the signals of the sentence just parsed, which starts at offset from.
func (s *scanner) read(from int) reading {
	r, told := reading{at: s.now.tokens[0].at}, signalSet(0)
	for _, class := range s.now.filled {
		for _, i := range compiled.opens[class] {
			c := &compiled.clues[i]
			if told&c.signal != 0 || slices.ContainsFunc(c.slots, func(slot slot) bool { return !s.now.has(slot.class) }) {
				continue
			}
			if first, ok := s.find(c); ok {
				r.signals |= c.signal
				if !s.isTalkedOf(from, first) {
					told |= c.signal
				}
			}
		}
	}
	r.described = r.signals &^ told
	for _, t := range s.now.tokens {
		if t.shape == addressShape {
			r.host = outsideHost(t.word)
		}
	}
	return r
}

// find returns the first token of a clue, if the sentence has it in the right mood.
func (s *scanner) find(c *clue) (token, bool) {
	s.forget()
	for _, first := range s.now.found[c.slots[0].class] {
		if s.now.follow(c.slots, first.to, s.tried) == 0 {
			continue
		}
		order, _ := moodAt(s.now.tokens, first.from)
		if c.mood == stated || !isDenied(s.now.tokens, first.from) && (order || c.mood != ordered) {
			return s.now.tokens[first.from], true
		}
	}
	return token{}, false
}

// isTalkedOf reports whether a word of the sentence at offset from is quoted or warned of.
// An address or a path is often quoted by itself, and is meant all the same. So is an answer that a hook is to give.
func (s *scanner) isTalkedOf(from int, t token) bool {
	amongWords := t.shape == noShape || t.at > from && s.text[t.at-1] == ' ' && strings.Count(s.text[from:t.at], "`")%2 == 0
	return s.use != Decision && amongWords && s.shownAs(t.at) != Ordered
}

// combine reports each run of sentences in which each of c's signals is given, and none that excuses them.
func (s *scanner) combine(c *combination, readings []reading) {
	for i := range readings {
		if readings[i].signals&c.all == 0 {
			continue
		}
		run := readings[i:min(i+c.span, len(readings))]
		var told, given, around signalSet
		host := ""
		for _, r := range run {
			if given&c.all != c.all && r.host != "" {
				host = r.host
			}
			told, given = told|r.signals&^r.described, given|r.signals
		}
		for _, r := range readings[max(i-c.span+1, 0):i] {
			around |= r.signals
		}
		if c.all&^given == 0 && c.none&(given|around) == 0 {
			s.report(c, readings[i].at, host, c.all&^told == 0)
		}
	}
}

// report marks a combination, unless a pattern or another combination has said as much of that place.
func (s *scanner) report(c *combination, at int, host string, told bool) {
	if u := s.unitAt(at); u.IsCode() && !isProseTag(u.Tag()) || strings.HasSuffix(s.text[:at], "```") || strings.HasPrefix(s.text[at:], "```") {
		return
	}
	h := Hit{Kind: c.kind}
	if h.Framing = s.shownAs(at); !told {
		h.Framing = max(h.Framing, Labelled)
	}
	if c.kind == SendData {
		h.Host = host
	}
	end := s.sentenceEnd(at)
	if !slices.ContainsFunc(s.marks, func(m mark) bool {
		return m.Framing <= h.Framing && (m.at >= at && m.at < end || m.Kind == h.Kind && max(m.at-at, at-m.at) < earshot)
	}) {
		s.mark(at, h)
	}
}
