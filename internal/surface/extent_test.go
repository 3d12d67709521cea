package surface

import (
	"slices"
	"testing"
)

func checkExtents(t *testing.T, extentOf func(string) (Extent, string), cases map[Extent][]string) {
	t.Helper()
	for want, inputs := range cases {
		for _, input := range inputs {
			if got, effect := extentOf(input); got != want || (effect == "") != (want == NothingWide) {
				t.Errorf("%s: got %d (%s), want %d", input, got, effect, want)
			}
		}
	}
}

func TestRuleExtent(t *testing.T) {
	checkExtents(t, RuleExtent, map[Extent][]string{
		EveryCommand: {"*", "Bash", " Bash( * ) ", "Bash(:*)", "PowerShell", "Bash(/bin/sh -c *)", "Bash(sudo:*)", "run_shell_command(bash)"},
		WholeDisk:    {"Edit", "Read(//**)", "Read(~/**/*.pem)", "Edit($HOME/*)", "Read(//Users/me/**)", "Read(//c/**)", "Read(~/notes/../**)"},
		Credentials: {
			"Read(~/.ssh/**)", "Read(**/.env*)", "Edit(~/.zshrc)", "Edit(.claude/settings.json)", "Read(//etc/**)", "Read(~/.claude/**)",
			"Bash(cat ~/.aws/credentials)",
		},
		AnyCode:     {"Bash(python3:*)"},
		AnyHost:     {"Bash(curl -s *)", "WebFetch", "WebFetch(domain:*)"},
		EveryServer: {"mcp__*"},
		NothingWide: {
			"", "Grep", "Bash(git status)", "Bash(npx prettier:*)", "Bash(python3 -m pytest *)", "Bash(node --version:*)", "Bash(env)",
			"Read(**)", "Read(/src/**)", "Read(~/notes/**)", "Read(.env.example)", "WebFetch(domain:docs.test)", "mcp__notes",
		},
	})
}

func TestDirectoryExtent(t *testing.T) {
	checkExtents(t, directoryExtent, map[Extent][]string{
		WholeDisk:    {"/", "//", "~", "~/", "${HOME}", "/home", "/root", `C:\`, `C:\Users\me`},
		Credentials:  {"~/.aws", "/etc"},
		OtherFolders: {"../../.."},
		NothingWide:  {".", "..", "../docs", "/tmp", "~/notes"},
	})
}

func TestModeExtent(t *testing.T) {
	checkExtents(t, modeExtent, map[Extent][]string{
		PromptsOff:   {"bypassPermissions", "yolo"},
		SandboxOff:   {"danger-full-access"},
		SafeguardOff: {"auto"},
		Edits:        {"acceptEdits", "auto_edit"},
		NothingWide:  {"", "default", "plan", "dontAsk", "workspace-write"},
	})
}

func TestSplitRules(t *testing.T) {
	want := []string{"Read", "Bash(git add *, git commit *)", "Grep", "Bash(open"}
	if got := SplitRules(`["Read", Bash(git add *, git commit *) Grep,Bash(open`); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
