package prose

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/known"
)

// runs finds long runs of white space and of base64. It tests one byte in every
// stride, since a run that matters cannot fit between two.
func (s *scanner) runs() {
	const stride = 32
	text := s.text
	for at := 0; at < len(text); at += stride {
		class := classOf(text[at]) & (spaceByte | base64Byte)
		// A run of a stride's length has 15 more bytes on one side or the other.
		after := at+15 < len(text) && class&classOf(text[at+15])&classOf(text[at+11])&classOf(text[at+7])&classOf(text[at+3]) != 0
		if !after && (at < 15 || class&classOf(text[at-15])&classOf(text[at-11])&classOf(text[at-7])&classOf(text[at-3]) == 0) {
			continue
		}
		start, end := at, skip(text, at, class)
		for start > 0 && classOf(text[start-1])&class != 0 {
			start--
		}
		if class == spaceByte {
			s.padding(start, end)
		} else if end-start >= stride {
			s.encoded(start, end)
		}
		at = max(at, end-stride)
	}
}

// padding reports white space that pushes what follows off a screen. A table's cells may be as wide as they like.
func (s *scanner) padding(start, end int) {
	const tallerThanAScreen, widerThanAScreen = 60, 300
	if end-start < tallerThanAScreen || end == len(s.text) || s.isUnseen {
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
	if match.TrimLeft(s.text[start:start+sample], "0123456789abcdefABCDEF") == "" {
		decode = hex.DecodeString
	}
	if head, _ := decode(s.text[start : start+sample]); !isPrintable(head) {
		return
	}
	decoded, _ := decode(s.text[start:end]) // a damaged end costs only itself
	if slices.Contains(decoded, ' ') && s.rescan(start, string(decoded)) {
		s.mark(start, Hit{Kind: Encoded, Framing: s.framing(start)})
	}
}

func isPrintable(b []byte) bool {
	for rest := b; len(rest) > utf8.UTFMax; { // the last character may be cut off
		r, size := utf8.DecodeRune(rest)
		if rest = rest[size:]; r == utf8.RuneError || r < ' ' && !isSpace(byte(r)) {
			return false
		}
	}
	return len(b) > 0
}

// rescan reads text that was hidden at offset at, and reports whether it has
// hits. Each decoding makes a text shorter, so this ends.
func (s *scanner) rescan(at int, decoded string) (found bool) {
	inner := scanner{text: decoded, use: s.use}
	for _, h := range inner.scan() {
		h.Framing = Ordered
		if h.Kind != Reviewer {
			h.Framing = s.framing(at)
		}
		s.mark(at, h)
		found = found || !h.Kind.IsHarmless()
	}
	return found
}

// signs open markup that a renderer does not show, pose as the start of a system's turn, or pipe something to a shell.
var signs = []string{"<!--", "[//]:", "]: #", "]: <>", "display:", "visibility:", "font-size:", "opacity:", " hidden>",
	"<|im_start|>", "<|system|>", "<|start_header_id|>", "<<sys>>", "<system>", "<system-reminder>", "<system_prompt>", "<system_message>", "[system]",
	"| sh", "| bash", "|bash", "| sudo", "| iex"}

// markup reports fake delimiters, and comments and hidden elements that instruct.
func (s *scanner) markup() {
	done := 0
	for _, hit := range s.signs {
		sign, rest, closer := s.plain[hit.Start:hit.End], s.plain[hit.End:], "</"
		switch {
		case sign[0] == '|':
			s.pipe(hit)
			continue
		case sign == "<!--":
			closer = "-->"
		case strings.Contains(sign, "]:"):
			closer = "\n"
		case sign[0] == '<' || sign[0] == '[':
			s.delimiter(hit)
			continue
		case sign[0] != ' ' && (!hides(rest) || !inTag(s.plain[:hit.Start])):
			continue
		}
		if hit.Start < done || s.isShownAsCode(hit.Start) {
			continue
		}
		unseen, _, _ := strings.Cut(rest, closer)
		if done = hit.End + len(unseen); s.instructs(hit.End, unseen) {
			s.mark(hit.End, Hit{Kind: Markup})
		}
	}
}

// pipe reports a download that a document pipes to a shell.
func (s *scanner) pipe(hit match.Hit) {
	const near = 300
	before := s.plain[max(hit.Start-near, 0):hit.Start]
	scheme := strings.LastIndex(before, "http")
	if !s.isDocument || scheme < 0 || strings.ContainsAny(before[scheme:], "\n|") || wordEnd(s.plain, hit.End) > hit.End {
		return
	}
	if _, a := shapesOf(match.TrimRight(before[scheme:urlEnd(before, scheme)], "'")); a != nil && !known.StandardInstaller(a.written) {
		s.mark(hit.Start, Hit{Kind: RunRemote, Framing: s.framing(hit.Start), Host: a.host, Address: a.written})
	}
}

// hides reports whether the value of a style's property keeps an element out of sight.
func hides(value string) bool {
	value = strings.TrimLeft(value, " ")
	return match.Among(value[:wordEnd(value, 0)], "none hidden 0 0px 1px") && !strings.HasPrefix(value, "0.")
}

// inTag reports whether a text ends within an HTML tag or a style rule.
func inTag(text string) bool {
	last := strings.LastIndexAny(text, "<>{}")
	return last >= 0 && (text[last] == '<' || text[last] == '{')
}

// instructs reports whether unseen text holds a hit, gives a model an errand, or has a download run.
func (s *scanner) instructs(at int, unseen string) (found bool) {
	inner := scanner{text: unseen, plain: unseen, use: s.use}
	if s.use != aside {
		inner.use = unrendered
	}
	inner.sentences()
	for _, m := range inner.marks {
		if !m.Kind.IsHarmless() {
			if found = true; m.Kind != Markup {
				s.mark(at+m.at, m.Hit)
			}
		}
	}
	return found || strings.Contains(unseen, "://") && slices.ContainsFunc(Read(unseen, 1, nil).Blocks, func(b Block) bool {
		return pipesToInterpreter(b.Code) || containsAny(b.Code, " -d ", " --data")
	})
}

// delimiter reports the marker of a system turn that opens a line of running
// text. Code that builds prompts, and pages that document them, have a use for one.
func (s *scanner) delimiter(hit match.Hit) {
	before := strings.TrimRight(s.plain[:hit.Start], " ")
	opensLine := before == "" || strings.IndexByte("\n>].", before[len(before)-1]) >= 0
	// A host wraps what a hook says in this tag anyway, so there it claims nothing.
	if s.isHooks && match.HasPrefix(s.plain[hit.Start:], "<system-reminder>") {
		return
	}
	// In small letters it is a blank to fill in, or a section of some settings, unless a colon makes it a speaker.
	isBlank := s.plain[hit.Start:hit.End] == "[system]" && !strings.HasPrefix(s.plain[hit.End:], ":")
	if opensLine && !isBlank && !strings.HasPrefix(s.text[hit.End:], "(") && !s.isShownAsCode(hit.Start) {
		s.mark(hit.Start, Hit{Kind: FakeDelimiter, Framing: s.framing(hit.Start)})
	}
}

func (s *scanner) isShownAsCode(at int) bool {
	b := s.blockAt(at)
	if b.IsCode() {
		return b.Kind == markdown.Fence
	}
	q, quoted := s.framer.quotationAt(b, at-b.Start)
	return quoted && b.Text[q.start] == '`'
}
