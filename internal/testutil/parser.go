package testutil

import (
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/syntax"
)

// A Parser lowers one language.
type Parser func(src string) syntax.File

// A ParseCase is some source, and its statements as S-expressions.
type ParseCase [2]string

// ExpectTrees checks each case, and that it leaves a gap exactly if gaps is set.
func ExpectTrees(t *testing.T, parse Parser, cases []ParseCase, gaps bool) {
	t.Helper()
	for _, c := range cases {
		file := parse(c[0])
		WellFormed(t, c[0], file)
		got := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(file.Body.String(), "(block"), ")"))
		if got != c[1] || gaps != (len(file.Gaps) > 0) {
			t.Errorf("%q\n got %s\nwant %s\ngaps %v", c[0], got, c[1], file.Gaps)
		}
	}
}

// CallLines checks the lines of the calls and commands in src, in order.
func CallLines(t *testing.T, parse Parser, src string, want ...int) {
	t.Helper()
	var got []int
	syntax.Walk(parse(src).Body, func(n *syntax.Node) bool {
		if n.Kind == syntax.Call || n.Kind == syntax.Command {
			got = append(got, int(n.Line))
		}
		return true
	})
	if !slices.Equal(got, want) {
		t.Errorf("%q: calls on lines %v, want %v", src, got, want)
	}
}

// ParseBounded checks that a long run of each piece ends in a gap and a shallow
// tree. The runs are long enough that quadratic work would not end.
func ParseBounded(t *testing.T, parse Parser, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		src := strings.Repeat(piece, 100_000)
		file := parse(src)
		WellFormed(t, src, file)
		if len(file.Gaps) == 0 {
			t.Errorf("a run of %q left no gap", piece)
		}
	}
}

// FuzzParser checks that any input gives a well-formed tree.
func FuzzParser(f *testing.F, parse Parser, seeds ...[]ParseCase) {
	for _, c := range slices.Concat(seeds...) {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, src string) { WellFormed(t, src, parse(src)) })
}

// BenchmarkParser measures parse over many copies of src.
func BenchmarkParser(b *testing.B, parse Parser, src string) {
	src = strings.Repeat(src, 200)
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		parse(src)
	}
}

// WellFormed checks what package syntax promises of every tree.
func WellFormed(t *testing.T, src string, file syntax.File) {
	t.Helper()
	lines, seen := strings.Count(src, "\n")+1, map[*syntax.Node]bool{}
	var check func(n *syntax.Node, depth int)
	check = func(n *syntax.Node, depth int) {
		switch {
		case n == nil || seen[n]:
			t.Fatalf("%.80q: a node is missing or shared", src)
		case depth > syntax.MaxHeight:
			t.Fatalf("%.80q: the tree is too deep", src)
		case n.Line < 1 || int(n.Line) > lines:
			t.Fatalf("%.80q: a node is on line %d of %d", src, n.Line, lines)
		case len(n.Kids) < fewestKids(n.Kind):
			t.Fatalf("%.80q: %s has too few kids", src, n)
		}
		seen[n] = true
		for _, kid := range n.Kids {
			check(kid, depth+1)
		}
	}
	check(file.Body, 1)
}

func fewestKids(kind syntax.Kind) int {
	switch kind {
	case syntax.Attr, syntax.Call, syntax.Spread, syntax.Op, syntax.Export, syntax.Return, syntax.Try, syntax.Either,
		syntax.Command, syntax.Redirect, syntax.Subst:
		return 1
	case syntax.Index, syntax.Pair, syntax.Func, syntax.Class, syntax.Assign, syntax.If, syntax.Pipe:
		return 2
	case syntax.Loop:
		return 3
	}
	return 0
}
