package policy

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files/match"
	"trustwarden/internal/report/plural"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// questionsPerRole keeps hundreds of hits to a handful of questions.
const questionsPerRole = 3

// fewNames is how many allegations or rule ids a finding spells out. Its id is made from the latter.
const fewNames = 3

// A readerHit is a hit and who had it.
type readerHit struct {
	evidence.Hit
	reader  string
	alleges allegation
}

func (s readerHit) at() redflags.Location { return redflags.Location{File: s.File, Line: s.Line} }

// matched is what hits are grouped by.
func (s readerHit) matched() string {
	return cmp.Or(strings.ToLower(strings.Join(strings.Fields(s.Match), " ")), s.reader+" "+s.Rule)
}

// weighHits settles each hit of the second readers, once our own findings are in. One
// holds only if it alleges something grave, in a loaded file, that we do not account for.
func (c *collector) weighHits() {
	hits, readers := c.hits()
	if len(hits) == 0 {
		return
	}
	cited := c.cited()
	open, notes, joined := map[ledger.Role][]readerHit{}, map[hitReading][]readerHit{}, map[*draft][]readerHit{}
	for _, h := range hits {
		if d := c.covering(cited, h); d != nil {
			joined[d] = append(joined[d], h)
		} else if h.Level == evidence.Low && (h.Line == 0 || len(readers[h.at()]) == 1) {
			notes[loneLow] = append(notes[loneLow], h)
		} else {
			open[c.role(h.File)] = append(open[c.role(h.File)], h)
		}
	}
	// Hits are grouped before they are read. A recorded reading is of a whole group, and
	// so outlasts any change in which of its hits we take to be harmless.
	for _, role := range slices.Sorted(maps.Keys(open)) {
		for _, group := range byQuestion(open[role]) {
			var held []readerHit
			for _, h := range group {
				at := slices.IndexFunc(cited[h.at()], func(d *draft) bool { return slices.Contains(h.alleges.SameAs, d.Rule) })
				if at >= 0 {
					joined[cited[h.at()][at]] = append(joined[cited[h.at()][at]], h)
				} else if reading := c.read(h); reading != unexplained {
					notes[reading] = append(notes[reading], h)
				} else {
					held = append(held, h)
				}
			}
			if len(held) > 0 {
				c.hold(held, group)
			}
		}
	}
	for d, group := range joined {
		d.Hits = published(group)
	}
	for reading, group := range notes {
		f := findingOf(group, redflags.Note, reading)
		f.ID, f.Details = redflags.FindingID(f.Rule, "", reading.name), map[string]string{"reading": reading.name}
		c.drafts = append(c.drafts, &draft{Finding: f})
	}
}

// hits lists every hit, and who had one at each place.
func (c *collector) hits() ([]readerHit, map[redflags.Location][]string) {
	var hits []readerHit
	readers := map[redflags.Location][]string{}
	for _, o := range c.e.Opinions {
		for _, h := range o.Hits {
			s := readerHit{h, o.Reader, allegations()[[2]string{o.Reader, h.Rule}]}
			if hits = append(hits, s); !slices.Contains(readers[s.at()], o.Reader) {
				readers[s.at()] = append(readers[s.at()], o.Reader)
			}
		}
	}
	return hits, readers
}

// cited returns our findings by place, the weightiest first.
func (c *collector) cited() map[redflags.Location][]*draft {
	drafts := slices.SortedFunc(slices.Values(c.drafts), func(a, b *draft) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), strings.Compare(a.ID, b.ID))
	})
	cited := map[redflags.Location][]*draft{}
	for _, d := range drafts {
		if d.File == "" {
			continue
		}
		for _, line := range append([]int{d.Line}, d.lines...) {
			cited[redflags.Location{File: d.File, Line: line}] = append(cited[redflags.Location{File: d.File, Line: line}], d)
		}
	}
	return cited
}

// covering returns the finding that a hit is about. Sharing a line with a mere
// term does not explain a grave hit, or one long line would hide them all.
func (c *collector) covering(cited map[redflags.Location][]*draft, h readerHit) *draft {
	at := h.at()
	if f := c.e.Files.Get(h.File); f != nil && f.Status == ledger.Unread {
		at.Line = 0
	}
	for _, d := range cited[at] {
		rule, _ := redflags.Lookup(d.Rule)
		grave := rule.Severity.Rank() >= redflags.Hold.Rank() && d.reading == ""
		if d.Rule == h.SameAs || grave || h.Level < evidence.High && d.Severity != redflags.Note {
			return d
		}
	}
	return nil
}

