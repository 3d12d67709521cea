package github_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"trustwarden/internal/engine"
	"trustwarden/internal/report"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/testutil"
	"trustwarden/scanners"
	"trustwarden/vet"
)

const (
	sha    = "1111111111111111111111111111111111111111"
	base   = "/repos/team/notes"
	onMain = base + "/compare/refs/heads/main..." + sha
	inV2   = base + "/compare/refs/tags/v2..." + sha
)

// answers holds the API's bodies by path. "500" fails, and a missing path is a 404.
type answers map[string]string

func repository(fullName string, daysOld, stars int, more string) string {
	owner, name, _ := strings.Cut(fullName, "/")
	return fmt.Sprintf(`{"full_name":%q,"name":%q,"owner":{"login":%q,"type":"Organization"},"created_at":%q,"pushed_at":"2026-03-01T10:00:00Z",`+
		`"stargazers_count":%d,"default_branch":"main","license":{"spdx_id":"MIT"}%s}`,
		fullName, name, owner, time.Now().AddDate(0, 0, -daysOld).Format(time.RFC3339), stars, more)
}

func serve(t *testing.T, changes answers) {
	all := answers{
		base:                         repository("team/notes", 900, 3, `,"archived":true`),
		"/users/team":                `{"created_at":"2015-06-01T00:00:00Z"}`,
		base + "/git/commits/" + sha: `{"verification":{"verified":true}}`,
		base + "/tags":               `[{"name":"v2","commit":{"sha":"22"}}]`,
		base + "/releases":           `[{"tag_name":"v3","draft":true},{"tag_name":"v2"},{"tag_name":"v1"}]`,
		base + "/branches":           `[{"name":"main","commit":{"sha":"33"}},{"name":"next","commit":{"sha":"44"}}]`,
		onMain:                       `{"status":"behind"}`,
		inV2:                         `{"status":"ahead"}`,
	}
	maps.Copy(all, changes)
	testutil.ServeGitHub(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch body := all[r.URL.Path]; {
		case r.Method != http.MethodGet:
			t.Errorf("a look-up sent a %s", r.Method)
		case body == "":
			http.NotFound(w, r)
		case body == "500":
			w.WriteHeader(http.StatusInternalServerError)
		default:
			fmt.Fprint(w, body)
		}
	}))
}

func examine(t *testing.T, offline bool) *vet.Report {
	c := &source.Candidate{Files: tree.FromMap(map[string]string{"SKILL.md": "Sort.\n"}), URL: "https://github.com/team/notes.git", SHA: sha}
	r, err := engine.Examine(t.Context(), c, nil, vet.Options{Offline: offline, Scanners: scanners.Options{Names: []string{"none"}}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestWhatTheReportSays(t *testing.T) {
	const diverged = `{"status":"diverged"}`
	young := func(name, other string, stars int) answers {
		return answers{base: repository(name, 9, 2, ""), "/search/repositories": `{"items":[` + repository(other, 700, stars, "") + `]}`}
	}
	for name, c := range map[string]struct {
		answers
		holds bool
		says  string
	}{
		"the repository":    {nil, false, "team/notes, archived, created"},
		"the owner":         {nil, false, "an organisation since 2015-06-01"},
		"after a release":   {nil, false, "signed, on main, unreleased"},
		"before a release":  {answers{inV2: `{"status":"behind"}`}, false, "on main, in release v2"},
		"an old release":    {answers{onMain: diverged, base + "/tags": `[{"name":"v1","commit":{"sha":"` + sha + `"}}]`}, false, "signed, in release v1"},
		"on another branch": {answers{onMain: diverged, base + "/compare/44..." + sha: `{"status":"behind"}`}, false, "on next"},
		"only in a fork":    {answers{onMain: diverged}, true, "foreign-commit"},
		"too many branches": {answers{onMain: diverged, base + "/branches": "[" + strings.Repeat(`{"name":"b"},`, 30) + "{}]"}, false, "not every other branch"},
		"tags unknown":      {answers{onMain: diverged, base + "/tags": "500"}, false, "not every other branch"},
		"never pushed":      {answers{base + "/git/commits/" + sha: ""}, false, "GitHub does not have this commit"},
		"private":           {answers{base: ""}, false, "who is behind it: not found on GitHub"},
		"rubbish":           {answers{base: "<html>"}, false, "who is behind it: the answer"},
		"a failed look-up":  {answers{"/users/team": "500"}, false, "the age of the account: "},
		"a failed search":   {answers{base: repository("team/notes", 9, 0, "")}, false, "whether it copies a better-known name: "},

		"a young copy":      {young("team/tidy-notes", "first/tidy-notes", 4000), true, "4000 stars), by GitHub's repository search"},
		"a slip":            {young("team/tidy-ntoes", "first/tidy_notes", 4000), true, "look-alike"},
		"a young fork":      {answers{base: repository("team/skills", 9, 0, `,"source":`+repository("first/skills", 700, 500, ""))}, true, "record of the fork"},
		"a like owner":      {young("bigcorp5/skills", "bigcorp/skills", 4000), true, "look-alike"},
		"a common name":     {young("team/agent-skills", "first/agent-skills", 4000), false, "2 stars"},
		"an unknown twin":   {young("team/tidy-notes", "first/tidy-notes", 40), false, "2 stars"},
		"the same owner":    {young("team/tidy-notes", "team/tidynotes", 4000), false, "2 stars"},
		"a name in another": {young("team/notes", "first/notes-app", 4000), false, "2 stars"},
	} {
		t.Run(name, func(t *testing.T) {
			serve(t, c.answers)
			r := examine(t, false)
			var text strings.Builder
			if err := report.Text(&text, r, report.Options{Verbose: true, Width: 400}); err != nil {
				t.Fatal(err)
			}
			if (r.Verdict == vet.Hold) != c.holds || !strings.Contains(text.String(), c.says) {
				t.Errorf("want %q, and a hold: %v, in:\n%s", c.says, c.holds, &text)
			}
		})
	}
}

func TestOfflineAsksNothingAndSaysSo(t *testing.T) {
	testutil.ServeGitHub(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("GitHub was asked") }))
	r := examine(t, true)
	if r.Provenance != nil || !slices.ContainsFunc(r.Unchecked, func(gap string) bool { return strings.Contains(gap, "--offline") }) {
		t.Errorf("got %+v, %q", r.Provenance, r.Unchecked)
	}
}
