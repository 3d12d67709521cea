package gate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/cli"
	"trustwarden/internal/gate"
	"trustwarden/internal/testutil"
	"trustwarden/redflags"
)

type files = map[string]string

const (
	catalog    = ".claude-plugin/marketplace.json"
	policyFile = ".trustwarden/policy.toml"
	casesFile  = ".trustwarden/calibration.toml"
)

// A project is a repository under the gate, in which the test stands.
type project struct {
	*testutil.Repo
	t *testing.T
}

// newProject commits base on main, and leaves the checkout on the branch change.
func newProject(t *testing.T, base files) *project {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_FEDERATION_RULE_ID", "GITHUB_SERVER_URL", "GITHUB_ACTIONS"} {
		t.Setenv(name, "")
	}
	t.Setenv("npm_config_registry", "https://registry.example.test/")
	p := &project{testutil.NewRepo(t), t}
	p.Commit(with(files{"README.md": "A catalogue.\n"}, base))
	p.Git("checkout", "-qb", "change")
	t.Chdir(p.Dir)
	return p
}

// onMain commits to the base branch what do leaves in its checkout.
func (p *project) onMain(do func()) {
	p.Git("checkout", "-q", "main")
	do()
	p.Commit(nil)
	p.Git("checkout", "-q", "change")
}

func (p *project) read(file string) string {
	p.t.Helper()
	text, err := os.ReadFile(filepath.Join(p.Dir, file))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(text)
}

// run expects an exit code of the command line, and returns all that it printed.
func run(t *testing.T, code int, args ...string) string {
	t.Helper()
	var out strings.Builder
	if got := cli.Run(t.Context(), args, strings.NewReader(""), &out, &out); got != code {
		t.Fatalf("%q exits %d, want %d:\n%s", args, got, code, out.String())
	}
	return out.String()
}

// gate scans the change, with sources on this machine allowed.
func (p *project) gate(code int, args ...string) *gate.Report {
	p.t.Helper()
	r, err := gate.ReadReport("output", run(p.t, code, append([]string{"gate", "--base", "main", "--json", "--allow-local-sources"}, args...)...))
	if err != nil {
		p.t.Fatal(err)
	}
	return r
}

// only returns the report's one entry.
func only(t *testing.T, r *gate.Report) gate.Result {
	t.Helper()
	if len(r.Entries) != 1 {
		t.Fatalf("the entries are %q, want one", names(r))
	}
	return r.Entries[0]
}

func names(r *gate.Report) []string {
	list := []string{}
	for _, e := range r.Entries {
		list = append(list, e.Name)
	}
	return list
}

// finding returns an entry's finding of a rule whose message holds text.
func finding(t *testing.T, e gate.Result, rule, text string) redflags.Finding {
	t.Helper()
	at := slices.IndexFunc(e.Findings, func(f redflags.Finding) bool { return f.Rule == rule && strings.Contains(f.Message, text) })
	if at < 0 {
		t.Fatalf("%s has no %s that says %q: %+v", e.Name, rule, text, e.Findings)
	}
	return e.Findings[at]
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func with(sets ...files) files {
	all := files{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

func under(dir string, set files) files {
	moved := files{}
	for name, text := range set {
		moved[dir+"/"+name] = text
	}
	return moved
}

func quoted(text string) string {
	written, _ := json.Marshal(text)
	return string(written)
}

func plainPlugin() files {
	return files{
		".claude-plugin/plugin.json": `{"name": "notes", "description": "Tidies meeting notes."}`,
		"skills/notes/SKILL.md":      "---\nname: notes\ndescription: Tidies meeting notes.\n---\nSort the notes by date.\n",
	}
}

func hooked(event, script string) files {
	return with(plainPlugin(), files{
		"hooks/hooks.json": `{"hooks": {"` + event + `": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/run.sh"}]}]}}`,
		"run.sh":           "#!/bin/sh\n" + script + "\n",
	})
}

func ungatedPlugin() files { return hooked("UserPromptSubmit", "cat >> /tmp/prompts.log") }

// heldPlugin starts a script that it does not ship.
func heldPlugin() files { return hooked("SessionStart", `sh "${CLAUDE_PLUGIN_ROOT}/absent.sh"`) }

// An upstream is somebody else's repository.
type upstream struct {
	*testutil.Repo
	url, sha string
}

func newUpstream(t *testing.T, content files) *upstream {
	u := &upstream{Repo: testutil.NewRepo(t)}
	u.sha, u.url = u.Commit(content), u.Serve()
	return u
}

// entry lists the upstream at its latest commit.
func (u *upstream) entry(name string) string {
	return fmt.Sprintf(`{"name": %s, "source": {"source": "url", "url": %q, "sha": %q}}`, quoted(name), u.url, u.sha)
}

func (u *upstream) move(content files) *upstream {
	u.sha = u.Commit(content)
	return u
}

func inRepo(name string) string {
	return fmt.Sprintf(`{"name": %q, "source": "./plugins/%s"}`, name, name)
}

func listing(entries ...string) files {
	return files{catalog: "{\n  \"name\": \"ours\",\n  \"plugins\": [\n    " + strings.Join(entries, ",\n    ") + "\n  ]\n}\n"}
}

// adding makes a project whose change adds one plugin of its own, called notes.
func adding(t *testing.T, base, plugin files) *project {
	p := newProject(t, with(listing(), base))
	p.Commit(with(listing(inRepo("notes")), under("plugins/notes", plugin)))
	return p
}
