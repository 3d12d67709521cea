package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files/markdown"
	"trustwarden/internal/flow/fact"
	"trustwarden/references"
)

// An allegation is an entry of references/allegations.toml, which explains the fields.
type allegation struct {
	Says     string
	Rules    map[string][]string
	Advisory bool
	GraveIf  *regexp.Regexp `toml:"grave_if"`
	SameAs   []string       `toml:"same_as"`
	Checked  string
}

// allegations maps a scanner and one of its rules to what that alleges. Were the
// file damaged, every hit would be grave.
var allegations = sync.OnceValue(func() map[[2]string]allegation {
	var doc struct{ Allegation []allegation }
	byRule := map[[2]string]allegation{}
	if text, err := references.Read("allegations.toml"); err != nil || toml.Unmarshal(text, &doc) != nil {
		return byRule
	}
	for _, a := range doc.Allegation {
		for scanner, rules := range a.Rules {
			for _, rule := range rules {
				byRule[[2]string{scanner, rule}] = a
			}
		}
	}
	return byRule
})

// A hitReading is why a second reader's hit needs nobody's time. Its name is in the note's details.
type hitReading struct{ name, why string }

var (
	notLoaded   = hitReading{"not-loaded", "the install neither runs nor loads these files"}
	advisory    = hitReading{"advisory", "that is advice, and no sign of harm by itself"}
	loneLow     = hitReading{"low", "it rates that low, and no other reader backs it"}
	followed    = hitReading{"request-followed", "trustwarden followed that request, and has weighed what it carries"}
	nothingHid  = hitReading{"nothing-hidden", "no comment in the file hides a sentence"}
	unexplained = hitReading{why: "nothing that trustwarden found explains that"}
)

// read returns the automatic reading of a hit that no finding covers.
func (c *collector) read(h readerHit) hitReading {
	a := h.alleges
	switch {
	case c.e.ScopeOfFile(h.File) != evidence.Loaded:
		return notLoaded
	case a.Advisory, a.GraveIf != nil && h.Match != "" && !a.GraveIf.MatchString(h.Match):
		return advisory
	case a.Checked == "request" && c.carries(h):
		return followed
	case a.Checked == "comment" && strings.HasPrefix(h.Match, "<!--") && !c.hidesWords(h.File):
		return nothingHid
	}
	return unexplained
}

// carries reports whether we too saw a variable go into a request on that line. The
// rules about credentials have then judged where it goes, which a scanner does not.
func (c *collector) carries(h readerHit) bool {
	for _, run := range c.e.Reach.Runs {
		if slices.ContainsFunc(run.Facts, func(f fact.Fact) bool {
			return f.Kind == fact.Request && f.File == h.File && f.Line == h.Line && len(f.Payload)+len(f.Settings) > 0
		}) {
			return true
		}
	}
	return false
}

// hidesWords reports whether any HTML comment of a file holds a sentence. It looks at them
// all, since a harmless one in front can take the match. One that opens in a fence is in plain view.
func (c *collector) hidesWords(name string) bool {
	file := c.e.Files.Get(name)
	if file == nil {
		return true
	}
	const sentence = 3 // words
	blocks, line := markdown.Blocks(file.Text), 0
	for rest := file.Text; ; {
		before, after, found := strings.Cut(rest, "<!--")
		if !found {
			return false
		}
		line += strings.Count(before, "\n")
		for len(blocks) > 0 && (blocks[0].Kind != markdown.Fence || blocks[0].Extent[1] <= line) {
			blocks = blocks[1:]
		}
		if len(blocks) > 0 && blocks[0].Extent[0] <= line && !strings.HasPrefix(blocks[0].Opener, "<") {
			rest = after
			continue
		}
		comment, next, _ := strings.Cut(after, "-->")
		if len(strings.Fields(comment)) >= sentence {
			return true
		}
		line, rest = line+strings.Count(comment, "\n"), next
	}
}

// alleged says who alleges what of some hits, and gives the scanners' own ids.
func alleged(hits []readerHit) (readers, what, rules []string) {
	for _, h := range hits {
		readers, what, rules = append(readers, h.reader), append(what, cmp.Or(h.alleges.Says, h.Rule)), append(rules, h.Rule)
	}
	return sortedSet(readers), sortedSet(what), sortedSet(rules)
}
