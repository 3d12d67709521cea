package cli_test

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"trustwarden/internal/cli"
	"trustwarden/internal/testutil"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md, and what scripts compare with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"trustwarden": cli.Main,
	})
}

// TestScripts runs testdata/*.txtar, which may use these besides the usual commands:
//
//	commit DIR            commit all of DIR, and set $SHA
//	exits CODE ARG...     run trustwarden and expect that exit code
//	conforms MODE [FILE]  check stdout, or FILE, against that part of docs/schema.json
func TestScripts(t *testing.T) {
	registries := testutil.OtherRegistries(t) // so that no script follows a launcher off this machine
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir+"/.home")
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Vars = append(env.Vars, registries.Environment()...)
			return os.Mkdir(env.Getenv("HOME"), 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"commit": commit, "exits": exits, "conforms": conforms},
	})
}

func commit(ts *testscript.TestScript, _ bool, args []string) {
	for _, step := range []string{"init -q", "add -A", "-c user.name=test -c user.email=test@example.test commit -qm change", "rev-parse HEAD"} {
		ts.Check(ts.Exec("git", append([]string{"-C", args[0]}, strings.Fields(step)...)...))
	}
	ts.Setenv("SHA", strings.TrimSpace(ts.ReadFile("stdout")))
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("trustwarden", args[1:]...)
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func run(args ...string) (stdout string, code int) {
	var out strings.Builder
	code = cli.Run(context.Background(), args, strings.NewReader(""), &out, &out)
	return out.String(), code
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	names, _ := run("__complete", "")
	if !strings.HasPrefix(names, "vet\n") {
		t.Fatalf("the commands are %q", names)
	}
	for name := range strings.FieldsSeq(names) {
		help, code := run(name, "--help")
		if _, examples, _ := strings.Cut(help, "\nExamples\n"); code != 0 || !strings.Contains(examples, "trustwarden "+name) {
			t.Errorf("%s --help exits %d with:\n%s", name, code, help)
		}
		for line := range strings.SplitSeq(help, "\n") {
			if len(line) > 80 {
				t.Errorf("%s --help is too wide: %s", name, line)
			}
		}
	}
}

func TestTheManualListsTodaysRules(t *testing.T) {
	const page = "../../docs/rules.md"
	want, code := run("rules", "--format", "markdown")
	if code != 0 {
		t.Fatal(want)
	}
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(page); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("docs/rules.md is out of date (%v); run: go test ./internal/cli -run Manual -update", err)
	}
}
