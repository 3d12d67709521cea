package textual

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"trustwarden/internal/files/match"
)

var testModule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A#\[cfg\(test\)\]\s*(pub\s+)?mod\s+\w+\s*\{`) })

// withoutTestModules blanks the modules that only cargo test compiles, and keeps the lines.
// The attribute counts only in code at the top level: a string, a comment or a macro could fake it.
func withoutTestModules(src string) string {
	if !strings.Contains(src, "#[cfg(test)]") {
		return src
	}
	var out strings.Builder
	depth, kept, start := 0, 0, -1
	for at := 0; at < len(src); at += rustToken(src[at:]) {
		switch src[at] {
		case '#':
			if depth == 0 && start < 0 && testModule().MatchString(src[at:]) {
				start = at
			}
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			if depth--; depth == 0 && start >= 0 && src[at] == '}' {
				out.WriteString(src[kept:start] + strings.Repeat("\n", strings.Count(src[start:at], "\n")))
				kept, start = at+1, -1
			}
		}
	}
	return out.String() + src[kept:]
}

// rustToken returns the length of the comment, string, character or word that src starts with, or else 1.
func rustToken(src string) int {
	through := func(from int, end string) int {
		if i := strings.Index(src[from:], end); i >= 0 {
			return from + i + len(end)
		}
		return len(src)
	}
	at := 1
	switch {
	case strings.HasPrefix(src, "//"):
		return through(2, "\n")
	case strings.HasPrefix(src, "/*"):
		at = 2
		for open := 1; open > 0 && at < len(src); at++ {
			if strings.HasPrefix(src[at:], "/*") {
				open, at = open+1, at+1
			} else if strings.HasPrefix(src[at:], "*/") {
				open, at = open-1, at+1
			}
		}
	case src[0] == '"':
		for ; at < len(src) && src[at] != '"'; at++ {
			if src[at] == '\\' {
				at++
			}
		}
		at++
	case strings.HasPrefix(src, `'\`) && len(src) > 3:
		return through(3, "'")
	case src[0] == '\'':
		if _, size := utf8.DecodeRuneInString(src[1:]); strings.HasPrefix(src[1+size:], "'") {
			at += size + 1
		}
	case isWord(src[0]):
		for at < len(src) && isWord(src[at]) {
			at++
		}
		if rest := strings.TrimLeft(src[at:], "#"); match.Among(src[:at], "r br cr") && strings.HasPrefix(rest, `"`) {
			return through(len(src)-len(rest)+1, `"`+src[at:len(src)-len(rest)])
		}
	}
	return min(at, len(src))
}
