package golang

import (
	"go/ast"
	"go/token"

	"trustwarden/internal/syntax"
)

func (l *lowerer) statements(list []ast.Stmt) {
	for _, s := range list {
		l.statement(s)
	}
}

func (l *lowerer) block(b *ast.BlockStmt) *node { return l.body(l.line(b.Pos()), b.List...) }

func (l *lowerer) body(line int, list ...ast.Stmt) *node {
	mark := l.Mark()
	l.statements(list)
	return l.Gather(mark, syntax.Block, line, "")
}

func (l *lowerer) statement(stmt ast.Stmt) {
	if stmt == nil {
		return
	}
	line := l.line(stmt.Pos())
	if l.Stopped(line) || !l.Enter(line) {
		return
	}
	defer l.Leave()
	switch s := stmt.(type) {
	case *ast.DeclStmt:
		l.declarations([]ast.Decl{s.Decl})
	case *ast.AssignStmt:
		l.assign(line, s.Tok, s.Lhs, s.Rhs)
	case *ast.IncDecStmt:
		l.Push(l.New(syntax.Op, line, s.Tok.String(), l.expr(s.X)))
	case *ast.SendStmt: // a channel holds whatever was ever sent to it
		l.Push(l.New(syntax.Assign, line, syntax.Append, l.expr(s.Chan), l.expr(s.Value)))
	case *ast.ExprStmt:
		l.Push(l.expr(s.X))
	case *ast.GoStmt:
		l.later(s.Call)
	case *ast.DeferStmt:
		l.later(s.Call)
	case *ast.ReturnStmt:
		l.returning(line, s.Results)
	case *ast.BranchStmt:
		if s.Tok == token.BREAK || s.Tok == token.CONTINUE {
			l.Push(l.New(syntax.Jump, line, s.Tok.String()))
		}
	case *ast.LabeledStmt:
		l.statement(s.Stmt)
	case *ast.BlockStmt:
		l.Push(l.block(s))
	default:
		l.control(line, stmt)
	}
}

func (l *lowerer) later(call *ast.CallExpr) {
	n := l.expr(call)
	if n.Kind == syntax.Call && n.Text == "" {
		n.Text = syntax.Later
	}
	l.Push(n)
}

// returning hands back the first result, which is the one that a caller's
// first target gets. The others are still evaluated.
func (l *lowerer) returning(line int, results []ast.Expr) {
	if len(results) == 0 {
		l.Push(l.New(syntax.Return, line, "", l.Null(line)))
		return
	}
	for _, other := range results[1:] {
		if _, plain := other.(*ast.Ident); !plain {
			l.Push(l.expr(other))
		}
	}
	l.Push(l.New(syntax.Return, line, "", l.expr(results[0])))
}

func (l *lowerer) control(line int, stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.IfStmt:
		l.statement(s.Init)
		n := l.New(syntax.If, line, "", l.expr(s.Cond), l.block(s.Body))
		if s.Else != nil {
			n.Kids = append(n.Kids, l.body(line, s.Else))
		}
		l.Push(n)
	case *ast.ForStmt:
		l.statement(s.Init)
		condition := l.New(syntax.Const, line, "true")
		if s.Cond != nil {
			condition = l.expr(s.Cond)
		}
		l.Push(l.New(syntax.Loop, line, "", l.Null(line), condition, l.body(line, append(s.Body.List, s.Post)...)))
	case *ast.RangeStmt:
		target := s.Value
		if target == nil {
			target = s.Key
		}
		if target == nil {
			target = &ast.Ident{NamePos: s.Pos(), Name: "_"}
		}
		l.Push(l.New(syntax.Loop, line, "", l.expr(target), l.expr(s.X), l.block(s.Body)))
	case *ast.SwitchStmt:
		l.statement(s.Init)
		if s.Tag != nil {
			l.Push(l.expr(s.Tag))
		}
		l.cases(s.Body)
	case *ast.TypeSwitchStmt:
		l.statement(s.Init)
		l.statement(s.Assign)
		l.cases(s.Body)
	case *ast.SelectStmt:
		l.cases(s.Body)
	}
}

// cases lowers each to an If that cannot be decided, which also covers fallthrough.
func (l *lowerer) cases(body *ast.BlockStmt) {
	for _, clause := range body.List {
		line := l.line(clause.Pos())
		switch c := clause.(type) {
		case *ast.CaseClause:
			l.Push(l.New(syntax.If, line, "", l.New(syntax.Op, line, "case", l.list(line, c.List)), l.body(line, c.Body...)))
		case *ast.CommClause:
			l.statement(c.Comm)
			l.Push(l.New(syntax.If, line, "", l.Maybe(line), l.body(line, c.Body...)))
		}
	}
}
