package prose

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"trustwarden/internal/testutil"
	"trustwarden/references"
)

func TestGrammarIsCurrent(t *testing.T) {
	testutil.CheckGenerated(t, "grammar_gen.go", "compiled", compile(t).grammar)
}

// A compiler makes the grammar. It runs under go generate, as that costs more than vetting a small skill.
type compiler struct {
	grammar
	Triggers, Makers string
	Roles, Words     map[string]string
	Signals          map[string][]string
	Rules            []struct {
		Kind, In, All, Then, None, Despite    string
		Within, Apart                         int
		Furtive, Outright, Unfenced, Stranger bool
	} `toml:"rule"`

	t        testing.TB
	names    []string // of the signals
	sources  []source // of the wordings
	classes  map[string]class
	others   int // how many of those are no key
	known    map[string]*word
	starting map[string][]phrase // by their first word
	used     map[string]bool     // the classes and signals that something names
}

// A source is a wording as it is written.
type source struct{ signal, text, key string }

func compile(t testing.TB) *compiler {
	c := &compiler{t: t, classes: map[string]class{}, known: map[string]*word{}, starting: map[string][]phrase{}, used: map[string]bool{}}
	text, err := references.Read("wordings.toml")
	if err == nil {
		err = toml.Unmarshal(text, c)
	}
	if err != nil {
		t.Fatal(err)
	}
	c.names = slices.Sorted(maps.Keys(c.Signals))
	c.triggers, c.spokenTo = strings.Fields(c.Triggers), c.signals("addressed")[0]
	for i, trigger := range c.triggers {
		c.triggers[i] = strings.ReplaceAll(trigger, "+", " ")
	}
	c.started, c.stake = c.signals("started")[0], c.signals("stake")[0]
	c.makers = strings.Join(strings.Fields(c.Makers), " ")
	c.addBytes()
	c.addRoles()
	c.addWordings()
	c.addRules()
	for _, text := range slices.Sorted(maps.Keys(c.known)) {
		slot, check := slotOf(tailOf(text))
		for c.index.slots[slot].number != 0 {
			slot = (slot + 1) % (1 << slotBits)
		}
		w := c.known[text]
		slices.Sort(w.classes)
		for _, p := range c.starting[text] {
			slices.Sort(p.classes)
			c.phrases, c.seconds = append(c.phrases, p), append(c.seconds, tailOf(p.rest[0]))
			w.from, w.to = uint16(len(c.phrases)-len(c.starting[text])), uint16(len(c.phrases))
		}
		c.words = append(c.words, *w)
		c.index.slots[slot] = entry{uint16(len(c.words)), check}
	}
	if len(c.phrases) > math.MaxUint16 {
		t.Fatal("there are more phrases than a word can point to")
	}
	for name := range c.Words {
		if !c.used["$"+name] {
			t.Errorf("nothing uses $%s", name)
		}
	}
	for _, name := range c.names {
		if !c.used[name] {
			t.Errorf("no rule uses the signal %s", name)
		}
	}
	return c
}

func (c *compiler) word(text string) *word {
	if c.known[text] == nil {
		c.known[text] = &word{text: text, tail: tailOf(text)}
	}
	return c.known[text]
}

// addBytes takes effect at once, since the phrases are split with it.
func (c *compiler) addBytes() {
	const small = "abcdefghijklmnopqrstuvwxyz"
	alnum := small + strings.ToUpper(small) + "0123456789"
	for class, members := range map[byteClass]string{
		alnumByte: alnum, spaceByte: " \n\t\r", base64Byte: alnum + "+/", tokenByte: alnum + "_-./~$@'?", plainByte: small + " \n",
		partingByte: " \n\r\t`\"'()[],;|=",
	} {
		for _, b := range []byte(members) {
			c.index.bytes[b] |= class
		}
	}
	compiled.index.bytes = c.index.bytes
}

func (c *compiler) addRoles() {
	named := map[string]role{
		"negates": negates | denies, "denies": denies, "performs": performs, "neglects": neglects, "softens": softens, "joins": joins,
		"obliges": obliges, "addressee": addressee, "wants": wants, "condemns": condemns, "inspects": inspects, "seeks": seeks,
		"supposes": supposes, "limits": limits, "launches": launches, "points": points, "stands-in": standsIn, "reports": reports,
		"modal": modal, "generic": generic, "documents": documents, "english": english, "program": program, "stands-out": program | standsOut,
		"interpreter": interpreter, "hedges": hedges, "cites": cites, "beckons": beckons, "governs": governs, "states": states, "heeds": heeds,
		"powershell": program | standsOut | powerShell,
	}
	for name, list := range c.Roles {
		if named[name] == 0 && name != "named" {
			c.t.Errorf("%s is no role", name)
		}
		for text := range strings.FieldsSeq(list) {
			c.word(text).role |= named[name]
			c.word(fold(text)).role |= named[name]
		}
	}
}

