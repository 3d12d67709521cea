package prose

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/files/match"
)

// A page's command may be run as it is written, or as a reader would type it: without what an editor or
// a converter put in. Either reading can hide what the other shows, as a curly quote does, so both are kept.

// addBoth records a block, and then meant as its reader would type it, if that differs.
func (r *reader) addBoth(b Block, meant string) {
	r.Blocks = append(r.Blocks, b)
	if !isTyped(b.Lang) {
		return
	}
	if meant = retyped(meant); meant != b.Code {
		b.Code, b.Variant = meant, true
		r.Blocks = append(r.Blocks, b)
	}
}

// typography finds a dash before an option's name, a pair of curly quotes, AsciiDoc's callout, and the strings to pass over.
var typography = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m) [–−—][A-Za-z]|“[^“”\n]*”|‘[^‘’\n]*’| <\d+>$|'[^'\n]*'|"[^"\n]*"`)
})

func retyped(code string) string {
	code = strings.ReplaceAll(code, ` \| `, " | ") // as a table's cell has it
	if nextWide(code, 0) < len(code) || strings.Contains(code, "\f") {
		code = strings.Map(func(r rune) rune {
			if r == '\f' || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) {
				return -1
			}
			return r
		}, code)
	}
	if !containsAny(code, "–", "−", "—", "“", "‘", " <1>") { // callouts count from 1
		return code
	}
	return typography().ReplaceAllStringFunc(code, func(found string) string {
		switch {
		case strings.HasPrefix(found, " <"):
			return ""
		case found[0] == '"' || found[0] == '\'':
			return found
		}
		return plainMarks.Replace(found)
	})
}

var plainMarks = strings.NewReplacer("–", "-", "−", "-", "—", "--", "“", `"`, "”", `"`, "‘", "'", "’", "'")

// inlineMarkup finds an autolink, a link and an escape. One group of each is what is displayed.
var inlineMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(\w+://[^\s<>]*)>|\[[^\[\]\s]*\]\((\w+://[^\s\[)]*)\)|\\([[:punct:]])`)
})

// displayed returns a command that is written bare in a sentence as Markdown shows it.
func displayed(code string) string {
	if !strings.ContainsAny(code, `<[\&`) {
		return code
	}
	return markdown.WithoutEntities(inlineMarkup().ReplaceAllString(lineBreak().Split(code, 2)[0], "$1$2$3"))
}

var lineBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<br ?/?>[ \r]*\n?`) })

// withBreaks returns HTML with a line end for each <br>.
func withBreaks(html string) string {
	if !containsAny(html, "<br", "<BR") {
		return html
	}
	return lineBreak().ReplaceAllString(html, "\n")
}

// withoutSentence drops the words by which a sentence goes on after a bare command: "… | sh promptly", "… sh setup first".
func withoutSentence(code string) string {
	if pipe := strings.LastIndexByte(code, '|'); pipesToInterpreter(code) {
		name := skip(code, pipe+1, spaceByte)
		if end := fieldEnd(code, name); code[name:end] != "sudo" && skip(code, end, plainByte) == len(code) {
			return code[:end]
		}
	}
	if last := strings.LastIndexByte(code, ' '); last > 0 && roleOf(code[last+1:])&english != 0 {
		return code[:last]
	}
	return code
}

// wrappedEnd returns where a bare command that stops at an offset may end, if an editor has wrapped it.
func wrappedEnd(text string, at int) int {
	const mostLines = 8
	for range mostLines {
		word := wordBelow(text, at)
		if word != "|" && word != "&&" && !strings.Contains(word, "://") && (!strings.HasPrefix(word, "-") || !isArgument(word)) {
			break
		}
		at = bareEnd(text, at+1)
	}
	return at
}

// wordBelow returns the first word of the next line, if one ends at an offset.
func wordBelow(text string, at int) string {
	if !strings.HasPrefix(text[at:], "\n") {
		return ""
	}
	below := match.TrimLeft(text[at+1:], "> \t")
	return below[:fieldEnd(below, 0)]
}

// unwrapped returns code that an editor has wrapped as one command, with its lines where they were.
func (p *passage) unwrapped(code string) string {
	if !strings.Contains(code, "\n") {
		return code
	}
	lines := strings.Split(strings.ReplaceAll(code, "\\\n", "\n"), "\n")
	for i := 1; i < len(lines) && p.block.Quoted; i++ {
		lines[i] = strings.TrimLeft(lines[i], "> \t")
	}
	return strings.Join(lines, " \\\n")
}
