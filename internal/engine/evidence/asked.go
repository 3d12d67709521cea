package evidence

import (
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/ledger"
)

// AsksFor reports whether the user is asked to supply a variable: a page or a
// manifest names it, on another line than the one that uses it.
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

// mentions finds lines outside code that name a variable. Two are enough to tell that one is not a given use.
func mentions(set *files.Set, name string) (places []fact.Place) {
	if !strings.Contains(name, "_") || strings.ContainsFunc(name, known.EndsVariable) {
		return nil
	}
	for _, f := range set.Files {
		if f.Lang != "" || f.Role == ledger.Dev || !strings.Contains(f.Text, name) {
			continue
		}
		at := fact.Place{File: f.File}
		for line := range strings.Lines(f.Text) {
			if at.Line++; strings.Contains(line, name) && slices.Contains(strings.FieldsFunc(line, known.EndsVariable), name) {
				if places = append(places, at); len(places) == 2 {
					return places
				}
			}
		}
	}
	return places
}
