package record

import (
	"maps"
	"slices"
	"time"

	"trustwarden/vet"
)

// Standing returns e's verdict as it counts now.
func (e *Entry) Standing(now time.Time) vet.Verdict { return e.Verdict.Standing(e.Expired(now)) }

// Stands reports whether e is still acceptable.
func (e *Entry) Stands(now time.Time) bool { return e.Standing(now).Acceptable() }

// Vouches reports whether an entry that stands has the very files of r, wherever
// they now lie, and all that they were seen to fetch.
func (f *File) Vouches(r *vet.Report, now time.Time) bool {
	if len(f.Entries) == 0 {
		return false
	}
	read := f.entryFor(r, "")
	return slices.ContainsFunc(f.Entries, func(e Entry) bool {
		for launcher, pin := range read.Followed {
			if e.Followed[launcher] != pin {
				return false
			}
		}
		return e.Stands(now) && e.hasFilesOf(read)
	})
}

func (e *Entry) hasFilesOf(other Entry) bool {
	return e.Kind == other.Kind && e.Declares == other.Declares && maps.Equal(e.Files, other.Files) && !slices.Contains(slices.Collect(maps.Values(e.Files)), NoDigest)
}
