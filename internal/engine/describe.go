package engine

import (
	"path"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

// describe fills in what the candidate is and does, once all findings are in.
func (r *Report) describe(e *evidence.Evidence) {
	r.Coverage = make([]ledger.Row, len(e.Files.Files))
	for i, f := range e.Files.Files {
		r.Coverage[i] = f.Row
	}
	r.EntryPoints, r.Capabilities, r.Tools = entryPoints(e), capabilities(e), tools(e)
	r.Description = description(e)
	quote(e, r.Findings)
}

func entryPoints(e *evidence.Evidence) []EntryPoint {
	points := []EntryPoint{}
	type identity struct {
		kind, name string
		fact.Place
	}
	seen := map[identity]bool{}
	add := func(kind, name, when string, at fact.Place, run *reach.Run) {
		if id := (identity{kind, name, at}); !seen[id] {
			seen[id] = true
			point := EntryPoint{Kind: kind, Name: name, When: when, File: at.File, Line: at.Line, Project: run.Project, Reaches: []string{}}
			for _, file := range run.Reached {
				point.Reaches = append(point.Reaches, file.File)
			}
			points = append(points, point)
		}
	}
	for _, run := range e.Reach.Runs {
		switch {
		case run.Kind == reach.Quoted && len(run.Reached) > 0:
			add(string(reach.Script), path.Base(run.Reached[0].File), whenStarted[string(reach.Script)], fact.Place{File: run.Reached[0].File}, run)
		case run.Role != ledger.Runtime || run.Kind == reach.Unreached:
		case run.Entry != nil:
			add(string(run.Entry.Kind), run.Entry.Name, when(run), run.Place, run)
		default:
			add(string(run.Kind), path.Base(run.File), whenStarted[string(run.Kind)], run.Place, run)
		}
	}
	return points
}

var whenStarted = map[string]string{
	string(reach.Script):          "when the agent runs it",
	string(reach.Installer):       "if you run it",
	string(reach.Server):          "when the model calls a tool",
	string(surface.ModEntry):      "code loaded into the agent itself, all session",
	string(surface.MonitorEntry):  "all session",
	string(surface.ServerEntry):   "from the start of each session",
	string(surface.LSPEntry):      "when a matching file is opened",
	string(surface.LoadShell):     "as the skill loads, unasked",
	string(surface.SettingEntry):  "when the host uses the setting",
	string(surface.BinEntry):      "when the agent runs it by name",
	string(surface.ActionEntry):   "in each workflow run",
	string(surface.WorkflowEntry): "when the workflow is started",
	string(surface.InstallScript): "when the package is installed",
	string(surface.PackageScript): "when it is asked for by name",
	string(surface.PackageMain):   "when the package is started",
	string(surface.SourceCommand): "when the plugin is installed or updated",
}

func when(run *reach.Run) string {
	hook := run.Entry.Hook
	if hook == nil {
		return whenStarted[string(run.Entry.Kind)]
	}
	text := "unasked, when the event matches"
	if hook.Broad {
		text = "unasked, on every such event"
	}
	if run.Gated {
		text += ", in the projects that it serves"
	}
	return text
}
