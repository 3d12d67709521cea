package redflags

import (
	"cmp"
	"time"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/source/osv"
)

// youngest is how long it usually takes for a hijacked release to be noticed and withdrawn.
const youngest = 48 * time.Hour

// The rules about what comes from a registry, or from behind a launcher.
var (
	KnownMalware = &Rule{
		ID: "known-malware", Nature: Attack, Severity: Fail, Risk: Critical, anywhere: true,
		Summary: "OSV lists this release as malware",
		Why:     "Somebody has already found malicious code in this very version, whatever our own reading shows.",
		Clears:  "Use a version that the record does not list.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, a := range e.Advisories {
				if a.Malware {
					raise(flagAdvisory(a, "OSV lists this release as malware"))
				}
			}
		}),
	}

	Advisory = &Rule{
		ID: "advisory", Nature: Practice, Severity: Note, Risk: Medium, anywhere: true,
		Summary: "OSV lists a vulnerability in this release",
		Why:     "Whether it matters depends on how the extension is used, so it is listed and not weighed. Dependencies are not asked about.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, a := range e.Advisories {
				if !a.Malware {
					raise(flagAdvisory(a, cmp.Or(shortName(a.Summary), "OSV lists a vulnerability")))
				}
			}
		}),
	}

	TooNew = &Rule{
		ID: "too-new", Nature: Practice, Severity: Conditional, Risk: Medium, anywhere: true,
		Summary: "the release is under 48 hours old",
		Why:     "A release from a hijacked account is usually found and withdrawn within a day or two. The date is the registry's, not the author's. A policy's min_release_age makes it a hold.",
		Term:    "Wait until the release is 48 hours old and vet it again, or take the one before.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			if r := e.Release; r != nil && !r.Published.IsZero() && e.Now.Sub(r.Published) < youngest {
				id := r.Name + "@" + r.Version
				raise(Flag{Subject: id, Message: id + " was published on " + r.Published.Format("2006-01-02 at 15:04 UTC")})
			}
		}),
	}

	UnreadEntry = &Rule{
		ID: "unread-entry", Nature: Gap, Severity: Hold, Risk: Medium,
		Summary: "a marketplace lists a plugin that was not read",
		Why: "The catalogue only says where the plugin is, so reading every file of the marketplace reads none of its code. " +
			"A plugin that merely has a catalogue beside it does not count.",
		Clears: "Vet without --offline and --no-follow, or vet only the plugin that you want. If you will not install this one, accept the finding.",
		Term:   "Do not install the plugins that were not read.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, remote := range e.RemoteEntries() {
				raise(flagSite(e, remote.Site, remote.Name, "the plugin "+shortName(remote.Name)+" is in another place, and was not read"))
			}
		}),
	}

	Unfetched = &Rule{
		ID: "unfetched", Nature: Gap, Severity: Hold, Risk: Medium,
		Summary: "what a launcher names could not be fetched",
		Why: "A name that no registry has can be claimed by anybody, and a private address or a failed digest hides what would run. " +
			"It is only conditional where your own registry is unknown or out of reach, which is not the author's doing.",
		Clears: "Vet that package by itself, then accept the finding. --allow-local-sources allows a private address.",
		Term:   "Vet again where these can be fetched, or accept that nobody has read them.",
	}

	FollowedMoved = &Rule{
		ID: "followed-moved", Nature: Gap, Severity: Hold, Risk: Medium,
		Summary: "a launcher now fetches other code than was recorded",
		Why:     "The extension's own files can stay the same while a tag or a range behind it moves.",
		Clears:  "Read the findings in the new release and accept this one, or pin the launcher to the recorded release.",
		Term:    "Pin the launcher to the release that was read.",
	}
)

func flagAdvisory(a osv.Advisory, message string) Flag {
	return Flag{Subject: shortName(a.ID), Message: message + " (" + shortName(a.ID) + ")"}
}
