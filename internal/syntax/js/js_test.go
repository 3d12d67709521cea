package js_test

import (
	"strings"
	"testing"

	"trustwarden/internal/syntax"
	"trustwarden/internal/syntax/js"
	"trustwarden/internal/testutil"
)

func as(lang syntax.Lang) testutil.Parser {
	return func(src string) syntax.File { return js.Parse(src, lang) }
}

// plain means the same in every dialect.
var plain = []testutil.ParseCase{
	{`f(a?.b, c?.["d"], ...e)?.(new G, new H.I(1).j)`, `(call (call f (attr:b a) (index c "d") (spread e)) (call:new G) (attr:j (call:new (attr:I H) 1)))`},
	{`a = b ||= c + "d" + e ?? !f && g !== undefined`, `(assign a (assign:||= b (either (concat c "d" e) (op:&& (op:! f) (op:!= g null)))))`},
	{`a >>>= b >= c ? 1..x : d ?.5 : 1e-3`, `(assign:+= a (if (op:>= b c) (attr:x 1.) (if d .5 1e-3)))`},
	{`(0, \u0065v\u{000061}l)("\x41\101\ud83d\ude00\q")`, `(call (block 0 eval) "AA😀q")`},
	{"t`a${b`c`}`, `x${`y`}z`, ``", `(block (call:tag t (concat "a" (call:tag b (concat "c")))) (concat "x" "y" "z") "")`},
	{`a / b() / c; if (a) /[/]\/(/g.test(d)`, `(op:/ (op:/ a (call b)) c) (if a (block (call (attr:test /[/]\/(/g) d)))`},
	{"a\n++b\nreturn\nc()", `a (op:++ b) (return null) (call c)`},
	{"f = () => {}\n(g)()", `(assign f (func (list) (block))) (call g)`},
	{"#!/bin/node\n// a\u2028b()", `(call b)`},
	{`const {a, b: [c = 1], ...d} = e`, `(assign:let (map (pair "a" a) (pair "b" (list (assign c 1))) (spread d)) e)`},
	{`f = g; var f`, `(assign:let f null) (assign f g)`},
	{`async (a, {b} = c) => await a, async(d)`, `(block (func (list a (assign (map (pair "b" b)) c)) (block (return a))) (call async d))`},
	{`a ? (b) : c => d`, `(if a b (func (list c) (block (return d))))`},
	{`async function* f(...a) { yield* a }`, `(assign:hoist f (func:f (list (spread a)) (block (return:yield a))))`},
	{`x = {get a() {}, async: 1, [b]: 2}`, `(assign x (map (pair "a" (func:a (list) (block) property)) (pair "async" 1) (pair b 2)))`},
	{
		`@d class A extends b() { static #x = 1; static { c() } @e(1) [f()]() {} }`,
		`(assign:let A (class:A (list (call b)) (block (assign:let #x 1) (block (call c)) (call f) (assign:let  (func (list) (block) (call e 1)))) d))`,
	},
	{`l: for (let i = 0; i < n; i++) continue l`, `(assign:let i 0) (loop null (op:< i n) (block (jump:continue) (op:x++ i)))`},
	{`for await (const a of b); for (k in a = b, c);`, `(loop a b (block)) (loop k (block (assign a b) c) (block))`},
	{`do a(); while (0) b()`, `(loop null (op:case null) (block (call a) 0)) (call b)`},
	{`if (a) b; else if (c) d; else e`, `(if a (block b) (if c (block d) (block e)))`},
	{
		`switch (a.b) { case 1: case 2: c; case 3: { d; break } case 4: return; default: e }`,
		`(if (either (op:== (attr:b a) 1) (op:== (attr:b a) 2)) (block c)) (if (either (op:== (attr:b a) 3) (op:case null)) (block (block d))) ` +
			`(if (op:== (attr:b a) 4) (block (return null))) (if (op:case null) (block e))`,
	},
	{`try { a } catch (e) { throw e } finally { b }`, `(try (block a) (block (assign:let e (op:case null)) (jump:throw e)) (block b))`},
	{
		`a(); import a, {b as c} from "m" with {type: "json"}; import * as d from "n"; import "o"`,
		`(assign:let a (attr:default (import:m))) (assign:let c (attr:b (import:m))) (assign:let d (import:n)) (import:o) (call a)`,
	},
	{`import(import.meta.url)`, `(call import (attr:url import.meta))`},
	{`export * from "m"; export {a as b} from "n"; export {c}`, `(export:* (import:m)) (export:b (attr:a (import:n))) (export:c c)`},
	{`export const [a] = b; export default c()`, `(assign:let (list a) b) (export:a a) (export:default (call c))`},
	{`export default function f() {}`, `(assign:hoist f (func:f (list) (block))) (export:default f)`},
	{`await using a = b()`, `(assign:let a (call b))`},
}

