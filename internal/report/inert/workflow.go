package inert

import "strings"

// Log returns whole lines in which a CI runner finds no command. A runner obeys
// "::" at the start of a line, where wrapping can put any word, and "##[" or
// Azure's "##vso[" anywhere.
func Log(text string) string {
	text = disarm(text, `\x5b`)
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

// TOML returns the same document, of basic strings, with no command that a CI runner would obey in its diff.
func TOML(doc string) string { return disarm(doc, `\u005b`) }

// disarm spells the bracket that would open a logging command in another way.
func disarm(text, bracket string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "##[", "##"+bracket), "##vso[", "##vso"+bracket)
}
