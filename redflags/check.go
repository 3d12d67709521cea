package redflags

import (
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
)

// Check runs every rule, and returns what they saw, not yet weighed. It is a stage
// of a vet, and may change with it: programs outside this module get findings from vet.Run.
func Check(e *evidence.Evidence) []Flag {
	var flags []Flag
	transfers := sortTransfers(e)
	for _, r := range all {
		if r.check == nil {
			continue
		}
		r.check.run(e, transfers[r.check.purpose], func(f Flag) {
			if f.Rule, f.AskedOnce = r, r.askedOnce && !f.hostUnknown; r.anywhere {
				f.Scope = evidence.Whole
			} else if f.Scope == 0 {
				f.Scope = e.ScopeOfFile(f.File)
			}
			flags = append(flags, f)
		})
	}
	return flags
}

type check struct {
	run     func(*evidence.Evidence, []transfer, raiser)
	purpose purpose // of the transfers that it is given
}

// A raiser takes what a check saw.
type raiser func(Flag)

func over(run func(*evidence.Evidence, raiser)) *check {
	return &check{run: func(e *evidence.Evidence, _ []transfer, raise raiser) { run(e, raise) }}
}

func overTransfers(p purpose, run func(*evidence.Evidence, []transfer, raiser)) *check {
	return &check{run, p}
}

func overFacts(run func(sighting, raiser), kinds ...fact.Kind) *check {
	return over(func(e *evidence.Evidence, raise raiser) {
		for s := range sightings(e, kinds...) {
			run(s, raise)
		}
	})
}
