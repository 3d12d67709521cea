package saved_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwarden/internal/record/saved"
	"trustwarden/internal/report"
	"trustwarden/vet"
)

// kept returns a report that is the last one, in a state folder of the test's own.
func kept(t *testing.T) *vet.Report {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	r, err := saved.Parse([]byte(fixture(t)))
	if err == nil {
		err = saved.Keep(r.Report)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r.Report
}

func TestALastReportThatCouldNotHaveBeenReplacedIsRefused(t *testing.T) {
	kept(t)
	if _, err := saved.Last(); err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(os.Getenv("XDG_STATE_HOME"), "trustwarden")
	if err := os.Chmod(dir, 0o500); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Chmod(dir, 0o700) })
	if os.Mkdir(filepath.Join(dir, "probe"), 0o700) == nil {
		t.Skip("permissions do not bind this user")
	}
	if _, err := saved.Last(); err == nil || !strings.Contains(err.Error(), "cannot be written") {
		t.Errorf("got %v", err)
	}
	if saved.Keep(&vet.Report{}) == nil || os.Chmod(dir, 0o700) != nil {
		t.Fatal("a later report was kept, or the folder stays closed")
	}
	if r, err := saved.Last(); err == nil {
		t.Errorf("the report before the last came back: %s", r.Name)
	}
}

func TestAShortTextIsNotFilledInFromAnotherVetOfTheSameFiles(t *testing.T) {
	for name, change := range map[string]func(*vet.Report){
		"a skill":        func(r *vet.Report) { r.Kind = "skill" },
		"a server":       func(r *vet.Report) { r.Kind = "mcp" },
		"an action":      func(r *vet.Report) { r.Kind = "action" },
		"another policy": func(r *vet.Report) { r.Policy, r.Questions = "our team's own policy", true },
	} {
		t.Run(name, func(t *testing.T) {
			other := *kept(t)
			change(&other)
			var text strings.Builder
			if err := report.Text(&text, &other, report.Options{Width: 40}); err != nil {
				t.Fatal(err)
			}
			short, err := saved.Parse([]byte(text.String()))
			if err != nil {
				t.Fatal(err)
			}
			if _, err := short.OrLast(); err == nil {
				t.Error("it was given the terms of the other vet")
			}
			if err := saved.Keep(&other); err != nil {
				t.Fatal(err)
			}
			if _, err := short.OrLast(); err != nil {
				t.Errorf("with its own vet kept: %v\n%s", err, &text)
			}
		})
	}
}

func TestOnlyTheLatestReportsAreKept(t *testing.T) {
	r := kept(t)
	count := func() int {
		files, _ := filepath.Glob(filepath.Join(os.Getenv("XDG_STATE_HOME"), "trustwarden", "reports", "*.json"))
		return len(files)
	}
	for n := 2; n <= 300; n++ {
		r.Source += "x"
		if err := saved.Keep(r); err != nil {
			t.Fatal(err)
		}
		if got := count(); n <= 256 && got != n || got > 257 || got < min(n, 128) {
			t.Fatalf("%d are kept of %d", got, n)
		}
	}
}
