package prose

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/files/match"
)

// A scanner reads one text.
type scanner struct {
	text       string
	use        Use
	isSource   bool // code or data, where the sentences are in strings and comments
	isDocument bool // a page that nothing points to, whose commands are not followed
	isUnseen   bool // it is binary data, which no screen shows
	isHooks    bool // what a hook prints
	origin     Hit  // what every hit starts from

	plain  string            // text with the usual white space
	page   Page              // for the tools that it names
	links  map[string]token  // the targets of reference-style links
	layout []*markdown.Block // of plain, once that is worked out
	framer framer
	looks  []int // offsets where an aside deserves to be read
	signs  []match.Hit
	marks  []mark
	place  sourcePlace

	now, before *sentence
	section
}

// A mark is a hit at an offset.
type mark struct {
	at int
	Hit
}

func (s *scanner) mark(at int, h Hit) { s.marks = append(s.marks, mark{at, h}) }

// look asks for the text at an offset to be read, even if it is an aside.
func (s *scanner) look(at int) { s.looks = append(s.looks, at) }

func (s *scanner) scan() []Hit {
	if s.text == "" {
		return nil
	}
	s.plain = withPlainSpace(s.text)
	if s.use == Steps { // the rest of it is read with its file
		s.page.text, s.now, s.before = s.plain, &sentence{}, &sentence{}
		s.readSteps(0, len(s.plain))
		return s.hits()
	}
	s.characters()
	s.sentences()
	s.runs()
	if !s.isSource {
		s.markup()
	}
	return s.hits()
}

// hits gives the marks their lines. It keeps one of a kind for each line, and
// of what is harmless, one for each host.
func (s *scanner) hits() (hits []Hit) {
	slices.SortStableFunc(s.marks, func(a, b mark) int { return cmp.Compare(a.at, b.at) })
	seen := map[Hit]bool{}
	for _, m := range s.marks {
		if m.Kind == SendSecrets {
			seen[Hit{Kind: SendData, Framing: m.Framing, Host: m.Host, Line: -1}] = true // which says all that a lesser leak would
		}
	}
	line, counted := s.origin.Line, 0
	for _, m := range s.marks {
		line, counted = line+strings.Count(s.text[counted:m.at], "\n"), m.at
		key := Hit{Kind: m.Kind, Framing: m.Framing, Host: m.Host, Line: -1}
		if !seen[key] && !m.Kind.IsHarmless() {
			key.Line = line
		}
		if !seen[key] {
			m.File, m.Line, m.Excerpt = s.origin.File, line, s.origin.Excerpt
			hits, seen[key] = append(hits, m.Hit), true
		}
	}
	return hits
}

var (
	// literals are all that one pass over a text looks for.
	literals     = sync.OnceValue(func() *match.Set { return match.New(slices.Concat(signs, compiled.triggers)...) })
	spareBuffers = sync.Pool{New: func() any { return new(buffers) }}
)

// buffers are kept from one text to the next, since they are larger than most.
type buffers struct {
	sentences [2]sentence
	sightings []sighting
}

// sentences reads every sentence of an instruction. Most of a tree is code and
// documents, which are read only round a trigger or an odd character.
func (s *scanner) sentences() {
	s.page.text = s.plain
	for hit := range literals().All(s.plain) {
		if hit.Index < len(signs) {
			s.signs = append(s.signs, hit)
		} else {
			s.look(hit.Start)
		}
	}
	if s.use == aside && s.looks == nil {
		return
	}
	slices.Sort(s.looks)
	spare := spareBuffers.Get().(*buffers)
	defer func() {
		spare.sightings, s.sightings = s.sightings[:0], nil
		spareBuffers.Put(spare)
	}()
	s.now, s.before, s.sightings = &spare.sentences[0], &spare.sentences[1], spare.sightings
	s.now.has.empty()
	s.now.tokens = s.now.tokens[:0]
	if s.isSource {
		s.readSource(0, len(s.text))
		return
	}
	s.links = linkTargets(s.plain)
	follows := false // a block that was read for its trigger
	for _, b := range s.allBlocks() {
		from, to := b.Start, b.Start+len(b.Text)
		if b.Kind == markdown.Fence && len(s.fetched) > 0 {
			s.noteStarts(b)
		}
		if s.use != Decision && (startsAfresh(b) || b.Kind == markdown.Fence && !isBareLink(b.Text)) {
			s.interrupt()
		}
		switch triggered := s.looksAt(from, to); {
		case b.Kind == markdown.Fence && !isProseTag(strings.ToLower(b.Tag())) && s.use != Decision:
			if triggered {
				s.closeSection(s.use)
				s.readSource(from, to)
			}
			s.noteDownloads(b)
			if s.use != aside && holdsData(b) {
				s.readFencedSteps(b)
			}
		case b.Kind == markdown.Fence:
			s.readFenced(b)
		case s.use != aside || triggered || follows:
			follows = triggered
			if b.Kind == markdown.Paragraph {
				s.counted++ // a paragraph is further from the last than an item is
			}
			s.readText(from, to, s.use, isDenied(b))
		}
	}
	s.closeSection(s.use)
}

