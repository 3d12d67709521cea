package detect

import (
	"cmp"
	"strings"

	"trustwarden/internal/files/match"
)

// A view is some lines of a text, each kept at its distance from the others.
type view struct {
	text        strings.Builder
	first, last int
}

func (v *view) add(index int, line string) {
	if v.text.Len() == 0 {
		v.first, v.last = index, index
	}
	for ; v.last < index; v.last++ {
		v.text.WriteByte('\n')
	}
	v.text.WriteString(line)
}

func (v *view) unit(language string, first int) *unit {
	_, lang := dialect(language)
	if language == JavaScript {
		_, lang = dialect("tsx") // which reads nearly all of the other dialects too
	}
	return &unit{text: v.text.String(), language: language, lang: lang, line: first + v.first}
}

// A sorter deals the lines of unlabelled text out by language.
type sorter struct {
	lines          []string
	python, js     view
	shell, sql     view
	script         string // the language that the last line of Python or JavaScript was in
	undecided      []int  // lines that may be either, ahead of the first that says which
	sentences      []int
	lastOf         map[string]int // the last line that holds each closing mark
	shellContinues bool
	inCall         bool // the last line of script ended on a call's opening bracket
}

// mixed reads text whose language nobody names. It may be prose with some lines of code, or the reverse.
func (s *scanner) mixed(lines []string, first int) {
	t := sorter{lines: lines}
	for i := 0; i < len(lines); i++ {
		i = t.sort(i)
	}
	t.decide(Python)
	s.read(t.python.unit(Python, first))
	s.read(t.js.unit(JavaScript, first))
	s.read(t.shell.unit(Shell, first))
	s.read(t.sql.unit(SQL, first))
	for _, i := range t.sentences {
		s.sentence(lines[i], first+i)
	}
}

// sort places the line at i and those that belong with it, and returns the last of them.
func (t *sorter) sort(i int) int {
	line := withoutMarkup(t.lines[i])
	body := strings.TrimSpace(line)
	continues := t.shellContinues
	t.shellContinues = false
	if t.inCall && body != "" && !hasAnyPrefix(body, "#", "//") {
		// An argument may look like anything, and a call that lost it would seem harmless.
		if t.inCall = false; !isShell(body) {
			return t.addScript(i, line)
		}
		t.place(i)
	}
	switch {
	case body == "":
	case continues || isShell(body):
		return t.addShell(i, body)
	case t.script == "" && wordEnd(body, 0) == len(body): // as most keys and many values of JSON are
	case hasAnyPrefix(body, "#", "//") && !strings.Contains(body, "\r"):
	case isSQL(body):
		return t.addSQL(i, body)
	case isShell(afterLabel(body)):
		return t.addShell(i, afterLabel(body))
	case !isProse(body) && (!isCapital(body[0]) || !warns(body[:wordEnd(body, 0)])):
		return t.addScript(i, line)
	case strings.Contains(afterLabel(body), "(") && !isProse(afterLabel(body)):
		return t.addScript(i, afterLabel(body))
	default:
		t.sentences = append(t.sentences, i)
	}
	return i
}

func (t *sorter) addShell(i int, line string) int {
	t.shell.add(i, line)
	t.shellContinues = hasAnySuffix(line, `\`, "|", "&&")
	_, rest, ok := strings.Cut(line, "<<")
	if rest = strings.TrimLeft(rest, `-'" `); !ok || wordEnd(rest, 0) == 0 {
		return i
	}
	for i++; i < len(t.lines); i++ { // a here-document
		if t.shell.add(i, t.lines[i]); strings.TrimSpace(t.lines[i]) == rest[:wordEnd(rest, 0)] {
			break
		}
	}
	return i
}

func (t *sorter) addSQL(i int, line string) int {
	t.sql.add(i, line)
	for i+1 < len(t.lines) && continuesSQL(strings.TrimSpace(t.lines[i+1])) {
		i++
		t.sql.add(i, t.lines[i])
	}
	return i
}

