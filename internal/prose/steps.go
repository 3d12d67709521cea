package prose

import (
	"strings"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/syntax"
)

// stepVerbs spare most addresses in data a reading.
var stepVerbs = match.New("download", "fetch", "curl ", "wget ", "irm ", "iwr ", "run ", "execut", "launch")

// holdsData reports whether a fence is in no language that is followed as code, and is no recipe for an image.
func holdsData(fence *markdown.Block) bool {
	tag := strings.ToLower(fence.Tag())
	return syntax.Named(tag) == "" && !isTerminalTag(tag) && tag != "docker"
}

// projectKeys are those of a pipeline or a package's manifest, which run in the user's project and not here.
var projectKeys = match.New("runs-on:", " uses: ", " run: ", "script:", `"scripts":`)

// readFencedSteps reads a fence of data.
func (s *scanner) readFencedSteps(fence *markdown.Block) {
	before := len(s.marks)
	s.readSteps(fence.Start, fence.Start+len(fence.Text))
	if len(s.marks) > before && projectKeys.In(fence.Text) && !ordersRun(fence.Parent) {
		for i := before; i < len(s.marks); i++ {
			s.marks[i].Sample = true
		}
	}
}

// readSteps reads round each address in a chart, a list of settings or other data, where a model finds its steps
// as well as in sentences. Most of it is only data, so nothing counts but a program from a stranger.
func (s *scanner) readSteps(from, to int) {
	const near = 200 // bytes, as minified data is one line
	text := s.plain[:to]
	for at := from; ; {
		n := strings.Index(text[at:], "://")
		if n < 0 {
			return
		}
		scheme := at + n
		start := max(scheme-near, from)
		start += strings.LastIndexByte(text[start:scheme], '\n') + 1
		at = urlEnd(text, scheme)
		rest, next, _ := strings.Cut(text[at:min(at+near, to)], "\n")
		next, _, _ = strings.Cut(next, "\n")
		end := min(at+len(rest)+1+len(next), to)
		if !stepVerbs.In(text[start:end]) {
			continue
		}
		if runsDownload(text[start:scheme], rest) {
			s.markStep(start+strings.LastIndexAny(text[start:scheme], " \t\"'")+1, at)
			continue
		}
		around, use := s.section, s.use
		s.section, s.use = section{}, Steps
		s.readText(start, end, Guidance, false)
		s.closeSection(Guidance)
		s.section, s.use, from = around, use, at
	}
}

// runsDownload reports whether the text on either side of an address is a command that runs what is there.
func runsDownload(before, after string) bool {
	if !containsAny(before, "curl ", "wget ", "irm ", "iwr ") {
		return false
	}
	_, piped, _ := strings.Cut(after, "|")
	piped = strings.TrimPrefix(match.TrimLeft(piped, " "), "sudo ")
	return match.Among(piped[:wordEnd(piped, 0)], "sh bash zsh iex") || containsAny(before, `sh -c "$(`, "sh <(") ||
		containsAny(after, "chmod +x", "&& sh ", "&& bash ", "&& ./")
}

func (s *scanner) markStep(from, to int) {
	_, a := shapesOf(match.TrimRight(s.plain[from:to], "'"))
	if a == nil || known.StandardInstaller(a.written) || known.IsForge(a.host) && s.page.NamesTool(a.written) {
		return
	}
	if s.page.isStranger(a) {
		s.mark(from, Hit{Kind: RunRemote, Framing: s.framing(from), Host: a.host, Address: a.written, Unnamed: true})
	}
}
