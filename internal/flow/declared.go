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
				names = append(names, "default "+parent.Kids[1].Text)
			}
		case syntax.Concat, syntax.If:
			if (n == parent.Kids[0]) != (parent.Kind == syntax.Concat) { // a tail, or a test
				return nil
			}
		case syntax.Return:
			for i > 0 && above[i].Kind != syntax.Func {
				i--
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
	text, parent := n.Text, above[len(above)-1]
	whole := parent.Kind != syntax.Concat
	if !whole && parent.Kids[0] == n && strings.Contains(text, "://") {
		text = ""
		for _, part := range parent.Kids[:min(len(parent.Kids), 4)] { // the host is among the first few
			piece, ok := u.resolve(part).Constant()
			if !ok {
				piece = u.word(&value.Value{})
			}
			text += piece
		}
	}
	var named bool
	switch {
	case isRemoteAddress(text):
		named = known.NamesService(text, whole, bindings(n, above)) || u.isRequested(n, above)
	case whole && len(text) < 64 && strings.Contains(text, ".") && !strings.ContainsAny(text, " /@:"):
		names := bindings(n, above)
		named = len(names) > 0 && known.NamesHostSetting(names[0]) && looksLikeHost(text) && !known.Internal(text)
	}
	if !named {
		return
	}
	if host := known.HostOf(text); strings.Contains(host, ".") && !known.Placeholder(host) && host != "0.0.0.0" {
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
	if n.Text == "" || !unicode.IsLower(rune(n.Text[0])) || isSQL(n.Text) {
		return
	}
	words := strings.Fields(n.Text)
	if command != n && !strings.HasSuffix(n.Text, " ") { // its last word goes on
		words = words[:len(words)-1]
	}
	u.notePrograms(n, words)
}

// declaredWrite notes a call that is named for writing a file, as a library's is whose object we may have lost.
func (u unit) declaredWrite(call *syntax.Node) {
	first := call.Kids[1]
	if first.Kind == syntax.Call && len(first.Kids) > 1 { // str(path)
		first = first.Kids[1]
	}
	if known.WritesFile(calleeName(call), first.Text) && !isCallable(u.resolve(call.Kids[0])) && !u.isModelled(call.Kids[0]) {
		u.note(call, fact.Fact{Kind: fact.Writes, Subject: "files, through a library", Narrow: true, Inferred: true})
	}
}

// isModelled reports whether the walk knows what a call does, and so has said where it writes.
func (u unit) isModelled(callee *syntax.Node) bool {
	refs := u.resolve(callee).Refs
	return len(refs) > 0 && known.Effect(refs[0]+"."+callee.Text) != ""
}

// calleeName returns the last name of what a call calls, also where a compiler has written (0, core.getInput).
func calleeName(call *syntax.Node) string {
	callee := call.Kids[0]
	if callee.Kind == syntax.Block && len(callee.Kids) > 0 {
		callee = callee.Kids[len(callee.Kids)-1]
	}
	return callee.Text
}
