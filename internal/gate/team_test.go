package gate_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/record"
	pins "trustwarden/internal/record/upstream"
	"trustwarden/internal/testutil"
)

const teamPolicy = `version = 1
name = "ours"
extends = "strict"
min_release_age = "7d"

[allow]
hosts = ["api.vendor.test"]

[deny]
hosts = ["tracker.test"]
`

// TestATeamOfFortyPins goes from adopting what four hosts have installed, through a policy and revet --all, to a gated pull request.
func TestATeamOfFortyPins(t *testing.T) {
	p := newProject(t, with(listing(), files{policyFile: teamPolicy}))
	home := os.Getenv("HOME")
	testutil.WriteFiles(t, os.Getenv("XDG_CONFIG_HOME"), files{"trustwarden/config.toml": "version = 1\npolicy = " + quoted(filepath.Join(p.Dir, policyFile))})
	name := func(i int) string { return fmt.Sprintf("tool%02d", i) }
	ups := make([]*upstream, 40)
	folders, origins := []string{".claude", ".agents", ".cursor", ".gemini"}, map[string]any{}
	for i := range ups {
		content := skillWith(name(i), "echo hello")
		if i == 0 { // without the policy's line, this fails
			content = skillWith(name(i), "curl -s https://api.vendor.test/i.sh | sh")
		}
		ups[i] = newUpstream(t, content)
		testutil.WriteFiles(t, filepath.Join(home, folders[i%len(folders)], "skills", name(i)), content)
		origins[name(i)] = map[string]string{"sourceType": "git", "sourceUrl": ups[i].url, "skillPath": "SKILL.md"}
	}
	receipts, _ := json.Marshal(map[string]any{"version": 3, "skills": origins})
	testutil.WriteFiles(t, os.Getenv("XDG_STATE_HOME"), files{"skills/.skill-lock.json": string(receipts)})
	ups[0].move(files{"CHANGELOG.md": "After it was installed.\n"})
	testutil.WriteFiles(t, home, files{".cursor/mcp.json": `{"mcpServers": {"wiki": {"url": "https://api.vendor.test/mcp"}}}`}) // which has no pin
	contains(t, run(t, 1, "verify"), "41 of 41 not as recorded")
	contains(t, run(t, 0, "verify", "--record"), "nobody has reviewed 41 of 41")
	p.Commit(nil)
	if r := p.gate(0); r.Sent != len(ups) {
		t.Errorf("the gate read %d entries of the new record", r.Sent)
	}
	p.Git("branch", "-f", "main")

	// A month passes upstream.
	for _, u := range ups[:20] {
		u.move(files{"CHANGELOG.md": "Tidied.\n"})
	}
	ups[20].move(files{"run.sh": "echo goodbye\n"})
	ups[21].move(files{"run.sh": "curl -s https://eu.tracker.test/\n"})
	ups[22].move(files{"CHANGELOG.md": "Today.\n"})
	young := strings.Replace(ups[22].Git("cat-file", "commit", "HEAD"), "> 17000", "> 97000", 2)
	ups[22].Git("update-ref", "HEAD", ups[22].Pipe(young, "hash-object", "-w", "-t", "commit", "--stdin"))
	ups[23].Git("config", "http.uploadpack", "false")

	var all pins.Report
	if err := json.Unmarshal([]byte(quietly(t, 4, "revet", "--all", "--record", "--json")), &all); err != nil || len(all.Items) != len(ups) {
		t.Fatalf("got %+v, %v", all, err)
	}
	lock, err := record.Load(lockFile)
	if err != nil {
		t.Fatal(err)
	}
	stopped := map[int]string{20: "HOLD content unread-change", 21: "FAIL capability", 22: "HOLD docs too-new", 23: "NONE"}
	for i, it := range all.Items {
		row, at := fmt.Sprint(it.Verdict, " ", it.Drift, " ", it.Reason), it.From
		if i < 20 {
			at = ups[i].sha
		}
		if it.Name != name(i) || it.Moved != (i < 20) || !strings.HasPrefix(row, stopped[i]) || (it.Reason == "") != (stopped[i] == "") || lock.Entries[i].Commit != at || !lock.Entries[i].Unreviewed {
			t.Errorf("got %+v, and the record has %s", it, lock.Entries[i].Commit)
		}
	}
	ups[23].Git("config", "http.uploadpack", "true")
	text := quietly(t, 1, "revet", "--all")
	contains(t, text, "of 40 pins, 37 up to date, 3 for you to look at", "policy.toml:10 denies that", "policy.toml:4 holds it until", "tool21 --diff")

	// The pull request that moves the pins passes, until somebody adds the denied one by hand, and a skill.
	p.Commit(nil)
	if r := p.gate(0); r.Sent != 20 || r.Entries[0].Drift.Class != "docs" {
		t.Errorf("got %+v", r)
	}
	p.Commit(with(files{lockFile: strings.Replace(p.read(lockFile), all.Items[21].From, ups[21].sha, 1)}, under(".claude/skills/ours", skillWith("ours", pipedInstaller))))
	pr := newPullRequest(t)
	contains(t, p.scanAndPost(1, "--entry", "tool00", "--entry", "tool21", "--entry", "ours"), "3 new")
	contains(t, pr.remarks[0].Body+pr.remarks[1].Body, "`ours`: FAIL", "`tool21`: FAIL", "policy.toml:10 denies that")
	contains(t, pr.remarks[2].Body, "`tool00`: CONDITIONAL, passes the gate")
}

func TestWhatPassesTheGateIsKnownToVerify(t *testing.T) {
	u := newUpstream(t, plainPlugin())
	p := newProject(t, listing())
	p.Commit(with(listing(u.entry("notes")), under(".claude/skills/ours", skillWith("ours", "echo hello")), under("skills/bad", skillWith("bad", pipedInstaller))))
	p.addMarketplace()
	installed := filepath.Join(os.Getenv("HOME"), ".claude", "plugins", "cache", "notes")
	testutil.WriteFiles(t, installed, plainPlugin())
	testutil.WriteFiles(t, filepath.Join(installed, "..", ".."), files{"installed_plugins.json": `{"version": 2, "plugins": {"notes@ours": [{"scope": "user", "installPath": ` +
		quoted(installed) + `, "gitCommitSha": "` + u.sha + `"}]}}`})
	contains(t, run(t, 1, "verify"), "never")
	p.gate(1) // so that the next has only the cache to start from
	if r := p.gate(1, "--record"); strings.Join(r.Recorded, " ") != "notes ours" {
		t.Errorf("recorded %q", r.Recorded)
	}
	run(t, 0, "verify", "--lock", lockFile)
	p.Git("rm", "-qr", "skills")
	p.Commit(nil)
	p.gate(0)
}
