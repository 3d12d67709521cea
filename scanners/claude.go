package scanners

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/surface"
	"trustwarden/ledger"
)

const (
	claudeName     = "claude"
	pluginManifest = ".claude-plugin/plugin.json"
)

// claude checks our inventory against the host's own. "plugin validate" fires no
// hook and starts no server; "plugin details" lists less, and calls the API.
func claude() *adapter {
	return &adapter{
		name: claudeName, program: "claude", kinds: []string{"plugin"}, aside: true, versionArgs: []string{"--version"},
		env:    []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"},
		stages: anyFile, parse: parseClaude,
		command: func(j *job) (invocation, error) {
			if j.file(pluginManifest) == nil {
				return invocation{}, errors.New("it lists nothing without " + pluginManifest)
			}
			return invocation{args: []string{"plugin", "validate", "--json", j.dir()}}, nil
		},
	}
}

// A component is a name alone, or an object that is known by one of these.
type component struct{ Name, Event, Path string }

func (c *component) UnmarshalJSON(text []byte) error {
	type object component
	if json.Unmarshal(text, &c.Name) == nil {
		return nil
	}
	return json.Unmarshal(text, (*object)(c))
}

// A validation is what is wrong with one file.
type validation struct {
	File   string
	Errors []struct{ Path, Message string }
}

func parseClaude(j *job) (findings, error) {
	var report struct {
		Provides *struct{ Modules, Hooks, MCPServers, LSPServers, Monitors, Skills, Commands, Agents, OutputStyles, Workflows, Bin []component }
		Runs     *struct{ InlineShell []component }
		Manifest validation
		Contents []validation
	}
	if json.Unmarshal([]byte(j.report), &report) != nil {
		return findings{}, errNoReport
	}
	if report.Provides == nil { // null means unknown, never empty
		for _, v := range append([]validation{report.Manifest}, report.Contents...) {
			if len(v.Errors) > 0 {
				return findings{}, fmt.Errorf("finds the plugin invalid: %s", j.quote(j.relative(v.File)+": "+v.Errors[0].Path+": "+v.Errors[0].Message))
			}
		}
		return findings{}, errors.New("listed no inventory, as older versions do not")
	}
	p := report.Provides
	theirs := map[string][]component{
		string(surface.ModEntry): p.Modules, string(surface.HookEntry): p.Hooks, string(surface.ServerEntry): p.MCPServers,
		string(surface.LSPEntry): p.LSPServers, string(surface.MonitorEntry): p.Monitors, string(surface.WorkflowEntry): p.Workflows,
		string(surface.BinEntry): p.Bin, "page": slices.Concat(p.Skills, p.Commands, p.Agents, p.OutputStyles),
	}
	unknown := "; it could not list what skills run as they load"
	if report.Runs != nil {
		theirs[string(surface.LoadShell)], unknown = report.Runs.InlineShell, ""
	}
	var found findings
	ours, listed := inventory(j.e.Surfaces), 0
	for kind, components := range theirs {
		for _, c := range components {
			key := kind + ":" + shortName(c.Event+c.Name+c.Path)
			if listed++; ours[key] == 0 {
				found.missed = append(found.missed, identifier(j.tidy(key)))
			} else if kind == string(surface.HookEntry) {
				ours[key]-- // one hook on an event does not account for two
			}
		}
	}
	found.remark = fmt.Sprintf("trustwarden found %d of the %d components that it lists%s", listed-len(found.missed), listed, unknown)
	return found, nil
}

// inventory counts our components under each name that the host may know them by.
func inventory(s *surface.Set) map[string]int {
	ours := map[string]int{}
	add := func(kind string, names ...string) {
		for i, name := range names {
			names[i] = kind + ":" + shortName(name)
		}
		slices.Sort(names)
		for _, key := range slices.Compact(names) {
			ours[key]++
		}
	}
	for _, e := range s.Entries {
		add(string(e.Kind), e.Name, e.Path, e.File, path.Dir(e.File))
	}
	for _, server := range s.Servers {
		add(string(surface.ServerEntry), server.Name)
	}
	for _, in := range s.Instructions {
		if in.Kind == "prompt-hook" {
			add(string(surface.HookEntry), in.Name)
		} else {
			add("page", in.Name, in.File, path.Dir(in.File))
		}
	}
	return ours
}

// shortName drops the plugin, folders and extension round a name.
func shortName(name string) string {
	name = name[strings.LastIndexAny(name, ":/")+1:]
	return strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
}

// addMissed gives each component that only the host found an UNREAD row.
func addMissed(e *evidence.Evidence, missed []string) {
	if len(missed) == 0 {
		return
	}
	slices.Sort(missed)
	for _, name := range slices.Compact(missed) {
		e.Files.Files = append(e.Files.Files, &files.File{Row: ledger.Row{
			File: pluginManifest + "#" + name, Class: ledger.Unknown, Role: ledger.Runtime, Status: ledger.Unread, Depth: ledger.None,
			ReadBy: []string{}, Reason: "a component that Claude Code lists and trustwarden did not find",
		}})
	}
	slices.SortStableFunc(e.Files.Files, func(a, b *files.File) int { return strings.Compare(a.File, b.File) })
}
