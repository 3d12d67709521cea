package flow

import (
	"slices"
	"strings"
	"unicode"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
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

// bindings returns the names that a literal is kept under, the nearest first: variables, keys and
// functions that return it, and the first word of a call to which it is a default.
func bindings(n *syntax.Node, above []*syntax.Node) (names []string) {
	const farthest = 12 // further up, a name says nothing of it
	for i := len(above) - 1; i >= max(len(above)-farthest, 0); n, i = above[i], i-1 {
		switch parent := above[i]; parent.Kind {
		case syntax.Assign:
			return append(names, parent.Kids[0].Text)
		case syntax.Pair:
			if n == parent.Kids[0] {
				return nil
			}
			names = append(names, parent.Kids[0].Text)
		case syntax.Call:
			if n == parent.Kids[0] { // what it went into is being refined, as a schema is
				continue
			}
			if testsText(parent.Kids[0].Text) {
				return nil
			}
			if names = append(names, parent.Kids[0].Text); len(parent.Kids) > 2 && parent.Kids[1] != n && parent.Kids[1].Kind == syntax.Str {
				names = append(names, parent.Kids[1].Text)
			}
		case syntax.Concat, syntax.If:
			if (n == parent.Kids[0]) != (parent.Kind == syntax.Concat) { // a tail, or a test
				return nil
			}
		case syntax.Return:
			for ; i > 0 && above[i].Kind != syntax.Func; i-- {
			}
			return append(names, above[i].Text)
		case syntax.Either, syntax.List, syntax.Map, syntax.Attr:
		case syntax.Block:
			return names
		default:
			return nil
		}
	}
	return names
}

func testsText(method string) bool {
	switch strings.ToLower(method) {
	case "startswith", "endswith", "includes", "replace", "replaceall", "hasprefix", "trimprefix", "contains", "describe":
		return true
	}
	return false
}

// declaredAddress notes a literal that a setting or a constant names as a service's address.
func (u unit) declaredAddress(n *syntax.Node, above []*syntax.Node) {
	if !isRemoteAddress(n.Text) {
		return
	}
	host, parent := known.HostOf(n.Text), above[len(above)-1]
	cutShort := parent.Kind == syntax.Concat && strings.HasSuffix(n.Text, host) && len(parent.Kids) > 1 && !looksLikeHost(host)
	if cutShort || !strings.Contains(host, ".") || strings.HasSuffix(n.Text, ".") || known.Placeholder(host) {
		return
	}
	if known.NamesService(n.Text, parent.Kind != syntax.Concat, bindings(n, above)) || u.isRequested(n, above) {
		u.note(n, fact.Fact{Kind: fact.Addresses, Subject: host, Inferred: true})
	}
}

// isRequested reports whether an address is handed to a call that is named for
// a request, as it stands or by way of a variable in the next few statements.
func (u unit) isRequested(n *syntax.Node, above []*syntax.Node) (found bool) {
	const few = 12
	requests := func(call *syntax.Node) bool {
		return call.Kind == syntax.Call && len(call.Kids) > 1 && known.HintOf("", calleeName(call)) >= known.Gets
	}
	top := len(above) - 1
	for ; top > 0 && (above[top].Kind == syntax.Either || above[top].Kind == syntax.Concat && above[top].Kids[0] == n); top-- {
		n = above[top]
	}
	parent := above[top]
	if parent.Kind != syntax.Assign || parent.Kids[0].Kind != syntax.Name || top == 0 {
		return requests(parent) && parent.Kids[1] == n
	}
	block := above[top-1]
	put(&u.cursor, block, u.cursor[block]+slices.Index(block.Kids[u.cursor[block]:], parent))
	statements := block.Kids[u.cursor[block]+1:]
	for _, statement := range statements[:min(len(statements), few)] {
		syntax.Walk(statement, func(call *syntax.Node) bool {
			found = found || requests(call) && call.Kids[1].Kind == syntax.Name && call.Kids[1].Text == parent.Kids[0].Text
			return !found
		})
	}
	return found
}

// declaredProgram notes a literal that is the command of a call named for starting or finding a program.
// In a bundle, such a call goes through a copy of a library that is too intricate to carry the name along.
func (u unit) declaredProgram(n *syntax.Node, above []*syntax.Node) {
	call, command := above[len(above)-1], n
	if call.Kind == syntax.Concat && call.Kids[0] == n && strings.Contains(n.Text, " ") && len(above) > 1 {
		call, command = above[len(above)-2], call
	}
	if call.Kind != syntax.Call || len(call.Kids) < 2 || call.Kids[1] != command || !known.StartsProgram(calleeName(call)) {
		return
	}
	program, _, _ := strings.Cut(n.Text, " ")
	if program != "" && unicode.IsLower(rune(program[0])) && !strings.ContainsAny(program, "/\\(=:\n") && !isSQL(n.Text) {
		u.note(n, fact.Fact{Kind: fact.Starts, Subject: program, Inferred: true})
	}
}

// calleeName returns the last name of what a call calls, also where a compiler has written (0, core.getInput).
func calleeName(call *syntax.Node) string {
	callee := call.Kids[0]
	if callee.Kind == syntax.Block && len(callee.Kids) > 0 {
		callee = callee.Kids[len(callee.Kids)-1]
	}
	return callee.Text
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
