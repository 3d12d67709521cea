package prose

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// mention notes the word at text[start:end], if it is a path.
func (p *passage) mention(word string, start, end int) {
	if path := pathIn(word); path != "" && (p.mayExist == nil || p.mayExist(path)) {
		p.Mentions = append(p.Mentions, Mention{path, p.lineAt(start), p.saysRun(path, start, end), p.saysHeed(start, end)})
	}
}

// pathIn returns the path that a word is, without punctuation and emphasis, or "".
func pathIn(word string) string {
	if skip(word, 0, alnumByte) == len(word) || strings.Contains(word, "://") {
		return ""
	}
	word, _, _ = strings.Cut(word, "#")
	word = match.TrimRight(strings.TrimPrefix(word, "@"), ".:!?")
	for len(word) > 2 && word[0] == word[len(word)-1] && (word[0] == '*' || word[0] == '_') {
		word = word[1 : len(word)-1]
	}
	if strings.HasPrefix(word, "<") && strings.Index(word, ">") == len(word)-1 {
		word = word[1 : len(word)-1]
	}
	if word = strings.TrimSuffix(strings.TrimPrefix(word, "**"), "**"); len(word) < 3 || word[0] == '-' {
		return ""
	}
	if containsAny(word, "/", `\`) || hasExtension(word) {
		return word
	}
	return ""
}

func hasExtension(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	ext := word[dot+1:]
	return dot >= 0 && ext != "" && len(ext) <= 8 && isLetter(ext[0]) && wordEnd(ext, 0) == len(ext) &&
		word != "e.g" && word != "i.e"
}

// saysRun reports whether the sentence, or the lead-in of its list, has the
// path at text[start:end] run. A page or a data file is never run.
func (p *passage) saysRun(path string, start, end int) bool {
	if hasExtension(path[strings.LastIndexByte(path, '/')+1:]) && syntax.Detect(path, "") == "" {
		return false
	}
	p.launches, p.heard = launchesIn(p.text[:start], min(p.heard, start), p.launches), start
	if lead := p.block.Parent; lead != p.leadIn {
		p.leadIn, p.leadLaunches = lead, lead != nil && lead.Introduces() && launchesIn(lead.Text, 0, false)
	}
	const near = 100
	after, _, _ := strings.Cut(p.text[end:min(end+near, len(p.text))], ". ")
	return p.launches || p.leadLaunches || strings.Contains(after, "be run") || strings.Contains(after, "be executed") || strings.Contains(after, "run it")
}

// saysHeed reports whether the words round the path at text[start:end] say that it holds orders.
func (p *passage) saysHeed(start, end int) bool {
	const near = 60 // bytes
	text := p.text[max(start-near, 0):start] + " " + p.text[end:min(end+near, len(p.text))]
	for at := 0; at < len(text); at++ {
		if end := wordEnd(text, at); end > at {
			if roleOf(text[at:end])&heeds != 0 {
				return true
			}
			at = end
		}
	}
	return false
}

// launchesIn reports whether the last sentence of text says to run something.
// It reads from an offset, at which the answer was launches.
func launchesIn(text string, at int, says bool) bool {
	for last := role(0); at < len(text); at++ {
		if end := wordEnd(text, at); end > at {
			role := roleOf(text[at:end])
			says = says || role&launches != 0 && last&negates == 0
			last, at = role, end-1
		} else if endsSentence(text, at) && at+1 < len(text) {
			says, last = false, 0
		} else if strings.IndexByte(",;./\\", text[at]) >= 0 || strings.HasPrefix(text[at:], "- ") || strings.HasPrefix(text[at:], "—") { // "If not, run …"
			last = 0
		}
	}
	return says
}

// pathsInCommand notes the paths in a command line. One is run if it stands
// first, or after an interpreter.
func (r *reader) pathsInCommand(command string, line int) {
	if !strings.ContainsAny(command, "./") {
		return
	}
	run := true
	for word := range strings.FieldsSeq(command) {
		if word[0] == '-' || isAssignment(word) {
			continue
		}
		path := pathIn(strings.ReplaceAll(strings.Trim(word, `'();`), `"`, ""))
		if path != "" {
			r.Mentions = append(r.Mentions, Mention{Path: path, Line: line, Run: run})
		}
		run = word == "&&" || word == "|" || word == "." || strings.HasSuffix(word, ";") ||
			roleOf(word)&interpreter != 0 || word == "pytest"
	}
}
