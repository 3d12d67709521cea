package report

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/host"
	"trustwarden/internal/report/plural"
	"trustwarden/ledger"
	"trustwarden/vet"
)

// An entryKind is how the report speaks of one kind of entry point.
type entryKind struct {
	noun    string
	unasked bool
}

func kindOf(e vet.EntryPoint) entryKind {
	return cmp.Or(map[string]entryKind{
		"hook": {"hook", true}, "mod": {"module", true}, "monitor": {"background monitor", true}, "mcp-server": {"MCP server", true},
		"lsp-server": {"language server", true}, "load-time-shell": {"shell command", true}, "setting": {"command setting", true},
		"action": {"step", true}, "install-script": {"script", true}, "source-command": {"command", true},
		"bin": {"program", false}, "package-main": {"program", false}, "package-script": {"package script", false},
		"mcp-tools": {"file of tools", false},
	}[e.Kind], entryKind{noun: e.Kind})
}

func ifProject(e vet.EntryPoint) string {
	if e.Project {
		return ", if you open the copy as a project"
	}
	return ""
}

// moment says when an entry point starts.
func moment(e vet.EntryPoint) string {
	if e.Kind != "hook" {
		return strings.TrimSuffix(e.When, ", unasked")
	}
	return cmp.Or(map[string]string{
		"sessionstart": "at the start of each session", "sessionend": "at the end of each session", "userpromptsubmit": "on every prompt",
		"pretooluse": "before tool calls", "posttooluse": "after tool calls", "stop": "after each reply",
	}[strings.ToLower(e.Name)], "on "+clip(e.Name, narrowest))
}

// elsewhere names the file of an entry point that seems to be for another host than the user's.
// A name proves nothing, so it only comes later.
func elsewhere(r *vet.Report, e vet.EntryPoint) string {
	words := strings.FieldsFunc(e.File, func(r rune) bool { return strings.ContainsRune("/.-_", r) })
	if slices.ContainsFunc(words, func(word string) bool { return word != r.Origin.Host && host.Named(word) != nil }) && kindOf(e).unasked && !e.Project {
		return ", in " + e.File
	}
	return ""
}

// starts says what runs, a clause for each kind, with what the user's host loads first.
func (p *Page) starts(r *vet.Report) (unasked, asked []string) {
	aside := func(e vet.EntryPoint) string { return elsewhere(r, e) + ifProject(e) }
	entries := slices.Concat(
		only(r.EntryPoints, func(e vet.EntryPoint) bool { return aside(e) == "" }),
		only(r.EntryPoints, func(e vet.EntryPoint) bool { return aside(e) != "" }))
	if tools := distinct(r.Tools, func(t vet.Tool) string { return t.Name }); len(tools) > 0 {
		asked = append(asked, p.oneLine(plural.Count(len(tools), "tool")+" (", tools, "), when the model calls one"))
	}
	for _, alike := range groupBy(entries, func(e vet.EntryPoint) string { return e.Kind + aside(e) }) {
		e, kind := alike[0], kindOf(alike[0])
		count, names := plural.Count(len(alike), kind.noun), distinct(alike, func(e vet.EntryPoint) string { return e.Name })
		when := ", " + moment(e) + aside(e)
		switch {
		case e.Kind == "mcp-server": // several hosts' files may each declare the same one
			count = plural.Count(len(names), kind.noun)
		case len(alike) > 1:
			when = strings.NewReplacer("runs it", "runs one", "run it", "run one", "it is asked", "one is asked").Replace(when)
		}
		clause := cmp.Or(p.oneLine(count+" (", names, ")"+when), count+when)
		switch {
		case e.Kind == "hook":
			unasked = append(unasked, count+", "+p.List(distinct(alike, moment), 4)+aside(e))
		case kind.unasked:
			unasked = append(unasked, clause)
		case e.Kind != "mcp-tools":
			asked = append(asked, clause)
		case len(r.Tools) == 0:
			asked = append(asked, p.oneLine("the tools in ", names, ", when the model calls one"))
		}
	}
	return unasked, asked
}

// cause says what first leads to a capability, or is "" where that cannot be told.
func cause(r *vet.Report, c vet.Capability) string {
	if len(c.Chain) == 0 {
		return ""
	}
	start := c.Chain[0]
	var nearest *vet.EntryPoint // an inline script's lines follow its entry's
	for i, e := range r.EntryPoints {
		if e.File == start.File && e.Line <= start.Line && (nearest == nil || e.Line > nearest.Line) {
			nearest = &r.EntryPoints[i]
		}
	}
	inText := slices.ContainsFunc(r.Coverage, func(row ledger.Row) bool { return row.File == start.File && row.Role == ledger.Instruction })
	switch unasked := nearest != nil && kindOf(*nearest).unasked; {
	case unasked && inText && nearest.Line != start.Line:
		return ""
	case unasked:
		return ", from its " + kindOf(*nearest).noun + ifProject(*nearest)
	case inText:
		return ", when the agent runs a command"
	}
	return ", when its code is run"
}
