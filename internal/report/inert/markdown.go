package inert

import "strings"

// Markdown returns s as one line of inline Markdown, fit for a table cell, that
// makes no link, image, tag, emphasis, mention or issue reference.
func Markdown(s string) string {
	s = Terminal(s)
	var b strings.Builder
	for i := range len(s) {
		c := s[i]
		switch {
		case c == '@' || c == '#' || c == ':' && strings.HasPrefix(s[i:], "://") ||
			c == '.' && i >= 3 && strings.EqualFold(s[i-3:i], "www"):
			// GitHub links these after it has undone backslashes; only a break in the text stops it.
			b.WriteString(`\` + string(c) + "<!-->")
		case strings.IndexByte("\\`*_[]<>&|~$!", c) >= 0 || opensBlock(s, i):
			b.WriteString(`\` + string(c))
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// opensBlock reports whether s[i] would make a list item or a rule of a line that began with s.
func opensBlock(s string, i int) bool {
	const longestMarker = 13 // three spaces, nine digits and a stop
	if i > longestMarker {
		return false
	}
	before := strings.TrimLeft(s[:i], " ")
	if before == "" {
		return strings.IndexByte("-+=", s[i]) >= 0
	}
	return (s[i] == '.' || s[i] == ')') && strings.Trim(before, "0123456789") == ""
}

// MarkdownCode returns s as a code span that it cannot close. A "|" is shown
// escaped, because it would end a table cell even there.
func MarkdownCode(s string) string {
	if s == "" {
		return ""
	}
	s = strings.ReplaceAll(Terminal(s), "|", `\x7c`)
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	fence := fenceFor(s, 1)
	return fence + " " + s + " " + fence
}

// MarkdownBlock returns the lines of s as a fenced block that they cannot close.
func MarkdownBlock(language, s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Terminal(line)
	}
	fence := fenceFor(s, 3)
	return fence + language + "\n" + strings.Join(lines, "\n") + "\n" + fence
}

func fenceFor(s string, least int) string {
	run := 0
	for i := range len(s) {
		if s[i] != '`' {
			run = 0
			continue
		}
		run++
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
