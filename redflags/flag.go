package redflags

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/surface"
)

// A Flag is a finding before it is weighed. Like [Check], it may change. Flags
// with the same rule, file and subject become one finding.
type Flag struct {
	Rule    *Rule
	File    string
	Line    int
	Subject string
	Message string // in our words; it may name the subject

	// The rest is optional.
	Confidence Confidence // if not exact
	Risk       Risk       // if not the rule's
	Clears     string     // if there is something more exact to say than the rule's
	Chain      []Location
	Details    map[string]string
	evidence.Circumstances

	hostUnknown bool // so its subject does not say where it leads
}

// Finding returns f as a finding of the given severity.
func (f Flag) Finding(severity Severity) Finding {
	found := Finding{
		ID: FindingID(f.Rule.ID, f.File, f.Subject), Rule: f.Rule.ID, Severity: severity, Risk: cmp.Or(f.Risk, f.Rule.Risk),
		Nature: f.Rule.Nature, Confidence: cmp.Or(f.Confidence, Exact), File: f.File, Line: f.Line, Subject: f.Subject, Message: f.Message,
		Unreached: f.Scope == evidence.Shipped, Chain: append([]Location{}, f.Chain...), Details: f.Details,
	}
	if severity == Hold {
		found.Clears = cmp.Or(f.Clears, f.Rule.Clears)
	}
	return found
}

// toward gives f the host that it sends to or takes from.
func (f Flag) toward(host string) Flag {
	f.Live, f.hostUnknown = isLive(host), host == ""
	return f
}

func isLive(host string) bool { return host != "" && !known.Placeholder(host) }

// flagSite is a flag at a declaration.
func flagSite(e *evidence.Evidence, site surface.Site, subject, message string) Flag {
	f := Flag{File: site.File, Line: site.Line, Subject: subject, Message: message}
	f.Scope = evidence.ScopeOf(site.Role, site.Project && e.Reach.HasExtension)
	return f
}

// flagEntry is a flag at an entry point. Its name goes where the message has %s.
func flagEntry(e *evidence.Evidence, entry surface.Entry, message string) Flag {
	site := surface.Site{File: entry.File, Line: entry.Line, Role: entry.Role, Project: entry.Project}
	return flagSite(e, site, entry.Name, fmt.Sprintf(message, shortName(entry.Name)))
}

func entries(e *evidence.Evidence, kinds ...surface.EntryKind) iter.Seq[surface.Entry] {
	return func(yield func(surface.Entry) bool) {
		for i := range e.Surfaces.Entries {
			if entry := &e.Surfaces.Entries[i]; slices.Contains(kinds, entry.Kind) && !yield(*entry) {
				return
			}
		}
	}
}

// shortName keeps a name that the candidate chose from taking over a message.
// It drops whole words, since the redactor would not know half a secret.
func shortName(name string) string {
	const longest = 80
	if len(name) <= longest {
		return name
	}
	return name[:strings.LastIndexAny(name[:longest], " /(")+1] + "…"
}
