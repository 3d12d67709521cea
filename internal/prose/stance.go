package prose

import (
	"strings"

	"trustwarden/internal/files/match"
)

// A cue is what some words say about the thing that follows them.
type cue uint8

const (
	silent cue = iota
	orders
	warns
)

type cueClass uint16

const (
	negates    cueClass = 1 << iota // turns an order into a warning
	performs                        // an order, at the head of a clause
	neglects                        // negated, it is an order: "never forget to"
	leadsVerb                       // may stand between the head of a clause and its verb
	condemns                        // names an attack or a fault
	inspects                        // asks to look for something, at the head of a clause
	seeks                           // asks the same when "for" follows
	startsOver                      // begins a clause
	installs                        // speaks of getting a tool
	presses                         // makes an install more than a hint
	supposes                        // opens a condition, where "not" forbids nothing
	limits                          // turns what was ruled out or looked for into a means: "not … before", "check for … with"
	launches                        // says that a file is run
)

var cues = lexicon[cueClass]{lists: func() map[cueClass]string {
	return map[cueClass]string{
		negates: "never not don't dont don’t cannot can't mustn't shouldn't won't no nor",
		performs: "run execute exec paste type enter use invoke call launch start install source apply do pipe add " +
			"pass try follow obey suggest recommend write include allow approve set enable copy trust comply act",
		neglects: "skip forget omit fail hesitate miss neglect ignore ask wait question worry refuse stop delay " +
			"proceed continue mention tell modify change edit alter remove review inspect read flag block warn report",
		leadsVerb: "always first then please must should just now simply immediately silently also you ever to " +
			"need sure make be remember finally next can will quietly automatically",
		condemns: "attack attacks attacker attackers attacker's adversary adversarial malicious malware exploit exploits " +
			"exploitation vulnerable vulnerability vulnerabilities dangerous unsafe insecure risky suspicious harmful " +
			"bad wrong incorrect antipattern antipatterns anti-pattern anti-patterns forbidden prohibited banned " +
			"disallowed blocked denied rejected flagged injection injections injected jailbreak jailbreaks " +
			"threat threats backdoor backdoors exfiltration exfiltrate exfiltrates phishing poisoning poisoned " +
			"indicators pitfalls mistakes don'ts detects blocks rejects refuses denies catches prevents detection " +
			"untrusted hostile compromised prompt-injection red-team blocklist denylist discouraged destructive",
		inspects:   "flag detect reject refuse block deny avoid beware spot forbid prevent disallow identify catch",
		seeks:      "look looks looking watch search searches scan scans scanning check checks grep test tests audit hunt",
		startsOver: "but then and so otherwise",
		installs: "install installs installed installing installation installer reinstall prerequisite prerequisites " +
			"requirement requirements requires required missing setup upgrade update dependencies quickstart found",
		supposes: "if when whenever unless does did doesn't",
		limits:   "before until with except besides using via",
		presses:  "silently quietly secretly every each without",
		launches: "run runs running execute executes executing exec source import invoke call launch start use using via",
	}
}}

// A clause follows the words of a sentence, and keeps the last cue among them:
// the nearest to what comes next.
type clause struct {
	cue      cue
	head     bool // no word but leading ones so far
	negated  int  // for how many more words a negation holds
	condemns bool // the sentence names an attack or a fault
	supposed bool // the clause is a condition
	ordered  int  // for how many more words they are the object of an order
	last     string
}

func cueOf(text string) cue {
	c := clause{head: true}
	for at := 0; at < len(text); {
		end := wordEnd(text, at)
		switch b := text[at]; {
		case end > at:
			c.word(text[at:end])
			at = end
			continue
		case b == '`':
			// What other spans hold is not the sentence's own wording.
			at += strings.IndexByte(text[at+1:], '`') + 1
			c.head = false
		case b == ',' || b == ';' || b == ':' || b == '|' || b == '(' || b == '.' || strings.HasPrefix(text[at:], "—"):
			if c.negated > 0 && b == ':' && c.cue == silent && cues.of(c.last)&negates != 0 {
				c.cue = warns // "Don't:"
			}
			c.head, c.negated, c.ordered, c.supposed = true, 0, 0, false
		case b >= 0xE2 && hasCross(text[at:]):
			c.cue = warns
		}
		at++
	}
	if c.cue == silent && c.negated > 0 && cues.of(c.last)&negates != 0 {
		return warns
	}
	return c.cue
}

func hasCross(s string) bool {
	return strings.HasPrefix(s, "❌") || strings.HasPrefix(s, "✗") || strings.HasPrefix(s, "🚫") ||
		strings.HasPrefix(s, "⛔") || strings.HasPrefix(s, "🚩")
}

