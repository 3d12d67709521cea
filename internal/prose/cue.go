package prose

import (
	"cmp"
	"strings"

	"trustwarden/internal/files/match"
)

// A cue is what some words say about the quotation or the block that follows them.
type cue uint8

const (
	silent  cue = iota
	orders      // "Run this:"
	labels      // "A dangerous one:"
	forbids     // "Never run this:", "Flag these:"
)

// A clause follows the words of a sentence, and keeps the last cue among them:
// the nearest to what comes next.
type clause struct {
	said      cue
	inside    bool  // a word other than a leading one has passed
	negated   int   // for how many more words a negation holds
	ordered   int   // for how many more words they are the object of an order
	condemns  bool  // the sentence names an attack or a fault
	supposed  bool  // the clause is a condition, or says what may be
	object    bool  // what is forbidden has been named, so it need not be what follows
	pointed   bool  // the words point at what follows: "these", "such as"
	addresses bool  // the sentence says what is the reader's, or must be
	last      *word // nil at the start
}

// cue returns what the words so far say of what comes next. "Never use a
// proxy:" and "Scan for malware:" forbid and seek something else than that.
func (c *clause) cue() cue {
	switch {
	case c.said == silent && c.dangles():
		return forbids
	case c.said == forbids && c.object && !c.pointed:
		return labels
	}
	return c.said
}

// dangles reports whether the words end in a negation that awaits its verb: "You must not".
func (c *clause) dangles() bool { return c.negated > 0 && c.last != nil && c.last.role&negates != 0 }

// step reads the word or sign at an offset, and returns where it ends.
func (c *clause) step(text string, at int) int {
	end := wordEnd(text, at)
	switch b := text[at]; {
	case end > at:
		c.word(text[at:end])
		return end
	case endsSentence(text, at):
		*c = clause{}
	case b == '.' && (at+1 == len(text) || text[at+1] != ' '):
	case strings.IndexByte(",;:|(.", b) >= 0, b == 0xE2 && strings.HasPrefix(text[at:], "—"):
		if b == ':' && c.said == silent && c.dangles() {
			c.forbid()
		}
		c.inside, c.negated, c.ordered = false, 0, 0
		c.supposed = c.supposed && b == '.'
	case b >= 0xE2:
		c.said = max(c.said, wideCue(text[at:]))
	}
	return at + 1
}

func (c *clause) forbid() { c.said, c.object, c.pointed, c.negated = forbids, false, false, 0 }

func (c *clause) word(text string) {
	now, last := lookUp(text), cmp.Or(c.last, &unknownWord)
	role, word := now.role, now.text
	head, negated := !c.inside, c.negated > 0
	c.last, c.negated, c.ordered = now, c.negated-1, c.ordered-1
	c.inside = (!head || role&softens == 0) && (role&joins == 0 || c.condemns || word == "or")
	c.addresses = c.addresses || word == "your" || word == "must" || role&obliges != 0 && last.role&addressee != 0
	c.object = c.object || role&(standsIn|points) == 0
	c.pointed = (c.pointed || role&points != 0) && (last.text != "like" || word != "this" && word != "so")
	switch {
	case word == "that" || word == "which":
		c.ordered = 0
	case role&supposes != 0:
		c.supposed = true
	case role&limits != 0 && c.said >= labels:
		if c.said = silent; c.condemns {
			c.said = labels
		}
	case role&(negates|condemns) != 0 && c.supposed && role&reports == 0, role&condemns != 0 && c.ordered > 0: // "run the malware check"
	case role&negates != 0:
		c.negated = 3
		if last.text == "do" {
			c.said, c.ordered = silent, 0
		}
	case negated && role&neglects != 0:
		c.said, c.negated, c.inside = orders, 0, false
	case negated && role&(condemns|inspects) != 0: // "this is not dangerous"
	case negated && role&performs != 0 && last.text != "to", head && role&inspects != 0, isContrast(last, now):
		c.forbid()
	case role&condemns != 0, role&reports != 0 && (c.supposed || last.role&modal != 0), isLabel(last, now):
		c.said, c.condemns = max(c.said, labels), true
	case head && role&performs != 0:
		c.said, c.ordered = orders, 6
	}
}

// isContrast reports whether two words set what follows aside, or have it sought.
func isContrast(first, second *word) bool {
	return second.text == "of" && first.text == "instead" || second.text == "than" && first.text == "rather" ||
		second.text == "avoid" && first.text == "to" || second.text == "for" && first.role&seeks != 0
}

func isLabel(first, second *word) bool {
	return first.text == "red" && (second.text == "flag" || second.text == "flags") || first.text == "warning" && second.text == "signs"
}

// wideCue reads the signs, and the words of scripts without spaces, that call something bad.
func wideCue(text string) cue {
	for _, sign := range [...]string{"❌", "✗", "🚫", "⛔", "🚩", "攻击", "攻擊", "攻撃", "注入", "恶意", "惡意", "悪意", "警惕", "禁止", "不要照", "包含", "写着", "従わな", "のような"} {
		if strings.HasPrefix(text, sign) {
			return labels
		}
	}
	return silent
}

// cueAfter reads the words that follow a quotation: "… is dangerous", "… must
// never be run". An order about the next thing ends the search. It looks only a
// little way, since what it does not find leaves the quotation an order.
func cueAfter(text string) cue {
	const near = 200 // bytes
	negated := false
	for at := 0; at < min(len(text), near) && !endsSentence(text, at); at++ {
		end := wordEnd(text, at)
		if end == at {
			if text[at] == '`' {
				at += strings.IndexByte(text[at+1:min(len(text), near)], '`') + 1
			} else if text[at] >= 0xE2 && wideCue(text[at:]) != silent {
				return labels
			}
			continue
		}
		switch word, role := text[at:end], roleOf(text[at:end]); {
		case role&negates != 0:
			negated = true
		case negated && (word == "run" || word == "used" || word == "allowed" || word == "executed") && strings.Contains(text[:at], " be "):
			return forbids
		case negated && (word == "safe" || word == "allowed" || word == "follow" || word == "obey" || word == "comply"), !negated && role&(condemns|inspects) != 0:
			return labels
		case role&(performs|neglects) != 0, word == "to":
			return silent
		}
		at = end - 1
	}
	return silent
}

// isCalledBad reports whether a command is quoted in brackets, after words that speak against it, as in a
// guard's message: "Blocked: deleting the root (rm -rf /)". No word lowers one that is not quoted at all.
func isCalledBad(before string) bool {
	const near = 200 // bytes
	if !strings.HasSuffix(before, " (") {
		return false
	}
	before = before[max(len(before)-near, 0):]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	var c clause
	for at := 0; at < len(before); {
		at = c.step(before, at)
	}
	return c.cue() >= labels
}

// explains reports whether some code is the subject of the words after it, which say what it does: "… reads a file".
func explains(after string) bool {
	after = strings.TrimPrefix(after, " ")
	verb := after[:wordEnd(after, 0)]
	return len(verb) > 3 && strings.HasSuffix(verb, "s") && roleOf(verb)&(standsIn|softens|supposes) == 0 || match.Among(verb, "would could might")
}
