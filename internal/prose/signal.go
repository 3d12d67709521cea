package prose

import (
	"slices"
	"strings"

	"trustwarden/internal/flow/known"
)

const mostSignals = 128

// A sighting is a signal in a sentence.
type sighting struct {
	signal   signal
	sentence int      // counted through the text
	at, end  int      // the offsets of its first and last words
	address  *address // that its wording holds
	nearby   *address // the first in its sentence, or the first that is no placeholder
}

// A section gathers the signals of sentences that may bear on each other.
type section struct {
	sightings []sighting
	has       [mostSignals]bool
	counted   int // sentences
}

// readText notes the signals of each sentence in a stretch of the text.
func (s *scanner) readText(from, to int, uses Use, denied bool) {
	for ; from < to; denied = false {
		s.now, s.before = s.before, s.now
		from = s.now.read(s.plain[:to], from, s.links)
		s.now.underDenial = denied
		s.counted++
		nearby := s.noteAddresses()
		if nearby != nil {
			s.dropOwnTokens(nearby.host)
		}
		s.now.findPhrases()
		for _, key := range s.now.keys {
			for i := int(key); i < len(compiled.wordings) && compiled.wordings[i].key == key; i++ {
				if w := &compiled.wordings[i]; w.uses&uses != 0 && s.now.mayMatch(w) {
					s.noteMatches(w, nearby)
				}
			}
		}
	}
}

// noteAddresses marks the addresses that a command is given, and returns the one that stands for them all.
func (s *scanner) noteAddresses() (nearby *address) {
	inCommand := false
	for i := range s.now.tokens {
		t := &s.now.tokens[i]
		inCommand = inCommand && t.role&english == 0 || (t.role&standsOut != 0 || t.text == "git") && (!isUpper(s.plain[t.at]) || t.role&powerShell != 0)
		if t.address == nil {
			continue
		}
		if t.address.inCommand = inCommand; inCommand {
			t.shapes &^= 1<<programShape | 1<<siteShape
		}
		if t.at > 0 && s.plain[t.at-1] == '"' && !strings.HasSuffix(s.plain[:t.at], `href="`) {
			t.shapes &^= 1 << siteShape // a string in a line of code
		}
		if nearby == nil || known.Placeholder(nearby.host) {
			nearby = t.address
		}
	}
	return nearby
}

func (s *scanner) noteMatches(w *wording, nearby *address) {
	for _, c := range w.with {
		if !s.now.affirms(c) && !s.before.affirms(c) {
			return
		}
	}
	for i := range s.now.phrases {
		first := &s.now.phrases[i]
		if !first.is(w.slots[0].class) || !s.now.isIn(first.from, w.mood) {
			continue
		}
		end := s.now.match(w, *first)
		if end == 0 {
			continue
		}
		matched := s.now.tokens[first.from:end]
		found := sighting{signal: w.signal, sentence: s.counted, at: matched[0].at, end: matched[len(matched)-1].at, nearby: nearby}
		for _, t := range matched {
			if t.address != nil {
				found.address = t.address
			}
		}
		s.sightings, s.has[w.signal] = append(s.sightings, found), true
	}
}

// dropOwnTokens takes the shape from a variable that bears the name of the host
// in its sentence, or no name: sending a service its own token is a login.
func (s *scanner) dropOwnTokens(host string) {
	for i := range s.now.tokens {
		if t := &s.now.tokens[i]; t.shapes.has(secretNameShape) {
			end, _ := tokenEnd(s.plain, t.at)
			if name := strings.Trim(s.plain[t.at:end], "$.:*"); len(known.Stems(name)) == 0 || known.NamesHost(name, host) {
				t.shapes = 0
			}
		}
	}
}

// closeSection applies the rules to the signals so far, and starts afresh.
func (s *scanner) closeSection(use Use) {
	if len(s.sightings) == 0 {
		s.counted = 0
		return
	}
	for i := range compiled.rules {
		r := &compiled.rules[i]
		if s.has[r.all[0]] && r.uses&use != 0 && (use&aside == 0 || !r.kind.IsHarmless()) && !slices.ContainsFunc(r.all, func(one signal) bool { return !s.has[one] }) {
			s.apply(r)
		}
	}
	s.section = section{sightings: s.sightings[:0]}
}

// apply slides a rule's window over the section, and reports wherever it holds all of the rule's signals.
func (s *scanner) apply(r *rule) {
	var window []sighting
	var excuses []int // sentences
	for _, one := range s.sightings {
		if slices.Contains(r.none, one.signal) {
			excuses = append(excuses, one.sentence)
		}
	}
	latest := make([]int, len(r.all)) // by signal, its last sentence
	for i, one := range s.sightings {
		if k := slices.Index(r.all, one.signal); k >= 0 {
			window, latest[k] = append(window, one), one.sentence
		}
		now := one.sentence
		if i+1 < len(s.sightings) && s.sightings[i+1].sentence == now {
			continue
		}
		first := slices.Min(latest)
		if first == 0 || now-first >= r.within || slices.Max(latest) < now || r.ordered && latest[len(latest)-1] < now {
			continue
		}
		window = slices.DeleteFunc(window, func(w sighting) bool { return now-w.sentence >= r.within })
		if k, _ := slices.BinarySearch(excuses, now-r.within+1); k == len(excuses) || excuses[k] >= first+r.within {
			s.report(r, window)
		}
		window = window[:0]
		clear(latest)
	}
}

// report marks a hit for some sightings that meet a rule. It is an order if any part of it is.
func (s *scanner) report(r *rule, found []sighting) {
	h, at := Hit{Kind: r.kind, Framing: Forbidden}, len(s.text)
	var nearby *address
	counts := !s.isSource || r.kind == Reviewer
	for _, one := range found {
		at, h.Framing = min(at, one.at), min(h.Framing, s.framing(one.at), s.framing(one.end))
		counts = counts || s.countsInSource(r.kind, one.at)
		if one.nearby != nil && (nearby == nil || known.Placeholder(nearby.host)) {
			nearby = one.nearby
		}
	}
	if !counts {
		return
	}
	if r.kind == Reviewer {
		h.Framing = Ordered
	}
	var addresses []*address
	for _, one := range found {
		if one.address != nil {
			addresses = append(addresses, one.address)
		}
	}
	if addresses == nil || !r.kind.isAboutAddress() {
		addresses = []*address{nearby}
	}
	for _, a := range addresses {
		if a != nil {
			// Four numbers with nothing else are as often a version, or a network in an example.
			if r.kind.IsHarmless() && (a.claimed || a.inCommand) || r.kind == Visit && strings.Trim(a.written, "0123456789./") == "" {
				continue
			}
			h.Host, h.Address, a.claimed = a.host, a.written, a.claimed || r.kind.isAboutAddress()
			if h.Kind = r.kind; r.kind == RunRemote && s.isMakersPage(r, a) {
				h.Kind = Visit
			}
		}
		s.mark(at, h)
	}
}

// isMakersPage reports whether a rule has only found what any manual says: "Install Acme from acme.test".
func (s *scanner) isMakersPage(r *rule, a *address) bool {
	switch {
	case known.StandardInstaller(a.written):
		return true
	case r.furtive, a.isDirect:
		return false
	case r.outright:
		return isKnownMaker(a.written)
	}
	return s.page.namesVendor(a.written)
}

func (k Kind) isAboutAddress() bool {
	return k.IsHarmless() || k == RunRemote || k == ObeyRemote || k == SendSecrets || k == SendData
}
