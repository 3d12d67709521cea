package evidence

// A Pocket carries evidence inside a public type. Embedded under an unexported
// name it adds nothing to that type's API, so the evidence may keep changing shape.
type Pocket struct{ held *Evidence }

// Keep returns a pocket that holds e.
func Keep(e *Evidence) Pocket { return Pocket{e} }

func (p Pocket) evidence() *Evidence { return p.held }

// Of returns what a report was made from, or nil for one that was read from JSON.
func Of(report interface{ evidence() *Evidence }) *Evidence { return report.evidence() }
