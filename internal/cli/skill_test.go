package cli_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/testutil"
	"trustwarden/vet"
)

func readSkill(t *testing.T) string {
	text, err := os.ReadFile("../../integrations/skill/vet-extension/SKILL.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestOurOwnSkillVetsWithoutAHold(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	repo := testutil.NewRepo(t)
	repo.Commit(map[string]string{"SKILL.md": readSkill(t)})
	out, code := run("vet", repo.Dir, "--offline", "--scanners", "none", "--fail-on", "hold", "--json")
	var r vet.Report
	if err := json.Unmarshal([]byte(out), &r); err != nil || code != 0 || r.Kind != "skill" || len(r.Findings) != 1 || r.Findings[0].Rule != "one-reader" {
		t.Errorf("want no finding but one-reader; exit code %d (%v):\n%s", code, err, out)
	}
}

func TestOurOwnSkillUsesRealFlags(t *testing.T) {
	commands := 0
	for line := range strings.Lines(readSkill(t)) {
		words := strings.Fields(line)
		if len(words) < 2 || words[0] != "trustwarden" || strings.HasSuffix(line, ".\n") {
			continue
		}
		commands++
		offers, _ := run("__complete", words[1], "--")
		for _, word := range words[2:] {
			if strings.HasPrefix(word, "--") && !slices.Contains(strings.Fields(offers), word) {
				t.Errorf("%s has no flag %s", words[1], word)
			}
		}
	}
	if commands == 0 {
		t.Error("the skill shows no command")
	}
}
