package inert

import "strings"

// Log returns whole lines in which a CI runner finds no command. A runner obeys
// "::" at the start of a line, where wrapping can put any word, and "##["
// anywhere.
func Log(text string) string {
	text = strings.ReplaceAll(text, "##[", `##\x5b`)
	if !strings.Contains(text, "::") {
		return text
	}
	var b strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, ":", `\x3a`, 1)
		}
		b.WriteString(line)
	}
	return b.String()
}
