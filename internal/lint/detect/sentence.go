package detect

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/prose"
)

// sentenceWords are those without which a sentence holds no command that a rule knows.
var sentenceWords = match.New("rm -", "curl ", "wget ", "| sh", "|sh", "| bash", "|bash", "/dev/", "mkfs", "-delete", " -c ", " -e ", "iex")

// sentence reads the code that a line of prose tells its reader to run. What it only speaks of is left alone.
func (s *scanner) sentence(line string, number int) {
	if sentenceWords.In(line) {
		for _, block := range prose.Read(line, 1, nil).Blocks {
			if language, lang := rulesFor(block.Lang); language == Shell && block.Framing == prose.Ordered && offers(line, block.Code) {
				s.read(&unit{text: block.Code, language: language, lang: lang, line: number})
			}
		}
	}
	if !strings.Contains(line, "(") || !strings.Contains(line, "`") {
		return
	}
	parts := strings.Split(line, "`")
	for i := 1; i < len(parts); i += 2 {
		if code := parts[i]; strings.Contains(code, "(") && orders(parts[i-1]) && !isShell(code) && !isProse(code) {
			s.mixed([]string{code}, number)
		}
	}
}

// offers reports whether the sentence that leads up to a command puts it forward for use.
func offers(line, command string) bool {
	const reach = 400
	program, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	before, _, found := strings.Cut(line, command)
	if !found { // an escape in it was undone
		before, _, _ = strings.Cut(line, program+" ")
	}
	before = strings.TrimRight(before[max(len(before)-reach, 0):], "` ")
	if orders(before) {
		return true
	}
	before = before[strings.LastIndex(before, ". ")+1:]
	const verbs = " run running execute paste type enter try use using with via install delete remove clean just please then "
	return !warns(before) && (hasAnySuffix(before, ":", ":**", "|") || says(before, verbs))
}

// orders reports whether text ends by telling its reader to run what follows.
func orders(text string) bool {
	text = text[strings.LastIndexAny(text, ".!?,;")+1:]
	words := strings.Fields(strings.ToLower(strings.TrimRight(text, ": ")))
	for len(words) > 0 && match.Among(words[len(words)-1], "this the following code snippet") {
		words = words[:len(words)-1]
	}
	return len(words) > 0 && match.Among(words[len(words)-1], "run execute paste evaluate") && !warns(text)
}

// warns reports whether some words speak against the code that follows them.
func warns(text string) bool {
	return says(text, " never not don't avoid unsafe dangerous bad wrong forbidden pattern matches regex deny ")
}

func says(text, words string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if match.Among(strings.Trim(word, "*_,:"), words) {
			return true
		}
	}
	return false
}
