package prose

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"trustwarden/internal/files/markdown"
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

// typography finds a dash before an option's name, a pair of curly quotes, and AsciiDoc's callout.
var typography = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m) [–−—]\pL|“[^”\n]*”|‘[^’\n]*’| <\d+>$`)
})

func retyped(code string) string {
	code = strings.ReplaceAll(code, ` \| `, " | ") // as a table's cell has it
	if nextWide(code, 0) == len(code) && !strings.Contains(code, "\f") && !strings.Contains(code+"\n", ">\n") {
		return code
	}
	code = strings.Map(func(r rune) rune {
		if r == '\f' || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, code)
	return typography().ReplaceAllStringFunc(code, func(found string) string {
		if strings.HasPrefix(found, " <") {
			return ""
		}
		return plainMarks.Replace(found)
	})
}

var plainMarks = strings.NewReplacer("–", "-", "−", "-", "—", "--", "“", `"`, "”", `"`, "‘", "'", "’", "'")

// inlineMarkup finds an autolink, a link and an escape. One group of each is what is displayed.
var inlineMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(\w+://[^\s<>]*)>|\[[^\]\s]*\]\((\w+://[^\s)]*)\)|\\([[:punct:]])`)
})

// displayed returns a command that is written bare in a sentence as Markdown shows it.
func displayed(code string) string {
	if !strings.ContainsAny(code, `<[\&`) {
		return code
	}
	return markdown.WithoutEntities(inlineMarkup().ReplaceAllString(code, "$1$2$3"))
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
