package textual

import (
	"strings"

	"trustwarden/internal/files/match"
)

type makefile struct {
	*reader
	variables map[string]string
}

// A use is text that make expands, and hands to a shell if it is a recipe.
type use struct {
	line   int
	text   string
	recipe bool
}

// readMake lowers every recipe, whichever target it belongs to.
func readMake(r *reader) {
	m := &makefile{r, map[string]string{"MAKE": "make", "RM": "rm -f", "CC": "cc", "CURDIR": "."}}
	var uses []use
	for m.more() {
		if line, text := m.line(), m.logicalLine(); strings.HasPrefix(text, "\t") {
			uses = append(uses, use{line, text, true})
		} else {
			uses = append(uses, m.directive(line, withoutComment(text))...)
		}
	}
	for _, u := range uses {
		if m.Stopped(u.line) {
			return
		}
		if text := strings.TrimLeft(m.expand(u, u.text), " \t@+-"); u.recipe && text != "" {
			m.Push(m.command(u.line, "sh -c", m.str(u.line, strings.ReplaceAll(text, "\n\t@", "\n\t"))))
		}
	}
}

func (m *makefile) logicalLine() string {
	start := m.pos
	for continued := true; continued; {
		continued = strings.HasSuffix(strings.TrimSuffix(m.through("\n"), "\r"), `\`)
	}
	return strings.TrimSuffix(strings.ReplaceAll(m.src[start:m.pos], "\r\n", "\n"), "\n")
}

// withoutComment cuts text at a "#" that is outside any expansion or recipe.
func withoutComment(text string) string {
	if i := strings.IndexByte(text, '#'); i >= 0 && !strings.ContainsAny(text[:i], `$;\`) {
		text = text[:i]
	}
	return strings.TrimSpace(strings.ReplaceAll(text, "\\\n", " "))
}

// directive reads a line that is not part of a recipe.
func (m *makefile) directive(line int, text string) []use {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "override "), "export ")
	keyword, rest, _ := strings.Cut(text, " ")
	name, value, assigns := strings.Cut(text, "=")
	switch {
	case keyword == "define":
		text = m.through("\nendef")
		m.variables[strings.Trim(rest, " :?+=")] = text
	case match.Among(keyword, "include -include sinclude"):
		for file := range strings.FieldsSeq(m.expand(use{line: line}, rest)) {
			m.Push(m.command(line, "source", m.str(line, file)))
		}
		return nil
	case match.Among(keyword, "load -load"):
		m.Push(m.unclear(line, loadsCode))
	case assigns && !strings.Contains(name, ";"):
		if strings.HasSuffix(name, "!") {
			return []use{{line, value, true}}
		}
		m.set(line, name, strings.TrimSpace(value))
	case strings.Contains(text, ":"):
		if rule, recipe, inline := strings.Cut(text, ";"); inline && !strings.Contains(rule, "$(shell") {
			return []use{{line, rule, false}, {line, recipe, true}}
		}
	}
	return []use{{line, text, false}}
}

// set records a variable. Its left side still has the first half of its operator.
func (m *makefile) set(line int, left, value string) {
	name := strings.TrimRight(left, " \t:?+")
	name = name[strings.LastIndexAny(name, " \t:")+1:]
	if name == ".RECIPEPREFIX" || name == "SHELL" && !strings.Contains(value, "sh") {
		m.Push(m.unclear(line, runsProgram))
	}
	if old := m.variables[name]; strings.HasSuffix(left, "+") && m.afford(line, len(old)) {
		value = old + " " + value
	}
	m.variables[name] = value
}

// expand writes text as a shell would get it. What is not known stays a variable.
func (m *makefile) expand(u use, text string) string {
	if !m.afford(u.line, len(text)) || !m.Enter(u.line) {
		return ""
	}
	defer m.Leave()
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		if out.WriteString(before); !found || rest == "" {
			return out.String()
		}
		var inner string
		if inner, text = reference(rest); inner == "$" {
			out.WriteString(inner)
		} else {
			out.WriteString(m.value(u, inner))
		}
	}
}

// reference splits what follows a dollar sign into the reference and the rest.
func reference(s string) (inner, rest string) {
	kind := strings.IndexByte("({", s[0])
	if kind < 0 {
		return s[:1], s[1:]
	}
	for i, depth := 0, 0; i < len(s); i++ {
		switch s[i] {
		case s[0]:
			depth++
		case ")}"[kind]:
			if depth--; depth == 0 {
				return s[1:i], s[i+1:]
			}
		}
	}
	return s[1:], ""
}

func (m *makefile) value(u use, inner string) string {
	name, args := inner, ""
	if i := strings.IndexAny(inner, " \t"); i >= 0 {
		name, args = inner[:i], inner[i+1:]
	}
	switch {
	case name == "shell" && u.recipe:
		return "$(" + m.expand(u, args) + ")"
	case name == "shell":
		m.Push(m.command(u.line, "sh -c", m.str(u.line, m.expand(use{line: u.line, recipe: true}, args))))
	case name == "eval" || name == "guile":
		m.Push(m.unclear(u.line, runsText))
	case name == "call":
		name, args, _ = strings.Cut(args, ",")
		m.expand(use{line: u.line}, args)
		return m.variable(u, strings.TrimSpace(name))
	case args == "" && !strings.ContainsAny(name, "$:@<^*?%+|"):
		return m.variable(u, name)
	case args == "":
		m.expand(use{line: u.line}, name)
	default:
		m.expand(use{line: u.line}, args)
	}
	return "${make_value}"
}

// variable expands a variable, which stands for the environment's inside its own value.
func (m *makefile) variable(u use, name string) string {
	value, known := m.variables[name]
	if !known || !u.recipe && strings.Contains(value, "shell") { // that command was lowered where it was written
		return "${" + name + "}"
	}
	delete(m.variables, name)
	defer func() { m.variables[name] = value }()
	return m.expand(u, value)
}
