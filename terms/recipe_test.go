//go:build unix

package terms_test

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"trustwarden/terms"
)

// A machine is a home folder in which recipes are really run.
type machine struct {
	*testing.T
	home string
}

func newMachine(t *testing.T) machine {
	t.Parallel()
	m := machine{t, t.TempDir()}
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+w", m.home).Run() })
	return m
}

func (m machine) try(script string) (string, error) {
	cmd := exec.CommandContext(m.Context(), "sh", "-c", script)
	cmd.Dir = m.home
	cmd.Env = []string{
		"HOME=" + m.home, "TMPDIR=" + m.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.test", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.test",
	}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (m machine) run(script string) string {
	m.Helper()
	out, err := m.try(script)
	if err != nil {
		m.Fatalf("%s\n%v: %s", script, err, out)
	}
	return out
}

func (m machine) need(programs ...string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			m.Skip("no " + program)
		}
	}
}

// upstream makes a repository that has moved on since the commit that it
// returns, and whose default branch is named like that commit.
func (m machine) upstream() (dir, sha string) {
	sha = m.run(`mkdir -p "it's here/skills/a b" && cd "it's here" && git init -q &&
		echo vetted > "skills/a b/SKILL.md" && echo kept > "skills/a b/extra" && echo 'extra export-ignore' > .gitattributes &&
		git add -A && git commit -qm one && git rev-parse HEAD`)
	m.run(`cd "it's here" && echo moved > "skills/a b/SKILL.md" && git commit -qam two && git branch -m ` + sha)
	return filepath.Join(m.home, "it's here"), sha
}

func recipe(in terms.Input) string {
	list, _ := terms.Derive(in)
	var commands []string
	for _, term := range list {
		commands = append(commands, term.Commands...)
	}
	return strings.Join(commands, " &&\n")
}

func (m machine) wantFiles(dir string, want map[string]string) {
	m.Helper()
	got, root := map[string]string{}, os.DirFS(filepath.Join(m.home, dir))
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, path)
		got[path] = strings.TrimSpace(string(data))
		return err
	})
	if err != nil || !maps.Equal(got, want) {
		m.Errorf("%s holds %v (%v), want %v", dir, got, err, want)
	}
}

var vettedSkill = map[string]string{"SKILL.md": "vetted", "extra": "kept"}

func TestASkillIsCopiedAtItsCommitAndReadOnly(t *testing.T) {
	m := newMachine(t)
	dir, sha := m.upstream()
	m.run(recipe(terms.Input{Kind: "skill", Name: "../$(no) notes", SHA: sha, Origin: terms.Origin{URL: "file://" + dir, Path: "skills/a b"}}))
	m.wantFiles(".claude/skills/no--notes", vettedSkill)
	if writable := m.run("find .claude/skills/no--notes -perm -200"); writable != "" {
		t.Errorf("still writable: %s", writable)
	}
}

func TestAnInstalledSkillIsLeftAlone(t *testing.T) {
	m := newMachine(t)
	dir, sha := m.upstream()
	m.run("mkdir -p .claude/skills/notes/.git && echo mine > .claude/skills/notes/.git/HEAD")
	if out, err := m.try(recipe(terms.Input{Kind: "skill", Name: "notes", SHA: sha, Origin: terms.Origin{Local: dir}})); err == nil {
		t.Errorf("the recipe went on: %s", out)
	}
	m.wantFiles(".claude/skills/notes", map[string]string{".git/HEAD": "mine"})
}

func TestOneSkillOfACollectionIsLinked(t *testing.T) {
	m := newMachine(t)
	dir, sha := m.upstream()
	m.run(recipe(terms.Input{Kind: "skill", Name: "pack", SHA: sha, Origin: terms.Origin{Local: dir, Skills: []string{"skills/a b"}}}))
	m.wantFiles(".claude/skills/a b", vettedSkill)
}

func TestAServerIsCopiedWhole(t *testing.T) {
	m := newMachine(t)
	dir, sha := m.upstream()
	m.run(recipe(terms.Input{Kind: "mcp", Name: "srv", SHA: sha, Origin: terms.Origin{Local: dir, URL: "https://code.test/never-pushed.git"}}))
	m.wantFiles(".vetted/srv-"+sha[:7], map[string]string{
		".gitattributes": "extra export-ignore", "skills/a b/SKILL.md": "vetted", "skills/a b/extra": "kept",
	})
}

