package flow

import (
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// Values get lost on their way through frameworks, so what code can do is also
// read from what it declares: its libraries, settings, addresses and tools. That
// adds to the list of capabilities, and shows no flow.

// An inventory is what a run gathers, beside its facts, to say all that the code can do.
type inventory struct {
	said       map[Speech]bool // what is in the trace already
	units      []unit
	importedAt map[string]fact.Place // of each library
	cursor     map[*syntax.Node]int  // how far into a block isRequested has come
	lines      map[string][]string   // of the files with settings classes
	serverAt   endpoint
	toolbox
}

// A unit is a piece of code, and the frame in which its names have their meaning.
type unit struct {
	*frame
	node *syntax.Node
}

// survey keeps a file that is about to be walked for takeInventory.
func (f *frame) survey(tree *syntax.File) {
	if !f.inText() && !f.quiet && f.src.line == 0 && f.src.lang.Parsed() {
		f.units = append(f.units, unit{f, tree.Body})
	}
}

// takeInventory reads the declarations of all that the run has loaded, once names have their values.
func (f *frame) takeInventory() {
	if file := f.start.File; file != nil && file.Role == ledger.Dev { // what only a test reaches is no capability
		return
	}
	f.idle = false
	var settings settings
	seen := map[*syntax.Node]bool{}
	for _, u := range f.units {
		if seen[u.node] {
			continue
		}
		seen[u.node] = true
		u.climb(func(n *syntax.Node, above []*syntax.Node) {
			settings.see(u, n, above)
			if n.Kind == syntax.Str {
				u.declaredAddress(n, above)
				u.declaredProgram(n, above)
			}
			if n.Kind == syntax.Call && len(n.Kids) > 1 {
				u.declaredWrite(n)
			}
			if f.serves {
				u.declaredTool(n, above)
			}
		})
		u.structTags(&settings)
	}
	settings.note()
	if f.serves {
		f.listTools()
	}
}

// climb calls visit on each node of u, with the nodes above it, the nearest last.
func (u unit) climb(visit func(n *syntax.Node, above []*syntax.Node)) {
	above, next := []*syntax.Node{u.node}, []int{0}
	for top := 0; top >= 0; top = len(above) - 1 {
		if next[top] == len(above[top].Kids) {
			above, next = above[:top], next[:top]
			continue
		}
		n := above[top].Kids[next[top]]
		next[top]++
		if visit(n, above); len(n.Kids) > 0 {
			above, next = append(above, n), append(next, 0)
		}
	}
}

// resolve returns what a literal or a dotted name stands for, without running anything. It is Null if that is not known.
func (u unit) resolve(n *syntax.Node) *value.Value {
	switch n.Kind {
	case syntax.Str:
		return value.Text(n.Text)
	case syntax.Name:
		for s := u.scope; s != nil; s = s.parent {
			if v := s.Get(n.Text); v != nil {
				return v
			}
		}
	case syntax.Attr:
		outer := u.resolve(n.Kids[0])
		for _, o := range outer.Objs {
			if v := o.Get(n.Text); v != nil {
				return v
			}
		}
		if len(outer.Objs) == 0 && (len(outer.Refs) > 0 || n.Text == "value") { // of a library, or of an enumeration's member
			return outer
		}
	}
	return value.Null
}

// noteLibrary notes what importing a library brings with it.
func (f *frame) noteLibrary(at *syntax.Node, name string) {
	if f.inText() {
		return
	}
	put(&f.importedAt, name, f.place(at))
	f.serves = f.serves || known.ServesMCP(name)
	hosts, variables := known.Service(name)
	for _, host := range hosts {
		f.note(at, fact.Fact{Kind: fact.Addresses, Subject: host, Inferred: true})
	}
	for _, variable := range variables {
		f.note(at, fact.Fact{Kind: fact.Reads, Subject: variable, Inferred: true})
	}
	if known.Understood(name) {
		return
	}
	switch parts := strings.Split(name, "/"); f.src.lang {
	case syntax.Python:
		name, _, _ = strings.Cut(name, ".")
	case syntax.Go:
		if name = strings.Join(parts[:min(len(parts), 3)], "/"); !strings.Contains(parts[0], ".") {
			return // the standard library
		}
	default:
		name = packageOf(name)
	}
	f.note(at, fact.Fact{Kind: fact.Imports, Subject: name})
}
