package flow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A callGraph says which of a run's facts some code can lead to. The walk cannot say:
// it notes a fact once, and does not enter a helper again for each of its callers.
// The graph goes by names, so it errs on the side of more.
type callGraph struct {
	facts     []fact.Fact
	byPlace   map[fact.Place][]int
	byProgram map[string][]int       // a program is noted once for each file, so it is found by its name
	methods   map[string][]*function // what a member of an unknown object may be
	vertices  map[*syntax.Node]*vertex
	allowance int
}

// A vertex is what a piece of code holds and mentions.
type vertex struct {
	facts   []int
	callees []unit
}

func newCallGraph(r *run) *callGraph {
	g := &callGraph{
		facts: r.trace.Facts, byPlace: map[fact.Place][]int{}, byProgram: map[string][]int{}, methods: map[string][]*function{},
		vertices: map[*syntax.Node]*vertex{}, allowance: 10 * runAllowance,
	}
	for i, found := range g.facts {
		g.byPlace[found.Place] = append(g.byPlace[found.Place], i)
		if found.Kind == fact.Starts || found.Kind == fact.Opaque {
			g.byProgram[found.Subject] = append(g.byProgram[found.Subject], i)
		}
	}
	seen := map[*syntax.Node]bool{}
	for _, fn := range r.functions {
		if name := fn.node.Text; name != "" && !seen[fn.node] && (fn.class != nil || fn.home.src.lang != syntax.Python) {
			seen[fn.node], g.methods[name] = true, append(g.methods[name], fn)
		}
	}
	return g
}

// factsFrom returns the facts of some code and of all that it mentions.
func (g *callGraph) factsFrom(roots []unit) (facts []fact.Fact) {
	found, seen := map[int]bool{}, map[*syntax.Node]bool{}
	for queue := roots; len(queue) > 0; queue = queue[1:] {
		u := queue[0]
		if g.allowance--; g.allowance < 0 {
			at := u.place(u.node)
			return []fact.Fact{{Kind: fact.Unclear, Place: at, Chain: []fact.Place{at}, Subject: "which of the server's capabilities are this tool's"}}
		}
		if seen[u.node] {
			continue
		}
		seen[u.node] = true
		v := g.vertex(u)
		for _, i := range v.facts {
			found[i] = true
		}
		queue, g.allowance = append(queue, v.callees...), g.allowance-len(v.facts)-len(v.callees)
	}
	for _, i := range slices.Sorted(maps.Keys(found)) {
		facts = append(facts, g.facts[i])
	}
	return facts
}

func (g *callGraph) vertex(u unit) *vertex {
	if v := g.vertices[u.node]; v != nil {
		return v
	}
	v, line := &vertex{}, int32(0)
	g.vertices[u.node] = v
	syntax.Walk(u.node, func(n *syntax.Node) bool {
		if g.allowance--; n.Line != line {
			line, v.facts = n.Line, append(v.facts, g.byPlace[u.place(n)]...)
		}
		switch n.Kind {
		case syntax.Str:
			program, _, _ := strings.Cut(n.Text, " ")
			v.facts = append(v.facts, g.byProgram[program]...)
		case syntax.Name, syntax.Attr:
			named := u.resolve(n)
			v.callees = append(v.callees, codeIn(named.Objs)...)
			for _, ref := range named.Refs {
				v.facts = append(v.facts, g.ofLibrary(u, ref)...)
			}
		case syntax.Call:
			for i, kid := range n.Kids { // a method that is called, or in Go handed on
				if kid.Kind == syntax.Pair {
					kid = kid.Kids[1]
				}
				if kid.Kind == syntax.Attr && (i == 0 || u.src.lang == syntax.Go) && len(g.methods[kid.Text]) > 0 && u.isUnknown(kid) {
					for _, fn := range g.methods[kid.Text] {
						if v.callees = append(v.callees, unit{fn.home, fn.node}); fn.class != nil { // it uses what its constructor opened
							v.callees = append(v.callees, codeIn([]*value.Object{fn.class.object})...)
						}
					}
				}
			}
		}
		return g.allowance >= 0
	})
	v.facts = slices.Compact(slices.Sorted(slices.Values(v.facts)))
	return v
}

// ofLibrary returns the facts of importing the library that a name belongs to.
func (g *callGraph) ofLibrary(u unit, name string) []int {
	at, imported := u.importedAt[u.libraryOf(name)]
	if !imported {
		return nil
	}
	return g.byPlace[at]
}

// isUnknown reports whether a member is neither one that we can look up nor a library's.
func (u unit) isUnknown(member *syntax.Node) bool {
	v := u.resolve(member)
	return len(v.Objs) == 0 && (len(v.Refs) == 0 || u.libraryOf(v.Refs[0]) == "")
}

// codeIn returns the code that runs when objects are called.
func codeIn(objects []*value.Object) (code []unit) {
	for _, o := range objects {
		switch native := o.Native.(type) {
		case *function:
			code = append(code, unit{native.home, native.node})
		case *method:
			code = append(code, unit{native.home, native.node})
		case *class:
			if constructor := cmp.Or(o.Get("constructor"), o.Get("__init__")); constructor != nil && isCallable(constructor) {
				code = append(code, codeIn(slices.DeleteFunc(slices.Clone(constructor.Objs), isClass))...)
			}
		}
	}
	return code
}

func isClass(o *value.Object) bool {
	_, ok := o.Native.(*class)
	return ok
}
