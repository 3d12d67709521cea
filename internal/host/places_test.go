package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/testutil"
)

// machine has all of its folders below a new one, which @ stands for in a variable.
func machine(t *testing.T, system string, variables ...string) Machine {
	root := Resolved(t.TempDir())
	return Machine{OS: system, Root: root, Home: filepath.Join(root, "home"), Project: filepath.Join(root, "work"), Getenv: func(name string) string {
		for _, v := range variables {
			if value, ok := strings.CutPrefix(v, name+"="); ok {
				return strings.Replace(value, "@", root, 1)
			}
		}
		return ""
	}}
}

func TestFinder(t *testing.T) {
	for _, c := range []struct{ system, variable, path, want string }{
		{"linux", "", "~/.claude.json", "claude-code mcp user"},
		{"linux", "", ".mcp.json", "claude-code mcp project"},
		{"linux", "", "../other/.Claude/Skills/x/SKILL.md", "claude-code skill project"},
		{"linux", "", "~/.agents/skills/x/a/b.sh", "codex skill user"},
		{"linux", "", "~/.gemini/extensions/x/gemini-extension.json", "gemini plugin user"},
		{"linux", "", "~/.config/Code/User/profiles/7/mcp.json", "vscode mcp user"},
		{"linux", "", "@/etc/claude-code/managed-mcp.json", "claude-code mcp managed"},
		{"linux", "", "~/.{claude,codex}/skills", "claude-code skill user"},
		{"linux", "", "${OUT}/skills", ""},
		{"linux", "", "skills/x/SKILL.md", ""},
		{"linux", "", ".claude/skills-notes.md", ""},
		{"linux", "", ".mcp.json/inner", ""},
		{"linux", "CLAUDE_CONFIG_DIR=@/c", "@/c/.claude.json", "claude-code mcp user"},
		{"linux", "CLAUDE_CONFIG_DIR=@/c", "@/c/skills/x", "claude-code skill user"},
		{"linux", "CODEX_HOME=@/c", "@/c/config.toml", "codex mcp user"},
		{"linux", "COPILOT_HOME=@/c", "@/c/mcp-config.json", "copilot mcp user"},
		{"linux", "GEMINI_CLI_HOME=@/c", "@/c/.gemini/extensions/x", "gemini plugin user"},
		{"linux", "XDG_CONFIG_HOME=@/c", "@/c/opencode/opencode.jsonc", "opencode mcp user"},
		{"darwin", "", "~/Library/Application Support/Claude/claude_desktop_config.json", "claude-desktop mcp user"},
		{"darwin", "", "@/Library/Application Support/Windsurf/skills/x", "windsurf skill managed"},
		{"darwin", "", "@/etc/codex/config.toml", "codex mcp managed"},
		{"windows", "APPDATA=@/a", "@/a/Code/User/mcp.json", "vscode mcp user"},
		{"windows", "ProgramData=@/p", "@/p/gemini-cli/settings.json", "gemini mcp managed"},
		{"windows", "ProgramFiles=@/p", "@/p/ClaudeCode/managed-mcp.json", "claude-code mcp managed"},
		{"windows", "", "~/.cursor/mcp.json", "cursor mcp user"},
	} {
		m := machine(t, c.system, c.variable)
		path := strings.NewReplacer("@", m.Root, "~", m.Home).Replace(c.path)
		if !filepath.IsAbs(path) {
			path = filepath.Join(m.Project, path)
		}
		p, ok := m.Finder()(path)
		if got := strings.TrimSpace(fmt.Sprint(p.Host, " ", p.Holds, " ", p.Scope)); got != c.want || ok != (c.want != "") {
			t.Errorf("%s on %s: got %q, want %q", c.path, c.system, got, c.want)
		}
	}
}

func TestResolvedFollowsLinks(t *testing.T) {
	m := machine(t, "linux")
	testutil.WriteFiles(t, m.Root, map[string]string{"home/.claude/a": "", "dotfiles/skills/a": "", "work/a": ""})
	for link, target := range map[string]string{
		"home/.claude/skills": "../../dotfiles/skills", "work/door": "../home/.claude", "work/new": ".mcp.json", "work/loop": "loop",
	} {
		if err := os.Symlink(target, filepath.Join(m.Root, link)); err != nil {
			t.Skip(err)
		}
	}
	for path, want := range map[string]string{
		"door/skills/x/SKILL.md": "dotfiles/skills/x/SKILL.md", "door/../.claude.json": "home/.claude.json", "new": "work/.mcp.json", "loop": "work/loop",
	} {
		if got := Resolved(m.Project + "/" + path); got != filepath.Join(m.Root, want) {
			t.Errorf("%s: got %s", path, got)
		}
	}
}
