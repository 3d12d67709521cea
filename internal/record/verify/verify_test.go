package verify_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"trustwarden/internal/host"
	"trustwarden/internal/record"
	"trustwarden/internal/record/verify"
	"trustwarden/internal/testutil"
	"trustwarden/vet"
)

const (
	skill    = "---\nname: notes\ndescription: Tidy notes.\n---\nTidy the notes.\n"
	manifest = `{"name": "tidy"}`
	server   = "from mcp.server.fastmcp import FastMCP\napp = FastMCP('sum')\n@app.tool()\ndef one():\n    return 1\n"
)

func machine(home string) host.Machine {
	return host.Machine{OS: "linux", Root: home, Home: home, Project: filepath.Join(home, "project"), Getenv: func(string) string { return "" }}
}

func TestStates(t *testing.T) {
	repo := testutil.NewRepo(t)
	pin := repo.Commit(map[string]string{
		"skills/notes/SKILL.md": skill, "tidy/.claude-plugin/plugin.json": manifest, "tidy/package.json": "{}", "sum/server.py": server,
	})
	rec := filepath.Join(t.TempDir(), record.Name)
	for _, dir := range []string{"skills", "tidy", "sum"} {
		opts := vet.Options{Offline: true, Path: dir}
		opts.Scanners.Names = []string{"none"}
		r, err := vet.Run(t.Context(), repo.Dir, opts)
		if err == nil {
			err = record.Update(t.Context(), rec, func(f *record.File) error { _, err := f.Record(r, time.Now()); return err })
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := record.Update(t.Context(), rec, func(f *record.File) error {
		e := f.Entries[0]
		e.Name, e.Kind, e.Source, e.Package, e.Files = "far", "mcp", "npm:far", "far@1.2.3", map[string]string{"a.js": record.NoDigest}
		f.Entries = append(f.Entries, e)
		return nil
	}); err != nil {
		t.Fatal(err)
	}

	plugin := func(sha, market string, more ...string) map[string]string {
		files := map[string]string{
			".claude/plugins/installed_plugins.json":  `{"version": 2, "plugins": {"tidy@m": [{"installPath": "HOME/copy", "gitCommitSha": "` + sha + `"}]}}`,
			".claude/plugins/known_marketplaces.json": `{"m": ` + market + `}`,
			"copy/.claude-plugin/plugin.json":         manifest, "copy/package.json": "{}", "copy/.in_use/1": "", "copy/node_modules/a/a.js": "",
		}
		for i := 0; i < len(more); i += 2 {
			files[more[i]] = more[i+1]
		}
		return files
	}
	listed := func(more string) map[string]string {
		return plugin(pin, `{"installLocation": "HOME/m"}`, "m/.claude-plugin/marketplace.json",
			`{"name": "m", "plugins": [{"name": "tidy", "source": "./tidy", `+more+`}]}`)
	}
	servers := func(args string) string { return `{"mcpServers": {"s": {"command": "npx", "args": [` + args + `]}}}` }
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"one skill of a collection": {map[string]string{".claude/skills/notes/SKILL.md": skill}, "[matching] []"},
		"renamed, with CRLF":        {map[string]string{".claude/skills/mine/SKILL.md": strings.ReplaceAll(skill, "\n", "\r\n")}, "[matching] []"},
		"edited":                    {map[string]string{".claude/skills/notes/SKILL.md": skill + "More.\n"}, "[modified] [{SKILL.md modified}]"},
		"another skill":             {map[string]string{"project/.claude/skills/mine/SKILL.md": skill + "More.\n"}, "[never-vetted] []"},
		"a plugin at its pin":       {plugin(pin, `{}`), "[matching] []"},
		"a described entry":         {listed(`"description": "Tidy.", "version": "2"`), "[matching] []"},
		"an entry with hooks":       {listed(`"hooks": {"Stop": []}`), "[modified] []"},
		"moved":                     {plugin(strings.Repeat("a", 40), `{}`), "[moved] []"},
		"a file added":              {plugin(pin, `{}`, "copy/bin/a", "echo\n"), "[modified] [{bin/a added}]"},
		"auto-update chosen":        {plugin(pin, `{"autoUpdate": true}`), "[auto-update] []"},
		"auto-update by default":    {plugin(pin, `{"source": {"source": "github", "repo": "anthropics/plugins"}}`), "[auto-update] []"},
		"its folder gone":           {map[string]string{".claude/plugins/installed_plugins.json": `{"plugins": {"a@m": [{"installPath": "HOME/x"}]}}`}, "[unreadable] []"},
		"a package at its pin":      {map[string]string{".claude.json": servers(`"-y", "far@1.2.3"`)}, "[matching] []"},
		"a package moved":           {map[string]string{"project/.mcp.json": servers(`"far@1.2.4"`)}, "[moved] []"},
		"a package that floats":     {map[string]string{"project/.mcp.json": servers(`"far@latest"`)}, "[auto-update] []"},
		"another package":           {map[string]string{"project/.mcp.json": servers(`"near"`)}, "[never-vetted auto-update] []"},
		"a server's copy":           {map[string]string{".claude.json": servers(`"HOME/x-` + pin[:7] + `/server.py"`), "x-" + pin[:7] + "/server.py": server}, "[matching] []"},
		"a package through cmd":     {map[string]string{".claude.json": `{"mcpServers": {"s": {"command": "cmd", "args": ["/c", "npx", "far@1.2.3"]}}}`}, "[matching] []"},
		"the pin as an argument":    {map[string]string{".claude.json": servers(`"near@2.0.0", "far@1.2.3"`)}, "[never-vetted] []"},
		"the pin from elsewhere":    {map[string]string{".claude.json": servers(`"--registry=https://other.example.test", "far@1.2.3"`)}, "[never-vetted] []"},
		"a copy as an argument":     {map[string]string{".claude.json": servers(`"near@2.0.0", "HOME/sum"`), "sum/server.py": server}, "[never-vetted] []"},
		"a damaged list":            {map[string]string{".claude.json": "{"}, "unchecked"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			for file, text := range c.files {
				testutil.WriteFiles(t, home, map[string]string{file: strings.ReplaceAll(text, "HOME", filepath.ToSlash(home))})
			}
			r, err := verify.Run(t.Context(), verify.Options{Machine: machine(home), Record: rec})
			if err != nil {
				t.Fatal(err)
			}
			found := slices.Repeat([]string{"unchecked"}, len(r.Unchecked))
			for _, it := range r.Items {
				found = append(found, fmt.Sprint(it.States, it.Files))
			}
			got := strings.Join(found, "; ")
			if doc, _ := json.Marshal(r); got != c.want || r.Matches != (c.want == "[matching] []") || strings.Contains(string(doc), "null") {
				t.Errorf("got %s, want %s: %s", got, c.want, doc)
			}
		})
	}
}
