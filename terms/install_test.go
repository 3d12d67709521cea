package terms

import (
	"strings"
	"testing"
)

func TestEachHostGetsItsOwnLine(t *testing.T) {
	const sha, repo = "0123456789abcdef0123456789abcdef01234567", "https://github.com/team/notes.git"
	for _, c := range []struct {
		kind   string
		origin Origin
		ending string
	}{
		{"skill", Origin{URL: repo, Path: "skills/a", Pasted: &Pasted{Installer: "gh skill install", Flags: []string{"--scope", "user"}}},
			"gh skill install team/notes skills/a/SKILL.md --pin " + sha + " --scope user"},
		{"skill", Origin{URL: repo, Host: "cursor"}, "rm -rf ~/.cursor/skills/notes/.git"},
		{"skill", Origin{URL: repo, Host: "claude-desktop"}, ""},
		{"plugin", Origin{URL: repo, Host: "copilot"}, "&& copilot plugin install ~/.vetted/notes-0123456"},
		{"marketplace", Origin{URL: repo, Host: "codex"}, "&& codex plugin marketplace add ~/.vetted/notes-0123456"},
		{"action", Origin{URL: repo, Path: "lint"}, "uses: team/notes/lint@" + sha},
		{"mcp", Origin{NPM: "@team/db@1.2.3"}, "claude mcp add db -- npx -y @team/db@1.2.3"},
		{"mcp", Origin{PyPI: "db==1.2", Host: "codex"}, "codex mcp add db -- uvx db==1.2"},
		{"mcp", Origin{URL: "oci:images.test/db@sha256:01"}, "claude mcp add db -- docker run -i --rm images.test/db@sha256:01"},
		{"mcp", Origin{URL: repo}, ""},
		// A saved report chooses these, and they stay words.
		{"skill", Origin{URL: repo, Pasted: &Pasted{Installer: "skills add", Flags: []string{"; rm x", "${A[$(b)]}"}, Variables: []string{"A[$(b)]"}}},
			`npx skills add ~/.vetted/notes-0123456 '; rm x' '${A[$(b)]}'`},
	} {
		lines := Installs(Input{Kind: c.kind, Name: "notes", SHA: sha, Origin: c.origin})
		if len(lines) != min(len(c.ending), 1) || len(lines) > 0 && !strings.HasSuffix(lines[0].Command, c.ending) {
			t.Errorf("a %s from %+v gets %+v", c.kind, c.origin, lines)
		}
	}
}