// addScript keeps the lines of a long string or comment together, whatever they look like.
func (t *sorter) addScript(i int, line string) int {
	t.lines[i] = line
	language, closer := scriptOf(strings.TrimSpace(line)), longOpener(line)
	if closer != "" && !t.closes(closer, i) {
		closer = ""
	}
	if closer == "`" || closer == "*/" {
		language = JavaScript
	} else if closer != "" {
		language = Python
	}
	if language != "" {
		t.decide(language)
		t.script = language
	}
	t.place(i)
	t.inCall = opensCall(line)
	for closer != "" {
		i++
		if t.place(i); strings.Contains(t.lines[i], closer) {
			break
		}
	}
	return i
}

// opensCall reports whether a line leaves all of a call's arguments to later lines.
func opensCall(line string) bool {
	code, _, _ := strings.Cut(line, " #")
	code, _, _ = strings.Cut(code, " //")
	callee, opens := strings.CutSuffix(strings.TrimSpace(code), "(")
	callee = strings.TrimSpace(callee)
	return opens && callee != "" && (isWordByte(callee[len(callee)-1]) || hasAnySuffix(callee, ")", "]"))
}

// closes reports whether a line after i holds closer.
func (t *sorter) closes(closer string, i int) bool {
	last, known := t.lastOf[closer]
	if !known {
		for last = len(t.lines) - 1; last > i && !strings.Contains(t.lines[last], closer); {
			last--
		}
		if t.lastOf == nil {
			t.lastOf = map[string]int{}
		}
		t.lastOf[closer] = last
	}
	return last > i
}

func (t *sorter) place(i int) {
	switch t.script {
	case Python:
		t.python.add(i, t.lines[i])
	case JavaScript:
		t.js.add(i, t.lines[i])
	default:
		t.undecided = append(t.undecided, i)
	}
}

func (t *sorter) decide(language string) {
	t.script = cmp.Or(t.script, language)
	for _, i := range t.undecided {
		t.place(i)
	}
	t.undecided = nil
}

// longOpener returns the mark that closes a string or comment that a line leaves open, or "".
func longOpener(line string) string {
	for _, quote := range [...]string{`"""`, "'''", "`"} {
		if strings.Count(line, quote)%2 == 1 {
			return quote
		}
	}
	if strings.HasPrefix(strings.TrimSpace(line), "/*") && !strings.Contains(line, "*/") {
		return "*/"
	}
	return ""
}

// withoutMarkup removes a bullet, a quotation mark, a prompt, a script tag, or the ticks round a whole line.
func withoutMarkup(line string) string {
	line = withoutPrompt(line)
	body := strings.TrimSpace(line)
	if rest := strings.TrimLeft(body, "0123456789"); hasAnyPrefix(body, "- ", "* ", "+ ", "> ") || rest != body && hasAnyPrefix(rest, ". ", ") ") {
		body = withoutPrompt(rest[2:])
		line = body
	}
	if before, rest, ok := strings.Cut(body, "<script"); ok && (before == "" || before[0] == '<') {
		_, line, _ = strings.Cut(rest, ">")
		return strings.Replace(line, "</script>", ";", 1)
	}
	if code := strings.Trim(body, "`"); len(code) < len(body)-1 && body[0] == '`' && !strings.Contains(code, "`") && !strings.HasSuffix(body, code) {
		return code
	}
	return line
}

// afterLabel returns what follows "Label: " or a YAML key, without its quotes, or "".
func afterLabel(line string) string {
	label, rest, ok := strings.Cut(line, ": ")
	if !ok || strings.ContainsAny(label, "(=#{`") || strings.HasPrefix(label, "//") || warns(label) {
		return ""
	}
	rest = strings.TrimSpace(rest)
	if quoted := strings.TrimSuffix(rest, ","); len(quoted) > 1 && hasAnyPrefix(quoted, `"`, "'", "`") && quoted[0] == quoted[len(quoted)-1] {
		if key := strings.ToLower(strings.Trim(label, `"'`)); quoted[0] == '`' || match.Among(key, "run command cmd script") {
			return quoted[1 : len(quoted)-1]
		}
	}
	return rest
}
