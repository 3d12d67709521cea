package redflags

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// Unfollowed is the rule about the gaps that following code leaves.
var Unfollowed = &Rule{
	ID: "unfollowed", Nature: Gap, Severity: Hold, Risk: Medium,
	Summary: "an entry point leads to code that could not be found or read",
	Why: "What was not read cannot be called clean. This covers a file that is missing or does not parse, a script that " +
		"text rules cannot clear, an eval of text that is not known, and, in a hook, any code made at run time or an unknown program that is handed an address or a credential. " +
		"It holds where there is evidence that something could be hidden there, and is otherwise a term.",
	Clears: "Find and read the code that runs there, and confirm what it does.",
	Term:   "Read this code yourself before anything runs it.",
	check: over(func(e *evidence.Evidence, raise raiser) {
		texts := newSigns()
		for s := range sightings(e, fact.Missing, fact.Unparsed, fact.Unclear, fact.Opaque) {
			if reason := whyUnfollowed(s); reason != "" {
				f := s.flag(cmp.Or(s.Subject, "unparsed"), "%s", reason)
				holds, sign := mayHide(s, texts)
				if f.Narrow = !holds; sign != "" {
					f.Message += ", beside " + sign
				}
				raise(f)
			}
		}
	}),
}

// whyUnfollowed returns "" for a gap that is only a capability: the agent is
// asked before it runs a skill's script, but nobody is asked before a hook.
func whyUnfollowed(s sighting) string {
	switch {
	case s.inText() && s.Kind == fact.Unparsed:
		return "a command in the text could not be read to the end: " + cmp.Or(s.Detail, s.Subject)
	case s.inText() && s.Kind == fact.Missing && !s.Elsewhere && !s.run.Sample && !s.run.Specimen && s.BuiltFrom == "" && syntax.Detect(s.Subject, "") != "" && !shippedAbove(s):
		return "the text says to run " + s.Subject + ", which is not among the files"
	case s.inText(), s.scope() > evidence.Project:
		return ""
	}
	automatic := s.unasked() || s.atLoad()
	switch s.Kind {
	case fact.Unparsed:
		return "the code could not be read to the end: " + s.Detail
	case fact.Missing:
		if s.BuiltFrom != "" {
			return s.Subject + " is built by " + s.BuiltFrom + ", so its source was read in its place"
		}
		// Load-time shell that names a file which is not there is an example in a manual, and fails as it loads.
		declared := s.run.Entry != nil && s.run.Entry.Kind != surface.PackageScript && !s.atLoad()
		if automatic && s.Elsewhere || !s.Elsewhere && !s.Idle && declared {
			return s.actor() + " runs " + s.Subject + ", which is not among the files"
		}
	case fact.Unclear:
		if s.Detail != "" {
			return s.Detail
		}
		file := s.e.Files.Get(s.File)
		// To start a program from a variable is no worse in a language without a parser than in one with.
		unparsed := file != nil && file.Lang != "" && !file.Lang.Parsed() && (s.Subject != fact.UnnamedProgram || s.Handed)
		if automatic || s.Evaluated || unparsed && !s.Idle {
			return s.actor() + " runs what could not be followed: " + s.Subject
		}
	case fact.Opaque:
		if automatic && s.Handed {
			return s.actor() + " hands an address or a credential to " + s.Subject + ", of which nothing is known"
		}
	}
	return ""
}

// mayHide reports whether a gap holds. Without evidence that it could hide something, it is a limit of the
// reading and so a term. If the evidence is in the text, it also says what that is.
func mayHide(s sighting, texts signs) (holds bool, sign string) {
	automatic := s.unasked() || s.atLoad()
	switch {
	case s.BuiltFrom != "", s.Narrow, !automatic && isUnused(s):
		return false, ""
	case s.Handed, s.Kind == fact.Missing && !s.Elsewhere:
		return true, ""
	case s.Kind == fact.Unclear && !s.Traced && !s.Named: // text rules saw code run or a connection made, or flow saw code hidden
		return true, ""
	case s.Kind == fact.Unparsed && !s.Recovered: // any bound can be provoked, and what is past it may have no words at all
		return true, ""
	case s.unasked() && s.Kind != fact.Missing && (!s.Named || !s.Traced): // nobody is asked, so only a name may be unknown
		return true, ""
	}
	sign = texts.around(s)
	return sign != "", sign
}

// isUnused reports whether nothing needs the code that has the gap.
func isUnused(s sighting) bool {
	switch {
	case s.Kind == fact.Missing && s.inText():
		// Only a skill's own first page sends the agent looking in its folder. Elsewhere it is an example, or a slip.
		return s.run.Skill.Kind != "skill" || s.File != s.run.Skill.File || !strings.HasPrefix(s.Subject, s.run.Skill.Dir) || isShipped(s.e, path.Base(s.Subject))
	case s.Kind == fact.Missing:
		// A module that is not there runs nothing, and whatever saves one there is followed.
		// It matters only where the host itself starts it, since then this copy is not the one that works.
		// The manifest of a server's bundle names what its source is built into.
		entry := s.run.Entry
		if entry == nil || s.File != s.run.File || entry.Kind == surface.InstallScript || path.Base(entry.File) == "pyproject.toml" {
			return true
		}
		return entry.Kind == surface.ServerEntry && s.e.Deps.Server || entry.Kind == surface.PackageMain && (entry.Secondary || s.e.Reach.Kind != "mcp")
	case s.Kind == fact.Unparsed && !s.Recovered:
		return false
	}
	// An inferred one was read in a language that is not its own.
	return s.Kind == fact.Unparsed && s.Inferred || s.run.Template && (reach.IsExample(s.File) || s.File == s.run.File && s.Kind == fact.Unparsed)
}

func isShipped(e *evidence.Evidence, name string) bool {
	return slices.ContainsFunc(e.Files.Files, func(f *files.File) bool { return f.Lang != "" && path.Base(f.File) == name })
}

// shippedAbove reports whether a missing script is there by a shorter path, as when a skill is vetted apart from its plugin.
func shippedAbove(s sighting) bool {
	for _, rest, more := strings.Cut(s.Subject, "/"); more; _, rest, more = strings.Cut(rest, "/") {
		if file := s.e.Files.Get(rest); file != nil && file.Role == ledger.Runtime {
			return true
		}
	}
	return false
}