var script = []testutil.ParseCase{
	{"a <!-- `\nb()\n--> `\nc()", `a (call b) (call c)`},
	{`a < b > (c)`, `(op:> (op:< a b) c)`},
}

var markup = []testutil.ParseCase{
	{
		`<div data-a="\" b dangerouslySetInnerHTML={{__html: c}} {...d}>it's {e()} // <A.B /><></></div>`,
		`(call:new "div" (pair "data-a" "\\") (pair "b" true) (pair "dangerouslySetInnerHTML" (map (pair "__html" c))) (spread d) ` +
			`"it's" (call e) "//" (call:new (attr:B A)) (call:new ""))`,
	},
}

var typed = []testutil.ParseCase{
	{`f<A<B>, {c(): D}>(e! as F[] satisfies G)`, `(call f e)`},
	{`a < (b()) > (c)`, `(op:> (op:< a (call b)) c)`},
	{`<T,>(a?: T, b: U = c()): a is V => a`, `(func (list a (assign b (call c))) (block (return a)))`},
	{`a ? (b): T => c : d`, `(if a (func (list b) (block (return c))) d)`},
	{"type A<T> = T extends [infer U, ...b: C[]] ? `x${U}` : {-readonly [K in keyof T]?: () => void}\nd()", `(call d)`},
	{`interface A extends B<C> { new (a): A; [k: string]: D }; declare const e: F; declare module "m" { var g }`, ``},
	{`import type A from "a"; import {type B} from "b"; export type {C} from "c"; import d = require("d")`, `(import:b) (assign:let d (import:d))`},
	{`function f(a: A): void; const enum E { A, B = g() }`, `(assign:let E (map (pair "B" (call g))))`},
	{
		`namespace N { export const a = 1 }`,
		`(assign:let N (either N (map))) (block (assign:let a 1) (assign (attr:a N) a))`,
	},
	{
		`abstract class A<T> implements B { abstract c(): void; d?: T; constructor(private e: E) {} }`,
		`(assign:let A (class:A (list) (block (assign:let constructor (func:constructor (list e) (block (assign (attr:e this) e)))))))`,
	},
	{`export = a`, `(assign (attr:exports module) a)`},
}

var broken = []testutil.ParseCase{
	{`cp.exec("ls`, `(call (attr:exec cp) "ls")`},
	{"a(`b${c(", `(call a (concat "b" (call c)))`},
	{"}); a(); function f() { b(1 2); c()", `null (call a) (assign:hoist f (func:f (list) (block (call b 1) 2 null (call c))))`},
	{`var await = eval; await(a)`, `(assign:let await eval) a`},
	{`with (a) b()`, `a (block (call b))`},
}

func TestLowering(t *testing.T) {
	for lang, sets := range map[syntax.Lang][][]testutil.ParseCase{
		syntax.JavaScript: {plain, script, markup},
		syntax.TypeScript: {plain, typed, {{`<A>b()`, `(call b)`}}},
		syntax.TSX:        {plain, typed, markup},
	} {
		t.Run(string(lang), func(t *testing.T) {
			for _, cases := range sets {
				testutil.ExpectTrees(t, as(lang), cases, false)
			}
			testutil.ExpectTrees(t, as(lang), broken, true)
		})
	}
}

func TestLines(t *testing.T) {
	testutil.CallLines(t, as(syntax.JavaScript), "a()\u2028b('\\\n')/*\n*/;`\n${c()}`;<d e='\n'>\n{f()}</d>", 1, 1, 4, 4, 6)
}

func TestHostileInput(t *testing.T) {
	for _, lang := range []syntax.Lang{syntax.JavaScript, syntax.TypeScript} {
		testutil.ParseBounded(t, as(lang), "(", "[", "{", "!", "a.", "a()", "a*", "a**", "a=", "a=>", "a?", "a?(b):c=>", "`${", "<a>", "<a b=",
			"a<", "a<(b=", "a:", "new ", "await ", "if(a)", "do ", "for(", "for(()=>{", "class extends ", "class A{a(){", "@", "@(", "/[",
			"function f(){", "switch(a){case 1:", "var[", "declare ", "export ", "x as{a:", "async<", "try ")
	}
}

func FuzzJavaScript(f *testing.F) {
	testutil.FuzzParser(f, as(syntax.JavaScript), plain, script, markup, broken)
}

func FuzzTypeScript(f *testing.F) {
	testutil.FuzzParser(f, as(syntax.TypeScript), plain, typed, broken)
}

func FuzzTSX(f *testing.F) { testutil.FuzzParser(f, as(syntax.TSX), typed, markup) }

func BenchmarkParse(b *testing.B) {
	var src strings.Builder
	for _, c := range plain[9:] {
		src.WriteString(c[0] + ";\n")
	}
	testutil.BenchmarkParser(b, as(syntax.JavaScript), src.String())
}
