package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/syntax"
)

// expr lowers e. A type that has no name is null.
func (l *lowerer) expr(e ast.Expr) *node {
	line := l.line(e.Pos())
	if l.Stopped(line) || !l.Enter(line) {
		return l.Null(line)
	}
	defer l.Leave()
	switch e := e.(type) {
	case *ast.Ident:
		return l.identifier(line, e.Name)
	case *ast.BasicLit:
		if e.Kind == token.STRING || e.Kind == token.CHAR {
			return l.New(syntax.Str, line, unquote(e.Value))
		}
		return l.New(syntax.Const, line, e.Value)
	case *ast.FuncLit:
		return l.function("", e.Type, e.Body)
	case *ast.CompositeLit:
		return l.composite(line, e)
	case *ast.KeyValueExpr:
		return l.New(syntax.Pair, line, "", l.expr(e.Key), l.expr(e.Value))
	case *ast.SelectorExpr:
		return l.New(syntax.Attr, line, e.Sel.Name, l.expr(e.X))
	case *ast.IndexExpr:
		return l.New(syntax.Index, line, "", l.expr(e.X), l.expr(e.Index))
	case *ast.SliceExpr:
		return l.New(syntax.Index, line, "", l.expr(e.X), l.New(syntax.Op, line, ":", l.optional(line, e.Low), l.optional(line, e.High), l.Null(line)))
	case *ast.CallExpr:
		return l.call(line, e)
	case *ast.BinaryExpr:
		return l.binary(line, e)
	case *ast.UnaryExpr:
		if e.Op != token.AND && e.Op != token.ARROW {
			return l.New(syntax.Op, line, e.Op.String(), l.expr(e.X))
		}
		return l.expr(e.X)
	case *ast.StarExpr:
		return l.expr(e.X)
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.TypeAssertExpr:
		return l.expr(e.X)
	case *ast.IndexListExpr:
		return l.expr(e.X)
	}
	return l.Null(line)
}

func (l *lowerer) optional(line int, e ast.Expr) *node {
	if e == nil {
		return l.Null(line)
	}
	return l.expr(e)
}

func (l *lowerer) identifier(line int, name string) *node {
	switch name {
	case "nil":
		return l.Null(line)
	case "true", "false":
		return l.New(syntax.Const, line, name)
	}
	return l.New(syntax.Name, line, name)
}

func (l *lowerer) list(line int, items []ast.Expr) *node {
	mark := l.Mark()
	l.pushAll(items)
	return l.Gather(mark, syntax.List, line, "")
}

func (l *lowerer) pushAll(items []ast.Expr) {
	for _, item := range items {
		l.Push(l.expr(item))
	}
}

// call lowers a call. A conversion such as []byte(s) is its operand.
func (l *lowerer) call(line int, e *ast.CallExpr) *node {
	if _, conversion := e.Fun.(*ast.ArrayType); conversion && len(e.Args) == 1 {
		return l.expr(e.Args[0])
	}
	mark := l.Mark()
	l.Push(l.expr(e.Fun))
	l.pushAll(e.Args)
	n := l.Gather(mark, syntax.Call, line, "")
	if last := &n.Kids[len(n.Kids)-1]; e.Ellipsis.IsValid() {
		*last = l.New(syntax.Spread, line, "", *last)
	}
	return n
}

// composite lowers a slice to a List, a map to a Map, and anything else to a
// construction of its type, whose field names are Strs.
func (l *lowerer) composite(line int, e *ast.CompositeLit) *node {
	switch e.Type.(type) {
	case *ast.ArrayType:
		return l.list(line, e.Elts)
	case *ast.MapType:
		n := l.list(line, e.Elts)
		n.Kind = syntax.Map
		return n
	}
	mark := l.Mark()
	l.Push(l.optional(line, e.Type))
	l.pushAll(e.Elts)
	for _, field := range l.Since(mark) {
		if field.Kind == syntax.Pair && field.Kids[0].Kind == syntax.Name {
			field.Kids[0].Kind = syntax.Str
		}
	}
	return l.Gather(mark, syntax.Call, line, "new")
}

func (l *lowerer) binary(line int, e *ast.BinaryExpr) *node {
	kind, text := syntax.Binary(e.Op.String())
	operands, left := []ast.Expr{e.Y}, e.X
	for link, ok := left.(*ast.BinaryExpr); ok && kind != syntax.Op && link.Op == e.Op; link, ok = left.(*ast.BinaryExpr) {
		operands, left = append(operands, link.Y), link.X
	}
	operands = append(operands, left)
	slices.Reverse(operands)
	n := l.list(line, operands)
	n.Kind, n.Text = kind, text
	return n
}

// unquote also takes a literal that was cut off.
func unquote(literal string) string {
	if text, err := strconv.Unquote(literal); err == nil {
		return text
	}
	return strings.Trim(literal, "\"'`")
}
