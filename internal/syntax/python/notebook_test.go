package python

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/syntax"
)

const sample = `{
 "cells": [
  {"cell_type": "markdown", "source": ["described()"]},
  {"cell_type": "code", "outputs": [{"text": "printed()"}], "source": [
   "first()\n",
   "\n",
   "sec", "ond()"
  ]},
  {"cell_type": "code", "source": "if (\n"},
  {"cell_type": "code", "source": "%matplotlib inline\nthird()"}
 ]
}`

func calls(n *syntax.Node) (found []string) {
	if n.Kind == syntax.Call {
		found = append(found, fmt.Sprint(n.Kids[0].Text, ":", n.Line))
	}
	for _, kid := range n.Kids {
		found = append(found, calls(kid)...)
	}
	return found
}

func TestOnlyCodeCellsCountAndKeepTheirLines(t *testing.T) {
	file := ParseNotebook(sample)
	if got, want := calls(file.Body), []string{"first:5", "second:7", "third:10"}; !IsNotebook(sample) || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if len(file.Gaps) == 0 || file.Gaps[0].Line != 9 {
		t.Errorf("got the gaps %v, want one on line 9", file.Gaps)
	}
}

func TestWhatIsNotJSONIsStillReadAsPython(t *testing.T) {
	file := ParseNotebook(`{"cells": []} // hidden()`)
	if got := calls(file.Body); !slices.Equal(got, []string{"hidden:1"}) || len(file.Gaps) != 1 {
		t.Errorf("got %v, with the gaps %v", got, file.Gaps)
	}
}

func TestPassingABoundIsAFatalGap(t *testing.T) {
	cell := `{"cell_type": "code", "source": "` + strings.Repeat(`a\n`, 1000) + `"}`
	for _, cells := range []string{strings.Repeat(cell+",", 200) + cell, strings.Repeat("[", 600) + strings.Repeat("]", 600)} {
		if gaps := ParseNotebook(`{"cells": [` + cells + "]}").Gaps; len(gaps) != 1 || !gaps[0].Fatal {
			t.Errorf("%.20s: got the gaps %v", cells, gaps)
		}
	}
}

func TestMagics(t *testing.T) {
	for cell, want := range map[string]string{
		"!ls -l":                     `SH("ls -l")`,
		"if a:\n  b = !ls \\\n c\nd": "if a:\n  b = SH(\"ls \\\\\\n c\")\n\nd",
		"%pip install a==1":          `SH("pip install a==1")`,
		"%run a.py":                  `SH("python a.py")`,
		"%time f()":                  "f()",
		"\n%%bash\nls\npwd":          "\n\nSH(\"ls\\npwd\")",
		"%%capture\n!ls":             "\nSH(\"ls\")",
		"%%html\n<b>":                "",
		"(a\n != b\n % c)":           "(a\n != b\n % c)",
	} {
		if got := strings.ReplaceAll(withoutMagics(cell), `__import__("os").system`, "SH"); got != want {
			t.Errorf("%q gives %q, want %q", cell, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add(`{"cells": [{"cell_type": "code", "source": ["%%time\n", "a = !b \\"]}, {"cell_type": "code"}]}`)
	f.Fuzz(func(t *testing.T, src string) {
		last := int32(strings.Count(src, "\n") + 1)
		for _, n := range ParseNotebook(src).Body.Kids {
			if n.Line < 1 || n.Line > last {
				t.Errorf("a statement is on line %d of %d", n.Line, last)
			}
		}
	})
}
