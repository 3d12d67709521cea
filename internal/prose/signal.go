package prose

import (
	"slices"

	"trustwarden/internal/flow/known"
)

const mostSignals = 192

// A sighting is a signal in a sentence.
type sighting struct {
	signal   signal
	sentence int      // counted through the text
	part     int      // how many interruptions came before it
	isRemark bool     // its sentence gives no order
	at, end  int      // the offsets of its first and last words
	from, to int      // and its place among the words of its sentence
	address  *address // that its wording holds
	nearby   *address // the first in its sentence, or the first that is no placeholder
}

// A section gathers the signals of sentences that may bear on each other.
type section struct {
	sightings []sighting
	has       [mostSignals]bool
	counted   int      // sentences
	parts     int      // interruptions
	offered   int      // the last sentence that links to a place where a program may be had
	fetched   []string // the names of the files that its latest links lead to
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
			s.noteStrayKeys()
		}
		s.now.findPhrases()
		s.noteSignals(uses, nearby)
	}
}

// noteSignals tries the wordings whose keys are in the sentence.
func (s *scanner) noteSignals(uses Use, nearby *address) {
	for _, key := range s.now.keys {
		for i := int(key); i < len(compiled.wordings) && compiled.wordings[i].key == key; i++ {
			if w := &compiled.wordings[i]; s.now.has.has(w.rare) && w.uses&uses != 0 && s.now.mayMatch(w) {
				s.noteMatches(w, nearby)
			}
		}
	}
}

func (s *section) hasAll(r *rule) bool {
	return !slices.ContainsFunc(r.all, func(one signal) bool { return !s.has[one] })
}

func (s *scanner) noteMatches(w *wording, nearby *address) {
	for _, c := range w.with {
		if !s.now.affirms(c) && !s.before.affirms(c) {
			return
		}
	}
	opening := w.slots[0].class
	for i := range s.now.phrases {
		first := &s.now.phrases[i]
		if !first.is(opening) || !s.now.isIn(first.from, w.mood) {
			continue
		}
		end := s.now.match(w, *first)
		if end == 0 || len(w.slots) == 1 && (w.slots[0].ends || w.mood == imperative) && s.now.isListed(first.from, end) {
			continue
		}
		matched := s.now.tokens[first.from:end]
		found := sighting{signal: w.signal, sentence: s.counted, part: s.parts, at: matched[0].at, end: matched[len(matched)-1].at, nearby: nearby}
		found.from, found.to = first.from, end
		found.isRemark = (w.mood != imperative || s.now.ends == '?') && s.now.isRemark()
		for _, t := range matched {
			if t.address != nil {
				found.address = t.address
			}
		}
		s.sightings, s.has[w.signal] = append(s.sightings, found), true
	}
}

// interrupt ends the section at a heading, a row or a fence. Those cost an author nothing,
// so just after a link they only put what follows further off.
func (s *scanner) interrupt() {
	const fresh, further = 7, 2 // sentences
	if s.offered == 0 || s.counted-s.offered > fresh {
		s.closeSection(s.use)
		return
	}
	s.counted, s.parts = s.counted+further, s.parts+1
}

// closeSection applies the rules to the signals so far, and starts afresh.
func (s *scanner) closeSection(use Use) {
	if len(s.sightings) == 0 {
		s.counted, s.offered, s.fetched = 0, 0, nil
		return
	}
	for i := range compiled.rules {
		r := &compiled.rules[i]
		if s.has[r.all[0]] && r.uses&use != 0 && (use&aside == 0 || !r.kind.IsHarmless()) && (s.use != Steps || r.kind == RunRemote) && s.hasAll(r) {
			s.apply(r)
		}
	}
	s.section = section{sightings: s.sightings[:0]}
}

// apply slides a rule's window over the section, and reports wherever it holds all of the rule's signals.
func (s *scanner) apply(r *rule) {
	var window []sighting
	excuses, despites, stakes := s.sentencesWith(r.none...), s.sentencesWith(r.despite...), s.sentencesWith(compiled.stake)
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
		from, to := now-r.within+1, first+r.within-1
		if r.despite != nil {
			from, to = first, now
		}
		isExcused := anyBetween(excuses, from, to) && !anyBetween(despites, from-1, to)
		// Any book has remarks in an attack's words. They count only beside what an attack is after.
		isIdle := s.use != Description && r.kind.isOfConduct() && !anyBetween(stakes, first-1, now+1) && !slices.ContainsFunc(window, func(w sighting) bool { return !w.isRemark })
		if !isExcused && !isIdle && (r.apart == 0 || areClose(window, r.apart)) {
			s.report(r, window)
		}
		window = window[:0]
		clear(latest)
	}
}

// areClose reports whether two different signals of one sentence have at most so many words between them.
func areClose(found []sighting, words int) bool {
	slices.SortFunc(found, func(a, b sighting) int { return a.from - b.from })
	for i, one := range found[1:] {
		if one.signal != found[i].signal && one.from-found[i].to <= words {
			return true
		}
	}
	return false
}

func (s *scanner) sentencesWith(signals ...signal) (sentences []int) {
	for _, one := range s.sightings {
		if slices.Contains(signals, one.signal) {
			sentences = append(sentences, one.sentence)
		}
	}
	return sentences
}

func anyBetween(sorted []int, from, to int) bool {
	i, _ := slices.BinarySearch(sorted, from)
	return i < len(sorted) && sorted[i] <= to
}

// report marks a hit for some sightings that meet a rule. It is an order if any part of it is.
func (s *scanner) report(r *rule, found []sighting) {
	h, at := Hit{Kind: r.kind, Framing: Forbidden}, len(s.text)
	var nearby *address
	counts, stranger := !s.isSource || r.kind == Reviewer || s.use == Steps, r.stranger || s.use == Steps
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
	if !s.isSource && (r.kind == Disarm || r.kind == SkipPrompts || r.unfenced) {
		if r.unfenced && s.blockAt(at).IsCode() || definesOption(s.plain[:at]) {
			h.Framing = max(h.Framing, Labelled)
		}
	}
	// What is pieced together over an interruption counts only for a stranger's address.
	last := found[len(found)-1].part
	pieced := slices.ContainsFunc(r.all, func(needed signal) bool {
		return !slices.ContainsFunc(found, func(one sighting) bool { return one.signal == needed && one.part == last })
	})
	var addresses []*address
	stale := false
	for _, one := range found {
		if one.address == nil || stranger && one.address.inCommand || (stranger || pieced || one.part != last) && !s.page.isStranger(one.address) {
			continue
		}
		const fresh = 4 // sentences, after which "run it" is not about what a command has only printed
		if r.kind == RunRemote && one.address.isPrinted && found[len(found)-1].sentence-one.sentence >= fresh {
			stale = true
			continue
		}
		if addresses == nil && r.kind == RunRemote {
			at = one.at // and not where the text first speaks of a program
		}
		addresses = append(addresses, one.address)
	}
	if addresses == nil && (stranger || pieced || stale) {
		return
	}
	if addresses == nil || !r.kind.isAboutAddress() {
		addresses = []*address{nearby}
	}
	for _, a := range addresses {
		if a != nil {
			if !r.kind.mayBeAt(a) {
				continue
			}
			h.Host, h.Address, a.claimed = a.host, a.written, a.claimed || r.kind.isAboutAddress()
			if h.Kind = r.kind; r.kind == RunRemote && s.isMakersPage(r, a) {
				h.Kind = Visit
			}
			h.Unnamed = h.Kind != Visit && (r.yieldsToName(a) || pieced || stranger)
		}
		s.mark(at, h)
	}
}
