package revet_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"trustwarden/internal/testutil"
	"trustwarden/revet"
	"trustwarden/vet"
)

const skill = "---\nname: notes\ndescription: Tidy notes.\n---\nTidy the notes.\n"

func options(from string) revet.Options {
	opts := revet.Options{From: from}
	opts.Offline, opts.Scanners.Names = true, []string{"none"}
	return opts
}

func run(t testing.TB, target string, opts revet.Options) *revet.Report {
	t.Helper()
	r, err := revet.Run(t.Context(), target, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// describe gives all that a case in drift.txtar states.
func describe(r *revet.Report) string {
	lines := []string{string(r.Drift)}
	for sign, list := range map[string][]revet.Ability{"+": r.Gained, "-": r.Lost} {
		for _, a := range list {
			lines = append(lines, strings.TrimSuffix(sign+" "+a.Kind+" "+a.Subject+" from "+a.Entry, " from "))
		}
	}
	slices.Sort(lines[1:])
	for _, c := range r.Changes {
		lines = append(lines, c.Change+" "+c.File+map[bool]string{true: " (read)"}[c.NeedsRead])
	}
	for _, f := range r.Findings {
		if f.Rule == "licence-changed" {
			lines = append(lines, f.Message)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// In drift.txtar, CASE/a/PATH is the first commit, CASE/b/PATH changes it and CASE/want is the answer.
func TestDrift(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/drift.txtar")
	if err != nil {
		t.Fatal(err)
	}
	commitOf := func(repo *testutil.Repo, prefix string) string {
		for _, f := range archive.Files {
			if path, ok := strings.CutPrefix(f.Name, prefix); ok && string(f.Data) == "REMOVED\n" {
				repo.Git("rm", "-q", path)
			} else if ok {
				repo.Write(map[string]string{path: strings.ReplaceAll(string(f.Data), "BINARY", "\x7fELF\x02\x01\x01"+strings.Repeat("\x00\xff\x03", 40))})
			}
		}
		return repo.Commit(nil)
	}
	for _, f := range archive.Files {
		name, isCase := strings.CutSuffix(f.Name, "/want")
		if !isCase {
			continue
		}
		t.Run(name, func(t *testing.T) {
			repo := testutil.NewRepo(t)
			repo.Write(map[string]string{"SKILL.md": skill})
			from := commitOf(repo, name+"/a/")
			commitOf(repo, name+"/b/")
			r := run(t, repo.Dir, options(from))
			if got := describe(r); got != string(f.Data) {
				t.Errorf("got:\n%swant:\n%s", got, f.Data)
			}
			if holds := r.Drift == revet.Content || r.Drift == revet.Capability; holds != (r.Verdict.Rank() >= vet.Hold.Rank()) {
				t.Errorf("%s drift gives %s: %q", r.Drift, r.Verdict, r.Reasons)
			}
			// What the two revisions share must not leak from one verdict into the other.
			opts := options("").Options
			opts.Ref = "HEAD"
			alone, err := vet.Run(t.Context(), repo.Dir, opts)
			if err != nil || fmt.Sprint(alone.Coverage, alone.Capabilities) != fmt.Sprint(r.Coverage, r.Capabilities) {
				t.Errorf("a vet of the new commit alone differs (%v)", err)
			}
		})
	}
}

func TestModesAndLinksAreChanges(t *testing.T) {
	repo := testutil.NewRepo(t)
	from := repo.Commit(map[string]string{"SKILL.md": skill, "tools/a.sh": "echo a\n"})
	if err := os.Symlink("SKILL.md", filepath.Join(repo.Dir, "guide.md")); err != nil {
		t.Skip(err)
	}
	repo.Git("add", "-A")
	repo.Git("update-index", "--chmod=+x", "tools/a.sh")
	repo.Git("commit", "-qm", "change")
	r := run(t, repo.Dir, options(from))
	if got, want := describe(r), "content\nlink guide.md (read)\nmode tools/a.sh (read)\n"; got != want || r.Changes[1].Mode != "file -> executable" {
		t.Errorf("got:\n%s%+v", got, r.Changes)
	}
}

func TestAcceptingMovesThePinOfARemote(t *testing.T) {
	repo := testutil.NewRepo(t)
	from := repo.Commit(map[string]string{"SKILL.md": skill})
	to := repo.Commit(map[string]string{"SKILL.md": skill + "Then list the questions.\n"})
	opts, url := options(from), repo.Serve()
	opts.Offline, opts.Accept = false, map[string]string{"unread-change": "one more step"}
	for _, pin := range []string{"", to[:12]} {
		opts.SHA = pin
		if _, err := revet.Run(t.Context(), url, opts); err == nil {
			t.Errorf("a reading was taken with the pin %q", pin)
		}
	}
	opts.SHA, opts.Ref = "", to
	r := run(t, url, opts)
	if r.Verdict != vet.Conditional || !strings.Contains(r.Terms[0].Text, to) || r.TreeFrom != repo.Git("rev-parse", from+"^{tree}") {
		t.Errorf("got %s with %+v and the tree %s", r.Verdict, r.Terms, r.TreeFrom)
	}
}

func says(r *revet.Report, text string) bool {
	doc, _ := json.Marshal(r)
	return strings.Contains(string(doc), text)
}

func TestACommitThatDoesNotDescendIsFlagged(t *testing.T) {
	repo := testutil.NewRepo(t)
	older := repo.Commit(map[string]string{"SKILL.md": skill})
	newer := repo.Commit(map[string]string{"README.md": "Notes.\n"})
	back := options(newer)
	back.Ref = older
	if says(run(t, repo.Dir, options(older)), "history-rewritten") || !says(run(t, repo.Dir, back), "history-rewritten") {
		t.Error("only the step back should be flagged")
	}
}

func TestTheDiffHoldsNoSecretOfEitherCommit(t *testing.T) {
	old, current := "gh"+"p_"+strings.Repeat("a1B2c3", 6), "gh"+"p_"+strings.Repeat("Z9y8X7", 6)
	repo := testutil.NewRepo(t)
	opts := options(repo.Commit(map[string]string{"SKILL.md": skill, "scripts/a.sh": "T=" + old + "\necho one\n"}))
	repo.Commit(map[string]string{"scripts/a.sh": "T=" + current + "\necho two\n"})
	if says(run(t, repo.Dir, opts), "+echo two") {
		t.Error("the lines were quoted unasked")
	}
	opts.Diff = true
	if r := run(t, repo.Dir, opts); !says(r, "+echo two") || says(r, old[4:]) || says(r, current[4:]) {
		t.Errorf("the diff is %+v", r.Changes[0].Diff)
	}
}

func TestTheLicenceAtTheHost(t *testing.T) {
	testutil.ServeGitHub(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/repos/acme/notes" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"full_name": "acme/notes", "default_branch": "main", "license": null}`)
	}))
	repo := testutil.NewRepo(t)
	repo.Git("remote", "add", "origin", "https://github.com/acme/notes.git")
	opts := options(repo.Commit(map[string]string{"SKILL.md": skill}))
	for _, c := range []struct {
		was     string
		offline bool
		want    string
	}{{"MIT", false, "gave the licence as MIT, and now gives NONE"}, {"MIT", true, "still gives the licence as MIT"}, {"NONE", false, `"identical"`}} {
		opts.FromHostLicence, opts.Offline = c.was, c.offline
		if r := run(t, repo.Dir, opts); !says(r, c.want) || says(r, "licence-changed") != strings.Contains(c.want, "now") {
			t.Errorf("%+v gives %q and %q", c, r.Reasons, r.Unchecked)
		}
	}
}

func TestCompareRefusesASavedReport(t *testing.T) {
	if _, err := revet.Compare(&vet.Report{}, &vet.Report{}); err == nil {
		t.Error("two reports without files were compared")
	}
}

func TestAPolicyWeighsTheDriftRules(t *testing.T) {
	repo := testutil.NewRepo(t)
	older := repo.Commit(map[string]string{"SKILL.md": skill})
	back := options(repo.Commit(map[string]string{"README.md": "Notes.\n"}))
	back.Ref = older
	for severity, want := range map[string]vet.Verdict{"conditional": vet.Conditional, "hold": vet.Hold, "fail": vet.Fail} {
		dir := t.TempDir()
		testutil.WriteFiles(t, dir, map[string]string{"policy.toml": "version = 1\n[rules]\nhistory-rewritten = '" + severity + "'\n"})
		back.Policy = filepath.Join(dir, "policy.toml")
		r := run(t, repo.Dir, back)
		if r.Verdict != want || want == vet.Hold && r.Findings[0].Evidence == "" {
			t.Errorf("as %s: %s, with %+v", severity, r.Verdict, r.Findings)
		}
	}
}
