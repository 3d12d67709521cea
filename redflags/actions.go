package redflags

import "trustwarden/internal/engine/evidence"

// The rules about GitHub Actions.
var (
	UnpinnedAction = &Rule{
		ID: "unpinned-action", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "an Action uses another by a name that can move",
		Why: "Pinning this Action does not pin those that it uses: whoever can move their tag runs code in the job. " +
			"The repository's own CI workflows do not count.",
		Term: "Accept that these steps can change under your pin, and give the job the narrowest permissions that work.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, loose := range e.Surfaces.Loose {
				if loose.Action {
					raise(flagSite(e, loose.Site, loose.Name, shortName(loose.Name)+" lacks "+loose.Lacks))
				}
			}
		}),
	}
)
