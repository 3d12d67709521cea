package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// stages lists the folders in the order of the pipeline. A package belongs to the
// longest that holds it, and may import only its own stage and earlier ones.
var stages = strings.Fields(`
	internal/problem internal/home internal/source/tree internal/files/data references ledger internal/report/inert internal/report/plural internal/report/sarif
	internal/source/archive internal/syntax.
	internal/files internal/syntax
	internal/flow/fact internal/flow/value internal/flow/known
	internal/host internal/source internal/surface
	internal/flow internal/prose internal/flow/reach
	internal/engine/evidence redflags internal/policy scanners terms
	internal/engine vet revet internal/reviewer
	internal/record internal/lint internal/cli/refresh internal/report internal/gate internal/guard
	internal/cli
`)

func stageOf(pkg string) int {
	best := -1
	for i, folder := range stages {
		// A folder that ends in a dot stands for that package alone.
		if pkg+"." == folder {
			return i
		}
		if strings.HasPrefix(pkg+"/", folder+"/") && (best < 0 || len(folder) > len(stages[best])) {
			best = i
		}
	}
	return best
}

func TestStagesImportOnlyEarlierOnes(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		pkg, ours := strings.CutPrefix(words[0], "trustwarden/")
		if !ours || slices.ContainsFunc([]string{"scripts/", "internal/testutil"}, func(p string) bool { return strings.HasPrefix(pkg, p) }) {
			continue
		}
		if stageOf(pkg) < 0 {
			t.Errorf("%s is in no stage", pkg)
		}
		for _, imported := range words[1:] {
			if name, ours := strings.CutPrefix(imported, "trustwarden/"); ours && (stageOf(name) > stageOf(pkg) || stageOf(name) < 0) {
				t.Errorf("%s imports %s, which comes later", pkg, name)
			}
		}
	}
}
