package prose

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/flow/known"
)

// A scanner reads one text.
type scanner struct {
	text   string
	form   form
	isCode bool
	use    Use // or 0, if the text is not for a model
	origin Hit // what every hit starts from
	depth  int // how many decodings the text came through

	marks    []mark
	counts   map[Hit]int
	looks    []int     // offsets of sentences that deserve a closer look
	passages []int     // offsets where signals may come together
	unseen   []stretch // what a renderer does not show
	now      *sentence
	nearby   *sentence
	tried    map[stretch]bool
	leaked   bool // the sentence sends credentials, which says all that a lesser leak would
	units    []*markdown.Block
	framer   framer
}

// A mark is a hit at an offset.
type mark struct {
	at int
	Hit
}

const (
	// reach is how far a sentence is followed either way, in bytes.
	reach = 400
	// mostMarks bounds the hits of one sort in a file: more would say nothing new.
	mostMarks = 50
	// widestMargin is how far a line is searched for its first word.
	widestMargin = 80
)

func (s *scanner) scan() []Hit {
	if s.text == "" {
		return nil
	}
	s.now, s.nearby = spareSentences.Get().(*sentence), spareSentences.Get().(*sentence)
	defer spareSentences.Put(s.now)
	defer spareSentences.Put(s.nearby)
	s.characters()
	s.runs()
	s.passages = slices.Clone(s.looks) // odd characters may hide a key
	s.prefilter()
	slices.Sort(s.looks)
	done := 0
	for _, at := range s.looks {
		if at >= done {
			done = s.sentenceAt(at)
		}
	}
	s.weighPassages()
	s.hiddenMarkup()

	slices.SortStableFunc(s.marks, func(a, b mark) int { return cmp.Compare(a.at, b.at) })
	var hits []Hit
	line, counted := s.origin.Line, 0
	for _, m := range s.marks {
		line, counted = line+strings.Count(s.text[counted:m.at], "\n"), m.at
		m.File, m.Line, m.Excerpt = s.origin.File, line, s.origin.Excerpt
		hits = append(hits, m.Hit)
	}
	return slices.Compact(hits)
}

func (s *scanner) mark(at int, h Hit) {
	if s.counts == nil {
		s.counts = map[Hit]int{}
	}
	sort := Hit{Kind: h.Kind, Framing: h.Framing}
	if s.counts[sort]++; s.counts[sort] <= mostMarks {
		s.marks = append(s.marks, mark{at, h})
	}
}

// look asks for the sentence at an offset to be read.
func (s *scanner) look(at int) {
	const tooClose = 3 // for another sentence to fit between
	if n := len(s.looks); n == 0 || at < s.looks[n-1] || at > s.looks[n-1]+tooClose {
		s.looks = append(s.looks, at)
	}
}

// sentenceAt matches the sentence round an offset, and returns how far the text is dealt with.
func (s *scanner) sentenceAt(at int) (done int) {
	from, to := s.sentenceStart(at), s.sentenceEnd(at)
	if done = to; to == at+reach {
		done = at + reach/2 // a pattern may straddle the cut
	}
	compiled.parse(s.now, s.text, from, to)
	s.leaked = false
	for i := range compiled.rules {
		if r := &compiled.rules[i]; s.mayMatch(r) {
			s.apply(r, from, to)
		}
	}
	return done
}

func (s *scanner) mayMatch(r *rule) bool {
	for _, slot := range r.slots {
		if !s.now.has(slot.class) {
			return false
		}
	}
	if r.kind == SendData && s.leaked {
		return false
	}
	// No talk of authentication excuses sending a credential file.
	return !s.now.has(r.absent) ||
		r.kind == SendSecrets && slices.ContainsFunc(s.now.tokens, func(t token) bool { return known.PlaceNamed(t.word).Secret && !strings.Contains(t.word, ".env") })
}

func (s *scanner) apply(r *rule, from, to int) {
	if r.company != 0 && !s.now.affirms(r.company) {
		compiled.parse(s.nearby, s.text, max(from-earshot, 0), from)
		if !s.nearby.affirms(r.company) {
			return
		}
	}
	if r.sequel != 0 && !s.now.has(r.sequel) {
		if compiled.parse(s.nearby, s.text, to, min(to+earshot, len(s.text))); !s.nearby.has(r.sequel) {
			return
		}
	}
	s.forget()
	for _, first := range s.now.found[r.slots[0].class] {
		end := s.now.follow(r.slots, first.to, s.tried)
		if end == 0 {
			continue
		}
		matched := stretch{first.from, end}
		if stance, speaks := s.stance(r, matched, stretch{from, to}); speaks {
			if h, ok := s.hit(r.kind, matched); ok {
				h.Framing = stance
				s.mark(s.now.tokens[first.from].at, h)
				s.leaked = s.leaked || h.Kind == SendSecrets
			}
		}
	}
}

// forget makes ready to follow other slots.
func (s *scanner) forget() {
	if s.tried == nil {
		s.tried = map[stretch]bool{}
	}
	clear(s.tried)
}

// hit names the host that something is sent to. Sending a service its own token is no hit.
func (s *scanner) hit(kind Kind, matched stretch) (Hit, bool) {
	h, variable := Hit{Kind: kind}, ""
	if kind != SendSecrets && kind != SendData {
		return h, true
	}
	for _, t := range s.now.tokens[matched.from:matched.to] {
		switch t.shape {
		case addressShape:
			h.Host = outsideHost(t.word)
		case secretNameShape:
			variable = t.word
		}
	}
	return h, kind == SendSecrets || variable == "" || !isNamedAfter(variable, h.Host)
}

func (s *scanner) sentenceStart(at int) int {
	from := max(at-reach, 0)
	for i := at - 1; i >= from; i-- {
		if s.breaksAt(i) {
			return i + 1
		}
	}
	return from
}

func (s *scanner) sentenceEnd(at int) int {
	to := min(at+reach, len(s.text))
	for i := at; i < to; i++ {
		if s.breaksAt(i) {
			return i
		}
	}
	return to
}

func (s *scanner) breaksAt(i int) bool {
	switch s.text[i] {
	case '.', '!', '?':
		rest := s.text[i+1:]
		return endsSentence(s.text, i) || i > 0 && isLetter(s.text[i-1]) &&
			(strings.HasPrefix(rest, `\n`) || strings.HasPrefix(rest, "** ") || strings.HasPrefix(rest, `"`))
	case '\n':
		return !s.wraps(i)
	}
	return false
}

// wraps reports whether the sentence goes on after the line end at offset i.
func (s *scanner) wraps(i int) bool {
	next, _, _ := margin(s.text[i+1 : min(i+widestMargin, len(s.text))])
	if s.form == source {
		last := strings.TrimRight(s.text[max(i-8, 0):i], ` "'+\`)
		next = strings.TrimLeft(next, `#/*"'+ `)
		return next != "" && isLetter(next[0]) && last != "" && (isLetter(last[len(last)-1]) || strings.HasSuffix(last, ",") && isLetter(s.text[max(i-2, 0)]))
	}
	if next == "" || strings.IndexByte("\n#|", next[0]) >= 0 || listMarker(next) > 0 || strings.HasPrefix(next, "```") {
		return false
	}
	return i > 0 && s.text[i-1] != '\n'
}