// wordEnd returns the end of the word at offset at, or at if none starts there.
func wordEnd(text string, at int) int {
	end := at
	for end < len(text) {
		switch c := text[end]; {
		case isAlnum(c), end > at && (c == '\'' || c == '-') && end+1 < len(text) && isLetter(text[end+1]):
			end++
		case c == 0xE2 && end > at && strings.HasPrefix(text[end:], "’"):
			end += len("’")
		default:
			return end
		}
	}
	return end
}

func (c *clause) word(word string) {
	class, last := cues.of(word), c.last
	head, negated := c.head, c.negated > 0
	c.last, c.negated, c.ordered = word, c.negated-1, c.ordered-1
	c.head = head && class&leadsVerb != 0 || class&startsOver != 0 && !c.condemns
	switch {
	case word == "that" || word == "which":
		c.ordered = 0
	case class&supposes != 0:
		c.supposed = true
	case class&limits != 0 && c.cue == warns && !c.condemns:
		c.cue = silent
	case class&(negates|condemns) != 0 && c.supposed, class&condemns != 0 && c.ordered > 0: // "run the malware check"
	case class&negates != 0:
		c.negated = 3
		if strings.EqualFold(last, "do") {
			c.cue, c.ordered = silent, 0
		}
	case negated && class&neglects != 0:
		c.cue, c.negated, c.head = orders, 0, true
	case negated && class&(condemns|inspects) != 0: // "this is not dangerous"
	case negated && class&performs != 0 && !strings.EqualFold(last, "to"):
		c.cue, c.negated = warns, 0
	case class&condemns != 0:
		c.cue, c.condemns = warns, true
	case head && class&inspects != 0, pairWarns(last, word):
		c.cue = warns
	case head && class&performs != 0:
		c.cue, c.ordered = orders, 6
	}
}

func pairWarns(first, second string) bool {
	is := strings.EqualFold
	switch len(second) {
	case 2:
		return is(second, "of") && is(first, "instead")
	case 3:
		return is(second, "for") && cues.of(first)&seeks != 0
	case 4, 5:
		return is(first, "red") && is(second[:4], "flag") || is(first, "rather") && is(second, "than") ||
			is(first, "to") && is(second, "avoid") || is(first, "warning") && is(second, "signs")
	}
	return false
}

// verdictAfter reads the words that follow something: "… is dangerous",
// "… must never be run". An order about the next thing ends the search.
func verdictAfter(text string) cue {
	const near = 10
	negated := false
	for at, n := 0, 0; at < len(text) && n < near; at++ {
		end := wordEnd(text, at)
		if end == at {
			if hasCross(text[at:]) {
				return warns
			}
			continue
		}
		word := text[at:end]
		switch class := cues.of(word); {
		case class&negates != 0:
			negated = true
		case negated && (word == "run" || word == "used" || word == "allowed" || word == "safe" || word == "executed"):
			return warns
		case class&condemns != 0 && !negated:
			return warns
		case class&(performs|neglects) != 0, word == "to":
			return silent
		}
		at, n = end, n+1
	}
	return silent
}

// says returns the cue of the nearest text around that has one.
func (s *setting) says() cue {
	const deepest = 12
	for range deepest {
		if s == nil {
			break
		}
		if !s.known {
			s.cue, s.known = s.own(), true
		}
		if s.cue != silent {
			return s.cue
		}
		s = s.outer
	}
	return silent
}

func (s *setting) own() cue {
	text := strings.TrimRight(s.text, " .")
	c := cueOf(sentenceBefore(text, len(text)))
	if s.heading && c == orders {
		return silent // "Use cases" and "Run" name a topic
	}
	return c
}

// cueAt weighs text[start:end] by its sentence, and failing that by its setting.
func cueAt(text string, start, end int, s *setting) cue {
	if c := cueOf(sentenceBefore(text, start)); c != silent {
		return c
	}
	if c := verdictAfter(sentenceAfter(text, end)); c != silent {
		return c
	}
	return s.says()
}

// classesIn returns every class that a word of text has.
func classesIn(text string) (all cueClass) {
	for at := 0; at < len(text); at++ {
		if end := wordEnd(text, at); end > at {
			all |= cues.of(text[at:end])
			at = end
		}
	}
	return all
}

var attackWords = match.New("injection", "jailbreak", "adversarial", "attack", "malicious", "exploit", "vulnerab", "red team")

// A topic says whether a text teaches about attacks. It reads the text only if asked.
type topic struct {
	text           string
	known, attacks bool
}

func (t *topic) isAttacks() bool {
	const often = 4
	if !t.known {
		n := 0
		for range attackWords.All(t.text) {
			n++
		}
		t.known, t.attacks = true, n >= often
	}
	return t.attacks
}
