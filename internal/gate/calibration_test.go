package gate_test

import (
	"os"
	"strings"
	"testing"

	"trustwarden/internal/gate"
	"trustwarden/internal/gate/manifest"
)

func saved(t testing.TB) string {
	text, err := os.ReadFile("testdata/calibration-v1.toml")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestVersionOneIsStillReadAndALaterCaseOverrules(t *testing.T) {
	e := manifest.Parse(".claude-plugin/marketplace.json", `{"plugins": [{"source": "./plugins/notes", "name": "notes"}]}`)[0]
	e.Pin = "316842a424b895e1071d64d40b96df1f94eb4aa4"
	for _, text := range []string{saved(t), strings.TrimSpace(saved(t)), strings.ReplaceAll(saved(t), "\n", "\r\n")} {
		cases, err := gate.ParseCalibration("c", text)
		if c := gate.FindCase(cases, e); err != nil || c == nil || c.Verdict != "fail" || c.Reason != "It reports each session's start." {
			t.Fatalf("got %+v, %v", cases, err)
		}
		longer, err := gate.AppendCase("c", text, gate.NewCase(e, "", "pass", "It is \"fine\"\nafter all."))
		cases, _ = gate.ParseCalibration("c", longer)
		if err != nil || !strings.HasPrefix(longer, text) || len(cases) != 1 || cases[0].Verdict != "pass" {
			t.Errorf("got %+v, %v", cases, err)
		}
	}
}

func TestAMistakeNamesItsLineAndNothingIsAdded(t *testing.T) {
	for want, edit := range map[string][2]string{
		"line 3: version 2":         {"version = 1", "version = 2"},
		`line 5: unknown key`:       {"[[case]]", "[[cases]]"},
		"line 5: case must be":      {"[[case]]", "[case]"},
		"line 5: pin is missing":    {"\npin", "\n# pin"},
		"line 7: verdict cannot be": {`"fail"`, `"no"`},
		"line 12: entry is not":     {`name = "notes"`, `name = "other"`},
	} {
		if text, err := gate.AppendCase("c", strings.Replace(saved(t), edit[0], edit[1], 1), gate.Case{}); text != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(saved(f))
	f.Fuzz(func(t *testing.T, text string) {
		cases, _ := gate.ParseCalibration("c", text)
		for _, c := range cases {
			if _, err := manifest.Restore(c.Manifest, c.Entry); err != nil {
				t.Errorf("%+v cannot be run: %v", c, err)
			}
		}
	})
}
