package policy_test

import (
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/redflags"
)

func load(t testing.TB, name string) *policy.Policy {
	t.Helper()
	p, err := policy.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestVersionOneIsStillRead(t *testing.T) {
	want := &policy.Policy{
		Name: "ours", Prompt: "Read it all.\nCite what you raise.\n", Schema: load(t, "strict").Schema,
		Rules: map[string]redflags.Severity{"mcp-remote": "hold", "no-lockfile": "note"},
		Reviewer: &policy.Reviewer{
			Backend: "openai", Model: "small", Endpoint: "https://models.example.test/v1", KeyEnv: "MODEL_KEY", Calibrated: true,
			MaxTokens: 2000, PartBytes: 50_000, MaxParts: 4, Timeout: 90,
		},
	}
	maps.Copy(want.Rules, load(t, "marketplace").Rules)
	saved, _ := os.ReadFile("testdata/v1.toml")
	text := strings.ReplaceAll(string(saved), "\r\n", "\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, text := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), wide, strings.Replace(text, `"hold"`, `"HOLD"`, 1)} {
		if got, err := policy.Parse("v1.toml", text); err != nil || !reflect.DeepEqual(got.Rules, want.Rules) || !reflect.DeepEqual(got.Reviewer, want.Reviewer) || got.Hash() != want.Hash() {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestTheBuiltInPolicies(t *testing.T) {
	strict, marketplace := load(t, "strict"), load(t, "marketplace")
	if _, err := marketplace.Validator(); err != nil || len(strict.Rules) > 0 || strict.Reviewer != nil || strict.Hash() == marketplace.Hash() {
		t.Errorf("got %+v and %+v, %v", strict, marketplace, err)
	}
	for _, flag := range policy.Flags() {
		if !strings.Contains(marketplace.Prompt, flag+":") {
			t.Errorf("the prompt does not explain %s", flag)
		}
	}
}

func TestAMistakeNamesItsLine(t *testing.T) {
	const start, command = "version = 1\n", "version = 1\n[reviewer]\nbackend = 'command'\n"
	const http = start + "[reviewer]\nbackend = 'openai'\nmodel = 'small'\n"
	schema := func(old, by string) string {
		return start + "schema = '''" + strings.Replace(load(t, "strict").Schema, old, by, 1) + "'''"
	}
	for text, want := range map[string]string{
		"":                               "p: the file has no version",
		"version = 2":                    "line 1: version 2 is not",
		"version = '1'":                  "line 1: version must be a whole number",
		start + "\nname = ":              "line 3: the file is not valid TOML",
		start + "rule = 1":               `line 2: unknown key "rule"`,
		start + "extends = 'lax'":        `line 2: extends cannot be "lax"`,
		start + "prompt = ' '":           "line 2: prompt is missing or empty",
		start + "rules = ['a']":          "line 2: rules must be a table",
		start + "[rules]\nhook = 'note'": `line 3: no rule has the id "hook"`,

		start + "[rules]\nmcp-remote = 'block'":             `line 3: mcp-remote cannot be "block"`,
		start + "[rules]\ncredential-exfiltration = 'hold'": "line 3: no policy can change",
		start + "[reviewer]\nmodel = 'small'":               "line 2: backend is missing",
		start + "[reviewer]\nbackend = 'anthropic'":         "line 2: model is missing",
		start + strings.Repeat("a.", 10_000) + "a = 1":      "line 2",

		start + "[allow]\nhosts = [\n'a.test',\n'https://b.test']":         `line 5: "https://b.test" cannot be one of the hosts`,
		start + "[allow]\nhosts = ['*.com']":                               `line 3: "*.com" cannot be`,
		start + "[allow]\nhosts = ['*']":                                   `line 3: "*" cannot be`,
		start + "[allow]\nhosts = ['a.test:443']":                          `line 3: "a.test:443" cannot be`,
		start + "[allow]\nhosts = 'a.test'":                                "line 3: hosts must be a list",
		start + "[allow]\nsources = []":                                    `line 3: unknown key "sources"`,
		start + "[allow]\ncredentials = [{name = 'KEY'}]":                  "line 3: host is missing",
		start + "[allow]\ncredentials = [{name = '*', host = 'a.test'}]":   "line 3: name must be that of one credential",
		start + "[deny]\nsources = ['npm:pad@1.0.0']":                      `line 3: "npm:pad@1.0.0" cannot be`,
		start + "[deny]\nsources = ['pad']":                                `line 3: "pad" cannot be`,
		start + "min_release_age = 7":                                      "line 2: min_release_age must be a number of hours",
		start + "min_release_age = '1m'":                                   "line 2: min_release_age must be a number of hours",
		start + "[[imports]]\nname = 'a'\nsource = 'a.lock'":               "line 2: sha256 is missing",
		start + "[[imports]]\nname = 'a'\nsource = 'a.lock'\nsha256 = '1'": "line 5: sha256 must be 64",

		command:                                       "line 2: command must start",
		command + "command = ['./review.sh']":         "line 4: command must start",
		command + "command = 'review'":                "line 4: command must be a list",
		http + "calibrated = 'yes'":                   "line 5: calibrated must be true or false",
		http + "timeout = 0":                          "line 5: timeout must be",
		http + "timeout = 1.5":                        "line 5: timeout must be",
		http + "part_bytes = 10":                      "line 5: part_bytes must be at least",
		http + "command = ['review']":                 "line 5: the openai back end takes no command",
		http + "endpoint = 'http://model.test'":       "line 5: endpoint must be an https",
		http + "endpoint = 'https://me:pw@a.test'":    "line 5: endpoint must be an https",
		http + "key_env = 'the-key-itself'":           "line 5: key_env must be the name",
		start + "schema = '{'":                        "line 2: the schema is not valid JSON",
		schema(`"ungated_hook", `, ""):                "line 2: the schema does not require the field ungated_hook",
		schema(`{"type": "boolean"}`, `{"$ref":"#"}`): "line 2: the schema may refer only",
	} {
		_, err := policy.Parse("p", text)
		if kind, hint := problem.Describe(err); err == nil || !strings.Contains(err.Error(), want) || kind != problem.Misuse || hint == "" {
			t.Errorf("%.80q gives %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	saved, _ := os.ReadFile("testdata/v1.toml")
	f.Add(string(saved))
	f.Add("version = 1\nschema = '''" + load(f, "strict").Schema + "'''")
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := policy.Parse("p", text); err == nil && (p.Prompt == "" || p.Rules["hook-ungated"] != "") {
			t.Errorf("got %+v", p)
		}
	})
}
