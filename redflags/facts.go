package redflags

import (
	"fmt"
	"iter"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/prose"
	"trustwarden/ledger"
)

// A sighting is a fact together with the run that led to it.
type sighting struct {
	*fact.Fact
	run *reach.Run
}

func sightings(e *evidence.Evidence) iter.Seq[sighting] {
	return func(yield func(sighting) bool) {
		for _, run := range e.Reach.Runs {
			for i := range run.Facts {
				if !yield(sighting{&run.Facts[i], run}) {
					return
				}
			}
		}
	}
}

// inText reports whether the code stands in an instruction, rather than in a file that one leads to.
func (s sighting) inText() bool { return s.run.Kind == reach.Quoted && s.File == s.run.File }

// unasked reports whether a hook, mod or monitor does it.
func (s sighting) unasked() bool { return s.run.Unasked() && !s.Idle }

// flag returns a flag at the fact, weighed as its run is.
func (s sighting) flag(subject, format string, args ...any) flag {
	f := flag{file: s.File, line: s.Line, subject: subject, message: fmt.Sprintf(format, args...), role: s.run.Role}
	if s.inText() {
		f.stance = s.run.Framing
	} else if s.run.Kind == reach.Quoted {
		f.role = ledger.Runtime
	}
	if len(s.Chain) > 1 {
		for _, step := range s.Chain {
			f.chain = append(f.chain, Location(step))
		}
	}
	return f
}

// lesser is flag for what is only a question. Program text in an instruction
// shows the model how to write the user's code, and so raises none.
func (s sighting) lesser(subject, format string, args ...any) flag {
	f := s.flag(subject, format, args...)
	if s.inText() && (s.run.Sample || s.run.Project) {
		f.stance = prose.Forbidden
	}
	return f
}

// term raises a conditional rule, unless the code is only quoted to teach or to warn.
func (s sighting) term(raise raiser, r *Rule, f flag) {
	if !s.inText() || s.run.Live() {
		raise(r, f)
	}
}

// actor names who does it, for a message.
func (s sighting) actor() string {
	switch {
	case s.unasked() && s.run.Entry.Hook != nil:
		return "the " + shortName(s.run.Entry.Name) + " hook"
	case s.unasked():
		return "the " + string(s.run.Entry.Kind)
	case s.inText() && s.run.Framing == prose.Forbidden:
		return "an example or a warning in the text"
	case s.inText():
		return "a command in the text"
	}
	return "the code"
}