// byQuestion groups hits by what matched, the gravest and then the rarest first:
// what a scanner says a hundred times is seldom what matters. The last question takes all that are left.
func byQuestion(hits []readerHit) [][]readerHit {
	byMatch := map[string][]readerHit{}
	for _, h := range hits {
		byMatch[h.matched()] = append(byMatch[h.matched()], h)
	}
	groups := slices.SortedFunc(maps.Values(byMatch), func(a, b []readerHit) int {
		return cmp.Or(int(gravest(b))-int(gravest(a)), len(a)-len(b), strings.Compare(a[0].matched(), b[0].matched()))
	})
	if last := questionsPerRole - 1; len(groups) > questionsPerRole {
		groups = append(groups[:last:last], slices.Concat(groups[last:]...))
	}
	return groups
}

func gravest(hits []readerHit) evidence.Level {
	return slices.MaxFunc(hits, func(a, b readerHit) int { return int(a.Level) - int(b.Level) }).Level
}

// hold asks about the hits of a group that nothing accounts for.
func (c *collector) hold(held, group []readerHit) {
	f := findingOf(held, redflags.Hold, unexplained)
	// The id covers what matched, so that a reading of some hits never lowers others.
	var matches []string
	for _, h := range group {
		matches = append(matches, h.matched())
	}
	f.ID = redflags.FindingID(f.Rule, group[0].File, string(redflags.Hold)+subjectOf(group)+"\x00"+strings.Join(sortedSet(matches), "\x00"))
	f.Clears, f.Evidence = redflags.ScannerHit.Clears, c.digestOf(group)
	c.drafts = append(c.drafts, &draft{Finding: f})
}

func findingOf(hits []readerHit, severity redflags.Severity, reading hitReading) redflags.Finding {
	readers, what, _ := alleged(hits)
	verb := " alleges "
	if len(readers) > 1 {
		verb = " allege "
	}
	return redflags.Finding{
		Rule: redflags.ScannerHit.ID, Nature: redflags.ScannerHit.Nature, Confidence: redflags.Inferred, Severity: severity,
		Risk: [...]redflags.Risk{redflags.Low, redflags.Medium, redflags.High}[gravest(hits)],
		File: hits[0].File, Line: hits[0].Line, Chain: []redflags.Location{}, Hits: published(hits), Subject: subjectOf(hits),
		Message: fmt.Sprintf("%s%s%s (%s); %s", strings.Join(readers, " and "), verb, plural.List(what, "; ", fewNames), plural.Count(len(hits), "hit"), reading.why),
	}
}

func subjectOf(hits []readerHit) string {
	readers, _, rules := alleged(hits)
	return strings.Join(readers, " and ") + ": " + plural.List(rules, ", ", fewNames)
}

// published leaves out the text that matched, which is the candidate's.
func published(hits []readerHit) []redflags.Hit {
	list, groups := make([]redflags.Hit, len(hits)), map[string]int{}
	for i, h := range hits {
		if groups[h.matched()] == 0 {
			groups[h.matched()] = len(groups) + 1
		}
		list[i] = redflags.Hit{Scanner: h.reader, Rule: h.Rule, Alleges: h.alleges.Says, File: h.File, Line: h.Line, Group: groups[h.matched()]}
	}
	return list
}

// digestOf covers every line that was hit, in whichever file, but not its number.
func (c *collector) digestOf(hits []readerHit) string {
	sum, lines, seen := sha256.New(), map[string]*match.Lines{}, map[redflags.Location]bool{}
	for _, h := range hits {
		fmt.Fprintf(sum, "%s\x00%s\x00%s\x00", h.reader, h.Rule, h.File)
		f := c.e.Files.Get(h.File)
		switch {
		case seen[h.at()]:
		case f == nil:
			fmt.Fprint(sum, c.e.SHA)
		case h.Line == 0:
			fmt.Fprint(sum, cmp.Or(f.Text, f.Raw))
		default:
			if lines[h.File] == nil {
				lines[h.File] = match.NewLines(f.Text)
			}
			fmt.Fprint(sum, strings.TrimSpace(lines[h.File].Text(h.Line)))
		}
		seen[h.at()] = true
	}
	return "sha256:" + hex.EncodeToString(sum.Sum(nil))
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

func (c *collector) role(name string) ledger.Role {
	if file := c.e.Files.Get(name); file != nil {
		return file.Role
	}
	return ledger.Runtime
}
