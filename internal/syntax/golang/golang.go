// Package golang lowers Go into the form of package syntax, through go/parser.
package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
)

type node = syntax.Node

type lowerer struct {
	syntax.Tree
	starts []int // the offset of each line
	lines  int
	last   int // the line that was last asked for
}

// Parse lowers src. A fragment without a package clause is read as declarations
// if it begins with one, and otherwise as the body of a function.
func Parse(src string) syntax.File {
	src = strings.TrimPrefix(src, "\ufeff")
	l := &lowerer{lines: strings.Count(src, "\n") + 1}
	switch first, refusal := survey(src); {
	case refusal != "":
		l.Stop(1, refusal)
	case first == token.PACKAGE:
		l.declarations(l.parse(src))
	case first == token.IMPORT || first == token.FUNC || first == token.TYPE:
		l.declarations(l.parse("package p;" + src))
	default:
		if decls := l.parse("package p;func _(){" + src + "\n}"); len(decls) > 0 {
			l.statements(decls[0].(*ast.FuncDecl).Body.List)
			l.declarations(decls[1:])
		}
	}
	return l.File()
}

// survey returns the first token, and why src must not be parsed, if it must
// not. The limits of go/parser are far beyond what we can afford.
func survey(src string) (first token.Token, refusal string) {
	const mostErrors, shortFile, fewBrackets = 1000, 256 << 10, 20_000
	affordable := len(src) <= shortFile && strings.Count(src, "(")+strings.Count(src, "[")+strings.Count(src, "{") <= fewBrackets
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), []byte(src), nil, 0)
	for count, depth := 0, 0; ; count++ {
		_, tok, _ := s.Scan()
		if count == 0 {
			if first = tok; affordable { // whatever it holds, and the lowering has limits of its own
				return first, ""
			}
		}
		switch tok {
		case token.EOF:
			return first, ""
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth = max(depth-1, 0)
		}
		switch {
		case depth > tree.MaxNesting:
			return first, syntax.TooDeep
		case count > syntax.MaxNodes/2:
			return first, syntax.TooLarge
		case s.ErrorCount > mostErrors:
			return first, syntax.BadSyntax
		}
	}
}

func (l *lowerer) parse(src string) []ast.Decl {
	// Without AllErrors the parser gives up after ten lines with errors, and returns nothing.
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", src, parser.SkipObjectResolution|parser.AllErrors)
	l.starts = files.File(file.FileStart).Lines()
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		if len(file.Decls) == 0 {
			l.Stop(1, syntax.BadSyntax)
		}
		for _, e := range list {
			l.Gap(l.line(file.FileStart+token.Pos(e.Pos.Offset)), syntax.BadSyntax)
		}
	}
	return file.Decls
}

// line ignores //line comments, with which a file could misplace its own findings.
func (l *lowerer) line(pos token.Pos) int {
	offset := int(pos) - 1 // the file is the first of its set
	// Most nodes are on the line of the one before.
	if l.last == 0 || offset < l.starts[l.last-1] || l.last < len(l.starts) && offset >= l.starts[l.last] {
		l.last, _ = slices.BinarySearch(l.starts, offset+1)
	}
	return min(max(l.last, 1), l.lines)
}
