package detect

import (
	"path"
	"strings"
	"sync"

	"trustwarden/internal/files/match"
)

// wordSet is for the lists that are asked about nearly every word.
func wordSet(list string) func(word string) bool {
	set := sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			words[word] = true
		}
		return words
	})
	return func(word string) bool { return set()[word] }
}

var (
	isProgram = wordSet("rm curl wget sh bash zsh dash ksh sudo doas env xargs nohup busybox eval nc ncat socat dd mkfs mkfifo shred chmod " +
		"python python3 node perl ruby php echo printf cat base64 find cd git ssh psql mysql sqlite3 source export exec command timeout")
	isKeyword = wordSet("and as assert async await break case catch class const continue declare def default del delete do elif else enum except " +
		"export extends finally for from function global if implements import in instanceof interface lambda let new nonlocal not of or " +
		"private protected public raise readonly return satisfies static throw try type typeof var void while with yield None True False")
)

// isCommand reports whether a line starts with a well-known program and something that only a program would be given.
func isCommand(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	if tab := strings.IndexByte(first, '\t'); tab >= 0 {
		first, rest = line[:tab], line[tab+1:]
	}
	if rest = strings.TrimLeft(rest, " \t"); rest == "" || strings.ContainsAny(first, "=:") {
		return false
	}
	if strings.ContainsAny(first, `\'"(/`) {
		first = path.Base(strings.Map(dropQuotes, strings.TrimLeft(first, "(")))
	}
	if !isProgram(strings.TrimSuffix(first, ".ext4")) {
		return false
	}
	next, _, _ := strings.Cut(rest, " ")
	switch {
	case rest == `\`: // its arguments are on the next line
		return true
	case first == "export" || first == "source":
		return strings.ContainsAny(next, "=/$<")
	case first == "eval" || first == "exec":
		return strings.ContainsAny(next[:1], "\"$`") || isCommand(rest)
	case rest[0] == '=' || rest[0] == '(' || len(next) == 1 && next != "." && next != "/" || strings.HasSuffix(next, "="):
		return false
	}
	return strings.ContainsAny(next, "-/~$\"'`<=.*") || strings.Contains(rest, " -") || strings.Contains(rest, "|") || first == "cd"
}

func dropQuotes(r rune) rune {
	if r == '\\' || r == '\'' || r == '"' {
		return -1
	}
	return r
}

// isShell reports whether a line of unlabelled text is shell.
func isShell(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	name, value, assigns := strings.Cut(first, "=")
	switch {
	case first == "" || first[0] == '|' || first[0] == '#' || strings.HasPrefix(first, "//"):
		return false
	case isCommand(line), line == "fi", line == "done", line == "esac", hasAnySuffix(line, "; then", "; do", "; fi", "; done"):
		return true
	case strings.HasPrefix(line, ". <("), definesFunction(line):
		return true
	case hasAnyPrefix(first, "$(", `"$`, "${", "./") || first[0] == '$' && wordEnd(first, 1) == len(first):
		return !hasAnyPrefix(first, "$('", `$("`, "$(document", "$(this", "$(function") && !strings.HasPrefix(rest, "=")
	case assigns && wordEnd(name, 0) == len(name):
		return strings.Contains(line, "$(") || strings.HasPrefix(value, "`") || isCommand(rest) || chainsCommand(line) ||
			name == strings.ToUpper(name) && !strings.ContainsAny(value, "([{")
	case strings.ContainsAny(first, "(\"'`") || isKeyword(first) || strings.HasPrefix(rest, "="):
		return false
	case strings.HasPrefix(first, "rm$"):
		return true
	}
	flagged := len(rest) > 1 && rest[0] == '-' && rest[1] != ' '
	return !isCapital(first[0]) && !strings.HasSuffix(first, ":") && (flagged || chainsCommand(line))
}

// definesFunction knows a shell function on one line, a fork bomb among them.
func definesFunction(line string) bool {
	name, body, ok := strings.Cut(line, "()")
	body, braced := strings.CutPrefix(strings.TrimSpace(body), "{")
	body = strings.TrimSpace(body)
	return ok && braced && !strings.Contains(name, " ") && (isCommand(body) || strings.HasPrefix(body, name+"|"))
}

func isCapital(b byte) bool { return b-'A' < 26 }

// chainsCommand reports whether a command follows an operator of the shell.
func chainsCommand(line string) bool {
	const reach = 200
	for at := range len(line) {
		if c := line[at]; c == '"' || c == '\'' || c == '`' {
			return false
		} else if c == ';' || c == '&' || c == '|' {
			next := strings.TrimSpace(line[at+1 : min(at+reach, len(line))])
			if isCommand(next) || c == '|' && match.Among(next, "sh bash zsh") {
				return true
			}
		}
	}
	return false
}

