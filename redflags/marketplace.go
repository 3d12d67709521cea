package redflags

import (
	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/surface"
)

// The rules about what installs along with a plugin.
var (
	CommandSource = &Rule{
		ID: "command-source", Nature: Practice, Severity: Hold, Risk: High,
		Summary: "a marketplace entry runs a command to get its plugin",
		Why: "A command source runs again every session, whatever auto-update says, so nothing can pin what it yields. " +
			"A headersHelper runs at each download.",
		Clears: "Read the command and vet what it yields, or install the plugin from a pinned source.",
		Term:   "Do not install the entries that come from a command.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for entry := range entries(e, surface.SourceCommand) {
				raise(flagEntry(e, entry, "fetching %s runs a command"))
			}
		}),
	}

	UnvettedDependency = &Rule{
		ID: "unvetted-dependency", Nature: Gap, Severity: Hold, Risk: Medium, askedOnce: true,
		Summary: "something from elsewhere installs along with it",
		Why:     "The host installs and enables a plugin's dependencies, bundles and binaries without asking. None of their files was read here.",
		Clears:  "Vet the dependency too, and pin it.",
		Term:    "Install each dependency first, at a commit that you have vetted.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, d := range e.Surfaces.Dependencies {
				raise(flagSite(e, d.Site, d.Name, "the "+d.Kind+" "+shortName(d.Name)+" comes with it, and was not read"))
			}
		}),
	}

	UnpinnedSource = &Rule{
		ID: "unpinned-source", Nature: Practice, Severity: Conditional, Risk: Medium,
		Summary: "a plugin's source can change",
		Why:     "Pinning a marketplace does not pin an entry that names a branch, a tag or a range of versions. A short SHA is no pin either.",
		Term:    "Vet each of these plugins by itself, and install it from an entry with a full SHA, version or digest.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, loose := range e.Surfaces.Loose {
				if !loose.Action {
					raise(flagSite(e, loose.Site, loose.Name, "the source of "+shortName(loose.Name)+" lacks "+loose.Lacks))
				}
			}
		}),
	}
)
