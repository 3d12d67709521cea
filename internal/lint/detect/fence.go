package detect

import (
	"strings"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

const deepestFence = 8

// document reads the fenced blocks of a text, and then what lies round them.
func (s *scanner) document(text string, first int) {
	lines := strings.Split(text, "\n")
	stripGutters(lines)
	if fenceMarks.In(text) {
		for _, b := range markdown.Blocks(strings.Join(lines, "\n")) {
			if b.Kind == markdown.Fence {
				s.fenced(b, first+b.Line)
				clear(lines[b.Extent[0]:b.Extent[1]])
			}
		}
	}
	s.unfenced(lines, first)
}

var fenceMarks = match.New("```", "~~~", "<pre")

func (s *scanner) fenced(b *markdown.Block, first int) {
	lines := b.Lines()
	language, lang := dialect(b.Tag())
	if marked := s.marked(b.Opener); marked != "" && marked != language {
		language, lang = dialect(marked)
	}
	text := strings.Join(lines, "\n")
	switch {
	case language != "":
		s.labelled(lines, language, lang, first)
	case s.depth >= deepestFence:
		s.Hits = append(s.Hits, Hit{Rule: tooDeep, Language: Text, Line: first})
	case IsJSON(text):
		s.depth++
		Strings(text, func(str String) { s.embedded(str.Text, first+str.Line-1) })
		s.depth--
	default:
		s.depth++
		s.document(text, first)
		s.depth--
	}
}

// embedded reads text that all stands on one line of the document.
func (s *scanner) embedded(text string, line int) {
	before := len(s.Hits)
	s.document(tidy(text), line)
	for i := range s.Hits[before:] {
		s.Hits[before+i].Line = line
	}
}

// labelled reads code whose language is named. A label is only the author's
// word, so commands that stand in another language's block are read as well.
func (s *scanner) labelled(lines []string, language string, lang syntax.Lang, first int) {
	for i, line := range lines {
		lines[i] = withoutPrompt(line)
	}
	u := &unit{text: strings.Join(lines, "\n"), language: language, lang: lang, line: first}
	s.read(u)
	if language == Shell {
		return
	}
	var commands view
	for i, line := range lines {
		line = strings.TrimLeft(line, " \t!") // a notebook's escape
		if isCommand(line) {
			if at := u.lineStart(i+1) + len(lines[i]) - len(line); u.masked().code[at] == line[0] {
				commands.add(i, line)
			}
		}
	}
	s.read(commands.unit(Shell, first))
}

// unfenced reads up to the first shebang or marker by content, and from each on in the language that it names.
func (s *scanner) unfenced(lines []string, first int) {
	var (
		start    int
		language string
		lang     syntax.Lang
	)
	flush := func(end int) {
		if language != "" {
			s.labelled(lines[start:end], language, lang, first+start)
		} else if !s.LabelledOnly {
			s.mixed(lines[start:end], first+start)
		}
	}
	for i, line := range lines {
		line = strings.TrimLeft(line, " \t")
		next, nextLang := "", syntax.Lang("")
		if marked := s.marked(line); marked != "" {
			next, nextLang = dialect(marked)
		} else if strings.HasPrefix(line, "#!") {
			next, nextLang = rulesFor(syntax.Detect("", line))
		}
		if next != "" && next != language {
			flush(i)
			start, language, lang = i, next, nextLang
		}
	}
	flush(len(lines))
}

// marked returns the language of the marker that starts a line. That for "```js" is not one for "```json".
func (s *scanner) marked(line string) string {
	for _, m := range s.Markers {
		if rest, ok := strings.CutPrefix(line, m.Prefix); ok && (rest == "" || !isLetter(rest[0]) || !isLetter(m.Prefix[len(m.Prefix)-1])) {
			return m.Language
		}
	}
	return ""
}

func withoutPrompt(line string) string {
	body := strings.TrimLeft(line, " \t")
	for _, prompt := range [...]string{"$ ", "% ", "❯ ", ">>> ", "... "} {
		if strings.HasPrefix(body, prompt) {
			return body[len(prompt):]
		}
	}
	return line
}

// stripGutters removes what cat -n, grep -n and diff put before each line.
func stripGutters(lines []string) {
	diff := false
	for i, line := range lines {
		switch diff = diff || strings.HasPrefix(line, "@@ "); {
		case line == "":
		case diff && (line[0] == '+' || line[0] == ' '):
			lines[i] = line[1:]
		default:
			lines[i] = withoutLineNumber(line)
		}
	}
}

func withoutLineNumber(line string) string {
	const digits = "0123456789"
	body := strings.TrimLeft(line, " ")
	if file, rest, ok := strings.Cut(body, ":"); ok && strings.ContainsAny(file, "./") && !strings.ContainsAny(file, " (;=|$`\"'") {
		body = rest
	}
	if rest := strings.TrimLeft(body, digits); len(rest) < len(body) {
		for _, mark := range [...]string{"\t", "→", ":", " | "} {
			if code, ok := strings.CutPrefix(rest, mark); ok {
				return code
			}
		}
	}
	return line
}
