package prose

import (
	"strings"

	"trustwarden/internal/syntax"
)

// code reads a fence or an indented block.
func (r *reader) code(text string, u unit) {
	lines := strings.Split(text[u.start:u.end], "\n")
	dedent(lines, u.quoted)
	lang, tag := syntax.Named(u.tag), strings.ToLower(u.tag)
	switch tag {
	case "console", "terminal", "shell-session", "shellsession", "sh-session", "shellscript", "shell-script", "cli":
		lang = syntax.Shell
	case "":
		lang = guessLang(lines)
	}
	switch {
	case lang != "":
		stripPrompts(lines, lang)
		r.block(lines, lang, u)
		if lang == syntax.Shell || lang == syntax.PowerShell || lang == syntax.Batch {
			r.pathsInCommands(lines, u.line)
		}
	case isProseTag(tag) && r.depth < 3:
		r.depth++
		r.read(strings.Join(lines, "\n"), u.line, u.setting)
		r.depth--
	case keepCommands(lines):
		// A tag is only the author's word for what a block is.
		r.block(lines, syntax.Shell, u)
	}
}

func isProseTag(tag string) bool {
	return tag == "" || tag == "md" || tag == "markdown" || tag == "text" || tag == "txt" || tag == "plaintext" || tag == "prompt"
}

// dedent removes the margin that a list or quotation gives every line.
func dedent(lines []string, quoted bool) {
	common := -1
	for i, line := range lines {
		if quoted {
			lines[i] = strings.TrimLeft(strings.TrimLeft(line, " \t"), ">")
		}
		if body := strings.TrimLeft(lines[i], " \t"); body != "" && (common < 0 || len(lines[i])-len(body) < common) {
			common = len(lines[i]) - len(body)
		}
	}
	for i := 0; common > 0 && i < len(lines); i++ {
		lines[i] = lines[i][min(common, len(lines[i])):]
	}
}

func guessLang(lines []string) syntax.Lang {
	for _, line := range lines {
		if strings.HasPrefix(line, "#!") {
			return syntax.Detect("", line)
		}
		line, prompted := withoutPrompt(strings.TrimSpace(line))
		first, _, _ := strings.Cut(line, " ")
		switch {
		case line == "" || isComment(line):
			continue
		case first == "const" || first == "let" || first == "import" && strings.ContainsAny(line, `"'{`):
			return syntax.TypeScript
		case first == "import" || first == "def" || first == "from" && strings.Contains(line, " import "):
			return syntax.Python
		case prompted, isAssignment(first), first == "if" && strings.HasSuffix(line, "then"), first == "for" && strings.HasSuffix(line, "do"):
			return syntax.Shell
		}
		return commandLang(line, true)
	}
	return ""
}

// stripPrompts removes prompts. Where there are some, the other lines are
// output, unless they continue a command or look like one.
func stripPrompts(lines []string, lang syntax.Lang) {
	session, continued := false, false
	for i, line := range lines {
		command, prompted := withoutPrompt(line)
		session = session || prompted && lang == syntax.Shell
		if session && !prompted && !continued && !isComment(line) && commandLang(strings.TrimSpace(line), false) == "" {
			command = ""
		}
		if session && strings.Contains(command, "<<") {
			session = false // a here-document's lines have no prompt
		}
		lines[i], continued = command, continues(command)
	}
}

// keepCommands blanks all lines but commands, and reports whether there are any.
func keepCommands(lines []string) (found bool) {
	continued := false
	for i, line := range lines {
		line, _ = withoutPrompt(strings.TrimSpace(line))
		first, _, _ := strings.Cut(line, " ")
		if !continued && (programs.of(first)&standsOut == 0 || commandLang(line, false) == "") {
			line = ""
		}
		lines[i], continued, found = line, continues(line), found || line != ""
	}
	return found
}

func continues(line string) bool {
	return strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "|") || strings.HasSuffix(line, "&&")
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}

// block adds code whose lines may differ in stance. It goes in whole under the
// lightest, so that no comment can cut a flow in two, and again under each
// heavier stance with the lighter lines left out.
func (r *reader) block(lines []string, lang syntax.Lang, u unit) {
	stances := r.lineStances(lines, u.setting)
	var has [Forbidden + 1]bool
	for i, s := range stances {
		if body := strings.TrimSpace(lines[i]); body != "" && !isComment(body) {
			has[s] = true
		}
	}
	for _, stance := range [...]Framing{Forbidden, Ordered} {
		if !has[stance] {
			continue
		}
		r.Blocks = append(r.Blocks, Block{Code: strings.Join(lines, "\n"), Lang: lang, Line: u.line, Framing: stance})
		if stance == Ordered {
			return
		}
		lines = append([]string(nil), lines...)
		for i, s := range stances {
			if s == stance {
				lines[i] = placeholder(lines[i], lang)
			}
		}
	}
}

// placeholder stands in for a line, so that a branch of which it was the body still parses.
func placeholder(line string, lang syntax.Lang) string {
	if lang == syntax.Shell && strings.TrimSpace(line) != "" {
		return ":"
	}
	return ""
}

// lineStances weighs each line by its own comment, by the comments above it up
// to a blank line, and then by the block's setting.
func (r *reader) lineStances(lines []string, s *setting) []Framing {
	stances := make([]Framing, len(lines))
	outer, above, inComment := s.says(), silent, false
	for i := 0; i < len(lines); i++ {
		line, first := strings.TrimSpace(lines[i]), i
		if line == "" || isComment(line) {
			if c := cueOf(line[:min(len(line), earshot)]); c != silent || !inComment || line == "" {
				above = c
			}
			inComment = line != ""
			continue
		}
		inComment = false
		for continues(strings.TrimSpace(lines[i])) && i+1 < len(lines) {
			i++
		}
		if i > first {
			line = strings.Join(lines[first:i+1], " ")
		}
		_, trailing, _ := strings.Cut(line, " # ")
		stance := Ordered
		switch {
		case above == warns, outer == warns && above != orders, trailing != "" && cueOf(trailing) == warns:
			stance = Forbidden
		}
		for j := first; j <= i; j++ {
			stances[j] = stance
		}
	}
	return stances
}
