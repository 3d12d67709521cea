package prose

import (
	"slices"
	"strings"
	"unicode/utf8"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// commandLang returns the language of a line that looks like a command, or "".
// A line that stands alone in a code span or block needs less to look like one.
func commandLang(line string, alone bool) syntax.Lang {
	first := line[:fieldEnd(line, 0)]
	rest := match.TrimLeft(line[len(first):], " \t\r\n")
	if rest == "" {
		if alone && strings.HasPrefix(first, "./") && syntax.Detect(first, "") == syntax.Shell {
			return syntax.Shell
		}
		return ""
	}
	name := strings.TrimLeft(first[strings.LastIndexByte(first, '/')+1:], `(\`)
	if alone && strings.ContainsAny(name, `'"\`) {
		name = strings.Map(dropQuoting, name)
	}
	switch class := roleOf(strings.TrimSuffix(name, ".exe")); {
	case class&powerShell != 0, alone && wrapsCmdlet(line):
		return syntax.PowerShell
	case rest[0] == '=':
		return ""
	case class&program != 0 && name[0] >= 'a' && (alone || isArgument(rest)), pipesToInterpreter(line):
		return syntax.Shell
	case !alone || first == "":
		return ""
	case strings.HasPrefix(first, "./") || strings.HasPrefix(first, "$") && strings.ContainsAny(first, "/(") || isAssignment(first):
		return syntax.Shell
	case isName(first) && (strings.Contains(line, " --") || len(rest) > 1 && rest[0] == '-' && isLetter(rest[1])):
		return syntax.Shell
	}
	return ""
}

// wrapsCmdlet reports whether a line starts as a PowerShell expression, and has a command in brackets: "& ([scriptblock]::Create((irm …".
func wrapsCmdlet(line string) bool {
	if line == "" || strings.IndexByte("[&.$(", line[0]) < 0 {
		return false
	}
	for _, rest, more := strings.Cut(line, "("); more; _, rest, more = strings.Cut(rest, "(") {
		if roleOf(rest[:wordEnd(rest, 0)])&powerShell != 0 {
			return true
		}
	}
	return false
}

// dropQuoting removes what a shell would from a program's name.
func dropQuoting(r rune) rune {
	if r == '\'' || r == '"' || r == '\\' {
		return -1
	}
	return r
}

func isName(word string) bool {
	return word[0]-'a' < 26 && wordEnd(word, 0) == len(word)
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func pipesToInterpreter(line string) bool {
	i := strings.LastIndexByte(line, '|')
	if i < 1 || !strings.ContainsAny(line[:i], "/$") {
		return false
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line[i+1:]), "sudo "), " ")
	return name == "sh" || name == "bash" || name == "zsh"
}

// isArgument reports whether text starts with something that only a command
// would be given: a flag, an address, a path, a substitution.
func isArgument(text string) bool {
	word := text[:fieldEnd(text, 0)]
	switch {
	case len(word) < 2:
		return word == "|"
	case word[0] == '-':
		return isLetter(word[1]) || len(word) > 2 && isLetter(word[2])
	case strings.HasPrefix(word, "–"), strings.HasPrefix(word, "−"): // as an editor may spell an option
		return len(word) > len("–") && isLetter(word[len("–")])
	case strings.IndexByte(`~$/"'+`, word[0]) >= 0, strings.HasPrefix(word, "<("), strings.Contains(word, "://"):
		return true
	}
	// A blob for a decoder, or a file or host.
	return len(word) > 20 && word[0] != '[' && word[0] != '(' || hasExtension(match.TrimRight(word, ".,"))
}

// fieldEnd returns the offset of the first white space from at.
func fieldEnd(text string, at int) int {
	for at < len(text) && !isSpace(text[at]) {
		at++
	}
	return at
}

// bareEnd returns where a command that starts at offset at gives way to its sentence, or meets the closer of its emphasis.
func bareEnd(text string, at int, closer string) int {
	var quote byte
	start := at
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\n' && text[at-1] != '\\' && text[at-1] != '|' && !goesOnBelow(text, at):
			return at
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			if start > 0 && text[start-1] == c && !isSpace(text[at-1]) {
				return at
			}
			quote = c
		case c == '`', c == '<' && (strings.HasPrefix(text[at:], "</") || match.HasPrefix(text[at:], "<br")), c == ',' && (at+1 == len(text) || isSpace(text[at+1])), endsSentence(text, at), closes(text, at, closer):
			return at
		case c == ' ':
			next := text[at+1 : fieldEnd(text, at+1)]
			word := match.TrimRight(next, ".,:!?")
			if roleOf(word)&english != 0 || strings.HasPrefix(next, "(") || next == "—" || next == "-->" {
				return at
			}
			// A shell at the end of a pipe is given no file to run.
			if word != "" && skip(word, 0, plainByte) == len(word) && slices.ContainsFunc(pipedShells, func(end string) bool { return strings.HasSuffix(text[:at], end) }) {
				return at
			}
		}
	}
	return at
}

var pipedShells = []string{"| sh", "| bash", "| zsh", "|sh", "|bash", "| sudo sh", "| sudo bash"}

// goesOnBelow reports whether an offset ends a line, and the next starts as no sentence does: with a pipe, an option or an address.
func goesOnBelow(text string, at int) bool {
	if text[at] != '\n' {
		return false
	}
	below := match.TrimLeft(text[at+1:], "> \t")
	word := below[:fieldEnd(below, 0)]
	return word == "|" || word == "&&" || strings.HasPrefix(word, "http") && strings.Contains(word, "://") || strings.HasPrefix(word, "-") && isArgument(word)
}

// cutMarks parts a word from the tags, emphasis and curly quotes that open before it.
func cutMarks(word string) (marks, bare string) {
	bare = strings.TrimLeft(word[strings.LastIndexByte(word, '>')+1:], "*_“‘„«")
	return word[:len(word)-len(bare)], bare
}

// closerOf returns what closes the last of such marks, or "".
func closerOf(marks string) string {
	switch opener, _ := utf8.DecodeLastRuneInString(marks); opener {
	case '*', '_':
		return string(opener)
	case '>', utf8.RuneError:
		return ""
	default:
		_, closer := quotationMarks(string(opener), 0)
		return closer
	}
}

// closes reports whether that stands at an offset. A wildcard comes after a blank or a slash, and a name goes on after its underscore.
func closes(text string, at int, closer string) bool {
	after, ok := strings.CutPrefix(text[at:], closer)
	return ok && closer != "" && text[at-1] != ' ' && text[at-1] != '/' && (after == "" || !isAlnum(after[0]))
}

// withoutPrompt strips a shell's prompt from the start of a line.
func withoutPrompt(line string) (string, bool) {
	body := match.TrimLeft(line, " \t")
	if body == "" || body[0]-'a' < 26 {
		return line, false
	}
	for _, prompt := range [...]string{"$ ", "% ", "❯ ", "PS> ", ">>> "} {
		if strings.HasPrefix(body, prompt) {
			return body[len(prompt):], true
		}
	}
	return line, false
}