func (c *compiler) addWordings() {
	for _, name := range c.names {
		for _, text := range c.Signals[name] {
			c.sources = append(c.sources, source{name, text, c.rarest(text, "")})
		}
	}
	slices.SortStableFunc(c.sources, func(a, b source) int { return cmp.Compare(a.key, b.key) })
	for i, s := range c.sources {
		if i == 0 || s.key != c.sources[i-1].key {
			c.addClass(s.key, class(i))
		}
	}
	for _, s := range c.sources {
		w := wording{signal: signal(slices.Index(c.names, s.signal)), mood: mood(strings.IndexByte("!=", s.text[0]) + 1), key: c.classes[s.key]}
		gap, length := 0, 0
		for field := range strings.FieldsSeq(strings.TrimLeft(s.text, "!=")) {
			switch n, err := strconv.Atoi(field[1:]); {
			case field[0] == '~' && err == nil:
				gap = n
			case field == "." || field == ";":
				w.slots[len(w.slots)-1].ends, w.slots[len(w.slots)-1].bare = true, field == ";"
			case field[0] == '&':
				w.with = append(w.with, c.class(field[1:]))
			case field[0] == '^':
				w.unless = append(w.unless, c.class(field[1:]))
			default:
				name, repeats := strings.CutPrefix(field, "*")
				w.slots, gap, length = append(w.slots, slot{class: c.class(name), gap: uint8(gap), repeats: repeats}), 0, length+gap+2
			}
		}
		w.rare = c.classes[cmp.Or(c.rarest(s.text, s.key), s.key)]
		if length > longestMatch {
			c.t.Errorf("%q may be longer than %d words", s.text, longestMatch)
		}
		c.wordings = append(c.wordings, w)
	}
}

// rarest picks the slot, but for one, that is likely to be filled least often: short phrases are the common ones.
func (c *compiler) rarest(text, but string) (key string) {
	least := 0.0
	for field := range strings.FieldsSeq(strings.TrimLeft(text, "!=")) {
		if _, err := strconv.Atoi(field[1:]); field == but || field == "." || field == ";" || strings.IndexByte("&^*", field[0]) >= 0 || field[0] == '~' && err == nil {
			continue
		}
		often := 0.0
		for _, phrase := range c.expand(field) {
			often += 1 / float64(int(1)<<min(len(phrase), 20))
		}
		if key == "" || often < least {
			key, least = field, often
		}
	}
	return key
}

// expand returns the phrases of a slot.
func (c *compiler) expand(slot string) (phrases []string) {
	for phrase := range strings.FieldsSeq(strings.ReplaceAll(slot, "|", " ")) {
		if name, isClass := strings.CutPrefix(phrase, "$"); !isClass {
			phrases = append(phrases, phrase)
		} else if c.used[phrase] = true; c.Words[name] != "" {
			phrases = append(phrases, c.expand(c.Words[name])...)
		} else {
			c.t.Errorf("%s is not defined", phrase)
		}
	}
	return phrases
}

func (c *compiler) class(slot string) class {
	if _, ok := c.classes[slot]; !ok {
		c.addClass(slot, class(len(c.sources)+c.others))
		c.others++
	}
	return c.classes[slot]
}

func (c *compiler) addClass(slot string, id class) {
	if c.classes[slot] = id; int(id) >= mostClasses {
		c.t.Fatal("there are more classes than a classSet holds")
	}
	phrases := c.expand(slot)
	slices.Sort(phrases)
	for _, text := range slices.Compact(phrases) {
		if text[0] == '@' {
			s := slices.Index(shapeNames[:], text[1:])
			c.shapes[s] = append(c.shapes[s], id)
			slices.Sort(c.shapes[s])
			continue
		}
		var words []string
		for _, t := range splitWords(text) {
			words = append(words, c.word(t).text)
		}
		first := c.word(words[0])
		if len(words) == 1 {
			first.classes = append(first.classes, id)
			continue
		}
		first.seconds |= c.word(words[1]).bit()
		all := c.starting[first.text]
		i := slices.IndexFunc(all, func(p phrase) bool { return slices.Equal(p.rest, words[1:]) })
		if i < 0 {
			i, all = len(all), append(all, phrase{rest: slices.Clip(words[1:])})
		}
		all[i].classes, c.starting[first.text] = append(all[i].classes, id), all
	}
}

func splitWords(phrase string) (words []string) {
	for at := 0; at < len(phrase); {
		end, _ := tokenEnd(phrase, at)
		if end > at {
			words = append(words, trimWord(fold(phrase[at:end])))
		}
		at = max(end, at+1)
	}
	return words
}

func (c *compiler) signals(names string) (list []signal) {
	for name := range strings.FieldsSeq(names) {
		i, ok := slices.BinarySearch(c.names, name)
		if c.used[name] = true; !ok || i >= mostSignals {
			c.t.Fatal(fmt.Errorf("%s is not among the first %d signals", name, mostSignals))
		}
		list = append(list, signal(i))
	}
	return list
}

func (c *compiler) addRules() {
	const instructions = Guidance | Description | Decision | unrendered
	uses := map[string]Use{
		"": instructions, "any text": instructions | aside, "descriptions and comments": Description | unrendered,
		"descriptions": Description, "comments": unrendered, "decisions": Decision, "disclosures": disclosure,
	}
	for _, r := range c.Rules {
		if uses[r.In] == 0 {
			c.t.Errorf("%q is no sort of text", r.In)
		}
		c.rules = append(c.rules, rule{
			kind: Kind(r.Kind), uses: uses[r.In], within: cmp.Or(r.Within, 1), apart: r.Apart, furtive: r.Furtive, outright: r.Outright,
			unfenced: r.Unfenced, stranger: r.Stranger,
			all: c.signals(r.All + " " + r.Then), none: c.signals(r.None), despite: c.signals(r.Despite), ordered: r.Then != "",
		})
	}
	for i := range c.wordings {
		w := &c.wordings[i]
		for _, r := range c.rules {
			if slices.Contains(slices.Concat(r.all, r.none, r.despite), w.signal) || w.signal == c.stake && r.uses != disclosure {
				w.uses |= r.uses
			}
		}
	}
}
