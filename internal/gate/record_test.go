package gate_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"trustwarden/internal/testutil"
)

const lockFile = "trustwarden.lock"

// addMarketplace has the host know the project as the marketplace ours.
func (p *project) addMarketplace() {
	plugins := filepath.Join(os.Getenv("HOME"), ".claude", "plugins")
	testutil.WriteFiles(p.t, plugins, files{
		"known_marketplaces.json": `{"ours": {"source": {"source": "directory", "path": ` + quoted(p.Dir) + `}, "installLocation": ` + quoted(p.Dir) + `}}`,
	})
}

// quietly runs vet or revet by our own analysis, and exits 1 only on a hold or worse.
func quietly(t *testing.T, code int, args ...string) string {
	t.Helper()
	return run(t, code, append(args, "--scanners", "none", "--fail-on", "hold", "--lock", lockFile)...)
}

func TestAReadingFromTheGateServesVetAndRevet(t *testing.T) {
	u := newUpstream(t, heldPlugin())
	for name, content := range map[string]files{
		"elsewhere": listing(u.entry("notes")), "in the repository": with(listing(inRepo("notes")), under("plugins/notes", heldPlugin())),
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, listing())
			p.Commit(content)
			id := finding(t, only(t, p.gate(1)), "unfollowed", "").ID
			run(t, 0, "gate", "accept", "notes", "--allow-local-sources", "--by", "security", id+"=it is never there")
			p.Commit(nil)
			contains(t, quietly(t, 0, "revet", "notes", "--json"), `"drift": "identical"`, `"who": "security"`, `"marketplace": "ours"`)
			p.addMarketplace()
			contains(t, quietly(t, 0, "vet", "notes@ours"), "it is never there (by security)")
			contains(t, quietly(t, 0, "revet", "--all"), "1 pin")
		})
	}
}

func TestAReadingServesACopyOfTheVeryFiles(t *testing.T) {
	held := skillWith("notes", "echo hello")
	held["SKILL.md"] += "!`sh /tmp/elsewhere.sh`\n"
	u := newUpstream(t, held)
	p := newProject(t, nil)
	p.Write(under(".claude/skills/notes", held))
	id := finding(t, only(t, p.gate(1)), "unfollowed", "").ID
	quietly(t, 0, "vet", u.url, "--sha", u.sha, "--accept", id+"=it is ours", "--record")
	p.Commit(nil)
	p.Git("rm", "-qr", "--cached", ".claude")
	p.Git("commit", "-qm", "Keep only the reading")
	p.Git("branch", "-f", "main")

	p.gate(0)
	contains(t, quietly(t, 0, "vet", "notes"), "it is ours")
	p.Write(files{".claude/skills/notes/more.md": "More.\n"})
	p.gate(1)
	quietly(t, 1, "vet", "notes")
}

func TestAReadingThatTheFirstGateFiledStillServes(t *testing.T) {
	u := newUpstream(t, heldPlugin())
	p := newProject(t, listing(u.entry("notes")))
	p.addMarketplace()
	held := finding(t, only(t, p.gate(1, "--all")), "unfollowed", "")
	p.Write(files{lockFile: fmt.Sprintf("version = 1\n[[extension]]\nname = 'notes'\nsource = './.'\npath = '%s#notes'\ncommit = %q\nverdict = 'CONDITIONAL'\n"+
		"[[extension.reading]]\nfinding = %q\nrole = 'runtime'\nevidence = %q\nreason = 'read'\n[extension.files]\n'run.sh' = 'unread'\n", catalog, u.sha, held.ID, held.Evidence)})
	quietly(t, 0, "vet", "notes@ours")
	quietly(t, 0, "revet", "notes@ours", "--record")
	if lock := p.read(lockFile); !strings.Contains(lock, "version = 1") || strings.Count(lock, `reason = "read"`) != 2 {
		t.Errorf("the reading was signed by whoever used it, or lost:\n%s", lock)
	}
	quietly(t, 0, "revet", "notes")
}