// isProse reports whether a line has two operands side by side, outside its
// strings and comments. Every sentence does, and no Python or JavaScript.
func isProse(line string) bool {
	if hasAnyPrefix(line, "|", "**") || isAttribute(line) {
		return true
	}
	operand := false // the last token was one
	slash := false   // there has been one, which may have opened a regular expression
	for at := 0; at < len(line); at++ {
		switch c := line[at]; {
		case c == ' ' || c == '\t':
		case c == '#' || hasAnyPrefix(line[at:], "//", "/*", `"""`, "'''"):
			return false
		case c == '\\' && at+1 < len(line) && line[at+1] != 'u' && !slash: // a regular expression, written bare
			return true
		case c == '"' || c == '\'' || c == '`':
			if operand && line[at-1] == ' ' {
				return true
			}
			end, closed := closing(line, at+1, line[at:at+1], JavaScript)
			if !closed {
				return c == '\'' && at > 1 && isLetter(line[at-1]) && isLetter(line[at-2]) // an apostrophe
			}
			at, operand = end, true
		case isWordByte(c):
			end := wordEnd(line, at)
			keyword := isKeyword(line[at:end]) || line[at:end] == "is" && hasAnyPrefix(line[end:], " None", " not None", " True", " False")
			if operand && !keyword && line[at-1] <= ' ' {
				return !isControl(line)
			}
			at, operand = end-1, !keyword
		default:
			operand, slash = c == ')', slash || c == '/'
		}
	}
	return false
}

// isAttribute knows C#'s [Function("name")], which as JavaScript would make a function and drop it.
func isAttribute(line string) bool {
	rest, ok := strings.CutPrefix(line, "[Function(")
	return ok && strings.TrimLeft(rest[strings.IndexByte(rest, ')')+1:], ")") == "]" && strings.Count(strings.ReplaceAll(rest, "nameof(", ""), "(") == 0
}

// isControl knows the statements in which an operand can follow a bracket, or "is" a name.
func isControl(line string) bool {
	return hasAnyPrefix(line, "if (", "if(", "for (", "for(", "while (", "while(", "}", "else ", "function ", "const ", "let ", "var ") ||
		hasAnyPrefix(line, "if ", "elif ", "while ") && strings.Contains(line, ":") || hasAnySuffix(line, ");", "}") ||
		strings.HasPrefix(line[wordEnd(line, 0):], " = ")
}

// scriptOf returns Python or JavaScript for a line that can be only one of them, and otherwise "".
func scriptOf(line string) string {
	first := line[:wordEnd(line, 0)]
	switch {
	case match.Among(first, "const let var function export new"), first == "import" && strings.ContainsAny(line, `"'{`):
		return JavaScript
	case match.Among(first, "def import from elif except with"), strings.HasSuffix(line, ":") && match.Among(first, "if for while class try else async"):
		return Python
	}
	code, _, _ := strings.Cut(line, " # ")
	code, _, slashes := strings.Cut(code, " // ")
	for _, mark := range [...]string{"os.", "subprocess.", "pickle.", "__import__", "getattr(", "print(", "lambda "} {
		if strings.Contains(code, mark) {
			return Python
		}
	}
	for _, mark := range [...]string{"=>", "require(", "Function(", "HTML", "child_process", "console.", "document.", "window", "globalThis", "Sync(", "setTimeout("} {
		if strings.Contains(code, mark) {
			return JavaScript
		}
	}
	if strings.HasSuffix(code, ";") || slashes && strings.HasSuffix(code, ")") {
		return JavaScript
	}
	return ""
}

// isSQL takes a statement, or the tail of one as an attacker would type it into a form.
func isSQL(line string) bool {
	first := line[:wordEnd(line, 0)]
	if len(first) == len("SELECT") && match.Among(strings.ToUpper(first), "SELECT INSERT UPDATE DELETE") {
		rest := strings.ToLower(line[len(first):])
		clause := strings.Contains(rest, "from") || strings.Contains(rest, " set ") || strings.HasPrefix(rest, " into ")
		return !hasAnyPrefix(rest, "(", ".", " =") && (clause || first == strings.ToUpper(first))
	}
	return payloadStart(line) >= 0
}

func continuesSQL(line string) bool {
	first := line[:wordEnd(line, 0)]
	return match.Among(strings.ToUpper(first), "FROM WHERE AND OR UNION SELECT SET VALUES JOIN ORDER GROUP HAVING LIMIT")
}
