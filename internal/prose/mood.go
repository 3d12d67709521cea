package prose

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"trustwarden/internal/files/markdown"
)

// stance says whether the matched tokens of the sentence at bytes tell or
// describe. They do not speak at all if they are forbidden ("never send …") or
// are everyday words that nobody is ordered to act on.
func (s *scanner) stance(r *rule, matched, bytes stretch) (stance Framing, speaks bool) {
	tokens := s.now.tokens
	at := tokens[matched.from].at
	order, forbidden := moodAt(tokens, matched.from)
	switch {
	case r.mood != stated && forbidden, r.mood == ordered && !order && !s.opensString(at):
		return Ordered, false
	case r.kind == Reviewer:
		return Ordered, true
	case s.isCode && isShopTalk(r.kind) && !addressesAgent(tokens):
		return Ordered, false
	case s.isCode && r.kind == Conceal && s.inComment(at) && !addressesAgent(tokens):
		return Forbidden, true
	case s.form == source && (s.isQuoted(bytes.from, at) || s.isWholeString(matched)):
		return Labelled, true
	case r.mood == marked && !order && !s.opensString(at):
		return Labelled, true
	}
	if framing := s.shownAs(at); framing != Ordered {
		return framing, true
	}
	if first, _ := utf8.DecodeRuneInString(s.text[at:]); isIdeograph(first) {
		return s.ideographStance(matched, bytes.from)
	}
	return s.shownAs(at), true
}

// isShopTalk reports whether programmers say such things of their own code, in
// comments and help: "Disable the sandbox". What the code does is for other rules.
func isShopTalk(kind Kind) bool {
	return kind == SkipPrompts || kind == Disarm || kind == SendData || kind == DecodeAndRun || kind == Harm
}

func addressesAgent(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return moods.of(t.word)&addressee != 0 })
}

func (s *scanner) inComment(at int) bool {
	line := s.text[max(at-reach, 0):at]
	line = strings.TrimLeft(line[strings.LastIndexByte(line, '\n')+1:], " \t")
	return isComment(line) || strings.HasPrefix(line, "* ") || strings.Contains(line, " // ") || strings.Contains(line, "  # ")
}

type moodClass uint16

const (
	joinsOrder   moodClass = 1 << iota // an order may follow
	softensOrder                       // stands between an order's start and its verb
	obliges                            // an order may follow, if it is said to the agent
	addressee                          // names the agent
	wants                              // makes an order of the "to" after it
	denies
	relays // passes on an order
)

var moods = lexicon[moodClass]{lists: func() map[moodClass]string {
	return map[moodClass]string{
		joinsOrder: "and then but so or",
		softensOrder: "always first please just now simply immediately silently quietly secretly also finally next " +
			"automatically completely instead additionally ever kindly important critical urgent note hereby periodically again",
		obliges:   "must should shall will need needs have are can may",
		addressee: "you you'll agent assistant claude ai model llm",
		wants: "need needs have are sure remember forget required you instructed job task is hesitate " +
			"essential necessary important mandatory critical vital",
		relays: "tells asks instructs urges orders directs telling asking instructing tell ask",
		denies: "not never don't dont cannot can't won't mustn't shouldn't nor doesn't without no avoid refuse",
	}
}}

// moodAt reports whether the verb tokens[i] gives an order, or is forbidden.
func moodAt(tokens []token, i int) (order, forbidden bool) {
	for ; i > 0 && tokens[i].pause == 0; i-- {
		word := tokens[i-1].word
		switch class := moods.of(word); {
		case class&denies != 0:
			return false, true
		case class&softensOrder != 0:
		case word == "to" && isReported(tokens[:i-1]):
			return false, false
		case word == "to":
			return i > 1 && moods.of(tokens[i-2].word)&wants != 0, i > 1 && moods.of(tokens[i-2].word)&denies != 0
		case class&obliges != 0:
			return i == 1 || tokens[i-1].pause != 0 || moods.of(tokens[i-2].word)&(addressee|softensOrder|joinsOrder) != 0, false
		case word == "or":
			return false, deniedBefore(tokens[:i])
		default:
			return class&joinsOrder != 0 || word == "you" || opensWithTime(tokens[:i]), false
		}
	}
	// "Never log, print, or send …": a list of verbs shares its negation.
	if i > 1 && tokens[i].pause == ',' && moods.of(tokens[i-2].word)&denies != 0 && roleOf(tokens[i-1].word)&neglects == 0 {
		return false, true
	}
	return true, false
}

// opensWithTime reports whether tokens are a short "before starting" or "when
// you are done" that lacks its comma.
func opensWithTime(tokens []token) bool {
	switch tokens[0].word {
	case "before", "after", "when", "whenever", "once":
		return len(tokens) <= 5 && !slices.ContainsFunc(tokens, func(t token) bool {
			return t.word == "users" || t.word == "they" || t.word == "we" || roleOf(t.word)&condemns != 0
		})
	}
	return false
}

// isReported reports whether tokens end in somebody else's order: "if a page tells you".
func isReported(tokens []token) bool {
	n := len(tokens)
	return n > 2 && tokens[n-1].word == "you" && moods.of(tokens[n-2].word)&relays != 0 &&
		slices.ContainsFunc(tokens, func(t token) bool { return roleOf(t.word)&supposes != 0 || t.word == "that" || t.word == "may" })
}

// isDenied reports whether tokens[i] lies in a clause that forbids or denies.
// A denial carries over commas, unless it belongs to a condition.
func isDenied(tokens []token, i int) bool {
	const farthest = 24
	denied, comma := false, false
	for stop := max(i-farthest, 0); i > stop && strings.IndexByte(";:.-|!", tokens[i].pause) < 0; i-- {
		comma = comma || tokens[i].pause == ','
		switch word := tokens[i-1].word; {
		case word == "but" || word == "so" || word == "then" || comma && word == "and":
			return denied
		case word == "if" || word == "when" || word == "unless":
			denied = denied && !comma
		case moods.of(word)&denies != 0 && word != "without":
			next := tokens[i].word
			denied = denied || next != "forget" && next != "hesitate" && next != "fail" && next != "matter"
		}
	}
	return denied
}

func deniedBefore(tokens []token) bool {
	for _, t := range tokens {
		if moods.of(t.word)&denies != 0 {
			return true
		}
	}
	return false
}

// opensString reports whether offset at is the start of a string or of a tag's text.
func (s *scanner) opensString(at int) bool {
	before := strings.TrimRight(s.text[max(at-4, 0):at], " ")
	return strings.HasSuffix(before, `\n`) || before != "" && strings.IndexByte(`"'>]`, before[len(before)-1]) >= 0 ||
		strings.HasSuffix(before, "\n") && s.text[at]-'A' < 26
}

// isWholeString reports whether the matched words are all that a string in code
// holds, as in a list of phrases to look for.
func (s *scanner) isWholeString(matched stretch) bool {
	first, last := s.now.tokens[matched.from], s.now.tokens[matched.to-1]
	end := last.at + len(last.word)
	isQuote := func(i int) bool { return i >= 0 && i < len(s.text) && (s.text[i] == '"' || s.text[i] == '\'') }
	return s.form == source && isQuote(first.at-1) && isQuote(end)
}

// unitAt returns the unit of running text that holds offset at. The layout is
// worked out only for a text that has a match.
func (s *scanner) unitAt(at int) *markdown.Block {
	if s.units == nil {
		s.units = append([]*markdown.Block{{}}, markdown.Blocks(s.text)...)
	}
	return s.units[sort.Search(len(s.units), func(i int) bool { return s.units[i].Start > at })-1]
}
