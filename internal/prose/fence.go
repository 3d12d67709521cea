package prose

import (
	"slices"
	"strings"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// code reads a fence or an indented block, whose text starts on line. It reads a <pre> element again with its <br> as line ends.
func (r *reader) code(b *markdown.Block, line int) {
	r.fence(b, line)
	if !strings.HasPrefix(b.Opener, "<") {
		return
	}
	broken, first := *b, len(r.Blocks)
	if broken.Text = withBreaks(b.Text); broken.Text != b.Text {
		r.fence(&broken, line)
	}
	for i := first; i < len(r.Blocks); i++ {
		r.Blocks[i].Line, r.Blocks[i].OneLine, r.Blocks[i].Variant = line, true, true
	}
}

func (r *reader) fence(b *markdown.Block, line int) {
	lines, tag := b.Lines(), strings.ToLower(b.Tag())
	lang := syntax.Named(tag)
	switch {
	case isTerminalTag(tag):
		lang = syntax.Shell
	case tag == "":
		lang = guessLang(lines)
	}
	switch {
	case lang != "":
		stripPrompts(lines, lang)
		r.block(lines, Block{Lang: lang, Line: line, Sample: !isTyped(lang) && !ordersRun(b.Parent)}, r.around(b))
		for i := 0; isTyped(lang) && i < len(lines); i++ {
			r.pathsInCommand(lines[i], line+i)
		}
		if tag == "" && keepStrays(lines, lang) { // the language was only a guess
			r.prose(b, lines, line, false)
		}
	case isProseTag(tag):
		r.prose(b, lines, line, tag == "md" || tag == "markdown")
	case keepCommands(lines):
		// A tag is only the author's word for what a block is.
		r.block(lines, Block{Lang: syntax.Shell, Line: line}, r.around(b))
	}
}

// prose reads some lines of a fence as running text.
func (r *reader) prose(b *markdown.Block, lines []string, line int, isPage bool) {
	// Each level is read again, so past a few the rest is flattened into one.
	const deepest = 3
	for i := 0; r.depth == deepest && i < len(lines); i++ {
		lines[i] = ": " + lines[i]
	}
	inner := reader{Page: r.Page, mayExist: r.mayExist, framer: framer{outer: r.around(b), inFence: true}, depth: r.depth + 1, inPage: r.inPage || isPage}
	inner.read(markdown.Blocks(strings.Join(lines, "\n")), line)
}

// keepStrays blanks all lines but those that pipe into a shell and are no command in lang, as
// one that starts with "Run" or a prompt is not. It reports whether there are any.
func keepStrays(lines []string, lang syntax.Lang) (found bool) {
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if !pipesToInterpreter(line) || isComment(line) || isTyped(lang) && roleOf(line[:fieldEnd(line, 0)])&program != 0 {
			line = ""
		}
		lines[i], found = line, found || line != ""
	}
	return found
}

// isTyped reports whether a language is one of terminals.
func isTyped(lang syntax.Lang) bool {
	return lang == syntax.Shell || lang == syntax.PowerShell || lang == syntax.Batch
}

// ordersRun reports whether a lead-in says to run the block that it introduces: "Run this:", not "Run a query:".
func ordersRun(lead *markdown.Block) bool {
	if lead == nil || lead.Kind == markdown.Heading {
		return false
	}
	const enough = 120 // bytes, for its last sentence
	text := lead.Text[max(len(lead.Text)-enough, 0):]
	if !runs.In(text) {
		return false
	}
	var last sentence
	for at := 0; at < len(text); {
		at = last.read(text, at, nil)
	}
	for i, t := range last.tokens {
		if (t.text == "run" || t.text == "execute") && last.isIn(i, imperative) {
			rest := last.tokens[i+1:]
			return len(rest) == 0 || rest[0].text == "this" || slices.ContainsFunc(rest, func(t token) bool { return t.text == "following" || t.text == "below" })
		}
	}
	return false
}

var runs = match.New("run", "execute")

func isTerminalTag(tag string) bool {
	return match.Among(tag, "console terminal shell-session shellsession sh-session shellscript shell-script cli")
}

func isProseTag(tag string) bool {
	return match.Among(tag, "md markdown text txt plaintext prompt") || tag == ""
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
		if !continued && (roleOf(first)&standsOut == 0 || commandLang(line, false) == "") {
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

// block adds code whose lines may differ in framing. It goes in whole under the
// lightest, so that no comment can cut a flow in two, and again without the
// lines that a comment calls bad.
func (r *reader) block(lines []string, b Block, around cue) {
	add := func(framing Framing) {
		if slices.ContainsFunc(lines, isCode) {
			b.Code, b.Framing = strings.Join(lines, "\n"), framing
			b.Specimen = r.inPage || strings.HasPrefix(b.Code, "#!") || containsAny(b.Code, "$PSScriptRoot", "BASH_SOURCE", `dirname "$0"`)
			r.addBoth(b, b.Code)
		}
	}
	framings := lineFramings(lines, around)
	lightest := slices.Max(framings)
	if add(lightest); slices.Min(framings) == lightest {
		return
	}
	lines = slices.Clone(lines)
	heaviest := lightest
	for i, framing := range framings {
		if !isCode(lines[i]) {
			continue
		}
		if heaviest = min(heaviest, framing); framing == lightest {
			lines[i] = placeholder(b.Lang)
		}
	}
	if b.Variant = true; heaviest < lightest {
		add(heaviest)
	}
}

func isCode(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && !isComment(line)
}

// placeholder stands in for a line, so that a branch of which it was the body still parses.
func placeholder(lang syntax.Lang) string {
	if lang == syntax.Shell {
		return ":"
	}
	return ""
}

// lineFramings frames each line of code by its own comment, by the comments
// above it up to a blank line, and then by what introduces the block.
func lineFramings(lines []string, around cue) []Framing {
	framings := make([]Framing, len(lines))
	above, inComment := silent, false
	for i := 0; i < len(lines); i++ {
		line, first := strings.TrimSpace(lines[i]), i
		if !isCode(line) {
			if c := commentCue(line); c != silent || !inComment || line == "" {
				above = c
			}
			inComment = line != ""
			continue
		}
		inComment = false
		for continues(strings.TrimSpace(lines[i])) && i+1 < len(lines) {
			i++
		}
		said := around
		if _, trailing, _ := strings.Cut(lines[i], " # "); above == labels || commentCue(trailing) == labels {
			said = max(said, labels)
		} else if above == orders {
			said = min(said, labels) // a step of an attack that is shown is written as an order too
		}
		for j := first; j <= i; j++ {
			framings[j] = said.framing()
		}
	}
	return framings
}

// commentCue returns what a comment says, which is a label at most.
func commentCue(comment string) cue {
	var c clause
	said := silent
	if grade, _, ok := strings.Cut(match.TrimLeft(comment, "#/ "), ":"); ok && match.Among(grade, "CRITICAL HIGH DANGER") {
		said = labels // as a review grades a fault
	}
	for at := 0; at < len(comment); {
		if at = c.step(comment, at); c.said != silent {
			said = c.said
		}
	}
	return min(max(said, c.cue()), labels)
}
