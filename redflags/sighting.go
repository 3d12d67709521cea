package redflags

import (
	"fmt"
	"iter"
	"slices"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A sighting is a fact together with the run that led to it.
type sighting struct {
	*fact.Fact
	run *reach.Run
	e   *evidence.Evidence
}

func sightings(e *evidence.Evidence, kinds ...fact.Kind) iter.Seq[sighting] {
	return func(yield func(sighting) bool) {
		for _, run := range e.Reach.Runs {
			for i := range run.Facts {
				if f := &run.Facts[i]; slices.Contains(kinds, f.Kind) && !yield(sighting{f, run, e}) {
					return
				}
			}
		}
	}
}

// inText reports whether the code stands in an instruction, rather than in a file that one leads to.
func (s sighting) inText() bool { return s.run.Kind == reach.Quoted && s.File == s.run.File }

// spansPages reports whether one page's command does it with what another page's has saved.
func (s sighting) spansPages() bool {
	file := s.e.Files.Get(s.File)
	return s.run.Kind == reach.Quoted && file != nil && file.Role == ledger.Instruction && file.Lang == ""
}

// unasked reports whether a hook, mod or monitor does it.
func (s sighting) unasked() bool { return s.run.Unasked() && !s.Idle }

// atLoad reports whether a skill's load-time shell does it.
func (s sighting) atLoad() bool {
	return s.run.Entry != nil && s.run.Entry.Kind == surface.LoadShell && !s.Idle
}

func (s sighting) scope() evidence.Scope { return evidence.ScopeOf(s.run.Role, s.run.Project) }

// flag returns a flag at the fact, in the circumstances of its run.
func (s sighting) flag(subject, format string, args ...any) Flag {
	f := Flag{File: s.File, Line: s.Line, Subject: subject, Message: fmt.Sprintf(format, args...)}
	if f.Scope = s.scope(); s.inText() {
		f.Framing, f.Sample = s.run.Framing, s.run.Sample
	}
	// No host builds an image that nothing declares: it is a template for the user's own project.
	if file := s.e.Files.Get(s.run.File); s.run.Kind != reach.Quoted && s.run.Entry == nil && file != nil && file.Lang == syntax.Dockerfile && s.File == file.File {
		f.Sample = true
	}
	if s.run.Guesses(s.Fact) || s.isTriedOut() {
		f.Confidence = Inferred
	}
	if len(s.Chain) > 1 {
		for _, step := range s.Chain {
			f.Chain = append(f.Chain, Location(step))
		}
	}
	return f
}

// isTriedOut reports whether loaded code does it with what a test or a demo makes up. That code is judged by its own runs.
func (s sighting) isTriedOut() bool {
	if s.scope() < evidence.Shipped || s.File == s.run.File {
		return false
	}
	file := s.e.Files.Get(s.File)
	return file != nil && file.Role == ledger.Runtime
}

// staysOnMachine reports whether a host is this machine, on which the candidate opens no port that could relay.
func (s sighting) staysOnMachine(host string) bool {
	return known.Loopback(host) && !s.e.Listens()
}

// term raises what a user would agree to, and so not the commands in a guide for contributors.
func (s sighting) term(raise raiser, f Flag) {
	if !s.inText() || !s.run.Project {
		raise(f)
	}
}

// actor names who does it, for a message.
func (s sighting) actor() string {
	switch {
	case s.unasked() && s.run.Entry.Hook != nil:
		return "the " + shortName(s.run.Entry.Name) + " hook"
	case s.unasked():
		return "the " + string(s.run.Entry.Kind)
	case s.atLoad():
		return "load-time shell"
	case s.inText(), s.spansPages():
		return "a command in the text"
	}
	return "the code"
}