func TestAPluginIsListedInAMarketplaceOfTheUsersOwn(t *testing.T) {
	m := newMachine(t)
	in := terms.Input{Kind: "plugin", Name: "other", SHA: commit, Origin: terms.Origin{
		URL: "https://code.test/team/market.git", Local: "/clone/that/moves", Path: "plugins/it's", Plugin: "tidy", Marketplace: "team",
		Entry: `{"name": "tidy", "description": "Prose", "source": "./x", "strict": false, "hooks": {"Stop": ["echo '$HOME',\n100%s \u202e"]}}`,
	}}
	calls := m.run(`claude() { echo "$@"; }` + "\n" + recipe(in))

	var written map[string]any
	if err := json.Unmarshal([]byte(m.run("cat .vetted/*/.claude-plugin/marketplace.json")), &written); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(written, terms.Marketplace(in)) {
		t.Errorf("the recipe wrote %v, but Marketplace gives %v", written, terms.Marketplace(in))
	}
	wantJSON(t, written["plugins"], `[{"name": "tidy", "strict": false, "hooks": {"Stop": ["echo '$HOME',\n100%s \u202e"]},
		"source": {"source": "git-subdir", "url": "https://code.test/team/market.git", "path": "plugins/it's", "sha": "`+commit+`"}}]`)
	if want := fmt.Sprintf("plugin marketplace add %s/.vetted/tidy-%s\nplugin install tidy@%s", m.home, commit[:7], written["name"]); calls != want {
		t.Errorf("claude was called with %q, want %q", calls, want)
	}
}

func (m machine) digest(file string) string {
	data, err := os.ReadFile(filepath.Join(m.home, file))
	if err != nil {
		m.Fatal(err)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(data))
}

func TestAnArchiveIsUnpackedOnlyIfItsDigestMatches(t *testing.T) {
	m := newMachine(t)
	m.need("sha256sum")
	m.run("mkdir top && echo vetted > top/SKILL.md && echo kept > top/extra && tar -czf skill.tgz top")
	in := terms.Input{Kind: "skill", Name: "first", SHA: m.digest("skill.tgz"), Origin: terms.Origin{Local: filepath.Join(m.home, "skill.tgz"), Wrapper: "top"}}
	m.run(recipe(in))
	m.wantFiles(".claude/skills/first", vettedSkill)

	in.Name = "second"
	m.run("echo moved > top/SKILL.md && tar -czf skill.tgz top")
	if out, err := m.try(recipe(in)); err == nil || m.run("ls .claude/skills") != "first" {
		t.Errorf("a changed archive was installed: %s", out)
	}
}

func TestAZipIsDownloaded(t *testing.T) {
	m := newMachine(t)
	m.need("sha256sum", "curl", "unzip")
	m.run("mkdir top && echo vetted > top/SKILL.md && echo kept > top/extra")
	file, err := os.Create(filepath.Join(m.home, "a.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	w := zip.NewWriter(file)
	if err := w.AddFS(os.DirFS(filepath.Join(m.home, "top"))); err != nil || w.Close() != nil {
		t.Fatal("cannot write the zip:", err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(m.home)))
	defer server.Close()

	m.run(recipe(terms.Input{Kind: "skill", Name: "notes", SHA: m.digest("a.zip"), Origin: terms.Origin{URL: server.URL + "/a.zip?v=[1]&x"}}))
	m.wantFiles(".claude/skills/notes", vettedSkill)
}

func TestAPackageIsFetchedFromTheUsersRegistry(t *testing.T) {
	m := newMachine(t)
	m.need("sha256sum", "npm")
	m.run("mkdir package && echo vetted > package/SKILL.md && echo kept > package/extra && tar -czf notes.tgz package")
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(m.home)))
	mux.HandleFunc("/notes", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"name": "notes", "versions": {"1.0.0":
			{"name": "notes", "version": "1.0.0", "dist": {"tarball": "http://%s/notes.tgz"}}}}`, r.Host)
	})
	registry := httptest.NewServer(mux)
	defer registry.Close()

	m.run("export npm_config_registry=" + registry.URL + " npm_config_update_notifier=false\n" +
		recipe(terms.Input{Kind: "skill", Name: "notes", SHA: m.digest("notes.tgz"), Origin: terms.Origin{NPM: "notes@1.0.0"}}))
	m.wantFiles(".claude/skills/notes", vettedSkill)
}
