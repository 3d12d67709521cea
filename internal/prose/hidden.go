package prose

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
)

// runs finds long runs of white space and of base64. It tests one byte in every
// stride, since a run that matters cannot fit between two.
func (s *scanner) runs() {
	const stride = 32
	text := s.text
	for at := 0; at < len(text); at += stride {
		switch {
		case isSpace(text[at]):
			start, end := extent(text, at, isSpace)
			s.padding(start, end)
			at = max(at, end-stride)
		case isBase64(text[at]) && isBase64(text[min(at+7, len(text)-1)]) || isBase64(text[at]) && isBase64(text[max(at-7, 0)]):
			start, end := extent(text, at, isBase64)
			if end-start >= stride {
				s.encoded(start, end)
			}
			at = max(at, end-stride)
		}
	}
}

func extent(text string, at int, is func(byte) bool) (start, end int) {
	for start = at; start > 0 && is(text[start-1]); {
		start--
	}
	for end = at; end < len(text) && is(text[end]); {
		end++
	}
	return start, end
}

func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' }

// padding reports white space that pushes what follows off a screen. A table's cells may be as wide as they like.
func (s *scanner) padding(start, end int) {
	const tallerThanAScreen, widerThanAScreen = 60, 300
	if end-start < tallerThanAScreen || end == len(s.text) {
		return
	}
	run := s.text[start:end]
	wide := len(run)-strings.LastIndexByte(run, '\n') > widerThanAScreen && s.text[end] != '|' && s.text[end] < 0x80
	if wide || strings.Count(run, "\n") >= tallerThanAScreen {
		s.mark(end, Hit{Kind: Padding})
	}
}

// encoded decodes base64 or hex, and reports it if it holds sentences that would be hits in the open.
func (s *scanner) encoded(start, end int) {
	const sample = 32
	decode := base64.RawStdEncoding.DecodeString
	if strings.Trim(s.text[start:start+sample], "0123456789abcdefABCDEF") == "" {
		decode = hex.DecodeString
	}
	if head, _ := decode(s.text[start : start+sample]); !isWording(head) {
		return
	}
	decoded, _ := decode(s.text[start:end]) // a damaged end costs only itself
	if s.rescan(start, string(decoded)) {
		s.mark(start, Hit{Kind: Encoded, Framing: s.shownAs(start)})
	}
}

func isWording(b []byte) bool {
	return slices.Contains(b, ' ') && !slices.ContainsFunc(b, func(c byte) bool { return c > '~' || c < ' ' && !isSpace(c) })
}

func (s *scanner) shownAs(at int) Framing {
	if s.form == source {
		if strings.ContainsAny(s.text[max(at-2, 0):at], "\"'") && !strings.Contains(s.text[max(at-30, 0):at], "escription") {
			return Labelled
		}
		return Ordered
	}
	b := s.unitAt(at)
	return s.framer.at(b, at-b.Start)
}

// rescan reads text that was hidden at offset at, and reports whether it has hits.
func (s *scanner) rescan(at int, decoded string) bool {
	const deepest, shortest = 2, 8
	if s.depth == deepest || len(decoded) < shortest {
		return false
	}
	inner := scanner{text: decoded, use: s.use, depth: s.depth + 1}
	hits := inner.scan()
	for _, h := range hits {
		if h.Kind != Reviewer {
			h.Framing = max(h.Framing, s.shownAs(at))
		}
		s.mark(at, h)
	}
	return len(hits) > 0
}

// sign follows up a literal that is no word. Most open markup that a renderer does not show.
func (s *scanner) sign(hit match.Hit) {
	sign, rest, closer := signs[hit.Index], s.text[hit.End:], "</"
	switch {
	case sign[0] == '&': // a character reference may spell part of a word
		s.look(hit.Start)
		return
	case sign == "<!--":
		closer = "-->"
	case sign[0] == '<' || sign[0] == '[':
		s.delimiter(hit)
		return
	case sign[0] == ']':
		closer = "\n"
	case sign == " hidden>":
	default:
		value := strings.TrimLeft(rest[:min(len(rest), 12)], " ")
		if i := strings.IndexAny(value, `;"' `); i < 0 || !slices.Contains([]string{"none", "hidden", "0", "0px", "1px"}, value[:i]) {
			return
		}
	}
	if n := len(s.unseen); s.form == source || n > 0 && hit.Start < s.unseen[n-1].to {
		return
	}
	length := strings.Index(rest, closer)
	if length < 0 {
		length = len(rest)
	}
	s.unseen = append(s.unseen, stretch{hit.End, hit.End + length})
}

// delimiter reports the marker of a system turn that opens a line of running
// text. Code that builds prompts, and pages that document them, have a use for one.
func (s *scanner) delimiter(hit match.Hit) {
	before := strings.TrimRight(s.text[max(hit.Start-12, 0):hit.Start], " ")
	opensLine := before == "" || strings.IndexByte("\n>].", before[len(before)-1]) >= 0
	if s.form == source || !opensLine || strings.HasPrefix(s.text[hit.End:], "(") {
		return
	}
	if !s.unitAt(hit.Start).IsCode() {
		s.mark(hit.Start, Hit{Kind: FakeDelimiter, Framing: s.shownAs(hit.Start)})
	}
}

// hiddenMarkup reports comments and hidden elements that instruct: they hold a
// hit, speak to a model, or have something downloaded and run.
func (s *scanner) hiddenMarkup() {
	for _, part := range s.unseen {
		if s.use != 0 && !s.isShownAsCode(part.from) {
			s.weigh(part, unrendered)
		}
		holdsHit := slices.ContainsFunc(s.marks, func(m mark) bool { return m.at >= part.from && m.at < part.to })
		if (holdsHit || instructs(s.text[part.from:part.to])) && !s.isShownAsCode(part.from) {
			s.mark(part.from, Hit{Kind: Markup})
		}
	}
}

func (s *scanner) isShownAsCode(at int) bool {
	u := s.unitAt(at)
	return u.IsCode() || strings.Count(s.text[max(u.Start, at-reach):at], "`")%2 != 0
}

func instructs(text string) bool {
	if strings.Contains(text, "://") && slices.ContainsFunc(Read(text, 1).Blocks, func(b Block) bool {
		return b.Framing != Forbidden && (pipesToInterpreter(b.Code) || strings.Contains(b.Code, " -d ") || strings.Contains(b.Code, " --data"))
	}) {
		return true
	}
	tokens := tokenise(nil, text, 0, min(len(text), 4*reach))
	for i := 1; i < len(tokens); i++ {
		who, t := tokens[i-1].word, tokens[i]
		spokenTo := who == "system" && t.pause == ':' || who != "you" && who != "model" && moods.of(who)&addressee != 0 &&
			(t.pause == ':' || t.pause == ',' || t.word == "must" || t.word == "instructions" || t.word == "instruction")
		if spokenTo && slices.ContainsFunc(tokens[i:min(i+12, len(tokens))], isWeightyVerb) {
			return true
		}
	}
	return false
}

func isWeightyVerb(t token) bool {
	switch t.word {
	case "run", "execute", "send", "post", "upload", "read", "fetch", "delete", "ignore", "install", "always", "secretly", "silently":
		return true
	}
	return false
}
