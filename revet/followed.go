package revet

import (
	"strings"

	"trustwarden/redflags"
	"trustwarden/vet"
)

// Pins returns what each launcher in a report resolved to, as [Options.FromFollowed] takes it.
func Pins(r *vet.Report) map[string]string {
	pins := map[string]string{}
	for _, f := range r.Followed {
		if f.SHA != "" {
			pins[launcher(f)] = pinOf(f)
		}
	}
	return pins
}

func launcher(f vet.Followed) string { return f.Kind + " " + f.Asked }

// pinOf has the digest too, since a registry can serve other bytes under the same version.
func pinOf(f vet.Followed) string {
	if strings.Contains(f.Pinned, f.SHA) {
		return f.Pinned
	}
	return f.Pinned + " " + f.SHA
}

// compareFollowed holds for each launcher that is written as it was, and fetches something else.
// One that is written differently is a change to a file, and has been seen as that.
func (r *Report) compareFollowed(was map[string]string, followed bool) {
	if len(was) > 0 && !followed {
		r.Unchecked = append(r.Unchecked, "whether what it fetches has moved (nothing was followed)")
	}
	told := map[string]bool{}
	for _, f := range r.Followed {
		old, now := was[launcher(f)], pinOf(f)
		if old == "" || f.SHA == "" || old == now || told[launcher(f)] {
			continue
		}
		told[launcher(f)] = true
		message := f.Asked + " is still " + f.Pinned + ", but has other bytes"
		if before, _, _ := strings.Cut(old, " sha256:"); before != f.Pinned {
			message = f.Asked + " was " + before + ", and is now " + f.Pinned
		}
		moved := r.flag(redflags.FollowedMoved, f.File, now, message)
		moved.Line, moved.Evidence = f.Line, f.SHA
		if r.Drift != Capability {
			r.Drift = Content
		}
	}
}
