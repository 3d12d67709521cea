package main

import (
	"os"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"trustwarden/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"compare":     func() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) },
		"trustwarden": cli.Main,
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata"})
}

func TestAFindingThatKeepsItsIDSaysWhatChanged(t *testing.T) {
	before := finding{ID: "a", Rule: "persistence", Severity: "hold", File: "a.sh", Line: 1, Message: "writes", Evidence: "sha256:1"}
	after := before
	after.Line, after.Message, after.Evidence = 2, "edits", "sha256:2"
	want := []difference{{"~", "persistence", `persistence hold a.sh:1 "" "writes": now at line 2; now "edits"; other evidence, so a reading would lapse`}}
	if got := differences([]finding{before}, []finding{after}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
