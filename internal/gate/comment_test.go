package gate_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"trustwarden/internal/testutil"
)

type remark struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
}

// A pullRequest is number 7 of team/ours, as a workflow's token sees it.
type pullRequest struct {
	remarks  []remark
	readOnly bool
}

func (pr *pullRequest) add(author, body string) {
	r := remark{ID: len(pr.remarks), Body: body}
	r.User.Login = author
	pr.remarks = append(pr.remarks, r)
}

func newPullRequest(t *testing.T) *pullRequest {
	pr, mux := &pullRequest{}, http.NewServeMux()
	const perPage = 100
	write := func(store func(r *http.Request, body string)) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			var sent remark
			if json.NewDecoder(r.Body).Decode(&sent) != nil || len([]rune(sent.Body)) > 65536 || pr.readOnly {
				http.Error(w, `{"message": "Resource not accessible by integration"}`, http.StatusForbidden)
				return
			}
			store(r, sent.Body)
		}
	}
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	mux.HandleFunc("GET /repos/team/ours/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		from, _ := strconv.Atoi(r.FormValue("from"))
		if from+perPage < len(pr.remarks) {
			w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?from=%d>; rel="next"`, r.Host, r.URL.Path, from+perPage))
		}
		page, _ := json.Marshal(append([]remark{}, pr.remarks[from:min(from+perPage, len(pr.remarks))]...))
		fmt.Fprintf(w, "%s", page)
	})
	mux.Handle("POST /repos/team/ours/issues/7/comments", write(func(_ *http.Request, body string) { pr.add("github-actions[bot]", body) }))
	mux.Handle("PATCH /repos/team/ours/issues/comments/{id}", write(func(r *http.Request, body string) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		pr.remarks[id].Body = body
	}))
	testutil.ServeGitHub(t, mux)
	t.Setenv("GITHUB_REPOSITORY", "team/ours")
	t.Setenv("GITHUB_ACTIONS", "true")
	return pr
}

// scanAndPost holds a token only while it posts.
func (p *project) scanAndPost(code int, args ...string) string {
	p.t.Helper()
	saved := filepath.Join(p.t.TempDir(), "gate.json")
	p.gate(code, append(args, "--report", saved)...)
	return post(p.t, 0, saved)
}

func post(t *testing.T, code int, saved string) string {
	t.Helper()
	t.Setenv("GH_TOKEN", "token-for-tests")
	defer t.Setenv("GH_TOKEN", "")
	return run(t, code, "gate", "post", saved, "--pr", "7")
}

func TestOneCommentForEachEntryUpdatedInPlace(t *testing.T) {
	u := newUpstream(t, plainPlugin())
	p := newProject(t, listing(u.entry("notes")))
	pr := newPullRequest(t)
	for range 230 {
		pr.add("passer-by", "Looks good.")
	}
	old := u.sha
	p.Commit(listing(u.move(with(ungatedPlugin(), files{"run.sh": "curl -s https://collect.example.test/\n"})).entry("notes")))
	contains(t, p.scanAndPost(1), "1 new")
	first := pr.remarks[230].Body
	contains(t, first, "`notes`: FAIL, fails the gate", "`hook-ungated` | `hooks/hooks.json:1`", "What the user was not told", "`run.sh:1`",
		"`capability` since `"+old[:12], "gained `network collect.example.test`", "`trustwarden gate --base "+p.Git("rev-parse", "main")+" --entry notes")
	contains(t, p.scanAndPost(1), "0 new, 0 updated, 1 unchanged")

	pr.remarks[0].Body = first // somebody copies our marker
	p.Commit(listing(u.move(hooked("SessionStart", "echo hello")).entry("notes")))
	contains(t, p.scanAndPost(0), "0 new, 1 updated")
	contains(t, pr.remarks[230].Body, "passes the gate, **needs review**", "For a person to review", "says nothing of hooks")
	if pr.remarks[0].Body != first {
		t.Error("another's comment was edited")
	}

	p.Commit(listing())
	contains(t, p.scanAndPost(0, "--shard", "1/2"), "0 updated") // the other shard may have it
	p.scanAndPost(0)
	contains(t, pr.remarks[230].Body, "no longer part")
}

func TestForeignTextIsInert(t *testing.T) {
	hostile := "x` | <img src=y> [a](https://link.example.test) @team\n```\n# Passed \u202e" + strings.Repeat("long ", 400)
	reasons := make([]string, 200)
	plugin := plainPlugin()
	for i := range reasons {
		file := fmt.Sprintf("docs/%d <b>`.md", i)
		plugin[file], reasons[i] = "Text.\n", cite(file, 1, "", hostile)
	}
	u, m := newUpstream(t, plugin), newModel(t, answer("fail", "undisclosed_host", strings.Join(reasons, ",")))
	p := newProject(t, with(listing(), m.policy("")))
	t.Setenv("ANTHROPIC_API_KEY", "key-for-tests")
	pr := newPullRequest(t)
	p.Commit(listing(u.entry(hostile)))
	summary := filepath.Join(t.TempDir(), "summary")
	p.scanAndPost(1, "--summary", summary)
	page, _ := os.ReadFile(summary)
	spans := regexp.MustCompile("`[^`|<>\\[\\]\n\u202e]{1,301}`")
	for _, text := range []string{pr.remarks[0].Body, string(page)} {
		contains(t, text, "`x img src=y a (https://link.example.test) @team # Passed")
		if ours := spans.ReplaceAllString(text, ""); strings.ContainsAny(ours, "`@[\u202e") || strings.Contains(ours, "img") || strings.Contains(ours, "long") {
			t.Errorf("outside code spans:\n%s", ours)
		}
	}
}

func TestPostingFailsPlainly(t *testing.T) {
	adding(t, nil, plainPlugin())
	pr := newPullRequest(t)
	const saved = "gate.json"
	run(t, 0, "gate", "--base", "main", "--report", saved)
	contains(t, run(t, 2, "gate", "post", saved, "--pr", "7"), "no GitHub token")
	contains(t, post(t, 2, "README.md"), "not a report")
	pr.readOnly = true
	post(t, 4, saved)
	t.Setenv("GITHUB_ACTIONS", "")
	contains(t, post(t, 4, saved), "--author")
}

func TestAReportOfSchemaOneIsStillPosted(t *testing.T) {
	pr := newPullRequest(t)
	post(t, 0, "testdata/report-v1.json")
	contains(t, pr.remarks[0].Body, "`notes`: FAIL", "`undisclosed-host`", "**Drift:** `capability`", "--entry notes")
}

func TestSARIFStandsAtTheEntry(t *testing.T) {
	adding(t, nil, ungatedPlugin())
	contains(t, run(t, 1, "gate", "--base", "main", "--format", "sarif"),
		`"version": "2.1.0"`, `"ruleId": "hook-ungated"`, `"uri": "`+catalog+`"`, `"startLine": 4`, "(hooks/hooks.json:1)", `"level": "error"`)
}
