package detect

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/syntax"
)

// triggers are the spellings without which Python or JavaScript reaches no call
// that a rule knows: its name, or a way to get at a name that is made at run time.
var triggers = [...]string{
	"eval", "exec", "system", "popen", "Popen", "spawn", "subprocess", "getoutput", "pexpect", "child_process", "Command", "fork(", "shelljs",
	"__import__", "importlib", "import_module", "runpy", "ickle", "dill", "marshal", "shelve", "joblib", "yaml", "torch", "serialize",
	"Function", "constructor", "runIn", "Script(", "setTimeout", "setInterval", "HTML", "inner", "document.write", "rmtree", "rmSync", "rimraf",
	".rm(", ".query(", "dup2", "getattr", "attrgetter", "__dict__", "builtins", "globals", "locals", "vars(", "modules",
	"global", "window", "self[", "this[", "Reflect", "require", "import(", `\u00`, `\u{`, "import *",
}

var triggerSet = match.New(triggers[:]...)

func triggered(text string) bool {
	for hit := range triggerSet.All(text) {
		if text[hit.Start:hit.End] == triggers[hit.Index] {
			return true
		}
	}
	return !norm.NFKC.IsNormalString(text) // Python reads ｅval as eval
}

// follow parses a unit, a piece at a time, and walks it with the interpreter.
func (s *scanner) follow(u *unit) {
	line := 1
	for at := 0; at < len(u.text) && !s.late(); {
		piece := u.text[at:u.pieceEnd(at)]
		s.followPiece(u, piece, line-1)
		at, line = at+len(piece), line+strings.Count(piece, "\n")
	}
}

// pieceEnd keeps one tree from filling memory. It cuts only where a line starts a statement at the margin.
func (u *unit) pieceEnd(from int) int {
	const largest = 256 << 10
	if len(u.text)-from < 2*largest {
		return len(u.text)
	}
	code, depth := u.masked().code, 0
	for at := from; at < len(code)-1; at++ {
		switch code[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '\n':
			if at-from > largest && depth <= 0 && isLetter(code[at+1]) && !hasAnySuffix(strings.TrimRight(code[from:at], " "), `\`, "|", "&") {
				return at + 1
			}
		}
	}
	return len(code)
}

func (s *scanner) followPiece(u *unit, piece string, offset int) {
	var used []*syntax.Node
	for _, a := range s.aliases[u.language] {
		if strings.Contains(piece, a.name) {
			used = append(used, a.node)
		}
	}
	if u.language != Shell && used == nil && !triggered(piece) {
		return
	}
	tree := flow.Parse(piece, u.lang)
	r := reading{unit: u, offset: offset}
	syntax.Walk(tree.Body, r.node)
	if !s.keepAliases(u.language, tree.Body) {
		r.report(tooDeep, 1, "")
	}
	tree.Body.Kids = append(used, tree.Body.Kids...)
	facts, whole := flow.Inspect(&tree, u.lang, len(piece), r.call)
	for _, f := range facts {
		r.fact(f)
	}
	if !whole {
		r.report(tooDeep, 1, "")
	}
	for _, gap := range tree.Gaps {
		if gap.Fatal {
			r.report(tooDeep, gap.Line, "")
		}
	}
	if len(tree.Gaps) > 0 && u.lang.Parsed() {
		u.matchGaps(tree.Gaps, offset, offset+strings.Count(piece, "\n")+1)
	}
}

// An alias is a name that one block gives to something of interest, and that a later block may use.
type alias struct {
	name string
	node *syntax.Node
}

// keepAliases reports whether there was room for all of them. Each is looked for in every later block.
func (s *scanner) keepAliases(language string, body *syntax.Node) (all bool) {
	const most = 256
	all = true
	if s.aliases == nil {
		s.aliases = map[string][]alias{}
	}
	for _, n := range body.Kids {
		if n.Kind == syntax.Block && len(n.Kids) > 0 {
			all = s.keepAliases(language, n) && all
		}
		if n.Kind != syntax.Assign || !isReference(n.Kids[1]) || !triggered(n.Kids[1].String()) && n.Kids[1].Text != "os" {
			continue
		}
		syntax.Walk(n.Kids[0], func(target *syntax.Node) bool {
			if target.Kind == syntax.Name {
				kept := slices.DeleteFunc(s.aliases[language], func(a alias) bool { return a.name == target.Text })
				all = all && len(kept) <= most
				s.aliases[language] = append(kept[max(len(kept)-most, 0):], alias{target.Text, n})
			}
			return true
		})
	}
	return all
}

func isReference(n *syntax.Node) bool {
	for n.Kind == syntax.Attr {
		n = n.Kids[0]
	}
	return n.Kind == syntax.Import || n.Kind == syntax.Name ||
		n.Kind == syntax.Call && n.Kids[0].Text == "require" && len(n.Kids) == 2 && n.Kids[1].Kind == syntax.Str
}

// A reading is the walk of one piece of a unit.
type reading struct {
	*unit
	offset  int          // the lines ahead of the piece
	deletes map[int]bool // lines with a recursive delete
}

func (r *reading) report(rule *Rule, line int, word string) {
	r.add(finding{rule: rule, line: r.offset + max(line, 1), word: word})
}

func (r *reading) fact(f fact.Fact) {
	switch {
	case f.Kind == fact.RunsDownload && f.Pinned:
		r.report(checkedRun, f.Line, "curl wget")
	case f.Kind == fact.RunsDownload:
		r.report(downloadRun, f.Line, "curl wget")
	case f.Kind == fact.RemoteShell:
		r.report(remoteShell, f.Line, "")
	case f.Kind == fact.Obfuscated:
		r.report(obfuscated, f.Line, "")
	case f.Kind == fact.Destroys && !r.deletes[f.Line]:
		r.report(destructive, f.Line, "")
	}
}
