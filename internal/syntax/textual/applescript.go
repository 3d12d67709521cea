package textual

import (
	"slices"
	"strings"
)

// leavesAppleScript are its ways to run a command or a script, to type for the user, to ask for a
// password, to reach Cocoa, and to name any of those by its code.
var leavesAppleScript = []string{"script", "keystroke", "key code", "write text", "hidden answer", "framework", "current application", "login item", "«event"}

// readAppleScript follows a shell command that is spelt out. What else a script
// tells applications is passed over, as the calls of a library are.
func readAppleScript(r *reader) {
	for r.partial = 1; r.more(); r.skip(1) {
		line := r.line()
		text := strings.TrimSpace(r.upTo("\r\n"))
		if strings.HasPrefix(text, "--") || strings.HasPrefix(text, "#") {
			continue
		}
		var code strings.Builder
		for words := (reader{src: text}); words.pos < len(text); {
			before := strings.Join(strings.Fields(strings.ToLower(words.upTo(`"`))), " ")
			if words.eat(`"`) {
				literal := r.str(line, words.doubleQuoted())
				if strings.HasSuffix(before, "do shell script") && strings.TrimSpace(words.rest()) == "" {
					before, literal = strings.TrimSuffix(before, "do shell script"), r.command(line, "sh -c", literal)
				}
				r.Push(literal)
			}
			code.WriteString(" " + before)
		}
		spelt := strings.ReplaceAll(code.String(), "javascript", "") // which runs in a page, not on the machine
		if slices.ContainsFunc(leavesAppleScript, func(words string) bool { return strings.Contains(spelt, words) }) {
			r.Push(r.unclear(line, unknownCall))
		}
	}
}
