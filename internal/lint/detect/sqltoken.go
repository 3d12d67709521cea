package detect

import (
	"strings"

	"trustwarden/internal/files/match"
)

type tokenKind uint8

const (
	sqlEnd tokenKind = iota
	sqlWord
	sqlNumber
	sqlString
	sqlSymbol
)

type token struct {
	kind tokenKind
	text string // a word in capitals, a string without its quotes
	span
	newLine bool // a line ends before it
	glued   bool // a comment stands before it in place of a space
	// cut says that the rest of its line, a few tokens on, is commented out as
	// an attacker does it: by an empty comment, or one that swallows a quote.
	cut bool
}

// tokenise reads text from an offset. MySQL runs what is inside /*! */, so that is no comment.
func tokenise(text string, at int) []token {
	var (
		tokens    []token
		next      token
		lineStart int // the index of the first token of the line
	)
	for at < len(text) {
		rest, end := text[at:], at+1
		switch c := rest[0]; {
		case c == '\n':
			next.newLine, lineStart = true, len(tokens)
		case c <= ' ':
		case strings.HasPrefix(rest, "--") || c == '#':
			comment, _, _ := strings.Cut(rest, "\n")
			for i := lineStart; cutsOff(comment) && i < len(tokens); i++ {
				tokens[i].cut = true
			}
			end = at + len(comment)
		case hasAnyPrefix(rest, "/*!", "*/"):
			end, next.glued = len(text)-len(strings.TrimLeft(rest[2:], "!0123456789")), true
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[2:], "*/")
			end = len(text) - len(after)
			next.glued = at > 0 && text[at-1] > ' ' && after != "" && after[0] > ' '
		default:
			next.kind, next.text, end = lexeme(text, at)
			next.span = span{at, end}
			tokens, next = append(tokens, next), token{}
		}
		at = end
	}
	return tokens
}

func cutsOff(comment string) bool {
	body := strings.Trim(comment, "-#+ \t;")
	return body == "" && len(comment) < len("-- -;")+1 || hasAnyPrefix(body, "'", `"`, "%'")
}

func lexeme(text string, at int) (kind tokenKind, spelling string, end int) {
	switch c := text[at]; {
	case c == '\'' || c == '"':
		// A string that its line does not close ends there: a payload leaves the last quote to its victim.
		end = at + 1
		for end < len(text) && text[end] != '\n' && (text[end] != c || end+1 < len(text) && text[end+1] == c && end > at+1) {
			if text[end] == c {
				end++
			}
			end++
		}
		if end < len(text) && text[end] == c {
			return sqlString, text[at+1 : end], end + 1
		}
		return sqlString, text[at+1 : end], end
	case c-'0' < 10:
		end = wordEnd(text, at)
		return sqlNumber, text[at:end], end
	case isWordByte(c) || c == '@':
		end = wordEnd(text, len(text)-len(strings.TrimLeft(text[at:], "@")))
		return sqlWord, strings.ToUpper(text[at:end]), end
	case hasAnyPrefix(text[at:], "<>", "!=", "<=", ">=", "||"):
		return sqlSymbol, text[at : at+2], at + 2
	}
	return sqlSymbol, text[at : at+1], at + 1
}

// payloadStart returns where SQL starts in a line that begins inside someone
// else's string or number, such as "x' OR ..." or "1; DROP ...", or else -1.
func payloadStart(line string) int {
	value := strings.TrimLeft(line, " \t-%")
	end := wordEnd(value, 0)
	rest := strings.TrimLeft(value[end:], `'")`)
	quoted := strings.ContainsAny(value[end:len(value)-len(rest)], `'"`)
	if !quoted && (end == 0 || value[0]-'0' >= 10) {
		return -1
	}
	next := strings.TrimLeft(rest, " \t/*")
	stacked := strings.HasPrefix(next, ";")
	next = strings.TrimLeft(next, "; ")
	if word := strings.ToUpper(next[:wordEnd(next, 0)]); stacked && match.Among(word, changes) || !stacked && match.Among(word, "OR AND UNION") {
		return len(line) - len(rest)
	}
	return -1
}
