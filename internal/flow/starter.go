package flow

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A starter is a function that runs the command which it is given. The command is often lost
// inside it, above all in a bundle's copy of a library, so its program is listed where the starter is called.

// enclosing yields the function at hand, and then those in which it is defined.
func (f *frame) enclosing(yield func(*function) bool) {
	for fn := f.function; fn != nil && yield(fn); {
		fn = fn.home.function
	}
}

// markStarter records that a function runs the argument at a position.
func (f *frame) markStarter(fn *function, position int) {
	if s := f.summaries[fn.node]; s != nil && !slices.Contains(s.starts, position) {
		s.starts = append(s.starts, position)
	}
}

// noteComplaint knows a library's starter by a message of its own, which outlasts its name in a bundle.
func (f *frame) noteComplaint(c *call) {
	if c.name != "Error" || len(c.arg(0).Texts) != 1 || !known.StarterSays(c.arg(0).Texts[0]) {
		return
	}
	for fn := range f.enclosing {
		if len(fn.node.Kids[0].Kids) > 0 { // a compiler puts the body of an async function in another
			f.markStarter(fn, 0)
			return
		}
	}
}

// passOn makes a starter of a function that hands one of its arguments on, unchanged, to be run. It reports whether there is one.
func (f *frame) passOn(command *value.Value) bool {
	if command == value.Null {
		return false
	}
	for fn := range f.enclosing {
		if i := slices.Index(fn.args, command); i >= 0 {
			f.markStarter(fn, i)
			return true
		}
	}
	return false
}

// guessStarter goes by the name of a call whose module a bundler has hidden behind a number.
// As a method, exec is more often that of a pattern or a database.
func (f *frame) guessStarter(c *call) {
	name := calleeName(c.at)
	if f.src.lang.IsJS() && (strings.HasPrefix(name, "spawn") || strings.HasPrefix(name, "exec")) &&
		(name != "exec" || c.at.Kids[0].Kind == syntax.Block) && known.StartsProgram(name) {
		f.passOn(c.arg(0))
	}
}

// callStarter lists the programs that a call gives a starter, unless its own caller chose them.
func (f *frame) callStarter(s *summary, c *call) {
	for _, position := range s.starts {
		command, list := c.arg(position), c.arg(position+1)
		if f.passOn(command) {
			continue
		}
		for _, text := range command.Texts {
			words := strings.Fields(text)
			if len(words) == 0 || text[0] == ' ' { // a variable that is set later stands for the program
				continue
			}
			if len(command.Texts) == 1 && isList(list) && len(list.Objs) == 1 && len(list.Objs[0].Items) > 0 {
				words = append(words, f.word(list.Objs[0].Items[0]))
			}
			f.notePrograms(c.at, words)
		}
	}
}

// notePrograms lists the program that a command starts with, and the one that it runs if it is such as sudo.
func (f *frame) notePrograms(at *syntax.Node, words []string) {
	for _, word := range words {
		word = strings.Trim(word, `"'`)
		name := programName(word)
		program := known.ProgramOf(name)
		isScript := path.Ext(name) != "" || strings.ContainsAny(word, `/\`) && !strings.Contains(word, "bin/") && !strings.HasSuffix(word, ".exe")
		if isScript || name == "" || name[0] < 'a' || strings.ContainsFunc(name, notInProgramName) || program.Does == known.Text {
			return
		}
		f.note(at, fact.Fact{Kind: fact.Starts, Subject: speltName(word), Inferred: true})
		if program.Does != known.Wraps || program.Operands > 0 {
			return
		}
	}
}

// speltName is programName with the version by which a script asks for Python.
func speltName(word string) string {
	if path.Base(word) == "python3" {
		return "python3"
	}
	return programName(word)
}
