package python_test

import (
	"strings"
	"testing"

	"trustwarden/internal/syntax/python"
	"trustwarden/internal/testutil"
)

var clean = []testutil.ParseCase{
	{`f(a.b, "c", k=1, *r, **o)`, `(call f (attr:b a) "c" (pair "k" 1) (spread r) (spread:** o))`},
	{`import a.b, c as d`, `(assign:let a (import:a)) (import:a.b) (assign:let d (import:c))`},
	{"from ..a import (b as c,)\nfrom . import *", `(assign:let c (attr:b (import:..a))) (assign:let * (import:.))`},
	{`a = b.c = x + "y" + z or w`, `(assign:let a (assign (attr:c b) (either (concat x "y" z) w)))`},
	{`a |= not b and c not in d is not None`, `(assign:+= a (op:&& (op:! b) (op:!= (op:!in c d) null)))`},
	{`"%s" % -a ** b`, `(op:% "%s" (op:- (op:** a b)))`},
	{`a[::-1], a[1, 2]`, `(list (index a (op:: null null (op:- 1))) (index a (list 1 2)))`},
	{`[f(x) for x in y if x]`, `(list (loop x y (if x (call f x))))`},
	{`{k: v for k, v in y}, {**a}, {1}, {}`, `(list (map (loop (list k v) y (pair k v))) (map (spread:** a)) (list 1) (map))`},
	{`f(x for x in y)`, `(call f (list (loop x y x)))`},
	{`(y := 1if a else 0xfor b)`, `(assign:let y (if a 1 (either 0xf b)))`},
	{`"\x65\166" 'a\N{latin small letter l}\N{FULL STOP}' r"\n\""`, `"eval.\\n\\\""`},
	{`b"\xff\u0041"`, `"\xff\\u0041"`},
	{`f"a{{{f"{g("}")}"!r:>{w}}\{x=}"`, `(concat "a" "{" (op:repr (concat (call g "}"))) w "\\" x)`},
	{"ｅｖａｌ(x)", `(call eval x)`},
	{"# note\rrun()", `(call run)`},
	{"\ufeff# coding: latin-1\r\nif a:\r\n\tb(\r\n1)\r\n", `(if a (block (call b 1)))`},
	{"if a: b\nelif c: d\nelse: e", `(if a (block b) (if c (block d) (block e)))`},
	{"while a:\n  break\nfor i in b: continue", `(loop null a (block (jump:break))) (loop i b (block (jump:continue)))`},
	{"try: a\nexcept E as e: raise\nfinally: b", `(try (block a) (block (assign:let e E) (jump:throw null)) (block b))`},
	{"async with (a() as b, c): await d()", `(assign:let b (call a)) c (block (call d))`},
	{
		"@d(1)\ndef f(a: t() = g(), /, *b, c: int, **e) -> int:\n 'doc'\n yield a",
		`(call t) (assign:let f (func:f (list (assign a (call g)) (spread b) c (spread:** e)) (block "doc" (return:yield a)) (call d 1)))`,
	},
	{"class A[T](B):\n x: int\n y: int = 1", `(assign:let A (class:A (list B) (block (assign:let y 1))))`},
	{"def f():\n global a\n a = lambda x: x", `(assign:let f (func:f (list) (block (outer a) (assign a (func (list x) (block (return x)))))))`},
	{"match(a)\nmatch = 1\ntype T = int", `(call match a) (assign:let match 1) (assign:let T int)`},
	{
		"match f():\n case 'a': g()\n case P(k=v) if v: pass",
		`(assign:let subject#1 (call f)) (if (op:== subject#1 "a") (block (block (call g)))) ` +
			`(if (op:case null) (block (assign:let v subject#1) (if v (block))))`,
	},
}

var broken = []testutil.ParseCase{
	{`os.system("ls`, `(call (attr:system os) "ls")`},
	{"a()\n    b()\nc()", `(call a) (call b) (call c)`},
	{"f(1,\nimport os\ng()", `(call f 1 null) (assign:let os (import:os)) (call g)`},
	{"x)\nelse:\n  g()", `x null null null (call g)`},
	{">>> run(a)", `null null (call run a)`},
	{"# coding: latin-1\nev\xaal(a)", "(call ev\xaal a)"},
}

func TestLowering(t *testing.T) { testutil.ExpectTrees(t, python.Parse, clean, false) }

func TestRecovery(t *testing.T) { testutil.ExpectTrees(t, python.Parse, broken, true) }

func TestLines(t *testing.T) {
	testutil.CallLines(t, python.Parse, "a()\rb()\n'''\n''' \\\n + c(\nd())\nf'''\n{e()}'''", 1, 1, 4, 5, 7)
}

func TestEncodingsThatChangeTheMeaning(t *testing.T) {
	for _, src := range []string{
		"# coding: utf-7\n", "#!/bin/python\n# -*- coding: rot13 -*-\n", "\r# vim: fileencoding=unicode_escape\n",
		"# coding: sjis\n'\x83\\'",
	} {
		if gaps := python.Parse(src).Gaps; len(gaps) != 1 || !gaps[0].Fatal {
			t.Errorf("%q: gaps %v, want a fatal one", src, gaps)
		}
	}
	if gaps := python.Parse("a\n# coding: utf-7\n").Gaps; len(gaps) > 0 {
		t.Errorf("a coding line after code gave %v", gaps)
	}
}

func TestHostileInput(t *testing.T) {
	testutil.ParseBounded(t, python.Parse, "(", "[", "{", "-", "not ", "a.", "a()", "a*", "a**", "a=", "lambda:", "f'{", "f'{a:{",
		"a if b else ", "yield ", "await ", "match (", "if a:", "@", "[a for a in ")
}

func FuzzParse(f *testing.F) { testutil.FuzzParser(f, python.Parse, clean, broken) }

func BenchmarkParse(b *testing.B) {
	var src strings.Builder
	for _, c := range clean[:14] {
		src.WriteString(c[0] + "\n")
	}
	testutil.BenchmarkParser(b, python.Parse, src.String())
}
