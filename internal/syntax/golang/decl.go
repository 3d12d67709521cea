package golang

import (
	"go/ast"
	"go/token"
	"path"
	"strings"

	"trustwarden/internal/syntax"
)

func (l *lowerer) declarations(decls []ast.Decl) {
	for _, decl := range decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			fn := l.function(d.Name.Name, d.Type, d.Body)
			l.Push(l.Bind(l.line(d.Pos()), syntax.Hoist, d.Name.Name, fn))
			if d.Recv != nil && len(d.Recv.List) == 1 {
				l.method(d.Recv.List[0], fn)
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				l.specification(spec)
			}
		}
	}
}

// method gives a method of T the second name T().name, and its receiver the value T(), which is how any T is known.
func (l *lowerer) method(receiver *ast.Field, fn *node) {
	line, owner := l.line(receiver.Pos()), l.expr(receiver.Type)
	if owner.Kind != syntax.Name {
		return
	}
	owner.Text += "()"
	l.Push(l.Bind(line, syntax.Hoist, owner.Text+"."+fn.Text, l.New(syntax.Name, line, fn.Text)))
	if body := fn.Kids[1]; len(receiver.Names) == 1 {
		body.Kids = append([]*node{l.Bind(line, syntax.Declare, receiver.Names[0].Name, owner)}, body.Kids...)
	}
}

func (l *lowerer) specification(spec ast.Spec) {
	line := l.line(spec.Pos())
	switch s := spec.(type) {
	case *ast.ImportSpec:
		module := unquote(s.Path.Value)
		name := packageName(module)
		if s.Name != nil {
			name = strings.Replace(s.Name.Name, ".", "*", 1)
		}
		l.Push(l.Bind(line, syntax.Declare, name, l.New(syntax.Import, line, module)))
	case *ast.ValueSpec:
		targets := make([]ast.Expr, len(s.Names))
		for i, name := range s.Names {
			targets[i] = name
		}
		if len(s.Values) == 0 && len(targets) == 1 && isBuffer(s.Type) { // null could not keep what is written to it
			s.Values = []ast.Expr{&ast.CompositeLit{Type: s.Type}}
		}
		l.assign(line, token.DEFINE, targets, s.Values)
	}
}

func isBuffer(t ast.Expr) bool {
	name, ok := t.(*ast.SelectorExpr)
	return ok && (name.Sel.Name == "Buffer" || name.Sel.Name == "Builder")
}

// packageName guesses the name of a package from its path, by the conventions
// that goimports relies on.
func packageName(module string) string {
	name := path.Base(module)
	if len(name) > 1 && strings.TrimRight(name, "0123456789") == "v" {
		name = path.Base(path.Dir(module))
	}
	name = strings.TrimPrefix(name, "go-")
	if i := strings.IndexAny(name, ".-"); i > 0 {
		return name[:i]
	}
	return name
}

func (l *lowerer) function(name string, signature *ast.FuncType, body *ast.BlockStmt) *node {
	line, mark := l.line(signature.Pos()), l.Mark()
	for _, field := range signature.Params.List {
		_, variadic := field.Type.(*ast.Ellipsis)
		for _, ident := range field.Names {
			param := l.New(syntax.Name, line, ident.Name)
			if variadic {
				param = l.New(syntax.Spread, line, "", param)
			}
			l.Push(param)
		}
	}
	params := l.Gather(mark, syntax.List, line, "")
	if body == nil {
		return l.New(syntax.Func, line, name, params, l.New(syntax.Block, line, ""))
	}
	return l.New(syntax.Func, line, name, params, l.block(body))
}

// assign gives a lone value to the first target, since the others are errors
// and flags. Several values are all read before any is assigned.
func (l *lowerer) assign(line int, op token.Token, targets, values []ast.Expr) {
	form := syntax.Append
	switch op {
	case token.DEFINE:
		form = syntax.Declare
	case token.ASSIGN:
		form = ""
	}
	if len(values) > 1 {
		l.Push(l.New(syntax.Assign, line, form, l.list(line, targets), l.list(line, values)))
		return
	}
	for i, target := range targets {
		switch {
		case len(values) == 0:
			l.Push(l.New(syntax.Assign, line, form, l.expr(target), l.Null(line)))
		case i == 0:
			l.Push(l.New(syntax.Assign, line, form, l.expr(target), l.expr(values[0])))
		case form == syntax.Declare:
			l.Push(l.New(syntax.Assign, line, form, l.expr(target), l.Maybe(line)))
		}
	}
}
