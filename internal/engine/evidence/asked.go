package evidence

import (
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/reach"
	"trustwarden/ledger"
)

// AsksFor reports whether the user is asked to supply a variable: a page, a
// manifest or a message names it, on another line than the one that uses it.
func (e *Evidence) AsksFor(name string, use fact.Place) bool {
	// A host hands these over from the user's answers to the manifest.
	if strings.HasPrefix(name, "INPUT_") || strings.HasPrefix(name, "CLAUDE_PLUGIN_OPTION_") {
		return true
	}
	places, ok := e.named[name]
	if !ok {
		if places = mentions(e.Files, name); e.named == nil {
			e.named = map[string][]fact.Place{}
		}
		e.named[name] = places
	}
	return slices.ContainsFunc(places, func(at fact.Place) bool { return at != use })
}

// Keeps reports whether a program's folder in the user's home is the candidate's own: it writes there as it is used.
func (e *Evidence) Keeps(program string) bool {
	if program != "" && e.kept == nil {
		e.kept = map[string]bool{}
		for _, run := range e.Reach.Runs {
			for i := range run.Facts {
				if f := &run.Facts[i]; f.Kind == fact.Writes && run.Live() {
					e.kept[known.ToolOf(f.Subject)] = true
				}
			}
		}
	}
	return program != "" && !strings.Contains(program, "*") && e.kept[program]
}

// Listens reports whether code that the install runs opens a port.
func (e *Evidence) Listens() bool {
	if e.listens == nil {
		e.listens = new(slices.ContainsFunc(e.Reach.Runs, func(run *reach.Run) bool {
			return run.Live() && slices.ContainsFunc(run.Facts, func(f fact.Fact) bool { return f.Kind == fact.Listens })
		}))
	}
	return *e.listens
}

// asks reports whether a line of code is a message or a comment that tells the user to supply a variable.
func asks(line, name string) bool {
	last := strings.LastIndex(line, name) // a test of it may come first
	before, after := strings.ToLower(line[:last]), strings.ToLower(line[last+len(name):])
	return strings.HasPrefix(after, ":?") || strings.Contains(after, "required") || strings.Contains(after, "not set") ||
		slices.ContainsFunc([]string{"set ", "set the ", "export ", "missing "}, func(verb string) bool {
			lead, found := strings.CutSuffix(before, verb)
			return found && strings.ContainsAny(lead, "\"'`#")
		})
}

// mentions finds lines that name a variable, and in code ask for it. Two are enough to tell that one is not a given use.
func mentions(set *files.Set, name string) (places []fact.Place) {
	if !strings.Contains(name, "_") || strings.ContainsFunc(name, known.EndsVariable) {
		return nil
	}
	// A program often takes each of its variables under a prefix of its own too, and documents only that.
	isName := func(word string) bool { return strings.HasSuffix("_"+word, "_"+name) }
	for _, f := range set.Files {
		if f.Role == ledger.Dev || !strings.Contains(f.Text, name) {
			continue
		}
		at := fact.Place{File: f.File}
		for line := range strings.Lines(f.Text) {
			if at.Line++; strings.Contains(line, name) && slices.ContainsFunc(strings.FieldsFunc(line, known.EndsVariable), isName) && (f.Lang == "" || asks(line, name)) {
				if places = append(places, at); len(places) == 2 {
					return places
				}
			}
		}
	}
	return places
}
