package engine

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/files/secret"
	"trustwarden/ledger"
)

// Fields are concealed unless they are named here.
const (
	// ownFields hold our words and digests, which a candidate must not be able to blank by calling one its password.
	ownFields = "ID Rule Finding Evidence Kind Mode Change Version Policy By SHA Tree From To TreeFrom TreeTo Recorded"
	// derivedFields are made again from what was concealed.
	derivedFields = "Terms Install Gatewarden Report"
	// exactFields lose their secrets but keep other query values: an install line,
	// a deny rule or the next fetch is made from them, or a person decides on them.
	exactFields = "Origin Details Pinned Diff"
)

// Shown returns r as it may be printed or stored: with no secret in any field, and
// addresses without their query values. r keeps the true names, by which files are found.
func Shown(r *Report) *Report {
	shown, changed := conceal(r, r)
	if changed {
		shown.Coverage = slices.Clone(shown.Coverage)
		slices.SortStableFunc(shown.Coverage, func(a, b ledger.Row) int { return strings.Compare(a.File, b.File) })
		shown.deriveTerms()
		shown.unshown = r
	}
	return shown
}

// Unshown returns the report that [Shown] made r from, or else r.
func Unshown(r *Report) *Report { return cmp.Or(r.unshown, r) }

// Conceal is [Shown] for anything else that is said about r's candidate. If r is nil, it knows secrets only by their form.
func Conceal[T any](r *Report, v T) T {
	v, _ = conceal(r, v)
	return v
}

// Mentions notes that r speaks of other's candidate too, and so must keep its secrets.
func Mentions(r, other *Report) { r.mentioned = slices.Concat(r.mentioned, other.redactors()) }

func (r *Report) redactors() []*secret.Redactor {
	if r == nil || r.evidence == nil {
		return nil
	}
	return append(slices.Clip(r.mentioned), r.evidence.Redactor)
}

func conceal[T any](r *Report, v T) (T, bool) {
	by := r.redactors()
	exact := func(text string) string { return secret.RedactUncut(text, by...) }
	return secret.Conceal(v, func(text string) string { return secret.WithoutQueries(exact(text)) }, func(field string) (func(string) string, bool) {
		if match.Among(field, exactFields) {
			return exact, true
		}
		return nil, match.Among(field, ownFields) || match.Among(field, derivedFields)
	})
}
