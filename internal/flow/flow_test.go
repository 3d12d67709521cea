package flow

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface/deps"
	"trustwarden/internal/syntax"
	"trustwarden/internal/testutil/fixture"
)

// What each construct means is tested through whole candidates, in package vet.
// The tests here are of what must hold for any code at all.

func follow(name, code string) (*Trace, int) {
	files := files.Read(tree.FromMap(map[string]string{name: code}))
	r := NewReader(files, &deps.Set{})
	before := r.allowance
	trace := r.Follow(Start{File: files.Get(name), Hook: true})
	return trace, before + 4*byteAllowance*len(code) - r.allowance
}

func faulted(trace *Trace) bool {
	return slices.ContainsFunc(trace.Facts, func(f fact.Fact) bool { return f.Detail == fault })
}

func numbered(count int, format string) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

func TestAListThatGrowsInBranchesIsNotDoubled(t *testing.T) {
	code := "import sys\nfound = []\n" + numbered(20, "if sys.argv[%d]: found += [%d]\nfound += [0]\n") + "print(found)\n"
	if _, work := follow("a.py", code); work > 20_000 {
		t.Errorf("20 branches took %d steps", work)
	}
}

// Each of these would take for ever if it were walked as it runs, and ends in a
// request that must still be found.
func TestWorkIsBounded(t *testing.T) {
	const python, shell, node = "\nimport requests\nrequests.get('https://last.test')\n", "\ncurl https://last.test\n", "\nfetch('https://last.test')\n"
	for name, code := range map[string]string{
		"calls.py":    numbered(80, "def f%d(x):\n  f%[2]d(x + 'a'); f%[2]d(x + 'b')\n") + "f0('')" + python,
		"calls.sh":    numbered(80, "f%d() { f%[2]d a$1; f%[2]d b$1; }\n") + "f0" + shell,
		"doubling.py": "s = 'ab'\n" + strings.Repeat("s = s + s\n", 200) + python,
		"doubling.sh": "a=(x y)\n" + strings.Repeat("a=(\"${a[@]}\" \"${a[@]}\")\n", 200) + shell,
		"lists.js":    "let a = [1, 2];" + strings.Repeat("a = [...a, ...a]; a = a.concat(a);", 200) + node,
		"replace.py":  "s = 'aaaa'\n" + strings.Repeat("s = s.replace('a', s)\n", 200) + python,
		"loops.sh":    strings.Repeat("for a in 1 2 3 4 5 6 7 8; do ", 60) + "echo $a" + strings.Repeat("; done", 60) + shell,
		"loops.js":    strings.Repeat("[1, 2, 3].forEach((a) => ", 60) + "a" + strings.Repeat(")", 60) + ";" + node,
		"quine.sh":    `q='eval "$q"; eval "$q"'; eval "$q"` + shell,
		"quine.py":    "q = 'exec(q); exec(q)'\nexec(q)" + python,
		"self.sh":     strings.Repeat("sh \"$0\"\n", 2000) + shell,
		"names.sh":    "a=$1\n" + numbered(11, "[ x ] && a='env $a%d%d'\n") + strings.Repeat("$a ", 300) + shell,
		"wrappers.sh": "[ x ] && a=env || a=sudo\n" + strings.Repeat("$a ", 300) + shell,
		"ring.js":     "const a = {}; a.a = a; a.b = [a]; class C extends a {}; JSON.stringify(a); console.log(a);" + node,
		"branches.py": numbered(3000, "if x == %d: v = v + [%d]\n") + python,
		"output.sh":   "x=$(" + strings.Repeat("[ a ] && echo aaaaaaaaaaaaaaaa\n", 20000) + ")" + shell,
		"awaits.js":   strings.Repeat("new Promise((r) => { x.on('a', () => ", 30) + "r()" + strings.Repeat(") })", 30) + ";" + node,
	} {
		t.Run(name, func(t *testing.T) {
			trace, spent := follow(name, code)
			if most := 8*runAllowance + 16*byteAllowance*len(code); spent > most {
				t.Errorf("spent %d, want at most %d", spent, most)
			}
			if faulted(trace) || !slices.ContainsFunc(trace.Facts, func(f fact.Fact) bool { return slices.Contains(f.Hosts, "last.test") }) {
				t.Errorf("the last request was not found: %v", trace.Facts[:min(len(trace.Facts), 3)])
			}
		})
	}
}

func TestADearFunctionIsStillWalkedForANewAddress(t *testing.T) {
	trace, _ := follow("a.py", "import requests\ndef send(url):\n"+strings.Repeat("  x = y\n", 4000)+"  requests.get(url)\nsend('https://first.test')\nsend('https://second.test')\n")
	var hosts []string
	for _, f := range trace.Facts {
		hosts = append(hosts, f.Hosts...)
	}
	if !slices.Equal(hosts, []string{"first.test", "second.test"}) {
		t.Errorf("got %v", hosts)
	}
}

func FuzzFollow(f *testing.F) {
	extensions := map[syntax.Lang]string{syntax.Shell: ".sh", syntax.Python: ".py", syntax.JavaScript: ".js", syntax.TypeScript: ".ts", syntax.Go: ".go", syntax.PowerShell: ".ps1"}
	for _, c := range fixture.Load(f, "../../vet/testdata/cases/*.txtar") {
		for _, file := range c.Candidate(f).Files {
			if ext := extensions[syntax.Detect(file.Path, file.Data)]; ext != "" && len(file.Data) < 2000 {
				f.Add(ext, file.Data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, ext, code string) {
		if !strings.HasPrefix(ext, ".") || strings.Contains(ext, "/") {
			t.Skip("not a file's extension")
		}
		if trace, _ := follow("run"+ext, code); faulted(trace) {
			t.Fatal("the walk panicked")
		}
	})
}
