package textual

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/syntax"
)

// What an Unclear says.
const (
	runsText      = "text is run as code"
	runsByName    = "what is called is chosen while it runs"
	runsProgram   = "a program is started in a way that text rules cannot read"
	loadsCode     = "code is loaded that text rules do not know"
	usesNetwork   = "a connection is made in a way that text rules cannot read"
	opensAnything = "what is opened may be a file, an address or a command"
	unknownCall   = "a call that text rules do not know"
	unknownQuote  = "a quotation whose end text rules cannot find"
)

// LacksOnlyName reports whether an Unclear is about which method, program or file is meant, and not about code or a connection.
func LacksOnlyName(unclear string) bool {
	return unclear == runsByName || unclear == runsProgram || unclear == opensAnything
}

func (r *reader) unclear(line int, what string, kids ...*node) *node {
	return r.New(syntax.Unclear, line, what, kids...)
}

// library stands for the import of a library that we do not know, whose calls will be passed over.
func (r *reader) library(line int) *node {
	r.partial = cmp.Or(r.partial, line)
	return r.Null(line)
}

func (r *reader) str(line int, text string) *node { return r.New(syntax.Str, line, text) }

// command returns a Command of the words in fixed, and then args.
func (r *reader) command(line int, fixed string, args ...*node) *node {
	mark := r.Mark()
	for word := range strings.FieldsSeq(fixed) {
		r.Push(r.str(line, word))
	}
	for _, arg := range args {
		r.Push(arg)
	}
	return r.Gather(mark, syntax.Command, line, "")
}

// output returns what a statement prints, as a word.
func (r *reader) output(n *node) *node { return r.New(syntax.Subst, int(n.Line), "", n) }

// printing returns a statement that prints a word.
func (r *reader) printing(word *node) *node {
	if word.Kind == syntax.Subst {
		return word.Kids[0]
	}
	return r.command(int(word.Line), "echo", word)
}

// derived returns a value that is made from parts in some way that is not followed.
func (r *reader) derived(line int, parts ...*node) *node {
	if len(parts) == 0 {
		return r.Maybe(line)
	}
	return r.New(syntax.Op, line, "derived", parts...)
}

// perhaps returns a statement that may or may not run.
func (r *reader) perhaps(n *node) *node {
	return r.New(syntax.If, int(n.Line), "", r.Maybe(int(n.Line)), n)
}

// assign sets a variable. Branches are not followed, so a later value joins
// an earlier one and does not replace it.
func (r *reader) assign(form string, variable, value *node) *node {
	n := r.New(syntax.Assign, int(variable.Line), form, variable, value)
	if r.assigned[variable.Text] {
		return r.perhaps(n)
	}
	r.assigned[variable.Text] = true
	return n
}

// environment returns the variable that POSIX has for a Windows one.
func (r *reader) environment(line int, name string) *node {
	if name = strings.ToUpper(name); name == "USERPROFILE" {
		name = "HOME"
	}
	return r.New(syntax.Var, line, name)
}

func (r *reader) self(line int) *node { return r.New(syntax.Var, line, "0") }

// here returns the folder that holds the script.
func (r *reader) here(line int) *node {
	return r.output(r.command(line, "dirname", r.New(syntax.Var, line, "BASH_SOURCE")))
}

// word pops the parts pushed after mark as one word, with neighbouring text joined.
func (r *reader) word(mark, line int) *node {
	parts := r.Since(mark) // each is read before a Push can take its place
	r.Drop(mark)
	var text strings.Builder
	for i, part := range parts {
		if part.Kind != syntax.Str || len(parts) == 1 || !r.afford(line, len(part.Text)) {
			r.Push(part)
			continue
		}
		if text.WriteString(part.Text); text.Len() > 0 && (i+1 == len(parts) || parts[i+1].Kind != syntax.Str) {
			r.Push(r.str(line, text.String()))
			text.Reset()
		}
	}
	switch parts = r.Since(mark); len(parts) {
	case 0:
		return r.str(line, "")
	case 1:
		r.Drop(mark)
		return parts[0]
	}
	return r.Gather(mark, syntax.Concat, line, "")
}

// joined returns parts as one word, with separator between them.
func (r *reader) joined(line int, separator string, parts ...*node) *node {
	mark := r.Mark()
	for i, part := range parts {
		if i > 0 {
			r.Push(r.str(line, separator))
		}
		r.Push(part)
	}
	return r.word(mark, line)
}

// writing returns a statement that writes content, or else its input, to file.
func (r *reader) writing(line int, file *node, content ...*node) *node {
	redirect := r.New(syntax.Redirect, line, ">", file)
	if len(content) == 0 {
		return r.command(line, "cat", redirect)
	}
	return r.command(line, "echo", append(slices.Clip(content), redirect)...)
}

// request returns a fetch of the first of args, which passes each of the others under flag.
func (r *reader) request(line int, flag string, args []*node) *node {
	n := r.command(line, "curl")
	for i, arg := range args {
		if i > 0 {
			n.Kids = append(n.Kids, r.str(line, flag))
		}
		n.Kids = append(n.Kids, arg)
	}
	return n
}

// decoded returns what base64 text stands for.
func (r *reader) decoded(line int, text *node) *node {
	return r.output(r.New(syntax.Pipe, line, "", r.printing(text), r.command(line, "base64 -d")))
}

// evaluating returns a statement that runs code. What is not written out is fed
// to sh, where a download shows, and is Unclear since it is not in sh's language.
func (r *reader) evaluating(line int, code *node, read func(*reader)) *node {
	if code.Kind == syntax.Str {
		return r.inside(line, code.Text, read)
	}
	return r.New(syntax.Block, line, "", r.New(syntax.Pipe, line, "", r.printing(code), r.command(line, "sh")), r.unclear(line, runsText))
}

// pipeline pops the statements pushed after mark as one.
func (r *reader) pipeline(mark, line int) *node {
	if stages := r.Since(mark); len(stages) == 1 {
		r.Drop(mark)
		return stages[0]
	}
	return r.Gather(mark, syntax.Pipe, line, "")
}

// folded returns the text of a word that is written out, in lower case, or "".
func folded(word *node) string {
	if word.Kind != syntax.Str {
		return ""
	}
	return strings.ToLower(word.Text)
}
