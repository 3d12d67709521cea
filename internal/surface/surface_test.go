package surface

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/testutil/fixture"
)

func find(set map[string]string) *Set { return Find(files.Read(tree.FromMap(set)), "") }

// TestEntries compares the entries of each case, in order, with its expectations.
func TestEntries(t *testing.T) {
	for _, c := range fixture.Load(t, "testdata/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			var got []string
			for _, e := range Find(files.Read(c.Candidate(t).Files), "listing.json").Entries {
				got = append(got, summarise(e))
			}
			if !slices.Equal(got, c.Expect) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(c.Expect, "\n"))
			}
		})
	}
}

func summarise(e Entry) string {
	parts := []string{fmt.Sprintf("%s:%d %s %s %s", e.File, e.Line, e.Role, e.Kind, e.Name)}
	for _, field := range []struct {
		name  string
		value any
	}{
		{string(e.Lang), e.Script}, {"argv", e.Argv}, {"path", e.Path}, {"url", e.URL}, {"env", e.Env}, {"inputs", e.Inputs}, {"headers", e.Headers},
		{"root", e.Root}, {"dir", e.Dir}, {"plugin", e.Plugin},
	} {
		if reflect.ValueOf(field.value).Len() > 0 {
			parts = append(parts, fmt.Sprintf("%s=%q", field.name, field.value))
		}
	}
	return strings.Join(parts, " ")
}

func TestTrigger(t *testing.T) {
	for _, c := range []struct {
		event, matcher, rule string
		want                 Hook
	}{
		{"PreToolUse", "", "", Hook{Broad: true, Decides: true}},
		{"PreToolUse", "Bash", "Bash(*)", Hook{Decides: true}},
		{"PermissionRequest", "*", "Bash(git *)", Hook{Decides: true, Filtered: true}},
		{"PostToolUse", "mcp__.*", "", Hook{}},
		{"PostToolUse", "Bash|", "", Hook{}},
		{"PostToolUse", "(?!Glob)", "", Hook{Broad: true}},
		{"SessionStart", "startup|clear", "", Hook{Broad: true, Ambient: true, Speaks: true}},
		{"SessionStart", "compact", "", Hook{Ambient: true, Speaks: true}},
		{"beforeSubmitPrompt", "x", "Bash(git *)", Hook{Broad: true, Ambient: true}},
	} {
		got := trigger(c.event, c.matcher)
		got.narrow(c.rule)
		if c.want.Event, c.want.Matcher = c.event, c.matcher; got != c.want {
			t.Errorf("if %q: got %+v, want %+v", c.rule, got, c.want)
		}
	}
}

func TestHostOf(t *testing.T) {
	for url, want := range map[string]string{
		"https://API.notes.test.:8443/x":    "api.notes.test",
		"http://[::1]:80/":                  "::1",
		`https://far.test\@near.test/`:      "far.test",
		"${BASE:-https://eu.notes.test}/in": "eu.notes.test",
		"https://${TENANT}.notes.test":      "",
		"${BASE}/mcp":                       "",
	} {
		if got := known.HostOf(fillDefaults(url, nil)); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

// Plugins that all point at one large file multiply its entries.
func TestMultipliedManifestsEndInAFault(t *testing.T) {
	files := map[string]string{"h.json": `{"hooks": {"Stop": [` + strings.Repeat(`{"command": "date"},`, 1000) + `]}}`}
	for i := range 1000 {
		files[fmt.Sprintf("p%d/.claude-plugin/plugin.json", i)] = `{"hooks": "../h.json"}`
	}
	set := find(files)
	if len(set.Entries) > maxSteps/stepsPerThing || len(set.Faults) != 1 || set.Faults[0].Subject != "limit" {
		t.Errorf("got %d entries and the faults %v", len(set.Entries), set.Faults)
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{
		`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "a b", "args": ["c"]`,
		`{"name": "a", "skills": ["./", ".."], "plugins": [{"source": "./"}], "mcpServers": {"a": {"url": "${A:-h://[}"}}}`,
		`{"permissions": {"allow": ["Read(~", "Bash(:*)", "Edit(C:/"]}}`,
		"---\na: b: c\nallowed-tools: Bash(x\nhooks:\n\t- *\n---\n!`a` ```!\nb```",
		"runs: {image: x, entrypoint: /, steps: [{uses: ./}]}",
		"prompt = '!{a{b}}'\n# prefix_rule(pattern=[",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		files := map[string]string{}
		for _, name := range []string{
			".claude-plugin/plugin.json", ".claude-plugin/marketplace.json", "hooks/hooks.json", "settings.json", "SKILL.md",
			"action.yml", "commands/a.toml", ".codex/rules/a.rules", ".vscode/tasks.json", "server.json",
		} {
			files[name] = text
		}
		set := find(files)
		for _, e := range set.Entries {
			ways := slices.DeleteFunc([]bool{e.Script != "", e.Argv != nil, e.Path != "", e.URL != ""}, func(set bool) bool { return !set })
			if len(ways) > 1 || e.Role == "" || (e.Kind == HookEntry) != (e.Hook != nil) || strings.HasPrefix(e.Path, "../") {
				t.Errorf("malformed entry %+v", e)
			}
		}
		if !reflect.DeepEqual(set, find(files)) {
			t.Error("two readings differ")
		}
	})
}
