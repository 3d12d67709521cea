package gate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/gate"
	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/testutil"
)

const (
	workflowFile = ".github/workflows/trustwarden-gate.yml"
	actionFile   = "trustwarden/integrations/action/action.yml"
)

func read(t *testing.T, elem ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elem...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// wired returns a checkout as the workflow's job has it.
func wired(t *testing.T) *testutil.Repo {
	r := testutil.NewRepo(t)
	if _, err := gate.SetUp(r.Dir, "@team/security"); err != nil {
		t.Fatal(err)
	}
	r.Write(map[string]string{actionFile: read(t, "../../integrations/action/action.yml")})
	return r
}

func TestTheGateReadsWhatInitWrites(t *testing.T) {
	r := wired(t)
	for _, file := range []string{workflowFile, actionFile} {
		entries := manifest.Parse(file, read(t, r.Dir, file))
		if len(entries) == 0 || slices.ContainsFunc(entries, func(e manifest.Entry) bool { return e.Fault != "" }) {
			t.Errorf("%s uses %+v", file, entries)
		}
	}
	r.Commit(nil)
	report, err := gate.Run(t.Context(), gate.Options{Dir: r.Dir, Base: "main", All: true, Offline: true})
	if err != nil || report.Policy != "ours" || !strings.Contains(read(t, r.Dir, ".github/CODEOWNERS"), "/trustwarden.lock @team/security\n") {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	dir := t.TempDir()
	mine := map[string]string{gate.PolicyFile: "mine", "CODEOWNERS": "/.github/ @me\n"}
	testutil.WriteFiles(t, dir, mine)
	files, err := gate.SetUp(dir, "@team/security")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		if text, kept := mine[f.Path]; f.Written == kept || kept && read(t, dir, f.Path) != text {
			t.Errorf("got %+v", f)
		}
	}
	if lines := strings.Join(files[3].Lines, "\n"); !strings.Contains(lines, "/.trustwarden/ @team/security") || strings.Contains(lines, "/.github/") {
		t.Errorf("it asks for %q", lines)
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, ".trustwarden")); err != nil {
		t.Skip("no links here:", err)
	}
	_, err := gate.SetUp(dir, "@team/security")
	if left, _ := os.ReadDir(outside); err == nil || len(left) > 0 {
		t.Errorf("got %v, and wrote %v", err, left)
	}
}

func TestLinters(t *testing.T) {
	for _, argv := range [][]string{{"actionlint", workflowFile}, {"zizmor", "--offline", "--persona", "pedantic", "--strict-collection", workflowFile, actionFile}} {
		t.Run(argv[0], func(t *testing.T) {
			if _, err := exec.LookPath(argv[0]); err != nil {
				t.Skipf("%s is not on PATH; .ci/run installs it", argv[0])
			}
			cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
			cmd.Dir = wired(t).Dir
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v:\n%s", err, out)
			}
		})
	}
}

func TestTheSampleHook(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	dir := wired(t).Dir
	for input, want := range map[string]int{
		`{"file_path": "/w/.trustwarden/policy.toml"}`:               2,
		`{"file_path":"C:\\w\\.trustwarden\\calibration.toml"}`:      2,
		`{"file_path": "/w/` + workflowFile + `"}`:                   2,
		`{"command": "echo \"x\" >> trustwarden.lock"}`:              2,
		`{"command": "rm -r .trustwarden"}`:                          2,
		`{"command": "trustwarden gate override x --verdict pass"}`:  2,
		`{"command": "trustwarden gate --base main"}`:                0,
		`{"file_path": "/w/a.md", "content": "See .trustwarden/ ."}`: 0,
	} {
		cmd := exec.CommandContext(t.Context(), "sh", filepath.Join(dir, ".trustwarden/protect.sh"))
		cmd.Stdin = strings.NewReader(`{"tool_input": ` + input + "}")
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != want {
			t.Errorf("%s exits %d: %s", input, cmd.ProcessState.ExitCode(), out)
		}
	}
}
