package gate

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/files/secret"
	"trustwarden/internal/gate/manifest"
)

// calibrationVersion is that of the file format.
const calibrationVersion = 1

// emptyCalibration is a file with no cases yet.
const emptyCalibration = "# Verdicts that a person has confirmed. `trustwarden gate override` adds one,\n" +
	"# and `trustwarden gate calibrate` tests the policy against them all.\nversion = 1\n"

// The verdicts that a person can give.
const (
	ConfirmedPass = "pass"
	ConfirmedFail = "fail"
)

// A Case is a person's verdict on one entry at one pin.
type Case struct {
	Name     string `toml:"name"`
	Verdict  string `toml:"verdict"`
	Reason   string `toml:"reason"`
	Manifest string `toml:"manifest"`
	Pin      string `toml:"pin"`
	// Commit is one of this repository's that holds the files, if they are in it.
	Commit string `toml:"commit,omitempty"`
	// Entry is the whole entry, so that the case outlives its place in the manifest.
	Entry string `toml:"entry"`
}

// calibrationBeside returns the path of the calibration file that goes with a policy file.
func calibrationBeside(policyFile string) string {
	return path.Join(path.Dir(policyFile), "calibration.toml")
}

// ParseCalibration reads the file's text. Errors call it file.
func ParseCalibration(file, text string) ([]Case, error) {
	t := data.ParseForm(file, text, calibrationVersion)
	t.Only("version", "case")
	var cases []Case
	for _, row := range t.Tables("case") {
		row.Only("name", "verdict", "reason", "manifest", "pin", "commit", "entry")
		row.Need("name", "verdict", "reason", "manifest", "pin", "entry")
		text := func(key string) string { return strings.TrimSpace(row.Text(key, "")) }
		c := Case{
			Name: text("name"), Verdict: row.Choice("verdict", "", ConfirmedPass, ConfirmedFail), Reason: text("reason"),
			Manifest: text("manifest"), Pin: text("pin"), Commit: text("commit"),
		}
		e, err := manifest.Restore(c.Manifest, text("entry"))
		if err != nil || e.Name != c.Name {
			row.Fail("entry", "entry is not that of this case's name and manifest", "let trustwarden gate override write the case")
		}
		c.Entry = e.Whole
		cases = append(cases, c)
	}
	if t.Err() != nil {
		return nil, t.Err()
	}
	return latest(cases), nil
}

// latest drops each case that a later one overrules.
func latest(cases []Case) []Case {
	seen := map[[3]string]bool{}
	var kept []Case
	for _, c := range slices.Backward(cases) {
		if key := [3]string{c.Manifest, c.Pin, c.Entry}; !seen[key] {
			seen[key] = true
			kept = append(kept, c)
		}
	}
	slices.Reverse(kept)
	return kept
}

// NewCase returns the case for an entry of the given commit.
func NewCase(e manifest.Entry, commit, verdict, reason string) Case {
	c := Case{Name: e.Name, Verdict: verdict, Reason: secret.Without(reason), Manifest: e.File, Pin: e.Pin, Entry: secret.Without(e.Whole)}
	if e.InRepository() {
		c.Commit = commit
	}
	return c
}

// FindCase returns the case for exactly this entry and pin, or nil.
func FindCase(cases []Case, e manifest.Entry) *Case {
	for i, c := range cases {
		if c.Pin == e.Pin && c.Name == e.Name && secret.Without(c.Entry) == secret.Without(e.Whole) && (c.Manifest == e.File || e.Kind == manifest.Action) {
			return &cases[i]
		}
	}
	return nil
}

// AppendCase returns the file's text with one more case, and all else as it was.
func AppendCase(file, text string, c Case) (string, error) {
	if _, err := ParseCalibration(file, text); err != nil {
		return "", err
	}
	text = data.Decode(text)
	addition := "\n" + data.WriteTOML(map[string][]Case{"case": {c}})
	if !strings.HasSuffix(text, "\n") {
		addition = "\n" + addition
	}
	if strings.Contains(text, "\r\n") {
		addition = strings.ReplaceAll(addition, "\n", "\r\n")
	}
	_, err := ParseCalibration(file, text+addition)
	return text + addition, err
}
