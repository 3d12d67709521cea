package prose

import (
	"strings"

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

// standsOutAsProgram reports whether a word is the name or path of a program that is no English word.
func standsOutAsProgram(word string) bool {
	role := roleOf(word[strings.LastIndexByte(word, '/')+1:])
	return role&standsOut != 0 && (word[0]-'A' >= 26 || role&powerShell != 0)
}

// opensCommand reports whether text starts with such a name and an argument.
func opensCommand(text string) bool {
	end := wordEnd(text, 0)
	return end > 0 && strings.HasPrefix(text[end:], " ") && standsOutAsProgram(text[:end]) && isArgument(text[end+1:])
}

// fieldEnd returns the offset of the first white space from at.
func fieldEnd(text string, at int) int {
	for at < len(text) && !isSpace(text[at]) {
		at++
	}
	return at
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
