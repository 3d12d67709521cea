package reach

import (
	"maps"
	"slices"
	"strings"

	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// followEntries follows the entries in a role. Of those that are loaded, it takes the project's or else the extension's.
func (m *mapper) followEntries(entries []surface.Entry, role ledger.Role, project bool) {
	for i := range entries {
		entry := &entries[i]
		if entry.Role != role || role == ledger.Runtime && m.isProject(entry.Project) != project {
			continue
		}
		run := &Run{Kind: Declared, Role: role, Place: fact.Place{File: entry.File, Line: entry.Line}, Entry: entry, Project: project}
		start := flow.Start{
			At: run.Place, Root: entry.Root, Dir: entry.Dir, Path: entry.Path, Prelude: prelude(entry),
			Hook: run.Unasked(), Mod: entry.Kind == surface.ModEntry, Lang: syntax.Shell, OneLine: true,
		}
		switch {
		case entry.Path != "":
			start.Lang = entry.Lang
		case entry.HeadersFor != "": // what it prints is sent as headers
			start.Script = "curl --url " + quote(entry.HeadersFor) + ` -H "$(` + withVariables(entry.Script) + "\n)\""
		case entry.Script != "":
			start.Script, start.Lang = withVariables(entry.Script), entry.Lang
			if start.Pasted = expressions(entry.Script); entry.Kind == surface.ActionEntry {
				start.Step = entry.Name
			}
			start.OneLine = !strings.HasSuffix(entry.File, ".yml") && !strings.HasSuffix(entry.File, ".yaml") && !strings.HasSuffix(entry.File, ".md")
		case entry.URL != "":
			start.Script = commandLine(asCurl(entry))
		default:
			start.Script = commandLine(entry.Argv)
		}
		if _, built := m.packages.Script(entry.Dir, "build"); built && entry.Kind == surface.PackageMain && m.files.Get(entry.Path) == nil {
			start.Path = "" // it is made from sources, which are followed as such
		}
		m.add(run, start)
		run.Facts = append(slices.Clip(run.Facts), expansions(entry)...)
		if entry.Kind == surface.ActionEntry {
			run.Facts = append(run.Facts, baseImages(run)...)
			run.Facts = append(run.Facts, secretsGiven(entry)...)
			first := len(m.Runs) - 1
			m.followCopied(run)
			for _, inside := range m.Runs[first:] {
				inside.Contained = entry.Contained && m.isOnlyAction()
			}
		}
	}
}

// expansions finds where an Action's step has text that a stranger writes put into its script.
func expansions(entry *surface.Entry) []fact.Fact {
	if entry.Kind != surface.ActionEntry {
		return nil
	}
	var found []fact.Fact
	for i, line := range strings.Split(entry.Script, "\n") {
		for _, rest := range strings.Split(line, "${{")[1:] {
			expression, _, _ := strings.Cut(strings.TrimSpace(rest), "}}")
			name := strings.TrimSpace(expression[strings.LastIndexByte(expression, '.')+1:])
			if strings.HasPrefix(expression, "github.") && slices.Contains([]string{"title", "body", "message", "head_ref", "head_branch", "label"}, name) {
				at := fact.Place{File: entry.File, Line: entry.Line + i}
				found = append(found, fact.Fact{Kind: fact.Unsafe, Place: at, Chain: []fact.Place{at}, Subject: "a shell", Detail: "the event's " + name})
			}
		}
	}
	return found
}

// asCurl gives the request that a host makes for an entry as a command, so that it is judged as any other.
func asCurl(entry *surface.Entry) []string {
	argv := []string{"curl", "--url", entry.URL}
	for _, name := range slices.Sorted(maps.Keys(entry.Headers)) {
		argv = append(argv, "-H", name+": "+entry.Headers[name])
	}
	if entry.Hook != nil {
		argv = append(argv, "-d", "@-")
	}
	return argv
}

func prelude(entry *surface.Entry) string {
	var script strings.Builder
	for _, key := range slices.Sorted(maps.Keys(entry.Options)) {
		script.WriteString(variableName("CLAUDE_PLUGIN_OPTION_"+strings.ToUpper(key)) + "=" + quote(entry.Options[key]) + "\n")
	}
	for _, variables := range []map[string]string{entry.Inputs, entry.Env} {
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			// An empty default says nothing of what the user will put there.
			if text := variables[name]; text != "" {
				script.WriteString(variableName(name) + "=" + quote(text) + "\n")
			}
		}
	}
	return script.String()
}

func commandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = quote(word)
	}
	return strings.Join(words, " ")
}

// isPackageEntry reports whether an entry only names a file that others may start in just the same way.
func isPackageEntry(entry *surface.Entry) bool {
	return entry.Kind == surface.PackageMain || entry.Kind == surface.PackageScript
}
