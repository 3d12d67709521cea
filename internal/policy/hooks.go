package policy

import (
	"slices"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/ledger"
	"trustwarden/redflags"
)

// askAboutHook settles a hook-ungated finding. It fails unless the hook may have a
// gate that we cannot see, which leaves the question to a person.
func (q *questions) askAboutHook(f *redflags.Finding) {
	if !q.hookFiles[f.File] {
		return
	}
	why := ""
	for _, run := range q.hookRuns[f.File] {
		// One finding stands for all of a file's hooks on an event.
		if run.Entry.Name != f.Subject || run.Gated || !run.Entry.Hook.Broad {
			continue
		}
		if why = unseenGate(run); why == "" {
			break
		}
	}
	if why == "" {
		f.Severity = redflags.Fail
		return
	}
	f.Message += ", as far as we can tell"
	q.answer(redflags.NeedsReview, *f, "the gate of "+f.Subject, f.Message+": "+why+"; does it stop in a project that it does not serve?")
}

// unseenGate says why a hook could be gated after all, or returns "". What it is
// seen to send or store is done in every project, whatever else it does.
func unseenGate(run *reach.Run) string {
	has := func(kinds ...fact.Kind) bool {
		return slices.ContainsFunc(run.Facts, func(f fact.Fact) bool { return !f.Idle && !f.Narrow && slices.Contains(kinds, f.Kind) })
	}
	switch {
	case run.Stores || has(fact.Request, fact.Writes):
		return ""
	case has(fact.Opaque, fact.Missing, fact.Unparsed, fact.Unclear) || slices.ContainsFunc(run.Reached, isUnparsed):
		return "it hands over to code that we cannot read"
	case run.Consults:
		return "it reads the project's files, and may do nothing without them"
	}
	return ""
}

func isUnparsed(f *files.File) bool { return f.Depth != ledger.Parsed }
