package lint_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"trustwarden/internal/lint"
	"trustwarden/internal/lint/detect"
	"trustwarden/internal/problem"
	"trustwarden/redflags"
)

const sample = "../../integrations/contextforge/lint.yaml"

func TestSamples(t *testing.T) {
	c, err := lint.LoadConfig(sample)
	if err != nil {
		t.Fatal(err)
	}
	if len(c.Detect.Patterns) != 2 || c.Detect.Patterns[1].ID != "open-permissions" || len(c.Detect.Allow) != 1 || len(c.Detect.Markers) != 2 ||
		c.Detect.Unparsed != nil || !c.Contexts[0].AllowAll || c.Contexts[1].Actions[redflags.High] != lint.Warn || c.PerMinute != 6000 {
		t.Errorf("got %+v", c)
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	if c, err = lint.LoadConfig("../../integrations/claude-code/lint.toml"); err != nil || !strings.HasPrefix(c.AuditLog, home) {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestEveryFormMeansTheSame(t *testing.T) {
	const body = "ast_analysis: {languages: [python], check_imports: no}, severity_actions: {low: Warn}"
	want := lint.DefaultConfig()
	want.Actions[redflags.Low], want.Detect.Unparsed, want.Detect.Off = lint.Warn, []string{detect.JavaScript, detect.Shell}, detect.Imports
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{" + body + "}")
	for name, text := range map[string]string{
		"body.yaml":  "{" + body + "}",
		"wide.yaml":  wide,
		"keyed.yml":  "config: {" + body + "}\n---\n",
		"entry":      "{kind: a.B, version: 0.1.0, conditions: , config: {" + body + "}}",
		"list.yaml":  "plugins: [{name: Other, config: {theirs: 1}}, {name: CodeSafetyLinter, mode: sequential, config: {" + body + "}}]",
		"body.toml":  "severity_actions.low = 'warn'\n[ast_analysis]\nlanguages = ['py']\ncheck_imports = false",
		"entry.json": `{"config": {"severity_actions": {"low": "warn"}, "ast_analysis": {"languages": "python", "check_imports": false}}}`,
	} {
		file := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := lint.LoadConfig(file); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"mode: enforce\nreporting:\n  audit: x":                                    `c.yaml:3: unknown key "audit"`,
		"blocked_patterns:\n- pattern: a\n- pattern: (b":                           "c.yaml:3: bad pattern: missing closing )",
		"allowlist:\n  patterns:\n  - a(?!b)":                                      "c.yaml:3: bad pattern",
		"allowlist:\n  patterns: ['.*']":                                           "c.yaml:2: bad pattern: it matches an empty text",
		`blocked_patterns: ["\beval"]`:                                             "c.yaml:1: bad pattern: it holds a backspace",
		"blocked_patterns:\n- severity: high":                                      "c.yaml:2: this entry of blocked_patterns has no pattern",
		"blocked_patterns:\n- {pattern: a, languages: c}":                          `c.yaml:2: unknown language "c"`,
		"severity_actions:\n  high: stop":                                          `c.yaml:2: high cannot be "stop"`,
		"\nreporting: {include_context: maybe}":                                    `c.yaml:2: include_context cannot be "maybe"`,
		"limits: {max_bytes: 0}":                                                   `c.yaml:1: max_bytes cannot be "0"`,
		"limits: 4":                                                                "c.yaml:1: limits must hold keys and values",
		"name: []":                                                                 "c.yaml:1: name must be a text",
		"hooks: [tool_pre_invoke]":                                                 `c.yaml:1: hooks cannot be "tool_pre_invoke"`,
		"conditions: {tools: '[a'}":                                                `c.yaml:1: tools cannot be "[a"`,
		"language_detection: {explicit_markers: [a]}":                              "c.yaml:1: explicit_markers must hold a list",
		"allowlist: {contexts: [{tool_names: []}]}":                                "c.yaml:1: this context names no tool or server",
		"new_key: 1\nformat_version: 2":                                            `c.yaml:2: format_version is "2"`,
		"mode: enforce\nmode: disabled":                                            `c.yaml:2: the key "mode" is given twice`,
		"mode: enforce\n---\nmode: disabled":                                       "c.yaml:3: a second document",
		"plugins: [{name: a}, {name: b}]":                                          "c.yaml:1: plugins must have one entry",
		"mode: enforce\nname: a: b":                                                "c.yaml:2: the file is not valid YAML",
		"[reporting]\n\nlogs = true":                                               `c.toml:3: unknown key "logs"`,
		"[[blocked_patterns]]\npattern = 'a'\n[[blocked_patterns]]\npattern = '('": "c.toml:4: bad pattern",
	} {
		file, _, _ := strings.Cut(want, ":")
		_, err := lint.ParseConfig(file, text)
		if err == nil {
			t.Errorf("%q was taken", text)
		} else if kind, hint := problem.Describe(err); !strings.HasPrefix(err.Error(), want) || kind != problem.Misuse || hint == "" {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestHintsNameWhatCannotBeSeen(t *testing.T) {
	for text, want := range map[string]string{"```\na = 1": "fence", "a\u00a0= 1": "no-break", "a = 1\rb = 2": "CR alone", "a:\n\tb: 1": "tabs"} {
		_, err := lint.ParseConfig("c.toml", text)
		if _, hint := problem.Describe(err); !strings.Contains(hint, want) {
			t.Errorf("%q: the hint is %q", text, hint)
		}
	}
}

func FuzzParse(f *testing.F) {
	text, err := os.ReadFile(sample)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(text))
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := lint.ParseConfig("c.yaml", text); (c == nil) == (err == nil) {
			t.Errorf("got %v and %v", c, err)
		}
	})
}
