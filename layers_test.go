package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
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

// A saved text report is read back with the severities that it shows.
var maySetSeverity = []string{"internal/policy/", "redflags/", "internal/record/saved/text.go"}

func TestOnlyPolicySetsASeverity(t *testing.T) {
	isSeverity := func(e ast.Expr) bool {
		if field, ok := e.(*ast.SelectorExpr); ok {
			e = field.Sel
		}
		name, ok := e.(*ast.Ident)
		return ok && name.Name == "Severity"
	}
	positions := token.NewFileSet()
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") ||
			slices.ContainsFunc(maySetSeverity, func(place string) bool { return strings.HasPrefix(name, place) }) {
			return err
		}
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for n := range ast.Preorder(file) {
			assigned, isAssignment := n.(*ast.AssignStmt)
			pair, isPair := n.(*ast.KeyValueExpr)
			if isAssignment && slices.ContainsFunc(assigned.Lhs, isSeverity) || isPair && isSeverity(pair.Key) {
				t.Errorf("%s sets a severity", positions.Position(n.Pos()))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
