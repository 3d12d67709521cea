package terms

import (
	"cmp"
	"strings"

	"trustwarden/internal/report/plural"
	"trustwarden/redflags"
)

// A subject is what the user agrees to in one finding.
type subject struct {
	noun string // what kind of thing it is, or "" if the name says so itself
	name string
}

// scope is the last sentence of a term, which says what its findings are about.
func scope(group []redflags.Finding) string {
	var nouns []string
	names, seen := map[string][]string{}, map[subject]bool{}
	for _, f := range group {
		if f.Details["credential"] != "" { // naming the pair names the host
			seen[subject{"host", f.Details["host"]}] = true
		}
	}
	for _, f := range group {
		if s := subjectOf(f); s.name != "" && !seen[s] {
			if names[s.noun] == nil {
				nouns = append(nouns, s.noun)
			}
			seen[s], names[s.noun] = true, append(names[s.noun], s.name)
		}
	}
	if len(nouns) == 0 {
		return ""
	}
	parts := make([]string, len(nouns))
	for i, noun := range nouns {
		parts[i] = phrase(noun, names[noun])
	}
	return " It applies to " + strings.Join(parts, "; and to ") + "."
}

func phrase(noun string, names []string) string {
	listed := 5
	if noun == "file" {
		listed = 1 // paths are long, and the findings give them all
	}
	if len(names) == listed+1 { // to say "and 1 more" would take as much room
		listed++
	}
	list := plural.List(names, ", ", listed)
	switch {
	case noun == "":
		return list
	case len(names) > 1:
		noun += "s"
	}
	return "the " + noun + " " + list
}

// subjectOf falls back on the file, where there is a thing to read rather than a name to recognise.
func subjectOf(f redflags.Finding) subject {
	const unknownHost = "a host that is chosen at run time"
	d := f.Details
	host, hasHost := d["host"]
	switch {
	case f.Unreached:
		return subject{"file", f.File}
	case d["credential"] != "" && hasHost:
		return subject{"", d["credential"] + " sent to " + cmp.Or(host, unknownHost)}
	case d["server"] != "" && host != "":
		return subject{"server", d["server"] + " at " + host}
	case d["pinned"] != "":
		return subject{cmp.Or(subjectNoun(f.Rule), "package"), f.Subject + " (pin it as " + d["pinned"] + ")"}
	case d["skill"] != "" && strings.Contains("/"+f.File, "/commands/"):
		return subject{"command", "/" + d["skill"]}
	}
	for _, noun := range []string{"server", "host", "program", "event", "skill", "rule"} {
		if d[noun] != "" {
			return subject{noun, d[noun]}
		}
	}
	switch noun := subjectNoun(f.Rule); {
	case hasHost:
		return subject{"", unknownHost}
	case noun == "" || f.Subject == "":
		return subject{"file", f.File}
	case strings.Contains(f.Subject, " "):
		return subject{"", f.Subject}
	default:
		return subject{noun, f.Subject}
	}
}

// subjectNoun says what a finding's Subject is, for the rules where it is a name.
func subjectNoun(rule string) string {
	switch rule {
	case redflags.OutsidePin.ID, redflags.UnpinnedRequirement.ID:
		return "package"
	case redflags.UnpinnedSource.ID, redflags.UnvettedDependency.ID:
		return "plugin"
	case redflags.UnpinnedAction.ID:
		return "Action"
	case redflags.BackgroundProcess.ID:
		return "program"
	case redflags.InstallScripts.ID:
		return "script"
	}
	return ""
}
