package evidence

import (
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/ledger"
)

// AsksFor reports whether the user is asked to supply a variable: a page or a
// manifest names it, on another line than the one that uses it.
func (e *Evidence) AsksFor(name string, use fact.Place) bool {
	if e.named == nil {
		e.named = namedVariables(e.Files)
	}
	// A host hands these over from the user's answers to the manifest.
	declared := strings.HasPrefix(name, "INPUT_") || strings.HasPrefix(name, "CLAUDE_PLUGIN_OPTION_")
	return declared || slices.ContainsFunc(e.named[name], func(at fact.Place) bool { return at != use })
}

// namedVariables finds the words outside code that are spelt as variables are.
// Two places of each are enough to tell that one is not a given use.
func namedVariables(set *files.Set) map[string][]fact.Place {
	named := map[string][]fact.Place{}
	for _, f := range set.Files {
		if f.Lang != "" || f.Role == ledger.Dev {
			continue
		}
		at := fact.Place{File: f.File}
		for line := range strings.Lines(f.Text) {
			if at.Line++; !strings.Contains(line, "_") {
				continue
			}
			for word := range strings.FieldsFuncSeq(line, endsVariable) {
				if places := named[word]; len(places) < 2 && strings.Contains(word, "_") && !slices.Contains(places, at) {
					named[word] = append(places, at)
				}
			}
		}
	}
	return named
}

func endsVariable(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') && (r < '0' || r > '9') }