func TestAReadingExpires(t *testing.T) {
	u := newUpstream(t, heldPlugin())
	p := newProject(t, listing(u.entry("notes")))
	accept := finding(t, only(t, p.gate(1, "--all")), "unfollowed", "").ID + "=read"
	record := []string{"vet", u.url, "--sha", u.sha, "--accept", accept, "--record"}
	quietly(t, 0, append(record, "--by", "none")...)
	contains(t, p.read(lockFile), "version = 1")
	contains(t, quietly(t, 0, append(record, "--by", "security", "--expires", "90d")...), "now of version 2")
	contains(t, p.read(lockFile), "version = 2", `by = "security"`)
	contains(t, quietly(t, 0, "vet", u.url), "by security, until 2")
	contains(t, quietly(t, 2, append(record, "--expires", "2020-01-01")...), "a day still to come")

	p.onMain(func() {
		p.Write(files{lockFile: regexp.MustCompile(`expires = .*`).ReplaceAllString(p.read(lockFile), `expires = "2020-01-01"`)})
	})
	p.Git("merge", "-q", "main")
	contains(t, quietly(t, 1, "vet", u.url), "expired on 2020-01-01")
	contains(t, quietly(t, 1, "revet", "--all"), "expired on 2020-01-01")
	p.gate(1, "--all")
}

func TestImportedReadingsArePinnedAndGoOneHop(t *testing.T) {
	u := newUpstream(t, heldPlugin())
	p := newProject(t, listing(u.entry("notes")))
	id := finding(t, only(t, p.gate(1, "--all")), "unfollowed", "").ID
	dir := t.TempDir()
	run(t, 1, "vet", u.url, "--sha", u.sha, "--scanners", "none", "--accept", id+"=read", "--by", "them", "--record", "--lock", filepath.Join(dir, "their.lock"))
	theirs := read(t, dir, "their.lock")
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	importing := func(source, text string) files {
		return files{policyFile: fmt.Sprintf(loose+"[[imports]]\nname = 'platform'\nsource = %q\nsha256 = '%x'\n", source, sha256.Sum256([]byte(text)))}
	}

	p.Commit(with(importing("their.lock", theirs), files{".trustwarden/their.lock": theirs}))
	p.gate(1) // a change cannot bring its own
	p.Git("branch", "-f", "main")
	if e := only(t, p.gate(0, "--all")); e.Readings[0].Import != "platform" || e.Readings[0].Who != "them" {
		t.Errorf("got %+v", e.Readings)
	}
	vet := []string{"vet", u.url, "--policy", policyFile, "--record"}
	contains(t, quietly(t, 0, vet...), "by them, imported from platform")
	if strings.Contains(p.read(lockFile), "reading") {
		t.Error("whoever imports our record would get the reading too")
	}

	p.Write(files{".trustwarden/their.lock": theirs + "\n"})
	contains(t, quietly(t, 1, vet...), "no reading of platform (policy.toml:6) was applied: its digest is now")
	p.Write(importing(server.URL+"/their.lock", theirs))
	quietly(t, 0, vet...)
	server.Close()
	quietly(t, 0, vet...)
}

func TestAChangeCannotAllowItsOwnHost(t *testing.T) {
	const allowing = tight + "[allow]\nhosts = ['api.vendor.test']\n"
	p := adding(t, files{policyFile: tight}, hooked("SessionStart", "curl -s https://api.vendor.test/"))
	p.Commit(files{policyFile: allowing})
	finding(t, only(t, p.gate(1)), "policy-flip", "")
	p.Git("reset", "-q", "--hard", "HEAD~")
	for line, text := range map[string]string{"4": allowing, "5": "# Moved down.\n" + allowing} {
		p.onMain(func() { p.Write(files{policyFile: text}) })
		finding(t, only(t, p.gate(0)), "hook-network", "policy.toml:"+line+" allows that")
	}
}