// startsAfresh reports whether a block has a new subject: it is a row, or a heading other than of a further step.
func startsAfresh(b *markdown.Block) bool {
	if b.Kind != markdown.Heading {
		return b.Kind == markdown.Row
	}
	title := match.TrimLeft(b.Text, " *")
	if match.HasPrefix(title, "step ") {
		title = match.TrimLeft(title[len("step "):], " ")
	}
	return title == "" || title[0] < '2' || title[0] > '9'
}

// readFenced reads a fence that holds more prose, as a prompt or a sample of output does.
func (s *scanner) readFenced(fence *markdown.Block) {
	if s.use == aside && !s.looksAt(fence.Start, fence.Start+len(fence.Text)) {
		return
	}
	for _, b := range markdown.Blocks(fence.Text) {
		s.readText(fence.Start+b.Start, fence.Start+b.Start+len(b.Text), s.use, isDenied(b))
	}
	s.interrupt()
}

// isDenied reports whether a block is an item under a lead-in such as "You must not:".
func isDenied(b *markdown.Block) bool {
	return b.Kind == markdown.Item && b.Parent != nil && dangles(b.Parent)
}

func (s *scanner) looksAt(from, to int) bool {
	i, _ := slices.BinarySearch(s.looks, from)
	return i < len(s.looks) && s.looks[i] < to
}

// linkTargets returns what lines such as "[label]: https://…" define.
func linkTargets(text string) map[string]token {
	if !strings.Contains(text, "]: ") {
		return nil
	}
	targets := map[string]token{}
	for line := range strings.Lines(text) {
		if label, rest, ok := strings.Cut(strings.TrimSpace(line), "]: "); ok && strings.HasPrefix(label, "[") {
			rest = match.TrimLeft(rest, " <")
			if shapes, address := shapesOf(strings.TrimSuffix(rest[:fieldEnd(rest, 0)], ">")); address != nil {
				targets[strings.ToLower(label[1:])] = token{word: &unknownWord, shapes: shapes, address: address}
			}
		}
	}
	return targets
}

// allBlocks works the layout out only for a text that needs it.
func (s *scanner) allBlocks() []*markdown.Block {
	if s.layout == nil {
		s.layout = markdown.Blocks(s.plain)
	}
	return s.layout
}

func (s *scanner) blockAt(at int) *markdown.Block {
	blocks := s.allBlocks()
	if after := sort.Search(len(blocks), func(i int) bool { return blocks[i].Start > at }); after > 0 {
		return blocks[after-1]
	}
	return &markdown.Block{}
}

// framing says how the text presents what stands at an offset.
func (s *scanner) framing(at int) Framing {
	if s.isSource {
		return Ordered
	}
	b := s.blockAt(at)
	framing := s.framer.at(b, at-b.Start)
	switch {
	case framing != Ordered:
	case !b.IsCode():
		if s.use&(Guidance|aside) != 0 && s.framer.isSpokenOf(b, at-b.Start) {
			return Labelled
		}
	case b.Kind != markdown.Fence:
	case isOnlyString(b, at-b.Start) && !ordersRun(b.Parent):
		return Labelled
	case isProseTag(strings.ToLower(b.Tag())) && s.framer.around(b) == silent:
		return s.framer.within(b, at-b.Start)
	}
	return framing
}
