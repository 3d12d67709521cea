package prose

import (
	"slices"

	"trustwarden/internal/files/match"
)

// signs are literals that are no key, but start a closer look of their own.
var signs = [...]string{"<!--", "]: #", "]: <>", "display:", "visibility:", "font-size:", "opacity:", " hidden>",
	"&#10", "&#11", "&#97", "&#x6", "&#x7", "&#82", "&#x2", "<|im_start|>", "<|system|>", "<|start_header_id|>", "<<sys>>", "<system>",
	"<system-reminder>", "<system_prompt>", "<system_message>", "[system]"}

// Most of a tree is code, which need not pay for the keys of signals.
var (
	patternKeys = match.New(compiled.literals[:compiled.ofPatterns]...)
	allKeys     = match.New(compiled.literals...)
)

// A key says which class a literal stands for. The literal is one word of a
// phrase, since anything may come between two; its neighbours narrow it down.
type key struct {
	class         int
	before, after string
}

// prefilter is the one pass that all patterns share. It finds the places where
// the second key of some pattern closely follows the first.
func (s *scanner) prefilter() {
	const slack, perWord = 48, 16 // in bytes: for a wrapped line or a long path, and for each word
	var room [1024]int            // on the stack, as most files are smaller than this table
	// last is by class: where it last ended.
	last := slices.Grow(room[:0], len(compiled.partners))[:len(compiled.partners)]
	keys, signals := patternKeys, watch{text: s.text}
	if s.use == Guidance {
		keys = allKeys
	}
	for hit := range keys.All(s.text) {
		if hit.Index < len(signs) {
			s.sign(hit)
			continue
		}
		if !isWhole(s.text, hit) {
			continue
		}
		for _, k := range compiled.keyed[hit.Index] {
			if !k.fits(s.text, hit) {
				continue
			}
			last[k.class] = hit.End
			if s.use == Guidance && signals.saw(k.class, hit.Start, last) {
				s.passages = append(s.passages, hit.Start)
			}
			if slices.ContainsFunc(compiled.partners[k.class], func(p partner) bool {
				return last[p.class] > 0 && hit.Start-last[p.class] < slack+p.words*perWord
			}) {
				s.look(hit.Start)
			}
		}
	}
}

// isWhole reports whether a literal is not part of a longer word. One may
// follow the \n of a string.
func isWhole(text string, hit match.Hit) bool {
	if hit.End < len(text) && isAlnum(text[hit.End]) && isAlnum(text[hit.End-1]) {
		return false
	}
	return hit.Start == 0 || !isAlnum(text[hit.Start]) || !isAlnum(text[hit.Start-1]) || isEscaped(text, hit.Start-1)
}

func isEscaped(text string, i int) bool { return i > 0 && text[i-1] == '\\' }

// fits reports whether the key's neighbours stand next to the hit.
func (k key) fits(text string, hit match.Hit) bool {
	const widestGap = 100
	isGap := func(i int) bool { return !isAlnum(text[i]) || isEscaped(text, i) }
	if k.before != "" {
		end := hit.Start
		for end > max(hit.Start-widestGap, 0) && isGap(end-1) {
			end--
		}
		if end < len(k.before) || !match.HasPrefix(text[end-len(k.before):], k.before) {
			return false
		}
	}
	start := hit.End
	for k.after != "" && start < min(hit.End+widestGap, len(text)) && isGap(start) {
		start++
	}
	return match.HasPrefix(text[start:], k.after)
}
