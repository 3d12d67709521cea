package golang_test

import (
	"testing"

	"trustwarden/internal/syntax/golang"
	"trustwarden/internal/testutil"
)

var clean = []testutil.ParseCase{
	{
		`package a; import ("os/exec"; h "net/http"; . "os"; "example.test/go-yaml/v3")`,
		`(assign:let exec (import:os/exec)) (assign:let h (import:net/http)) (assign:let * (import:os)) ` +
			`(assign:let yaml (import:example.test/go-yaml/v3))`,
	},
	{
		`func (s *S) Run(a int, b ...string) (T, error) { return f(b...), g() }`,
		`(assign:hoist Run (func:Run (list a (spread b)) (block (assign:let s S()) (call g) (return (call f (spread b)))))) ` +
			`(assign:hoist S().Run Run)`,
	},
	{`a, err := f("x\x41" + b + c)`, `(assign:let a (call f (concat "xA" b c))) (assign:let err (op:case null))`},
	{`var a T; a, b = b, nil; a += 1; c <- a`, `(assign:let a null) (assign (list a b) (list b null)) (assign:+= a 1) (assign:+= c a)`},
	{`go f(&h.C{T: 1}, []string{"a"}, map[K]V{k: v}, []byte(s)[1:])`, `(call:later f (call:new (attr:C h) (pair "T" 1)) (list "a") (map (pair k v)) (index s (op:: 1 null null)))`},
	{`if a := f(); !a || b { c() } else { d() }`, `(assign:let a (call f)) (if (either (op:! a) b) (block (call c)) (block (block (call d))))`},
	{`for _, v := range a { break }; for ; ; i++ {}`, `(loop v a (block (jump:break))) (loop null true (block (op:++ i)))`},
	{`switch f() { case g(): h() }`, `(call f) (if (op:case (list (call g))) (block (call h)))`},
	{`select { case v := <-c: defer func() {}() }`, `(assign:let v c) (if (op:case null) (block (call:later (func (list) (block)))))`},
}

var broken = []testutil.ParseCase{{"a(); b(\"c", `(call a) (call b "c" null)`}, {"package", ""}}

func TestLowering(t *testing.T) { testutil.ExpectTrees(t, golang.Parse, clean, false) }

func TestRecovery(t *testing.T) { testutil.ExpectTrees(t, golang.Parse, broken, true) }

func TestLineCommentsMoveNothing(t *testing.T) {
	testutil.CallLines(t, golang.Parse, "a()\n//line b.go:90\nb()", 1, 3)
}

func TestHostileInput(t *testing.T) {
	testutil.ParseBounded(t, golang.Parse, "(", "[]", "!", "a.", "a()", "a*", "a:", "if a {} else ", "func(){", "\x00", ")\n")
}

func FuzzParse(f *testing.F) { testutil.FuzzParser(f, golang.Parse, clean, broken) }
