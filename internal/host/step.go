package host

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
	"trustwarden/internal/syntax/shell"
)

// A Step is a simple command, without the programs that only start it. Its
// variables are left as ${NAME}, and what the shell would work out is [computedWord].
type Step struct {
	Argv []string
	Env  map[string]string // the assignments so far, any of which may be exported
	Dir  string            // where cd has led, from the folder that the script starts in

	// Input and Output are nil unless the script spells them out, as a here-document or echo does.
	Input, Output *string
	Expands       bool     // the shell would fill in a part of those, or of Argv
	Writes        []string // the files that its output goes to
	Appends       bool

	// Chain is the same for steps that only && joins, so that each runs only if those before it
	// succeeded. The exception is one that is Piped into another, whose failure stops nothing.
	Chain int
	Piped bool

	Install *Install // the extension that it would install, or nil

	variables []string
	computed  bool // a word is the output of a command, or a variable that is changed on the way
	unsureEnv bool // the same, of a value in Env
	logs      bool // its errors go to a file
}

// computedWord stands for the output of a command, or a variable that is changed on the way.
const computedWord = "${}"

// readStep reads a command after the assignments in set. from is the step that feeds it, or nil.
func readStep(set, parts []*syntax.Node, from *Step) *Step {
	c := &Step{Env: map[string]string{}}
	assigned := 0
	for assigned < len(parts) && parts[assigned].Kind == syntax.Assign {
		assigned++
	}
	for _, kid := range slices.Concat(set, parts[:assigned]) {
		c.Env[kid.Kids[0].Text] = c.word(kid.Kids[1])
	}
	c.unsureEnv, c.computed, c.Expands = c.computed, false, false
	if from != nil && len(from.Writes) == 0 {
		c.Input, c.Expands = from.Output, from.Expands
	}
	for _, kid := range parts[assigned:] {
		switch {
		case kid.Kind != syntax.Redirect:
			c.Argv = append(c.Argv, c.word(kid))
		case kid.Text == "<<":
			c.Input = new(c.text(kid.Kids[0]))
		case kid.Text == "<":
			c.Input = nil
		case strings.HasPrefix(kid.Kids[0].Text, "/dev/"):
		case kid.Text == "2>":
			c.logs = true
		default:
			c.Writes, c.Appends = append(c.Writes, c.word(kid.Kids[0])), kid.Text == ">>"
		}
	}
	return c
}

func (c *Step) word(n *syntax.Node) string {
	text := c.text(n)
	if strings.HasPrefix(text, "~/") || text == "~" {
		expands := c.Expands // a path says nothing of the text that is written to it
		text, c.Expands = c.variable("HOME")+text[1:], expands
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, opening, "<"), closing, ">")
}

func (c *Step) text(n *syntax.Node) string {
	switch n.Kind {
	case syntax.Str:
		return n.Text
	case syntax.Var:
		return c.variable(n.Text)
	case syntax.Fields, syntax.Concat:
		var b strings.Builder
		for _, kid := range n.Kids {
			b.WriteString(c.text(kid))
		}
		return b.String()
	case syntax.Either: // as in ${CODEX_HOME:-$HOME/.codex}, a host's folder wherever it is
		if _, set := c.Env[n.Kids[0].Text]; set {
			return c.text(n.Kids[0])
		}
		if usual := c.word(n.Kids[1]); strings.HasPrefix(usual, "${HOME}/.") {
			c.computed, c.Expands = true, true
			return usual
		}
	case syntax.Subst:
		if body := n.Kids[0].Kids; len(body) == 1 && body[0].Kind == syntax.Command && len(body[0].Kids) == 1 && body[0].Kids[0].Text == "pwd" {
			return c.variable("PWD")
		}
	}
	c.computed, c.Expands = true, true
	return computedWord
}

func (c *Step) variable(name string) string {
	if c.Expands = true; !slices.Contains(c.variables, name) {
		c.variables = append(c.variables, name)
	}
	return "${" + name + "}"
}

// Expand fills in the variables to which the script itself has given a value.
func (c *Step) Expand(word string) string {
	const deepest, longest = 3, 16 << 10
	for range deepest {
		var b strings.Builder
		for rest := word; rest != ""; {
			before, after, _ := strings.Cut(rest, "${")
			name, next, closed := strings.Cut(after, "}")
			if value, set := c.Env[name]; closed && set && b.Len()+len(value) <= longest && !strings.Contains(value, computedWord) {
				b.WriteString(before + value)
			} else {
				b.WriteString(rest[:len(rest)-len(next)])
			}
			rest = next
		}
		word = b.String()
	}
	return word
}

// Program is the name of what it runs, or "".
func (c *Step) Program() string {
	if len(c.Argv) == 0 {
		return ""
	}
	return programName(c.Argv[0])
}

// programName is in lower case, since macOS and Windows find a program by any.
func programName(word string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd"), ".ps1")
}

// Below returns where a path leads from the folder dir. One that starts with a variable is taken to be absolute.
func Below(dir, name string) string {
	switch rest, here := strings.CutPrefix(name, "${PWD}"); {
	case here:
		return cmp.Or(dir, ".") + rest
	case dir == "" || strings.IndexAny(name, "/$") == 0 || strings.Index(name, ":") == 1:
		return name
	}
	return dir + "/" + name
}

// output returns what the command prints, if its words say so.
func (c *Step) output() *string {
	switch name, args := c.Program(), c.Argv[min(1, len(c.Argv)):]; {
	case name == "tee", name == "cat" && (len(args) == 0 || slices.Equal(args, []string{"-"})):
		return c.Input
	case name == "echo":
		n := 0
		for n < len(args) && match.Among(args[n], "-n -e -E -ne -en") {
			n++
		}
		flags, text := strings.Join(args[:n], ""), strings.Join(args[n:], " ")
		if strings.Contains(flags, "e") {
			text = shell.Unescape(text)
		}
		if !strings.Contains(flags, "n") {
			text += "\n"
		}
		return &text
	case name == "printf" && len(args) > 0 && strings.Count(args[0], "%") == strings.Count(args[0], "%s") && len(args[0])*len(args) <= MaxPaste:
		var b strings.Builder
		parts := strings.Split(args[0], "%s")
		for args = args[1:]; ; {
			for i, part := range parts {
				if i > 0 && len(args) > 0 {
					b.WriteString(args[0])
					args = args[1:]
				}
				b.WriteString(shell.Unescape(part))
			}
			if len(args) == 0 || len(parts) == 1 {
				return new(b.String())
			}
		}
	}
	return nil
}
