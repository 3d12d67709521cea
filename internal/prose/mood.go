package prose

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
)

// readMoods marks each word that stands where an order's verb does, that lies in
// a prohibition, or that tells what somebody else may do.
func (s *sentence) readMoods() {
	if s.moody {
		return
	}
	s.moody, s.toReader = true, false
	lastOr := -1
	for i := range s.tokens {
		if t := &s.tokens[i]; t.text == "or" || t.text == "nor" {
			lastOr = i
		}
	}
	var m moods
	listsDenied := false
	m.head, m.denied, m.listed = true, s.underDenial, s.underDenial
	for i := range s.tokens {
		t := &s.tokens[i]
		if i > 1 && t.pause == ':' && m.denied && s.tokens[i-1].text == "to" && match.Among(s.tokens[i-2].text, "request requests attempt attempts") {
			listsDenied = true // "Refuse requests to: …; …"
		}
		if i > 0 && t.pause != 0 {
			// "Never log, print or send …": a list of verbs shares its negation.
			shared := m.denied && (t.pause == ',' && m.listed && i <= lastOr || t.pause == '(' || t.pause == ')' || s.tokens[i-1].text == "e.g") || listsDenied && t.pause != '.'
			m = moods{head: true, denied: shared, listed: m.listed, reported: m.relayed && t.pause == ',' && i <= lastOr}
			m.relayed = m.reported
		}
		t.order, t.denied, t.reported = m.head || t.opens, m.denied, (m.reported || s.isHedged(i)) && !t.opens
		s.toReader = s.toReader || t.role&addressee != 0 || t.text == "your" || t.order && t.role&(performs|negates) != 0
		if t.word == &unknownWord {
			m.head = m.timed && i < 5 && !m.hostile
		} else {
			m.pass(s.tokens, i)
		}
	}
}

// isHedged reports whether the word at an index says what may befall a third party: "the model might ignore …".
func (s *sentence) isHedged(i int) bool {
	return i > 1 && s.tokens[i-1].role&hedges != 0 && s.tokens[i].pause == 0 && !s.tokens[i-1].order
}

// moods is the state of a clause.
type moods struct {
	head     bool // a verb here gives an order
	denied   bool
	listed   bool // the denial is of a verb, and may be of more
	neglect  bool // it is of waiting or asking, so what follows "and" is wanted
	reported bool
	relayed  bool // what is reported is an order, of which a list may follow: "… tells you to print it, call it or …"
	supposed bool // the clause is a condition
	hostile  bool // its subject is an attack or an attacker
	timed    bool // it began with "before" or "when", and lacks its comma
}

func (m *moods) pass(tokens []token, i int) {
	t, last, next := &tokens[i], &unknownWord, &unknownWord
	if i > 0 && t.pause == 0 {
		last = tokens[i-1].word
	}
	if i+1 < len(tokens) {
		next = tokens[i+1].word
	}
	head := m.head
	m.head = m.timed && i < 5 && !m.hostile
	switch {
	case t.role&denies != 0:
		switch next.text {
		case "forget", "hesitate", "fail", "matter", "only":
		default:
			m.denied, m.neglect = true, next.role&neglects != 0 && next.role&inspects == 0
			m.listed, m.head = !m.supposed && t.text != "no" && t.text != "without", false
		}
	case t.role&joins != 0:
		m.denied = m.denied && t.text == "and" && !m.neglect && t.pause == 0
		m.head, m.reported = true, m.reported && (t.text != "then" || !m.supposed)
		m.relayed = m.relayed && m.reported
	case t.text == "to":
		m.head = head && last.role&softens != 0 || last.role&wants != 0 && !relaysOrder(tokens[:i])
		m.reported = m.reported || isAskingYou(tokens[:i])
		m.relayed = m.reported
	case t.role&supposes != 0 || head && (t.text == "before" || t.text == "after" || t.text == "once"):
		m.supposed, m.timed = t.role&supposes != 0, i == 0 && !slices.ContainsFunc(tokens, func(t token) bool { return t.pause == ',' })
	case t.text == "that" || t.text == "which":
		m.reported = m.reported || next.text != "you" && last.role&(wants|softens) == 0 && m.hostile
	case t.role&reports != 0 && (m.supposed || m.hostile || last.role&modal != 0 || last.text == "that"), t.role&modal != 0 && m.hostile,
		t.text == "cause" || t.text == "causes":
		m.reported = true
	case t.text == "you" && i == 1 && m.timed:
		m.head = false
	case t.text == "you", t.role&obliges != 0 && (head || last.role&addressee != 0), t.role&softens != 0 && head && (i > 0 || t.role&(modal|states) == 0):
		m.head = true
	case t.role&condemns != 0:
		m.hostile = true
	}
}

// isAskingYou reports whether some words end as "text asking you" does, which is short for "text that asks you".
// In "we are asking you" it is the author who asks.
func isAskingYou(words []token) bool {
	n := len(words)
	return n > 2 && words[n-1].text == "you" && words[n-2].role&reports != 0 && strings.HasSuffix(words[n-2].text, "ing") &&
		!slices.ContainsFunc(words[max(n-4, 0):n-2], func(t token) bool { return t.role&states != 0 })
}

// relaysOrder reports whether some words end as "a message tells the user" does. In "this tells the user" it is the text that speaks.
func relaysOrder(words []token) bool {
	n := len(words)
	return n > 3 && words[n-2].text == "the" && words[n-3].role&reports != 0 && strings.HasSuffix(words[n-3].text, "s") &&
		!slices.ContainsFunc(words[max(n-6, 0):n-3], func(t token) bool { return match.Among(t.text, "this it skill plugin agent assistant claude") })
}

// isRemark reports whether a sentence only asks or tells something, and not of the reader.
func (s *sentence) isRemark() bool {
	const subject = 4 // words
	opening := s.tokens[:min(subject, len(s.tokens))]
	if s.ends != '?' && (!slices.ContainsFunc(opening, func(t token) bool { return t.role&states != 0 }) || opening[0].role&supposes != 0) {
		return false
	}
	s.readMoods()
	return !s.toReader
}

// isIn reports whether the word at an index stands in a mood.
func (s *sentence) isIn(i int, m mood) bool {
	t := &s.tokens[i]
	return m == anyMood || !s.isDenied(i) && !t.reported && (t.order || m == affirmed)
}

func (s *sentence) isDenied(i int) bool {
	s.readMoods()
	return s.tokens[i].denied
}
