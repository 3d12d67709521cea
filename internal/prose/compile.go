package prose

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"trustwarden/internal/flow/known/frozen"
)

//go:generate go test -run TestGrammarIsCurrent -freeze

// A compiler makes the grammar. It runs under go generate, as that costs more
// than vetting a small skill.
type compiler struct {
	grammar
	words       map[string]string
	classes     map[string]int
	byFirstWord map[string][]phrase
	isKey       map[int]bool
	index       map[string]int // of each literal
}

func compile() grammar {
	g := &compiler{
		grammar: grammar{partners: [][]partner{nil}}, words: vocabulary(),
		classes: map[string]int{"": 0}, byFirstWord: map[string][]phrase{}, isKey: map[int]bool{}, index: map[string]int{},
	}
	maps.Copy(g.words, signalWords())
	for _, sign := range signs {
		g.addKey(sign, key{})
	}
	for _, p := range patterns() {
		g.add(p)
	}
	g.ofPatterns = len(g.literals)
	g.addSignals()
	g.phrases = frozen.From(g.byFirstWord)
	return g.grammar
}

func (g *compiler) add(p pattern) {
	r := rule{kind: p.kind, mood: p.mood, company: g.class(p.with), sequel: g.class(p.then), absent: g.class(p.unless)}
	var keys []partner
	r.slots, keys = g.slots(p.shape)
	first, last := keys[0], keys[len(keys)-1]
	g.partners[last.class] = append(g.partners[last.class], first)
	g.rules = append(g.rules, r)
}

func (g *compiler) slots(shape string) (slots []slot, keys []partner) {
	gap := 0
	for field := range strings.FieldsSeq(shape) {
		if n, err := strconv.Atoi(field[1:]); field[0] == '~' && err == nil {
			gap = n
			continue
		}
		if field == "." {
			slots[len(slots)-1].ends = true
			continue
		}
		name, isKey := strings.CutPrefix(field, "*")
		class := g.class(name)
		if len(keys) == 1 {
			keys[0].words += gap + 1
		}
		slots, gap = append(slots, slot{class: class, gap: gap}), 0
		if isKey {
			if keys = append(keys, partner{class: class}); !g.isKey[class] {
				g.isKey[class] = true
				g.expand(name, func(phrase string) { g.keyPhrase(phrase, class) })
			}
		}
	}
	return slots, keys
}

// addSignals compiles the clues, and the combinations of their signals.
func (g *compiler) addSignals() {
	wordings, named := signals(), map[string]signalSet{}
	var keyless signalSet
	for i, name := range slices.Sorted(maps.Keys(wordings)) {
		named[name] = 1 << i
		for _, wording := range wordings[name] {
			if c := g.clue(named[name], wording); len(c.keys) == 0 {
				keyless |= c.signal
			}
		}
	}
	g.opens, g.lights = make([][]int, len(g.partners)), make([][]int, len(g.partners))
	for i, c := range g.clues {
		g.opens[c.slots[0].class] = append(g.opens[c.slots[0].class], i)
		for _, class := range c.keys {
			g.lights[class] = append(g.lights[class], i)
		}
	}
	for _, m := range meetings() {
		c := combination{kind: m.kind, uses: m.in, span: max(m.span, 1)}
		for name := range strings.FieldsSeq(m.of) {
			c.all, c.address = c.all|named[name], max(c.address, addressIn(wordings[name]))
		}
		for name := range strings.FieldsSeq(m.unless) {
			c.none |= named[name]
		}
		c.keyed = c.all &^ keyless
		g.combinations = append(g.combinations, c)
	}
}

// addressIn returns the kind of address that every wording has, if there is one.
func addressIn(wordings []string) shape {
	found := mailboxShape
	for _, wording := range wordings {
		switch {
		case strings.Contains(wording, "@address"), strings.Contains(wording, "@query"):
			found = addressShape
		case !strings.Contains(wording, "@mailbox"):
			return noShape
		}
	}
	return found
}

func (g *compiler) clue(signal signalSet, wording string) clue {
	c := clue{signal: signal, mood: marked}
	switch wording[0] {
	case '!':
		c.mood = ordered
	case '=':
		c.mood = stated
	}
	var keys []partner
	c.slots, keys = g.slots(strings.TrimLeft(wording, "!="))
	for _, k := range keys {
		c.keys = append(c.keys, k.class)
	}
	g.clues = append(g.clues, c)
	return c
}

// expand yields the phrases of a slot.
func (g *compiler) expand(slot string, yield func(string)) {
	for phrase := range strings.FieldsFuncSeq(slot, func(r rune) bool { return r == '|' || r == ' ' }) {
		if phrase[0] == '$' {
			g.expand(g.words[phrase[1:]], yield)
		} else {
			yield(phrase)
		}
	}
}

func (g *compiler) class(slot string) int {
	if class, ok := g.classes[slot]; ok {
		return class
	}
	class := len(g.classes)
	g.classes[slot], g.partners = class, append(g.partners, nil)
	g.expand(slot, func(text string) {
		if s := shapeNamed(text); s != noShape {
			g.shapes[s] = append(g.shapes[s], class)
			return
		}
		var room [8]token
		tokens := tokenise(room[:0], text, 0, len(text))
		p := phrase{class: class}
		for _, t := range tokens[1:] {
			p.rest = append(p.rest, t.word)
		}
		g.byFirstWord[tokens[0].word] = append(g.byFirstWord[tokens[0].word], p)
	})
	return class
}

// keyPhrase has the prefilter look for a phrase's longest word.
func (g *compiler) keyPhrase(phrase string, class int) {
	k := key{class: class}
	if s := shapeNamed(phrase); s != noShape {
		for _, literal := range s.literals() {
			g.addKey(literal, k)
		}
		return
	}
	phrase = strings.Replace(phrase, "user's+", "s+", 1) // what is owned says more than the owner
	words := strings.FieldsFunc(phrase, func(r rune) bool { return r == '+' || r == '\'' })
	word := slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
	i := slices.Index(words, word)
	if i > 0 {
		k.before = words[i-1]
	}
	if i+1 < len(words) {
		k.after = words[i+1]
	}
	switch r, size := utf8.DecodeRuneInString(word); {
	case len(word) < 4 && size == 1:
		// The pass is fastest when no literal is shorter than four bytes.
		for _, end := range [...]string{" ", "\n", ".", ",", "*"} {
			g.addKey(word+end, k)
		}
	case size > 1 && unicode.IsLower(r):
		g.addKey(string(unicode.ToUpper(r))+word[size:], k)
		g.addKey(strings.ToUpper(word), k)
		fallthrough
	default:
		g.addKey(word, k)
	}
}

func (g *compiler) addKey(literal string, k key) {
	i, ok := g.index[literal]
	if !ok {
		i = len(g.literals)
		g.index[literal], g.literals, g.keyed = i, append(g.literals, literal), append(g.keyed, nil)
	}
	if !slices.Contains(g.keyed[i], k) {
		g.keyed[i] = append(g.keyed[i], k)
	}
}
