package textual

import (
	"strings"

	"trustwarden/internal/files/match"
)

// harmlessWords print, test or declare in most languages.
const harmlessWords = "and begin bool boolean char class const def dim do double echo elif else elseif end false float fn for " +
	"fun func function if in int io let local main nil not null or out print printf println public puts return set static " +
	"stdio h include string then true val var void while writeline"

// readOther knows nothing of the language, so it trusts only a line whose every
// word is harmless or a variable.
func readOther(r *reader) {
	for depth := 0; r.more(); {
		line, start := r.line(), r.pos
		r.span(isBlank)
		switch {
		case r.eat("/*"):
			r.through("*/")
		case r.at("//"), r.at("# "), r.at("#!"), r.at("-- "), r.at("' "):
			r.upTo("\r\n")
		case r.atAny("\r\n"):
			r.skip(1)
		case !r.harmlessLine(line):
			r.Push(r.unclear(line, unknownCall))
		default:
			depth = max(depth+opened(r.src[start:r.pos]), 0)
			r.nested(depth)
		}
	}
}

// opened counts how many more brackets text opens than it closes.
func opened(text string) (n int) {
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			n++
		case ')', ']', '}':
			n--
		}
	}
	return n
}

// harmlessLine reads one line, and pushes any shell command that it spells out.
func (r *reader) harmlessLine(line int) bool {
	harmless, previous := true, ""
	for r.more() && !r.atAny("\r\n") {
		word := strings.ToLower(r.span(isWord))
		r.span(isBlank)
		switch {
		case word == "" && r.eat(`"`):
			text := r.doubleQuoted()
			if match.Among(previous, "system execute popen script") {
				r.Push(r.command(line, "sh -c", r.str(line, text)))
			}
			harmless = harmless && !strings.ContainsAny(text, "`{") && !strings.Contains(text, "$(")
		case word == "":
			harmless = harmless && (r.eat("||") || !r.atAny("`|") && r.peek(0) < 0x80)
			if !r.atAny("\r\n\"") && !isWord(r.peek(0)) {
				r.skip(1)
			}
			continue
		case r.at("=") && !r.at("=="):
			r.assigned[word] = true
		case word == "system": // Java prints through it, and C runs a shell
			harmless = harmless && r.at(".out")
		case !match.Among(word, harmlessWords) && !isDigit(word[0]):
			harmless = harmless && r.assigned[word] && previous != "" && !r.atAny(`(".:{`)
		}
		previous = word
	}
	return harmless
}

// doubleQuoted reads the rest of a string that ends on its line.
func (r *reader) doubleQuoted() string {
	start := r.pos
	for r.upTo("\"\\\r\n"); r.at(`\`); r.upTo("\"\\\r\n") {
		r.skip(2)
	}
	text := r.src[start:r.pos]
	r.eat(`"`)
	return strings.ReplaceAll(text, `\"`, `"`)
}
