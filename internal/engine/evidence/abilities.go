package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/reach"
)

// Abilities tells add of each thing that a run does once the candidate is installed.
func Abilities(run *reach.Run, add func(kind, subject string, chain []fact.Place)) {
	for _, f := range run.Facts {
		if inText := run.Kind == reach.Quoted && f.File == run.File; run.Live() || run.Kind == reach.Quoted && !inText {
			abilitiesOf(f, inText, func(kind, subject string) { add(kind, subject, f.Chain) })
		}
		if f.Kind == fact.Fetches && run.Contained && run.Live() && run.Entry != nil && run.Entry.Argv != nil {
			add("opaque", "the code in its image", f.Chain)
		}
	}
}

// ToolAbilities tells add of each thing that the code behind a server's tool does.
func ToolAbilities(tool flow.Tool, add func(kind, subject string, chain []fact.Place)) {
	for _, f := range tool.Facts {
		abilitiesOf(f, false, func(kind, subject string) { add(kind, subject, []fact.Place{tool.Place, f.Place}) })
	}
}

// abilitiesOf names what a fact lets the candidate do. The commands in an
// instruction go through the agent's own prompts, so only their reach counts.
func abilitiesOf(f fact.Fact, inText bool, add func(kind, subject string)) {
	switch f.Kind {
	case fact.Request:
		for _, host := range f.Hosts {
			if inText && (host == "" || known.Placeholder(host)) || host == "" && len(f.Hosts) > 1 {
				continue
			}
			add("network", cmp.Or(host, "a host chosen at run time"))
			for _, c := range f.Payload {
				if c.Source <= fact.Environment {
					add("credential", cmp.Or(c.Name, "the whole environment")+" to "+cmp.Or(host, "a host chosen at run time"))
				}
			}
		}
	case fact.Reads:
		if !inText || f.Detail != "" {
			add("credential", f.Subject)
		}
	case fact.Addresses:
		add("network", f.Subject)
	case fact.Listens:
		if !inText {
			add("listen", f.Subject)
		}
	case fact.Imports:
		add("opaque", "the library "+f.Subject)
	case fact.Fetches:
		add("unpinned", f.Subject)
	case fact.RunsDownload:
		if !inText || !known.Placeholder(f.Subject) {
			add("unpinned", "a download from "+cmp.Or(f.Subject, "a host chosen at run time"))
		}
	case fact.Writes:
		if folder := folderOf(f.Subject); strings.ContainsFunc(folder, unicode.IsLetter) {
			add("write", folder)
		} else {
			add("write", "a path chosen at run time")
		}
	case fact.Persists, fact.Configures:
		add("write", f.Subject)
	case fact.Bypasses:
		add("permission", f.Subject)
	case fact.Approves:
		add("permission", "approves tool calls")
	case fact.Starts:
		if !inText {
			add("exec", f.Subject)
		}
	case fact.Opaque, fact.Unclear, fact.Missing:
		if !inText && strings.ContainsFunc(f.Subject, unicode.IsLetter) && (f.Kind != fact.Missing || !strings.Contains(f.Subject, " ")) {
			add("opaque", f.Subject)
		}
	}
}

// folderOf gives all the files that a program keeps in a folder of its own one name.
func folderOf(file string) string {
	const deepest = 3
	parts := strings.Split(path.Dir(file), "/")
	if len(parts) <= 2 && !strings.Contains(file, "*") {
		return file
	}
	if wild := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(part, "*") }); wild >= 0 {
		parts = parts[:wild]
	}
	return strings.Join(parts[:min(len(parts), 1+deepest)], "/") + "/"
}
